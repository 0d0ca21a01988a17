//! The one game loop: hand over the agents, step, and move each by its velocity.
//!
//! It needs only drove and glam, and does no arithmetic that differs between machines, because
//! `.ci/golden` and `.fuzz` build it too.

use super::point::{Lent, Point};
use super::walls::Walls;
use drove::{Agent, Move, Status, Steering, SteeringParams};
use glam::{Vec2, Vec3};

pub const DT: f32 = 1.0 / 60.0;
/// The id of [`Game::target`].
pub const TARGET: u64 = u64::MAX;

/// A small game. Each agent's id is its index in `positions`, and an *order* gives it its goal and
/// its settings. Steering is handed vectors of type `V`, and the test reads those of type `P`.
#[derive(Clone)]
pub struct Game<V = Vec2, P = V> {
    pub steering: Steering<V>,
    pub positions: Vec<P>,
    pub velocities: Vec<P>,
    pub dt: f32,
    pub time: f32,
    /// Where a scripted agent with the id [`TARGET`] stands, if there is one.
    pub target: Option<P>,
    /// Replaces the radius of the target's kind.
    pub target_radius: Option<f32>,
    /// Replaces the radius of every other agent's kind.
    pub radius: Option<f32>,
    /// Whether it tells steering each agent's velocity, as a game with physics does. A scripted
    /// agent then keeps the velocity that it has.
    pub owns_velocities: bool,
    /// Whether agents are handed over in another order on every frame.
    pub shuffled: bool,
    /// The length of the way that each has walked.
    pub walked: Vec<f32>,
    /// Attacks so far.
    pub attacks: usize,
    /// The test's own copy of the walls. A body that enters one fails the test.
    pub walls: Walls,
}

impl<V: Point> Game<V> {
    pub fn new(params: SteeringParams, positions: impl IntoIterator<Item = V>) -> Self {
        Self::on(Steering::new(params).unwrap(), positions.into_iter().collect())
    }
}

impl<V: Point, P: Point> Game<V, P> {
    /// A game on a steering that has been set up or restored.
    pub fn on(steering: Steering<V>, positions: Vec<P>) -> Self {
        Self {
            steering,
            velocities: vec![P::narrow(Vec3::ZERO); positions.len()],
            walked: vec![0.0; positions.len()],
            positions,
            dt: DT,
            time: 0.0,
            target: None,
            target_radius: None,
            radius: None,
            owns_velocities: false,
            shuffled: false,
            attacks: 0,
            walls: Walls::default(),
        }
    }

    pub fn with_dt(self, dt: f32) -> Self {
        Self { dt, ..self }
    }

    pub fn with_seed(self, seed: u64) -> Self {
        Self { steering: self.steering.with_seed(seed), ..self }
    }

    pub fn frames(&self, seconds: f32) -> usize {
        (seconds / self.dt).round() as usize
    }

    /// The radius of the bodies, unless an order gives another.
    pub fn radius(&self) -> f32 {
        self.radius.unwrap_or_else(|| self.steering.params(drove::Kind::DEFAULT).unwrap().radius)
    }

    /// The agents before any order, without the target.
    pub fn units(&self) -> impl Iterator<Item = Agent<V>> {
        self.positions.iter().enumerate().map(|(index, at)| {
            let agent = sized(Agent::new(index as u64, V::narrow(at.widen())), self.radius);
            match self.owns_velocities {
                true => agent.with_velocity(V::narrow(self.velocities[index].widen())),
                false => agent,
            }
        })
    }

    /// What [`step`](Self::step) would hand over, unshuffled.
    pub fn agents(&self, order: impl Fn(Agent<V>) -> Agent<V>) -> Vec<Agent<V>> {
        self.units().map(order).chain(self.target_agent()).collect()
    }

    fn target_agent(&self) -> Option<Agent<V>> {
        let agent = Agent::new(TARGET, V::narrow(self.target?.widen()));
        Some(sized(agent.scripted(), self.target_radius))
    }

    /// One frame.
    #[track_caller]
    pub fn step(&mut self, order: impl Fn(Agent<V>) -> Agent<V>) -> &[Move<V>] {
        self.frame(&|agent| Some(order(agent)), None)
    }

    /// One frame, without the agents for which `order` gives nothing.
    #[track_caller]
    pub fn step_some(&mut self, order: impl Fn(Agent<V>) -> Option<Agent<V>>) -> &[Move<V>] {
        self.frame(&order, None)
    }

    /// One frame under a navigator.
    #[track_caller]
    pub fn step_with(
        &mut self,
        navigator: Lent<V>,
        order: impl Fn(Agent<V>) -> Agent<V>,
    ) -> &[Move<V>] {
        self.frame(&|agent| Some(order(agent)), Some(navigator))
    }

    /// The order is `dyn`, so that the loop is compiled once and not for every test.
    #[track_caller]
    fn frame(
        &mut self,
        order: &dyn Fn(Agent<V>) -> Option<Agent<V>>,
        navigator: Option<Lent<V>>,
    ) -> &[Move<V>] {
        self.velocities.resize(self.positions.len(), P::narrow(Vec3::ZERO));
        self.walked.resize(self.positions.len(), 0.0);
        let present = self.units().map(order).enumerate();
        let mut cast: Vec<_> = present.filter_map(|(index, agent)| Some((index, agent?))).collect();
        if self.shuffled {
            cast.sort_by_key(|(_, agent)| mix(agent.id(), self.time.to_bits().into()));
        }
        let agents: Vec<_> = cast.iter().map(|cast| cast.1).chain(self.target_agent()).collect();
        V::step(&mut self.steering, &agents, self.dt, navigator).unwrap();

        let radius = self.radius();
        for (&(index, _), step) in cast.iter().zip(self.steering.moves()) {
            if !(self.owns_velocities && step.status == Status::Scripted) {
                self.velocities[index] = P::narrow(step.velocity.widen());
            }
            let from = self.positions[index].widen();
            let to = from + self.velocities[index].widen() * self.dt;
            assert!(to.is_finite() || !from.is_finite(), "agent {index} went from {from} to {to}");
            let way = [from, to, step.destination.widen()].map(Vec3::truncate);
            match navigator {
                Some(_) => self.walls.judge_lent(index, way),
                None => self.walls.judge(index, way, radius),
            }
            self.positions[index] = P::narrow(to);
            self.walked[index] += from.distance(to);
            self.attacks += usize::from(step.attack);
        }
        self.time += self.dt;
        self.moves()
    }

    #[track_caller]
    pub fn run(&mut self, seconds: f32, order: impl Fn(Agent<V>) -> Agent<V>) {
        self.watch(seconds, order, |_| {});
    }

    /// Calls `each` after every frame.
    #[track_caller]
    pub fn watch(
        &mut self,
        seconds: f32,
        order: impl Fn(Agent<V>) -> Agent<V>,
        mut each: impl FnMut(&mut Self),
    ) {
        for _ in 0..self.frames(seconds) {
            self.step(&order);
            each(self);
        }
    }

    /// The last moves, without the target's.
    pub fn moves(&self) -> &[Move<V>] {
        match self.steering.moves() {
            [others @ .., last] if last.id == TARGET => others,
            all => all,
        }
    }

    /// The last move of one agent.
    pub fn of(&self, id: usize) -> Move<V> {
        *self.steering.move_of(id as u64).unwrap()
    }
}

fn sized<V>(agent: Agent<V>, radius: Option<f32>) -> Agent<V> {
    match radius {
        Some(radius) => agent.with_radius(radius),
        None => agent,
    }
}

/// Stirs a word into a hash.
pub fn mix(hash: u64, word: u64) -> u64 {
    let x = (hash.rotate_left(17) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}
