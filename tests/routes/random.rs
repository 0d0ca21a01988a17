//! On random levels no wall is crossed, and no goal that a flood fill reaches is missed.

use crate::game::*;
use drove::Status;
use fastrand::Rng;
use glam::{Vec2, vec2};

const HALF: f32 = 12.0;
/// The flood fill's grid has this many points a side.
const POINTS: usize = 120;
const PITCH: f32 = 2.0 * HALF / POINTS as f32;

fn spot(index: usize) -> Vec2 {
    (vec2((index % POINTS) as f32, (index / POINTS) as f32) + 0.5) * PITCH - HALF
}

fn generate(random: &mut Rng) -> Game {
    let mut game = Game::walkers([Vec2::ZERO; 0]);
    let pieces = if random.bool() {
        let density = 0.05 + 0.2 * random.f32();
        let solid: Vec<bool> = (0..144).map(|_| random.f32() < density).collect();
        game.tiles(24, Vec2::splat(-HALF), |x, y| {
            solid[y / 2 * 12 + x / 2] && (x + 3 * y) % 5 != 0
        });
        9
    } else {
        game.enclose(HALF);
        28
    };
    for _ in 0..pieces {
        let centre = (vec2(random.f32(), random.f32()) * 2.0 - 1.0) * HALF;
        let (turn, winding) = (6.3 * random.f32(), if random.bool() { 1.0 } else { -1.0 });
        match random.u8(..3) {
            0 => game.disc(centre, 0.1 + 2.0 * random.f32()),
            1 => game.segment(centre, centre + Vec2::from_angle(turn) * 14.0 * random.f32()),
            _ => {
                let corner = |i: u8| {
                    centre
                        + Vec2::from_angle(turn + winding * f32::from(i))
                            * (0.4 + 3.0 * random.f32())
                };
                game.add_solid(Solid::Polygon((0..6).map(corner).collect()))
            }
        };
    }
    game
}

/// Labels the regions of points that are more than `least` from every wall. The rest get 0.
fn flood(clearances: &[f32], least: f32) -> Vec<usize> {
    let mut regions = vec![0; clearances.len()];
    for seed in 0..clearances.len() {
        let mut stack = vec![seed];
        while let Some(at) = stack.pop() {
            if regions[at] == 0 && clearances[at] > least {
                regions[at] = seed + 1;
                let (x, y) = (at % POINTS, at / POINTS);
                stack.extend((x > 0).then(|| at - 1));
                stack.extend((x + 1 < POINTS).then(|| at + 1));
                stack.extend((y > 0).then(|| at - POINTS));
                stack.extend((y + 1 < POINTS).then(|| at + POINTS));
            }
        }
    }
    regions
}

/// A random level, and what the flood fill knows of it.
struct Trial {
    game: Game,
    random: Rng,
    /// The regions of a wider body: within one, there is certainly a way.
    surely: Vec<usize>,
    /// The regions of a thinner body: between two, there is certainly none.
    perhaps: Vec<usize>,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut game = generate(&mut random);
        game.radius = Some(0.3 + 0.4 * random.f32());
        game.dt = [1.0 / 30.0, 0.1, 0.25][seed as usize % 3];
        let clearances: Vec<f32> = (0..POINTS * POINTS).map(|i| game.clearance(spot(i))).collect();
        let surely = flood(&clearances, game.radius() + 0.6 * PITCH);
        let perhaps = flood(&clearances, game.radius() - 0.75 * PITCH);
        Self { game, random, surely, perhaps }
    }

    fn free_spot(&mut self) -> usize {
        let mut draws =
            std::iter::repeat_with(|| self.random.u32(..(POINTS * POINTS) as u32) as usize);
        draws.find(|&index| self.surely[index] != 0).unwrap()
    }

    /// Sends walkers that do not mind each other, so that only walls are on trial. Gives the
    /// numbers of goals that were certainly in reach, and certainly not.
    fn walk(mut self, seed: u64, trips: &[(usize, usize)]) -> [usize; 2] {
        self.game.positions = trips.iter().map(|trip| spot(trip.0)).collect();
        self.game.walked = vec![0.0; trips.len()];
        self.game.run(25.0, |agent| agent.move_to(spot(trips[agent.id() as usize].1)).with_mask(0));
        let mut counts = [0; 2];
        for ((&(from, to), at), step) in
            trips.iter().zip(&self.game.positions).zip(self.game.moves())
        {
            let story =
                format!("seed {seed}: from {} to {}, at {at}: {step:?}", spot(from), spot(to));
            if self.surely[from] == self.surely[to] {
                assert!(step.status == Status::Arrived && at.distance(spot(to)) < 3.0, "{story}");
                counts[0] += 1;
            } else if self.perhaps[from] != self.perhaps[to] {
                assert_eq!(step.status, Status::Unreachable, "{story}");
                counts[1] += 1;
            }
        }
        counts
    }
}

fn try_levels(seeds: std::ops::Range<u64>, shared_goal: bool) {
    let [mut reached, mut refused] = [0; 2];
    for seed in seeds {
        let mut trial = Trial::new(seed);
        let goal = shared_goal.then(|| trial.free_spot());
        let trip = |_| (trial.free_spot(), goal.unwrap_or_else(|| trial.free_spot()));
        let trips: Vec<_> = (0..14).map(trip).collect();
        let counts = trial.walk(seed, &trips);
        (reached, refused) = (reached + counts[0], refused + counts[1]);
    }
    assert!(reached > 200 && refused > 10, "too few cases: {reached} and {refused}");
}

#[test]
fn walkers_with_goals_of_their_own_reach_all_that_can_be_reached() {
    try_levels(0..36, false);
}

#[test]
fn walkers_that_share_a_goal_reach_it_if_it_can_be_reached() {
    try_levels(100..136, true);
}

#[test]
fn a_jostling_horde_after_a_jumping_target_crosses_no_wall() {
    for seed in 200..220 {
        let mut trial = Trial::new(seed);
        trial.game.positions = (0..40).map(|_| spot(trial.free_spot())).collect();
        trial.game.walked = vec![0.0; 40];
        for _ in 0..4 {
            trial.game.target = Some(spot(trial.free_spot()));
            trial.game.run(3.0, chasing);
        }
        assert!(trial.game.walked.iter().sum::<f32>() > 100.0);
    }
}
