//! Saves across releases: the resume section is read only by the simulation that wrote it.

use crate::game::golden_scene::{GoldenScene, golden_hash};
use crate::game::*;
use drove::{FormationShape, Kind, Snapshot, Status, Steering};
use glam::Vec2;

const REVISION_BYTES: usize = 16;
const CHECKSUM_BYTES: usize = 8;

/// The data of a snapshot, without its checksum.
fn data(snapshot: &Snapshot) -> Vec<u8> {
    let (_, mut data): (u32, Vec<u8>) =
        postcard::from_bytes(&postcard::to_allocvec(snapshot).unwrap()).unwrap();
    data.truncate(data.len() - CHECKSUM_BYTES);
    data
}

fn open(mut data: Vec<u8>) -> postcard::Result<Snapshot> {
    let round = |sum: u64, &byte: &u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    data.extend(data.iter().fold(0xcbf2_9ce4_8422_2325, round).to_le_bytes());
    postcard::from_bytes(&postcard::to_allocvec(&(Snapshot::VERSION, data)).unwrap())
}

/// The revision that is saved, and the one that the golden run's moves and saved bytes call for.
fn revisions() -> [String; 2] {
    let (mut scene, mut hash, mut saved) = (GoldenScene::new(160), golden_hash(false), Vec::new());
    for frames in [2, 60, 150] {
        scene.hash_of_next(frames);
        saved = data(&scene.game.steering.snapshot());
        hash = saved[REVISION_BYTES..].iter().fold(hash, |hash, &byte| mix(hash, byte.into()));
    }
    [String::from_utf8_lossy(&saved[..REVISION_BYTES]).into(), format!("{hash:016x}")]
}

#[test]
fn the_revision_changes_with_the_simulation_and_with_what_it_saves() {
    let [saved, called_for] = revisions();
    assert_eq!(saved, called_for, "if the change was meant, see docs/determinism.md");
}

#[test]
#[ignore = "writes to src/saved"]
fn regenerate_the_revision() {
    std::fs::write(fixture("../../src/saved/revision.txt"), &revisions()[1]).unwrap();
}

#[test]
fn a_save_from_another_revision_or_with_an_unreadable_resume_section_opens_whole_and_plays_on() {
    let squad =
        [[0.0, 0.0], [-2.0, 1.0], [-2.0, -1.0], [9.0, 9.0], [10.5, 9.0], [-9.0, 9.0], [-9.0, 11.0]];
    let mut game = Game::walkers_with(
        squad,
        tuned(usual(), |p| (p.herd.has_leader, p.chase.attack_cooldown) = (true, 20.0)),
    );
    let wall = game.segment([12.0, -4.0], [12.0, 4.0]);
    let road = game.steering.add_path([[4.0, 0.0], [20.0, 0.0]].map(Vec2::from)).unwrap();
    let wedge = game.steering.add_formation(FormationShape::wedge(1.5)).unwrap();
    let order = |u: Unit| match u.id() {
        0 => u.follow_path(road).with_max_speed(2.5),
        1 | 2 => u.in_formation(0, wedge),
        3 => u.scripted(),
        4 => u.chase(3),
        _ => u.herd(),
    };
    game.run(2.5, order);
    let saved = data(&game.steering.snapshot());
    let (mut other, mut cut) = (saved.clone(), saved.clone());
    other[0] ^= 1;
    cut.truncate(saved.len() - 5);

    for data in [other, cut] {
        let mut again =
            Game { steering: Steering::new(classic()).unwrap(), attacks: 0, ..game.clone() };
        again.steering.restore(&open(data).unwrap()).unwrap();
        assert_eq!(again.steering.params(Kind::DEFAULT), game.steering.params(Kind::DEFAULT));
        assert_eq!(again.steering.waypoint_of(0), Some(1));
        assert_eq!(again.steering.herd_leader(Kind::DEFAULT, 0), Some(5));
        assert!(again.steering.level().clone().remove(wall));
        again.step(order);
        (1..3).for_each(|id| assert_near!(again.of(id).destination, game.of(id).destination, 0.2));
        again.run(14.0, order);
        assert_eq!((again.of(0).status, again.attacks), (Status::Arrived, 0));
    }
}

#[test]
fn a_number_that_is_not_finite_is_refused_though_the_checksum_holds() {
    let mut game = Game::new(usual(), [Vec2::new(1234.5, 0.0)]);
    game.step(idle);
    let mut data = data(&game.steering.snapshot());
    let at = data.windows(4).position(|bytes| bytes == DT.to_le_bytes()).unwrap();
    assert!(open(data.clone()).is_ok());
    data[at..at + 4].copy_from_slice(&f32::INFINITY.to_le_bytes());
    assert!(open(data).is_err());
}
