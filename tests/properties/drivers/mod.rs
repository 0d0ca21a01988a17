//! Each driver reads bytes as a series of calls, and panics if a promise is broken. The property
//! tests feed them seeded noise, and the fuzzer in `.fuzz` feeds them its own.

pub mod draw;
pub mod level;
pub mod pure;
#[cfg(feature = "serde")]
pub mod snapshot;
pub mod step;

/// The driver of this name.
pub fn named(name: &str) -> Option<fn(&[u8])> {
    match name {
        "step" => Some(step::drive),
        "level" => Some(level::drive),
        "pure" => Some(pure::drive),
        #[cfg(feature = "serde")]
        "snapshot" => Some(snapshot::drive),
        _ => None,
    }
}

#[track_caller]
fn assert_finite(numbers: &[f32]) {
    assert!(numbers.iter().all(|x| x.is_finite()), "{numbers:?} is not finite");
}
