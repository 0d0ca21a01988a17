//! With default tuning a flock looks alive.

use crate::game::*;

const COUNT: usize = 80;
const SEEDS: u64 = 3;
const GLANCES: usize = 10;
const BETWEEN_GLANCES: f32 = 2.0;

/// Means over seeds and time, in the open, with nothing to steer for.
#[derive(Debug, Default)]
struct Signs {
    polarisation: f32,
    largest_piece: f32,
    /// Degrees a second by which the whole flock turns.
    wheeling: f32,
    /// The share of agents with a new nearest neighbour at each glance.
    mingling: f32,
    /// Degrees by which an agent's turn in one step differs from that in the last.
    jitter: f32,
}

fn signs<const N: usize>() -> Signs
where
    [f32; N]: drove::Vector<N>,
{
    let (mut signs, share) = (Signs::default(), 1.0 / (SEEDS as f32 * GLANCES as f32));
    for seed in 0..SEEDS {
        let mut game = Flock::<N>::scattered(bird(), COUNT, 30.0 / N as f32, seed);
        game.flock(15.0);
        for _ in 0..GLANCES {
            let (heading, nearest) = (game.mean_heading(), game.nearest());
            let mut headings = Vec::new();
            game.watch(
                BETWEEN_GLANCES,
                |agent| agent.flock(),
                |game| headings.extend(game.velocities.iter().map(|v| v.normalize())),
            );
            let kink = |i: usize| headings[i] - 2.0 * headings[i + COUNT] + headings[i + 2 * COUNT];
            let kinks = (0..headings.len() - 2 * COUNT).map(|i| kink(i).length());
            let changed = nearest.iter().zip(game.nearest()).filter(|(a, b)| *a != b);
            let turned = heading.angle_between(game.mean_heading()).to_degrees();
            signs.jitter += share * kinks.sum::<f32>().to_degrees() / headings.len() as f32;
            signs.mingling += share * changed.count() as f32 / COUNT as f32;
            signs.wheeling += share * turned / BETWEEN_GLANCES;
            signs.polarisation += share * game.polarisation();
            signs.largest_piece += share * game.largest_cluster(bird().flock.alignment_radius);
        }
    }
    signs
}

#[test]
fn a_flock_holds_together_wheels_and_mingles_without_jitter() {
    for signs in [signs::<2>(), signs::<3>()] {
        println!("{signs:.2?}");
        assert!(signs.polarisation > 0.8 && signs.largest_piece > 0.9);
        assert!(signs.wheeling > 4.0 && signs.mingling > 0.3 && signs.jitter < 0.5);
    }
}
