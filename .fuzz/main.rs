//! Feeds libFuzzer's input to the driver that `DROVE_FUZZ` names.

#![no_main]

#[path = "../tests/properties/drivers/mod.rs"]
mod drivers;
#[path = "../tests/game"]
pub mod game {
    pub mod game_loop;
    pub mod golden_scene;
    pub mod point;
    pub mod walls;
}

use std::sync::LazyLock;

static DRIVE: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("DROVE_FUZZ").unwrap_or_default();
    drivers::named(&name).expect("DROVE_FUZZ must be step, level, snapshot or pure")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| DRIVE(bytes));
