//! Tunings, orders and starting places that many tests use.

use super::{Game, TARGET, block, rectangle};
use drove::{Agent, SteeringParams};
use glam::Vec2;

/// The radius and top speed of [`Game::walkers`].
pub const RADIUS: f32 = 0.5;
pub const SPEED: f32 = 4.0;
/// The layer of dogs and wolves.
pub const PREDATOR: u32 = 1 << 1;

pub type Unit = Agent<Vec2>;
/// Gives an agent its goal and its settings.
pub type Order = fn(Unit) -> Unit;

impl Game {
    /// Agent 0 is a player at the origin, for use with [`horde`].
    pub fn with_player(params: SteeringParams, at: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(params, [Vec2::ZERO].into_iter().chain(at))
    }

    /// Bodies of [`RADIUS`] and [`SPEED`], to be set among walls.
    pub fn walkers(positions: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::walkers_with(positions, SteeringParams::new(RADIUS, SPEED))
    }

    pub fn walkers_with(
        positions: impl IntoIterator<Item = impl Into<Vec2>>,
        params: SteeringParams,
    ) -> Self {
        Self::new(params, positions.into_iter().map(Into::into))
    }
}

/// A block of chasers some way from a player.
pub fn siege(params: SteeringParams, count: usize) -> Game {
    Game::with_player(params, block(count, Vec2::new(-14.0, 3.0), 1.2, count as u64))
}

pub fn seeded(
    params: SteeringParams,
    at: impl IntoIterator<Item = Vec2>,
    seed: u64,
    dt: f32,
) -> Game {
    Game::new(params, at).with_dt(dt).with_seed(seed)
}

/// Adds a box to the level alone, so that the game loop does not judge by it.
pub fn add_box(game: &mut Game, low: [f32; 2], high: [f32; 2]) {
    game.steering.level_mut().add_polygon(rectangle(low, high)).unwrap();
}

/// An agent's index in [`Game::positions`].
pub fn index<V>(agent: &Agent<V>) -> usize {
    agent.id() as usize
}

/// Agent 0 is scripted, and the rest chase it.
pub fn horde(unit: Unit) -> Unit {
    if unit.id() == 0 { unit.scripted() } else { unit.chase(0) }
}

pub fn idle(unit: Unit) -> Unit {
    unit
}

pub fn usual() -> SteeringParams {
    SteeringParams::default()
}

pub fn classic() -> SteeringParams {
    SteeringParams::classic(0.4, 4.0)
}

/// Bodies one unit wide, which make distances easy to read.
pub fn unit_wide() -> SteeringParams {
    SteeringParams::new(0.5, 4.0)
}

/// `params` with a change.
pub fn tuned(
    mut params: SteeringParams,
    change: impl FnOnce(&mut SteeringParams),
) -> SteeringParams {
    change(&mut params);
    params
}

pub fn crowd(count: usize, centre: impl Into<Vec2>) -> Vec<Vec2> {
    block(count, centre.into(), 1.4, 1)
}

pub fn going_to(point: impl Into<Vec2>) -> impl Fn(Unit) -> Unit + Copy {
    let point = point.into();
    move |agent| agent.move_to(point)
}

pub fn chasing(agent: Unit) -> Unit {
    agent.chase(TARGET)
}

pub fn both_tunings() -> [SteeringParams; 2] {
    [SteeringParams::new(RADIUS, SPEED), SteeringParams::classic(RADIUS, SPEED)]
}

/// A point in the square that reaches `half` from the origin.
pub fn scatter(random: &mut fastrand::Rng, half: f32) -> Vec2 {
    (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * half
}
