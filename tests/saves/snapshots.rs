//! Snapshots through serde.

use crate::game::{golden_scene::GoldenScene, scatter, usual};
use drove::{Agent, BadField, Snapshot, Status, Steering, SteeringParams};
use glam::Vec2;

fn small() -> Snapshot {
    let mut scene = GoldenScene::new(8);
    scene.hash_of_next(5);
    scene.game.steering.snapshot()
}

fn refusal(json: &str) -> String {
    serde_json::from_str::<Snapshot>(json).unwrap_err().to_string()
}

#[test]
fn a_saved_snapshot_gives_the_same_future_through_every_format() {
    let mut scene = GoldenScene::new(160);
    // In mid-search, after an edit, after a pause, under a navigator, and after a shift.
    for frame in [0, 2, 61, 101, 215, 301] {
        scene.hash_of_next(frame - scene.frame);
        let (snapshot, future) = (scene.game.steering.snapshot(), scene.clone().hash_of_next(30));
        let loaded: [Snapshot; 3] = [
            serde_json::from_str(&serde_json::to_string(&snapshot).unwrap()).unwrap(),
            postcard::from_bytes(&postcard::to_allocvec(&snapshot).unwrap()).unwrap(),
            ron::from_str(&ron::to_string(&snapshot).unwrap()).unwrap(),
        ];
        for snapshot in loaded {
            let steering = Steering::new(SteeringParams::classic(9.0, 9.0)).unwrap();
            let mut again = scene.on(steering);
            again.game.steering.restore(&snapshot).unwrap();
            assert_eq!(again.hash_of_next(30), future, "saved at {frame}");
        }
    }
}

#[test]
fn the_order_of_the_input_changes_no_saved_byte() {
    let [plain, shuffled] = [false, true].map(|shuffled| {
        let mut scene = GoldenScene::new(96).shuffled(shuffled);
        scene.hash_of_next(70);
        postcard::to_allocvec(&scene.game.steering.snapshot()).unwrap()
    });
    assert!(plain == shuffled);
}

#[test]
fn json_has_the_version_first_and_no_number_for_a_parser_to_round() {
    let json = serde_json::to_string(&small()).unwrap();
    let data = json.strip_prefix(r#"{"version":2,"data":""#).unwrap();
    assert!(data.trim_end_matches("\"}").bytes().all(|letter| letter.is_ascii_hexdigit()));
}

#[test]
fn every_truncation_and_every_damaged_byte_is_refused() {
    let saved = postcard::to_allocvec(&small()).unwrap();
    for at in 0..saved.len() {
        assert!(postcard::from_bytes::<Snapshot>(&saved[..at]).is_err(), "cut at {at}");
        let mut damaged = saved.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(postcard::from_bytes::<Snapshot>(&damaged).is_err(), "damaged at {at}");
    }
}

#[test]
fn a_refusal_says_what_is_wrong() {
    let json = serde_json::to_string(&small()).unwrap();
    let without = |count: usize| format!("{}{}", &json[..100], &json[100 + count..]);
    assert!(refusal(&without(2)).contains("corrupt: it is cut short or fails its checksum"));
    assert!(refusal(&without(1)).contains("corrupt: its data is cut short"));
    assert!(refusal(r#"{"version":1,"data":""}"#).contains("corrupt"));
    assert!(
        refusal(r#"{"version":3,"data":{"of":"any shape"}}"#).contains("version 3, which is newer")
    );
}

#[test]
fn a_status_can_be_saved_or_sent() {
    let statuses = [Status::Idle, Status::Unreachable, Status::Invalid(BadField::MaxSpeed)];
    let (json, bytes) = (r#"["Idle","Unreachable",{"Invalid":"MaxSpeed"}]"#, [0, 7, 8, 4]);
    assert_eq!(serde_json::to_string(&statuses).unwrap(), json);
    assert_eq!(serde_json::from_str::<[Status; 3]>(json).unwrap(), statuses);
    // Binary formats number the variants, so new ones must go at the end.
    assert_eq!(postcard::from_bytes::<[Status; 3]>(&bytes).unwrap(), statuses);
}

#[test]
fn a_horde_that_loses_and_gains_chasers_resumes_exactly() {
    let random = &mut fastrand::Rng::with_seed(1);
    let mut steady = Steering::<Vec2>::new(usual()).unwrap();
    steady.set_think_budget(16);
    let mut loaded = steady.clone();
    let save = |steering: &Steering<Vec2>| postcard::to_allocvec(&steering.snapshot()).unwrap();
    // Each has an id, a position, and the frame in which it is told to chase.
    let mut horde: Vec<_> = (1..=60).map(|id| (id, scatter(random, 8.0), 0)).collect();
    for frame in 0..300 {
        if frame % 20 == 19 {
            loaded.restore(&postcard::from_bytes(&save(&loaded)).unwrap()).unwrap();
            for id in 100 * frame..100 * frame + 3 {
                horde[random.usize(..60)] = (id, scatter(random, 8.0), frame + random.u64(2..12));
            }
        }
        let order = |&(id, at, from): &(u64, Vec2, u64)| match frame < from {
            true => Agent::new(id, at).move_to(Vec2::Y * 40.0),
            false => Agent::new(id, at).chase(0),
        };
        let units: Vec<_> =
            horde.iter().map(order).chain([Agent::new(0, Vec2::ZERO).scripted()]).collect();
        let moves = steady.step(&units, 1.0 / 60.0).unwrap();
        assert_eq!(moves, loaded.step(&units, 1.0 / 60.0).unwrap(), "in frame {frame}");
        horde.iter_mut().zip(moves).for_each(|(it, step)| it.1 += step.velocity / 60.0);
        assert!(save(&steady) == save(&loaded), "in frame {frame}");
    }
}
