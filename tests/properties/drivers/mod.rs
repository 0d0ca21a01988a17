//! Each driver makes a series of calls, and panics if a promise is broken. Calls are plain data,
//! read from bytes by `arbitrary`: the property tests draw and shrink the bytes, and the fuzzer in
//! `.fuzz` brings its own. To cover a new method, add a variant to a driver's calls.

pub mod agents;
pub mod input;
pub mod level;
pub mod pure;
#[cfg(feature = "serde")]
pub mod snapshot;
pub mod step;
pub mod tuning;

use arbitrary::{Arbitrary, Unstructured};
use std::fmt::Debug;

/// One run: how it starts, and the calls that follow.
#[derive(Clone, Debug)]
pub struct Run<Start, Call> {
    pub start: Start,
    pub calls: Vec<Call>,
}

/// What a run is made of.
pub trait Input: for<'a> Arbitrary<'a> + Clone + Debug + Send + 'static {}

impl<T: for<'a> Arbitrary<'a> + Clone + Debug + Send + 'static> Input for T {}

/// The most calls in a run.
pub const MOST_CALLS: usize = 64;

impl<Start: Input, Call: Input> Run<Start, Call> {
    /// A run with no calls yet. They must be read next, since they share its scale.
    pub fn begin(bytes: &mut Unstructured) -> arbitrary::Result<Self> {
        input::read_scale(bytes)?;
        Ok(Self { start: bytes.arbitrary()?, calls: Vec::new() })
    }
}

impl<Start: Input, Call: Input> Arbitrary<'_> for Run<Start, Call> {
    fn arbitrary(bytes: &mut Unstructured) -> arbitrary::Result<Self> {
        let mut run = Self::begin(bytes)?;
        while !bytes.is_empty() && run.calls.len() < MOST_CALLS {
            run.calls.push(bytes.arbitrary()?);
        }
        Ok(run)
    }
}

#[track_caller]
fn assert_finite(numbers: &[f32]) {
    assert!(numbers.iter().all(|x| x.is_finite()), "{numbers:?} is not finite");
}
