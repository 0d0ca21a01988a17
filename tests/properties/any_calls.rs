//! The drivers, on seeded runs. A run that fails is shrunk, and printed as its calls.

use crate::drivers::{self, Input, MOST_CALLS, Run};
use crate::patience::in_time;
use arbitrary::Unstructured;
use proptest::collection::{SizeRange, vec};
use proptest::prelude::{Strategy, any};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use std::cell::RefCell;

/// Enough for all of a call to a steering or a level. Beyond its bytes, a call reads zeros.
const CALL_BYTES: usize = 128;
/// Milliseconds. Each run that hangs would otherwise add its wait.
const MOST_SHRINKING: u32 = 60_000;

/// Each call has bytes of its own, so that shrinking drops or simplifies it and changes no other.
fn runs<Start: Input, Call: Input>(
    calls: impl Into<SizeRange>,
    call_bytes: usize,
) -> impl Strategy<Value = Run<Start, Call>> {
    let calls = vec(vec(any::<u8>(), call_bytes), calls);
    (calls, vec(any::<u8>(), CALL_BYTES)).prop_map(|(calls, start)| {
        let mut run = Run::begin(&mut Unstructured::new(&start)).unwrap();
        run.calls
            .extend(calls.iter().map(|call| Unstructured::new(call).arbitrary::<Call>().unwrap()));
        run
    })
}

/// Drives `cases` runs, the same ones every time, and gives what the driver returned for each.
fn check<R: Send + std::fmt::Debug + 'static, T: Send + 'static>(
    cases: u32,
    runs: impl Strategy<Value = R>,
    drive: fn(R) -> T,
) -> Vec<T> {
    let config = Config {
        cases,
        failure_persistence: None,
        max_shrink_iters: u32::MAX - 1,
        max_shrink_time: MOST_SHRINKING,
        ..Config::default()
    };
    let random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let results = RefCell::new(Vec::new());
    let outcome = TestRunner::new_with_rng(config, random).run(&runs, |run| {
        let result = in_time(move || drive(run));
        results.borrow_mut().push(result);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    results.into_inner()
}

#[test]
fn any_calls_on_a_steering_in_any_order_give_safe_moves() {
    check(320, runs(0..=MOST_CALLS * 3 / 2, CALL_BYTES), drivers::step::drive);
}

#[test]
fn any_level_gives_finite_answers() {
    check(80, runs(0..=MOST_CALLS, CALL_BYTES), drivers::level::drive);
}

#[test]
fn the_behaviours_and_the_index_give_finite_answers_to_any_numbers() {
    // A full index takes far more bytes than any other call.
    check(4000, runs(1, 5 * CALL_BYTES), drivers::pure::drive);
}

#[cfg(feature = "serde")]
mod forgeries {
    use super::*;
    use drivers::input::Pick;
    use drivers::snapshot::{MOST_TAMPERINGS, Original, drive};

    const CASES: u32 = 500;
    const TAMPERING_BYTES: usize = 16;

    /// Were none to load, the checksum would be wrong or the reader broken, and no forgery would
    /// be played. Were none refused, the reader would check nothing.
    fn assert_some_load_and_some_are_refused(original: impl Strategy<Value = Original>) {
        let forgeries = (original, runs::<(), _>(1..=MOST_TAMPERINGS, TAMPERING_BYTES))
            .prop_map(|(start, run)| Run { start, calls: run.calls });
        let loaded = check(CASES, forgeries, drive).into_iter().filter(|&loaded| loaded).count();
        let refused = CASES as usize - loaded;
        println!("{loaded} loaded, and {refused} were refused");
        assert!(loaded >= CASES as usize / 10, "only {loaded} of {CASES} loaded");
        assert!(refused >= CASES as usize / 10, "only {refused} of {CASES} were refused");
    }

    #[test]
    fn a_forged_snapshot_is_refused_or_safe() {
        assert_some_load_and_some_are_refused(proptest::strategy::Just(Original::Present));
    }

    #[test]
    fn so_is_a_forged_save_of_an_earlier_release() {
        assert_some_load_and_some_are_refused(
            any::<u8>().prop_map(|n| Original::Released(Pick(n))),
        );
    }

    #[test]
    fn untouched_data_is_sealed_well_enough_to_load() {
        let released = (0..8).map(|which| Original::Released(Pick(which)));
        for start in released.chain([Original::Present]) {
            assert!(drive(Run { start, calls: Vec::new() }), "{start:?}");
        }
    }
}
