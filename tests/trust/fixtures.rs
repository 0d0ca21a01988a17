//! Snapshots that were saved by version 1 of the format, which every later release must open.

use crate::fixture;
use crate::saga::{Point, Saga};
use drove::{Snapshot, Status};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::fs;

const SAVED_AT: u32 = 45;
const FRAMES_AHEAD: u32 = 3;
/// Loose enough for later tuning; far less than agents would be out by if they lost their momentum.
const MEAN_ERROR: f32 = 0.04;

/// The game's half of the save, and where its agents went next.
#[derive(Serialize, Deserialize)]
struct Cast {
    saved: Vec<(u64, Point)>,
    later: Vec<(u64, Point)>,
}

fn read(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

fn check(snapshot: &Snapshot) {
    let Cast { saved, later } = serde_json::from_slice(&read("snapshot-1-cast.json")).unwrap();
    let mut saga = Saga { cast: saved, frame: SAVED_AT, ..Saga::new(0) };
    *saga.steering.level_mut() = drove::Level::new();
    saga.steering.restore(snapshot).unwrap();

    let (steering, props) = (&saga.steering, saga.props);
    assert_eq!(steering.params(props.duellist).unwrap().chase.max_attackers, Some(2));
    assert!(steering.params(props.bird).unwrap().flight.enabled);
    assert!(steering.herd_leader(props.deer, 0).is_some());
    assert!(!steering.level().line_of_sight([7.0, -20.0], [10.0, -20.0], 0.0));
    assert!(steering.level().clone().remove(props.door));
    assert!(steering.clone().remove_obstacle(props.balloon));

    saga.hash_of_next(FRAMES_AHEAD);
    assert!(saga.moves().all(|step| step.status != Status::NoTarget));
    let errors = saga.cast.iter().zip(&later).map(|(a, b)| Vec3::from(a.1).distance(b.1.into()));
    let mean = errors.sum::<f32>() / later.len() as f32;
    assert!(mean < MEAN_ERROR, "agents are out by {mean} on average");
}

#[test]
fn a_version_1_snapshot_opens_from_json() {
    check(&serde_json::from_slice(&read("snapshot-1.json")).unwrap());
}

#[test]
fn a_version_1_snapshot_opens_from_postcard() {
    check(&postcard::from_bytes(&read("snapshot-1.postcard")).unwrap());
}

/// A released version's files are never written again: they stand for players' saves.
#[test]
#[ignore = "writes to tests/fixtures"]
fn regenerate_the_snapshots_of_the_present_version() {
    let write = |ending: &str, bytes: Vec<u8>| {
        fs::write(fixture(&format!("snapshot-{}{ending}", Snapshot::VERSION)), bytes).unwrap();
    };
    let mut saga = Saga::new(64);
    saga.hash_of_next(SAVED_AT);
    let (snapshot, saved) = (saga.steering.snapshot(), saga.cast.clone());
    saga.hash_of_next(FRAMES_AHEAD);
    write(".json", serde_json::to_vec(&snapshot).unwrap());
    write(".postcard", postcard::to_allocvec(&snapshot).unwrap());
    write("-cast.json", serde_json::to_vec(&Cast { saved, later: saga.cast }).unwrap());
}
