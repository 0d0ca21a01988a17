//! Plays the same games with this checkout and with version 0.1.0, and prints a Markdown table.
//!
//! The two take turns, a few frames at a time. Each figure is the mean processor time over some
//! seconds of game, so work that is put off is counted.

#[path = "../../../maps/mod.rs"]
mod maps;
mod workload;

#[path = "."]
mod now {
    pub use drove;
    pub mod game;
}
#[path = "."]
mod then {
    pub use release as drove;
    pub mod game;
}

use cpu_time::ThreadTime;
use workload::{Scene, Workload};

const LEAD_IN: usize = 60;
const TURNS: usize = 30;
const FRAMES_IN_A_TURN: usize = 6;
/// A small crowd plays again and again, until it has made this many steps of single agents.
const LEAST_WORK: usize = 1_000_000;

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    println!("| Workload | drove, ns an agent | 0.1.0 | Times as fast | Headway, over 0.1.0's |");
    println!("|---|--:|--:|--:|--:|");
    let large = [10_000, 100_000].as_slice();
    for (name, scene, counts, every_step) in [
        ("walk", Scene::Walk, [10, 100, 1_000, 10_000, 100_000].as_slice(), false),
        ("siege", Scene::Siege, &[10, 100, 1_000, 10_000, 100_000], false),
        ("level", Scene::Level, large, false),
        ("every-step/walk", Scene::Walk, large, true),
        ("every-step/siege", Scene::Siege, large, true),
        ("every-step/level", Scene::Level, large, true),
        ("converge", Scene::Converge, large, false),
        ("rest", Scene::Rest, large, false),
        ("huddle", Scene::Huddle, large, false),
        ("rest-beside-walk", Scene::Rest, large, false),
        ("scan", Scene::Scan, large, false),
        ("classic", Scene::Classic, large, false),
        ("flock", Scene::Flock, large, false),
    ] {
        for &count in counts {
            let peer = if name.ends_with("beside-walk") { Scene::Walk } else { scene };
            let name = format!("{name}/{count}");
            if words.is_empty() || words.iter().any(|word| format!("^{name}$").contains(word)) {
                compare(&name, &[scene, peer].map(|scene| Workload::new(scene, count)), every_step);
            }
        }
    }
}

fn compare(name: &str, [workload, peer]: &[Workload; 2], every_step: bool) {
    let work = workload.starts.len() * TURNS * FRAMES_IN_A_TURN;
    let (games, mut seconds, mut headway) = (LEAST_WORK.div_ceil(work), [0.0; 2], 0.0);
    for _ in 0..games {
        let (mut now, mut then) = (now::game::Game::new(workload), then::game::Game::new(peer));
        if every_step {
            now.steering.set_think_budget(u32::MAX);
        }
        now.play(LEAD_IN);
        then.play(LEAD_IN);
        for _ in 0..TURNS {
            seconds[0] += time(|| now.play(FRAMES_IN_A_TURN));
            seconds[1] += time(|| then.play(FRAMES_IN_A_TURN));
        }
        headway = now.headway / then.headway;
    }
    let [now, then] = seconds.map(|seconds| seconds * 1e9 / (games * work) as f64);
    let headway = if headway.is_normal() { format!("{headway:.3}") } else { String::new() };
    println!("| {name} | {now:.0} | {then:.0} | {:.2} | {headway} |", then / now);
}

fn time(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}
