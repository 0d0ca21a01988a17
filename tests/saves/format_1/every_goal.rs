//! `snapshot-1.*`: a 3D scene with every goal, fliers and solids. Its cast never changes.

use super::read;
use crate::game::{Game, index};
use drove::{
    Agent, FormationId, Kind, ObstacleId, PathId, PieceId, Snapshot, Status, Steering,
    SteeringParams,
};
use glam::Vec3;
use serde::Deserialize;

const DT: f32 = 1.0 / 30.0;
const PLAYER: u64 = 0;
const CAPTAIN: u64 = 1;
const BROKEN: u64 = 2;
const ROAD_END: Vec3 = Vec3::new(25.0, 0.0, -20.0);
const MEETING_POINT: Vec3 = Vec3::new(16.0, 0.0, -10.0);

const FRAMES_AHEAD: u32 = 3;
/// Loose enough for later tuning; far less than agents would be out by if they lost their momentum.
const MEAN_ERROR: f32 = 0.04;

/// The handles, as the game that wrote the snapshot would have saved them.
const HANDLES: &str = r#"{
    "duellist": 1, "deer": 2, "bird": 3, "fish": 4, "zombie": 5,
    "road": 2, "beat": 3, "wedge": 4, "balloon": 5,
    "door": {"check": 11715085923548884954, "serial": 3},
    "maze": {"check": 7443378081775340380, "serial": 4}
}"#;

#[derive(Deserialize)]
struct Handles {
    duellist: Kind,
    deer: Kind,
    bird: Kind,
    fish: Kind,
    zombie: Kind,
    road: PathId,
    beat: PathId,
    wedge: FormationId,
    balloon: ObstacleId,
    door: PieceId,
    maze: PieceId,
}

/// Where the agents were at the save, and [`FRAMES_AHEAD`] later.
#[derive(Deserialize)]
struct Cast {
    saved: Vec<(u64, Vec3)>,
    later: Vec<(u64, Vec3)>,
}

fn part(handles: &Handles, id: u64, at: Vec3) -> Agent<Vec3> {
    let agent = Agent::new(id, at);
    match (id, id % 16) {
        (PLAYER, _) => agent.scripted().with_layers(3),
        (CAPTAIN, _) => agent.follow_path(handles.road).with_max_speed(2.5).with_priority(1),
        (BROKEN, _) => agent.with_radius(f32::NAN),
        (_, 0) => agent.chase(PLAYER).with_radius(0.5 + 0.25 * size_noise(id)),
        (_, 1) => agent.chase(PLAYER).with_kind(handles.duellist),
        (_, 2) => agent.herd().with_kind(handles.deer),
        (_, 3) => {
            agent.herd_around(Vec3::new(-20.0, 0.0, 20.0)).with_kind(handles.deer).with_group(1)
        }
        (_, 4) => agent.flock().with_kind(handles.bird),
        (_, 5) => agent.flock_to(Vec3::new(0.0, 8.0, 25.0)).with_kind(handles.bird),
        (_, 6) => agent.flee(PLAYER).with_facing(Vec3::Z),
        (_, 7) => agent.wander().with_mask(2),
        (_, 8) => agent.follow(CAPTAIN),
        (_, 9) => agent.follow_path(handles.beat),
        (_, 10) => agent.in_formation(CAPTAIN, handles.wedge),
        (_, 11) => agent.move_to(MEETING_POINT).with_acceptance_radius(0.5),
        (_, 12) => agent.move_at(Vec3::new(1.0, 0.0, 0.5)).with_push(Vec3::NEG_Z),
        (_, 13) if id % 32 == 13 => agent.with_velocity(0.5 * Vec3::X),
        (_, 13) => agent.chase(PLAYER),
        (_, 14) => agent.chase(PLAYER).with_kind(handles.zombie),
        _ => agent.flock().with_kind(handles.fish),
    }
}

/// From -1 to 1, as that game drew it.
fn size_noise(id: u64) -> f32 {
    let x = (id.rotate_left(17) ^ 3).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 48) as f32 / 32_768.0 - 1.0
}

fn check(snapshot: &Snapshot) {
    let Cast { saved, later } = serde_json::from_slice(&read("snapshot-1-cast.json")).unwrap();
    let handles: Handles = serde_json::from_str(HANDLES).unwrap();
    let mut steering = Steering::new(SteeringParams::default()).unwrap();
    steering.restore(snapshot).unwrap();

    assert_eq!(steering.params(handles.duellist).unwrap().chase.max_attackers, Some(2));
    assert!(steering.params(handles.bird).unwrap().flight.enabled);
    assert_eq!(steering.params(handles.zombie), Ok(&SteeringParams::classic(0.4, 2.0)));
    assert_eq!(steering.herd_leader(handles.deer, 0), Some(34));
    assert_eq!(steering.waypoint_of(CAPTAIN), Some(0));
    assert!(!steering.level().line_of_sight([7.0, -20.0], [10.0, -20.0], 0.0));
    assert!(steering.level().clone().remove(handles.door));
    assert!(steering.level().clone().remove(handles.maze));
    assert!(steering.clone().remove_obstacle(handles.balloon));

    let (ids, positions): (Vec<_>, _) = saved.into_iter().unzip();
    let mut game: Game<Vec3> = Game::on(steering, positions).with_dt(DT);
    let play = |game: &mut Game<Vec3>, frames: u32, player: Vec3| {
        for _ in 0..frames {
            let moves = game.step(|agent| part(&handles, ids[index(&agent)], agent.position()));
            assert!(moves.iter().all(|step| step.status != Status::NoTarget));
            game.positions[PLAYER as usize] += player * DT;
        }
    };
    play(&mut game, FRAMES_AHEAD, 2.0 * Vec3::Z);
    let errors = game.positions.iter().zip(&later).map(|(at, later)| at.distance(later.1));
    let mean = errors.sum::<f32>() / later.len() as f32;
    assert!(mean < MEAN_ERROR, "agents are out by {mean} on average");

    play(&mut game, 1200, Vec3::ZERO);
    for (id, at) in ids.into_iter().zip(game.positions) {
        match (id, id % 16) {
            (CAPTAIN, _) => assert!(at.distance(ROAD_END) < 1.5, "the captain is at {at}"),
            (_, 10) => assert!(at.distance(ROAD_END) < 6.0, "soldier {id} is at {at}"),
            (_, 11) => assert!(at.distance(MEETING_POINT) < 2.5, "walker {id} is at {at}"),
            _ => {}
        }
    }
}

#[test]
fn a_version_1_snapshot_opens_from_json() {
    check(&serde_json::from_slice(&read("snapshot-1.json")).unwrap());
}

#[test]
fn a_version_1_snapshot_opens_from_postcard() {
    check(&postcard::from_bytes(&read("snapshot-1.postcard")).unwrap());
}
