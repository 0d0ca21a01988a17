//! Plays one situation in several units of length, at several frame rates, with several seeds.

use crate::game::*;
use drove::{PieceId, SteeringParams};
use glam::Vec2;

/// Lengths given to it are in metres.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub metre: f32,
    pub dt: f32,
    pub seed: u64,
}

pub const STAGES: [Stage; 3] = [
    Stage { metre: 1.0, dt: 1.0 / 75.0, seed: 1 },
    Stage { metre: 32.0, dt: 1.0 / 30.0, seed: 2 },
    Stage { metre: 0.03, dt: 1.0 / 15.0, seed: 3 },
];

impl Stage {
    pub fn usual(self) -> SteeringParams {
        SteeringParams::new(0.4 * self.metre, 3.0 * self.metre)
    }

    pub fn melee(self) -> SteeringParams {
        SteeringParams::melee(0.4 * self.metre, 3.0 * self.metre)
    }

    pub fn rifleman(self, reach: f32) -> SteeringParams {
        SteeringParams::ranged(0.4 * self.metre, 3.0 * self.metre, reach * self.metre)
    }

    /// It keeps 9 m away, and shoots from 12.
    pub fn archer(self) -> SteeringParams {
        tuned(self.usual(), |p| {
            (p.chase.attack_range, p.chase.keep_distance) = (12.0 * self.metre, 9.0 * self.metre)
        })
    }

    pub fn at(self, x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y) * self.metre
    }

    pub fn crowd(self, count: usize, x: f32, y: f32) -> Vec<Vec2> {
        block(count, Vec2::new(x, y), 1.1, self.seed)
            .into_iter()
            .map(|at| at * self.metre)
            .collect()
    }

    pub fn game(self, params: SteeringParams, at: impl IntoIterator<Item = Vec2>) -> Game {
        seeded(params, at, self.seed, self.dt)
    }

    /// A game for [`horde`], with the player at this point.
    pub fn hunt(self, params: SteeringParams, [x, y]: [f32; 2], chasers: Vec<Vec2>) -> Game {
        self.game(params, [self.at(x, y)].into_iter().chain(chasers))
    }

    pub fn block(self, game: &mut Game, low: [f32; 2], high: [f32; 2]) -> PieceId {
        game.block(Vec2::from(low) * self.metre, Vec2::from(high) * self.metre)
    }

    /// A wall from x = 0 to 1, with a door at y = 0 and no way round.
    pub fn door(self, game: &mut Game, width: f32) {
        self.block(game, [0.0, 0.5 * width], [1.0, 41.0]);
        self.block(game, [0.0, -41.0], [1.0, -0.5 * width]);
        game.enclose(40.0 * self.metre);
    }
}

/// Who attacks in the next two seconds.
pub fn attackers(game: &mut Game, order: impl Fn(Unit) -> Unit) -> Vec<usize> {
    let mut found = std::collections::BTreeSet::new();
    game.watch(2.0, order, |game| found.extend(game.attackers()));
    found.into_iter().collect()
}
