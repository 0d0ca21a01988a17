//! Mixed crowds go both ways through random mazes whose lanes are for one.

use crate::errands::*;
use crate::game::DT;
use fastrand::Rng;
use glam::{Vec2, vec2};

/// Tiles across the open yard at each end.
const YARD: usize = 7;
const SECONDS: f32 = 600.0;

/// The open tiles of a maze of `width` by `height` rooms, with a way in at each end and a few loops.
fn dig(random: &mut Rng, width: usize, height: usize) -> Vec<[usize; 2]> {
    let tile = |[x, y]: [usize; 2]| [YARD + 2 * x + 1, 2 * y + 1];
    let (mut open, mut trail) = (vec![tile([0, 0])], vec![[0usize; 2]]);
    while let Some(&[x, y]) = trail.last() {
        let mut rooms =
            vec![[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]];
        rooms.retain(|&[x, y]| x < width && y < height);
        random.shuffle(&mut rooms);
        let between = |[a, b]: [usize; 2]| [YARD + x + a + 1, y + b + 1];
        if let Some(&room) = rooms.iter().find(|&&room| !open.contains(&tile(room))) {
            open.extend([between(room), tile(room)]);
            trail.push(room);
        } else {
            open.extend((random.f32() < 0.1).then(|| between(rooms[0])));
            trail.pop();
        }
    }
    open.extend([0, 2 * width].map(|x| [YARD + x, 2 * random.usize(..height) + 1]));
    open
}

/// The seconds that all take to arrive.
fn play(seed: u64) -> f32 {
    let random = &mut Rng::with_seed(seed);
    let (width, height, size) =
        (random.usize(2..6), random.usize(2..6), 1.15 + 0.35 * random.f32());
    let (columns, open) = (2 * (width + YARD) + 1, dig(random, width, height));
    let spots = |random: &mut Rng, far: bool| {
        let spot = |i: usize| vec2(0.7 + 1.3 * (i % 4) as f32, 1.0 + 2.2 * (i / 4) as f32);
        let mirror = |at: Vec2| if far { at.with_x(columns as f32 - at.x) } else { at };
        let mut spots: Vec<Vec2> = (0..16).map(|i| mirror(spot(i)) * size).collect();
        random.shuffle(&mut spots);
        spots
    };
    let (mut all, ranks) = (Vec::new(), random.i16(1..4));
    for far in [false, true] {
        let ends = spots(random, far).into_iter().zip(spots(random, !far));
        all.extend(ends.take(random.usize(1..9)).map(|(start, goal)| Errand {
            priority: random.i16(0..ranks),
            ..Errand::new(start, goal).sized(0.3 + 0.2 * random.f32(), 2.5 + 2.5 * random.f32())
        }));
    }
    let setting =
        ([1.0, 32.0, 0.25][random.usize(..3)], [DT, 2.0 * DT, 0.05, 0.1][random.usize(..4)]);
    let mut crowd = Errands::new(setting, all);
    crowd.tiles(columns, (2 * height + 1).max(9), size, |x, y| {
        (YARD..columns - YARD).contains(&x) && !open.contains(&[x, y])
    });
    crowd.time_to_arrive(SECONDS)
}

/// Set `MAZES` to play more of them.
#[test]
fn everybody_arrives() {
    let count = std::env::var("MAZES").map_or(40, |count| count.parse().unwrap());
    let mut times: Vec<(f32, u64)> = (0..count).map(|seed| (play(seed), seed)).collect();
    times.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!(
        "median {:.0} s; the slowest, with their seeds: {:.0?}",
        times[times.len() / 2].0,
        &times[..12]
    );
    assert!(times[0].0 < SECONDS, "seed {} never finishes", times[0].1);
}

/// In these a small body is wedged into a bend by a queue of larger ones.
#[test]
fn nobody_stays_wedged_in_a_bend() {
    for seed in [592, 691, 1084, 1285] {
        assert!(play(seed) < SECONDS, "seed {seed} never finishes");
    }
}

#[test]
fn a_tight_bend_is_found_wherever_it_lies() {
    for shift in 0..20 {
        let x = -1.0 + 0.1 * shift as f32;
        let mut crowd =
            Errands::new((1.0, 0.1), [Errand::new(vec2(x - 4.0, 2.55), vec2(x + 4.0, 6.55))]);
        crowd.block([x - 5.0, 3.1], [x - 0.55, 8.0]);
        crowd.block([x + 0.55, 1.0], [x + 5.0, 6.0]);
        crowd.game.steering.level_mut().add_bounds([x - 5.0, 2.0], [x + 5.0, 7.1]).unwrap();
        assert!(crowd.time_to_arrive(6.0) < 6.0, "the lane at {x} is not passed");
    }
}
