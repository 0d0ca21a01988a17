//! One hash, however it is reached. `.ci/bits` checks the same hash on other targets.

use crate::game::{fixture, golden_scene::golden_hash};
use std::fs;

fn line(hash: u64) -> String {
    format!("{hash:016x}\n")
}

#[test]
fn a_long_run_of_every_feature_gives_the_golden_hash() {
    assert_eq!(
        line(golden_hash(false)).trim(),
        fs::read_to_string(fixture("golden.txt")).unwrap().trim(),
        "if behaviour was meant to change, see docs/determinism.md"
    );
}

#[test]
fn the_order_of_the_input_changes_no_bit() {
    assert_eq!(golden_hash(true), golden_hash(false));
}

#[cfg(feature = "parallel")]
#[test]
fn the_number_of_threads_changes_no_bit() {
    let [one, two, three] = [1, 2, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| golden_hash(false))
    });
    assert_eq!([two, three], [one, one]);
}

#[test]
#[ignore = "writes to tests/fixtures"]
fn regenerate_the_hash() {
    fs::write(fixture("golden.txt"), line(golden_hash(false))).unwrap();
}
