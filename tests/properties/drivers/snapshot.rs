//! Tampers with a saved snapshot and mends its checksum, so that the checks behind that are
//! reached. Whatever still loads must be safe to play on from.

use super::{draw::Draw, step::assert_safe};
use crate::game::golden_scene::GoldenScene;
use drove::Snapshot;
use std::sync::LazyLock;

const CHECKSUM_BYTES: usize = 8;

/// A small world in mid-run, and the data of its snapshot without the checksum.
static SAVED: LazyLock<(GoldenScene, Vec<u8>)> = LazyLock::new(|| {
    let mut scene = GoldenScene::new(48);
    (0..40).for_each(|_| scene.advance());
    let saved = postcard::to_allocvec(&scene.game.steering.snapshot()).unwrap();
    let (_, mut data): (u32, Vec<u8>) = postcard::from_bytes(&saved).unwrap();
    data.truncate(data.len() - CHECKSUM_BYTES);
    (scene, data)
});

pub fn drive(bytes: &[u8]) {
    postcard::from_bytes::<Snapshot>(bytes).ok();

    let (draw, (mut scene, mut data)) = (&mut Draw::new(bytes), SAVED.clone());
    for _ in 0..1 + draw.below(3) {
        let at = draw.word() as usize % (data.len() - 4);
        match draw.below(8) {
            0 => drop(data.remove(at)),
            1 => drop(data.splice(at..at, [0xff; 4])),
            2 | 3 => data[at] = draw.byte(),
            4 => data[at] ^= 1 << draw.below(8),
            _ => data[at..at + 4].copy_from_slice(&draw.extreme().to_le_bytes()),
        }
    }
    let Ok(snapshot) = postcard::from_bytes::<Snapshot>(&seal(data)) else {
        return;
    };
    if scene.game.steering.restore(&snapshot).is_ok() {
        for _ in 0..3 {
            let agents = scene.agents();
            let moves = scene.game.steering.step(agents, 0.25).unwrap_or_default();
            moves.iter().for_each(assert_safe);
        }
    }
}

fn seal(mut data: Vec<u8>) -> Vec<u8> {
    let round = |sum: u64, &byte: &u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    data.extend(data.iter().fold(0xcbf2_9ce4_8422_2325, round).to_le_bytes());
    postcard::to_allocvec(&(Snapshot::VERSION, data)).unwrap()
}

#[test]
fn untouched_data_is_sealed_well_enough_to_load() {
    postcard::from_bytes::<Snapshot>(&seal(SAVED.1.clone())).unwrap();
}
