//! Seeded noise through the drivers, and a replay of all that the fuzzer has found.

use crate::{drivers, game::fixture};
use std::{sync::mpsc, thread, time::Duration};

/// A run takes milliseconds, so this is a hang even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(20);

fn passes(driver: fn(&[u8]), bytes: Vec<u8>) -> bool {
    let (done, finished) = mpsc::channel();
    thread::spawn(move || {
        driver(&bytes);
        done.send(()).ok();
    });
    finished.recv_timeout(PATIENCE).is_ok()
}

/// Leaves each input that fails where it can be copied to `tests/fixtures/found`.
fn survives(name: &str, runs: u64) {
    let failure = |seed: u64| {
        let mut bytes = vec![0; 2048];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        let file = format!("{}/{name}-{seed}", env!("CARGO_TARGET_TMPDIR"));
        (!passes(drivers::named(name).unwrap(), bytes.clone())).then(|| {
            std::fs::write(&file, bytes).unwrap();
            file
        })
    };
    let failed: Vec<_> = (0..runs).filter_map(failure).take(8).collect();
    assert!(failed.is_empty(), "these panicked or hung: {failed:?}");
}

#[test]
fn any_calls_on_a_steering_in_any_order_give_safe_moves() {
    survives("step", 300);
}

#[test]
fn any_level_gives_finite_answers() {
    survives("level", 60);
}

#[test]
fn the_behaviours_and_the_index_give_finite_answers_to_any_numbers() {
    survives("pure", 1000);
}

#[cfg(feature = "serde")]
#[test]
fn a_forged_snapshot_is_refused_or_safe() {
    survives("snapshot", 1000);
}

/// Each file is named for its driver, and then for what it once did.
#[test]
fn what_the_fuzzer_found_stays_mended() {
    let mut failed = Vec::new();
    for file in std::fs::read_dir(fixture("found")).unwrap().map(Result::unwrap) {
        let (name, bytes) =
            (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap());
        let driver = name.split('-').next().and_then(drivers::named);
        if driver.is_some_and(|driver| !passes(driver, bytes)) {
            failed.push(name);
        }
    }
    assert!(failed.is_empty(), "{failed:?}");
}
