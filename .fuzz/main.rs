//! Feeds libFuzzer's input to the driver that `DROVE_FUZZ` names.

#![no_main]

#[path = "../tests/properties/drivers/mod.rs"]
pub mod drivers;
#[path = "../tests/game"]
pub mod game {
    pub mod game_loop;
    pub mod golden_scene;
    pub mod point;
    pub mod walls;
}

use drivers::{Input, Run};
use std::sync::LazyLock;

/// Whether to print each run as its calls.
static SHOW: LazyLock<bool> = LazyLock::new(|| std::env::var_os("DROVE_SHOW").is_some());

fn read<Start: Input, Call: Input>(bytes: &[u8]) -> Run<Start, Call> {
    let run = arbitrary::Unstructured::new(bytes).arbitrary().expect("any bytes make a run");
    if *SHOW {
        println!("{run:#?}");
    }
    run
}

static DRIVE: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("DROVE_FUZZ").unwrap_or_default().as_str() {
        "step" => |bytes| drivers::step::drive(read(bytes)),
        "level" => |bytes| drivers::level::drive(read(bytes)),
        "pure" => |bytes| drivers::pure::drive(read(bytes)),
        "snapshot" => |bytes| {
            drivers::snapshot::load(bytes);
            drivers::snapshot::drive(read(bytes));
        },
        _ => panic!("DROVE_FUZZ must be step, level, snapshot or pure"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| DRIVE(bytes));
