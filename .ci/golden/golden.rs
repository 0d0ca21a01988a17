//! Prints the hash of the golden run.

#[path = "../../tests/game"]
pub mod game {
    pub mod game_loop;
    pub mod golden_scene;
    pub mod point;
    pub mod walls;
}

/// Exported for wasm, which has nowhere to print.
#[unsafe(no_mangle)]
pub extern "C" fn golden_hash() -> u64 {
    game::golden_scene::golden_hash(false)
}

fn main() {
    println!("{:016x}", golden_hash());
}
