//! Prints the time of each phase of a step, as a Markdown table.
//!
//! `cargo bench --bench phases`. Each figure is the median, over a second of game, in microseconds.

mod peers;
mod workloads;

use drove::Phase;
use std::cell::RefCell;
use std::time::Instant;
use workloads::crowds::{DroveGame, Game, Scene};

const AGENTS: usize = 10_000;
const DT: f32 = 1.0 / 60.0;
const LEAD_IN: usize = 60;
const FRAMES: usize = 60;

thread_local! {
    /// When each phase of the present step ended.
    static ENDS: RefCell<Vec<(Phase, Instant)>> = const { RefCell::new(Vec::new()) };
}

fn main() {
    workloads::use_one_thread();
    let scenes = [
        ("walk", Scene::Walk),
        ("siege", Scene::Siege),
        ("battle", Scene::Battle),
        ("converge", Scene::Converge),
        ("rest", Scene::Rest),
    ];
    let columns = scenes.map(|(_, scene)| medians(scene));
    println!("| {AGENTS} agents | {} |", scenes.map(|(name, _)| name).join(" | "));
    println!("|---|{}", "--:|".repeat(scenes.len()));
    for (row, (phase, _)) in columns[0].iter().enumerate() {
        let cells = columns.each_ref().map(|column| column[row].1.to_string());
        println!("| {phase:?} | {} |", cells.join(" | "));
    }
}

fn medians(scene: Scene) -> Vec<(Phase, u128)> {
    let mut game = DroveGame::new(scene, AGENTS);
    (0..LEAD_IN).for_each(|_| game.step(DT));
    game.steering.set_profiler(Some(|phase| {
        ENDS.with_borrow_mut(|ends| ends.push((phase, Instant::now())))
    }));
    let frame = |_| {
        let mut last = Instant::now();
        game.step(DT);
        let lap = |(phase, end): (Phase, Instant)| {
            (phase, (end - std::mem::replace(&mut last, end)).as_micros())
        };
        ENDS.take().into_iter().map(lap).collect::<Vec<_>>()
    };
    let mut frames: Vec<_> = (0..FRAMES).map(frame).collect();
    let phases = 0..frames[0].len();
    phases
        .map(|phase| frames.select_nth_unstable_by_key(FRAMES / 2, |frame| frame[phase].1).1[phase])
        .collect()
}
