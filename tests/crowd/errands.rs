//! A crowd in which each agent has its own size, speed, priority and goal, in any unit of length.

use crate::game::*;
use drove::{Status, SteeringParams, Tiles};
use glam::Vec2;

/// Units in a metre, and time steps.
pub const SETTINGS: [(f32, f32); 3] = [(1.0, DT), (64.0, 0.05), (0.125, 0.1)];

/// All lengths are in metres.
#[derive(Clone, Copy)]
pub struct Errand {
    pub start: Vec2,
    /// An agent with none is idle.
    pub goal: Option<Vec2>,
    pub radius: f32,
    pub speed: f32,
    pub priority: i16,
}

impl Errand {
    pub fn new(start: Vec2, goal: Vec2) -> Self {
        Self { goal: Some(goal), ..Self::idle(start) }
    }

    pub fn idle(start: Vec2) -> Self {
        Self { start, goal: None, radius: 0.5, speed: 4.0, priority: 0 }
    }

    pub fn sized(self, radius: f32, speed: f32) -> Self {
        Self { radius, speed, ..self }
    }
}

pub struct Errands {
    pub game: Game,
    pub all: Vec<Errand>,
    metre: f32,
}

impl Errands {
    pub fn new(setting: (f32, f32), all: impl IntoIterator<Item = Errand>) -> Self {
        Self::tuned(setting, all, |_| {})
    }

    pub fn tuned(
        (metre, dt): (f32, f32),
        all: impl IntoIterator<Item = Errand>,
        change: impl FnOnce(&mut SteeringParams),
    ) -> Self {
        let all: Vec<Errand> = all.into_iter().collect();
        let params = tuned(SteeringParams::new(0.5 * metre, 4.0 * metre), change);
        let game = Game::new(params, all.iter().map(|errand| errand.start * metre)).with_dt(dt);
        Self { game, all, metre }
    }

    pub fn block(&mut self, low: [f32; 2], high: [f32; 2]) {
        let corners = rectangle(low, high).map(|corner| corner * self.metre);
        self.game.steering.level_mut().add_polygon(corners).unwrap();
    }

    /// A wall across the x axis, too long to go round, with one way through at the origin.
    pub fn passage(mut self, length: f32, width: f32) -> Self {
        self.block([-0.5 * length, 0.5 * width], [0.5 * length, 200.0]);
        self.block([-0.5 * length, -200.0], [0.5 * length, -0.5 * width]);
        self
    }

    pub fn tiles(
        &mut self,
        columns: usize,
        rows: usize,
        size: f32,
        solid: impl Fn(usize, usize) -> bool,
    ) {
        let tiles = Tiles::new(columns, rows, size * self.metre);
        self.game.steering.level_mut().add_tiles(tiles, solid).unwrap();
    }

    pub fn at(&self, agent: usize) -> Vec2 {
        self.game.positions[agent] / self.metre
    }

    pub fn step(&mut self) {
        let Self { game, all, metre } = self;
        game.step(|unit| {
            let Errand { goal, radius, speed, priority, .. } = all[index(&unit)];
            let unit = unit.with_radius(radius * *metre).with_max_speed(speed * *metre);
            goal.map_or(unit, |goal| unit.move_to(goal * *metre)).with_priority(priority)
        });
    }

    /// The time at which `done` first holds, or infinity if that is not within `seconds`.
    pub fn time_until(&mut self, seconds: f32, done: impl Fn(&Self) -> bool) -> f32 {
        for _ in 0..self.game.frames(seconds) {
            self.step();
            if done(self) {
                return self.game.time;
            }
        }
        f32::INFINITY
    }

    /// Whether the agent is on its own goal, and says so.
    pub fn has_arrived(&self, agent: usize) -> bool {
        self.all[agent].goal.is_none_or(|goal| {
            self.at(agent).distance(goal) < 0.5 && self.game.of(agent).status == Status::Arrived
        })
    }

    pub fn time_to_arrive(&mut self, seconds: f32) -> f32 {
        self.time_until(seconds, |crowd| (0..crowd.all.len()).all(|agent| crowd.has_arrived(agent)))
    }

    /// The time at which all are more than `beyond` past the y axis, from where they began.
    pub fn time_to_cross(&mut self, seconds: f32, beyond: f32) -> f32 {
        self.time_until(seconds, |crowd| {
            (0..crowd.all.len()).all(|i| -crowd.at(i).x * crowd.all[i].start.x.signum() > beyond)
        })
    }

    /// The deepest overlap now, as a share of the summed radii.
    pub fn overlap(&self) -> f32 {
        let pairs = (0..self.all.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let depth = |(a, b): (usize, usize)| {
            1.0 - self.at(a).distance(self.at(b)) / (self.all[a].radius + self.all[b].radius)
        };
        pairs.map(depth).fold(0.0, f32::max)
    }
}
