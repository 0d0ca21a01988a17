//! The named workloads that every benchmark shares.

// Each benchmark uses only some of the workloads.
#![allow(dead_code)]

pub mod crowds;
pub mod flocks;
#[path = "../maps/mod.rs"]
mod maps;
pub mod scans;
pub mod steps;

use criterion::{Criterion, SamplingMode};
use std::time::Duration;

const SAMPLES: usize = 10;
const WARM_UP: Duration = Duration::from_millis(100);
const MEASUREMENT: Duration = Duration::from_millis(500);

/// Work that is the same every time that it is done.
pub trait Timed {
    /// Does the work, and returns the time of one scan or step.
    fn round(&mut self) -> Duration;

    /// A hash of what the last round worked out.
    fn hash(&self) -> u64;
}

/// One way to do a case. It is set up only on demand, since a large crowd takes seconds.
pub struct Side {
    pub name: &'static str,
    pub set_up: Box<dyn Fn() -> Box<dyn Timed>>,
}

impl Side {
    pub fn new<T: Timed + 'static>(name: &'static str, set_up: impl Fn() -> T + 'static) -> Self {
        let set_up = Box::new(move || Box::new(set_up()) as Box<dyn Timed>);
        Self { name, set_up }
    }
}

/// A workload: drove's side first, and then those that it is held against.
pub struct Case {
    pub name: String,
    pub sides: Vec<Side>,
    /// Whether it belongs in the table that is printed by default.
    pub headline: bool,
}

/// Keeps everything on one thread, but for the sides that bring a pool of their own.
pub fn use_one_thread() {
    #[cfg(feature = "parallel")]
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build_global()
        .expect("nothing has used the global pool yet");
}

/// Times every side of `cases` with criterion, as the command line asks.
pub fn run_criterion(cases: Vec<Case>) {
    use_one_thread();
    let mut criterion = Criterion::default()
        .sample_size(SAMPLES)
        .warm_up_time(WARM_UP)
        .measurement_time(MEASUREMENT)
        .configure_from_args();
    for case in cases {
        let mut group = criterion.benchmark_group(case.name);
        group.sampling_mode(SamplingMode::Flat);
        for side in case.sides {
            let mut work = None;
            group.bench_function(side.name, |bencher| {
                let work = work.get_or_insert_with(&side.set_up);
                bencher.iter_custom(|rounds| (0..rounds).map(|_| work.round()).sum());
            });
        }
        group.finish();
    }
    criterion.final_summary();
}

/// FNV-1a, a word at a time.
pub fn hash_of<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> u64 {
    const BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    let mix = |hash: u64, x: &f32| (hash ^ u64::from(x.to_bits())).wrapping_mul(PRIME);
    numbers.into_iter().fold(BASIS, mix)
}
