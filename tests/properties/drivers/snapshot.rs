//! Tampers with a saved snapshot and mends its checksum, so that the checks behind that are
//! reached. Whatever still loads must be safe to play on from.

use super::input::{Extreme, Pick};
use super::{Run, step::assert_safe};
use crate::game::golden_scene::GoldenScene;
use arbitrary::Arbitrary;
use drove::{Agent, Snapshot, Steering, SteeringParams};
use std::sync::LazyLock;

const CHECKSUM_BYTES: usize = 8;
/// More than the golden scene has.
const SPARE_KINDS: usize = 32;
/// With more changes than this, next to nothing loads.
pub const MOST_TAMPERINGS: usize = 3;

/// Saves of release 0.1.0. They are played with the golden scene's cast, whose handles and ids
/// overlap theirs: a game's save may be out of step with its agents, too.
const RELEASED: [&[u8]; 5] = [
    include_bytes!("../../fixtures/snapshot-1.postcard"),
    include_bytes!("../../fixtures/snapshot-1-searches.postcard"),
    include_bytes!("../../fixtures/snapshot-1-edited.postcard"),
    include_bytes!("../../fixtures/snapshot-1-lent.postcard"),
    include_bytes!("../../fixtures/snapshot-1-wrapped.postcard"),
];

type Cast = Vec<Agent<[f32; 3]>>;

/// The agents of a small scene in mid-run, and its snapshot.
static PRESENT: LazyLock<(Cast, Vec<u8>)> = LazyLock::new(|| {
    let mut scene = GoldenScene::new(48);
    (0..40).for_each(|_| scene.advance());
    (scene.agents(), postcard::to_allocvec(&scene.game.steering.snapshot()).unwrap())
});

/// The save that is tampered with.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Original {
    Present,
    Released(Pick),
}

#[derive(Arbitrary, Clone, Debug)]
pub struct Tampering {
    /// Wraps round at the end of the data.
    at: u32,
    change: Change,
}

#[derive(Arbitrary, Clone, Debug)]
enum Change {
    FlipBit(Pick),
    SetByte(u8),
    SetFloat(Extreme),
    RemoveByte,
    /// Which makes a number or a length huge.
    InsertOnes,
}

/// Returns whether the forgery loaded.
pub fn drive(run: Run<Original, Tampering>) -> bool {
    let saved = match run.start {
        Original::Present => &PRESENT.1,
        Original::Released(which) => which.of(&RELEASED).unwrap(),
    };
    let (version, mut data): (u32, Vec<u8>) = postcard::from_bytes(saved).unwrap();
    data.truncate(data.len() - CHECKSUM_BYTES);
    for Tampering { at, change } in run.calls.into_iter().take(MOST_TAMPERINGS) {
        let at = at as usize % (data.len() - size_of::<f32>());
        match change {
            Change::FlipBit(bit) => data[at] ^= 1 << bit.index(8).unwrap(),
            Change::SetByte(byte) => data[at] = byte,
            Change::SetFloat(float) => data[at..][..4].copy_from_slice(&float.0.to_le_bytes()),
            Change::RemoveByte => drop(data.remove(at)),
            Change::InsertOnes => drop(data.splice(at..at, [0xff; 4])),
        }
    }
    let round = |sum: u64, &byte: &u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    data.extend(data.iter().fold(0xcbf2_9ce4_8422_2325, round).to_le_bytes());
    load(&postcard::to_allocvec(&(version, data)).unwrap())
}

/// Loads any bytes, and plays on from what they hold. Returns whether they loaded.
pub fn load(saved: &[u8]) -> bool {
    let Ok(snapshot) = postcard::from_bytes::<Snapshot>(saved) else {
        return false;
    };
    let flat = |agent: &Agent<[f32; 3]>| {
        let ([x, _, y], id) = (agent.position(), agent.id());
        let agent = Agent::new(id, [x, y]);
        [agent.chase(0), agent.herd(), agent.flock(), agent.move_to([90.0, -85.0])][id as usize % 4]
    };
    let played = play_on(&snapshot, &PRESENT.0)
        || play_on(&snapshot, &PRESENT.0.iter().map(flat).collect::<Vec<_>>());
    assert!(played, "it loaded, but suits neither 2D nor 3D");
    true
}

fn play_on<const N: usize>(snapshot: &Snapshot, agents: &[Agent<[f32; N]>]) -> bool {
    let mut steering = Steering::new(SteeringParams::default()).unwrap();
    if steering.restore(snapshot).is_err() {
        return false;
    }
    // A kind that the save lacks would have the whole step refused.
    for _ in 0..SPARE_KINDS {
        _ = steering.add_kind(SteeringParams::default());
    }
    for _ in 0..3 {
        steering.step(agents, 0.25).unwrap_or_default().iter().for_each(assert_safe);
    }
    true
}
