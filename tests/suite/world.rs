//! A small game for tests that give their own orders.

use drove::{Agent, Move, Steering, SteeringParams};
use glam::Vec2;

pub const DT: f32 = 1.0 / 60.0;

pub type Unit = Agent<Vec2>;
/// Gives an agent its goal and its settings.
pub type Order = fn(Unit) -> Unit;

/// Each agent's id is its place in `at`.
#[derive(Clone)]
pub struct World {
    pub steering: Steering<Vec2>,
    pub at: Vec<Vec2>,
    pub dt: f32,
    pub time: f32,
}

impl World {
    pub fn new(params: SteeringParams, at: impl IntoIterator<Item = Vec2>) -> Self {
        Self {
            steering: Steering::new(params).unwrap(),
            at: at.into_iter().collect(),
            dt: DT,
            time: 0.0,
        }
    }

    /// Agent 0 is a player at the origin, for use with [`horde`].
    pub fn with_player(params: SteeringParams, at: impl IntoIterator<Item = Vec2>) -> Self {
        Self::new(params, [Vec2::ZERO].into_iter().chain(at))
    }

    pub fn with_dt(self, dt: f32) -> Self {
        Self { dt, ..self }
    }

    pub fn frames(&self, seconds: f32) -> usize {
        (seconds / self.dt).round() as usize
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> {
        (0..).zip(&self.at).map(|(id, &at)| Agent::new(id, at))
    }

    /// One frame. `order` gives each idle agent its goal.
    pub fn step(&mut self, order: impl Fn(Unit) -> Unit) -> &[Move<Vec2>] {
        self.step_some(|unit| Some(order(unit)))
    }

    /// One frame, without the agents for which `order` gives nothing.
    pub fn step_some(&mut self, order: impl Fn(Unit) -> Option<Unit>) -> &[Move<Vec2>] {
        let units: Vec<Unit> = self.units().filter_map(order).collect();
        let moves = self.steering.step(units, self.dt).unwrap();
        for step in moves {
            self.at[step.id as usize] += step.velocity * self.dt;
        }
        self.time += self.dt;
        moves
    }

    pub fn run(&mut self, seconds: f32, order: impl Fn(Unit) -> Unit) {
        self.watch(seconds, order, |_| {});
    }

    /// Calls `each` after every frame.
    pub fn watch(
        &mut self,
        seconds: f32,
        order: impl Fn(Unit) -> Unit,
        mut each: impl FnMut(&mut Self),
    ) {
        for _ in 0..self.frames(seconds) {
            self.step(&order);
            each(self);
        }
    }

    pub fn of(&self, id: usize) -> Move<Vec2> {
        *self.steering.move_of(id as u64).unwrap()
    }

    pub fn moves(&self) -> &[Move<Vec2>] {
        self.steering.moves()
    }

    pub fn attackers(&self) -> impl Iterator<Item = usize> {
        self.moves().iter().filter(|step| step.attack).map(|step| step.id as usize)
    }

    pub fn distance(&self, a: usize, b: usize) -> f32 {
        self.at[a].distance(self.at[b])
    }

    /// The least distance between two centres.
    pub fn closest(&self) -> f32 {
        let (mut at, mut least) = (self.at.clone(), f32::INFINITY);
        at.sort_by(|a, b| a.x.total_cmp(&b.x));
        for (i, a) in at.iter().enumerate() {
            for b in &at[i + 1..] {
                if b.x - a.x > least {
                    break;
                }
                least = least.min(a.distance(*b));
            }
        }
        least
    }

    /// Plays on, and fails if anyone moves or turns by a single bit.
    #[track_caller]
    pub fn assert_still(&mut self, seconds: f32, order: impl Fn(Unit) -> Unit) {
        for _ in 0..self.frames(seconds) {
            let before = self.moves().to_vec();
            let time = self.time;
            for (now, before) in self.step(&order).iter().zip(before) {
                let still = now.velocity == Vec2::ZERO && now.facing == before.facing;
                assert!(still, "not still at {time} s: {now:?}");
            }
        }
    }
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

pub fn centre(points: &[Vec2]) -> Vec2 {
    points.iter().sum::<Vec2>() / points.len() as f32
}

pub fn farthest(points: &[Vec2], from: Vec2) -> f32 {
    points.iter().map(|at| at.distance(from)).fold(0.0, f32::max)
}

/// The widest empty angle round `middle`, in degrees.
pub fn widest_gap(points: &[Vec2], middle: Vec2) -> f32 {
    let mut bearings: Vec<f32> =
        points.iter().map(|&at| (at - middle).to_angle().to_degrees()).collect();
    bearings.sort_by(f32::total_cmp);
    bearings.push(bearings[0] + 360.0);
    bearings.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max)
}

/// A point in the square that reaches `half` from the origin.
pub fn scatter(random: &mut fastrand::Rng, half: f32) -> Vec2 {
    (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * half
}

/// Fails if two vectors are more than a distance apart.
macro_rules! assert_near {
    ($found:expr, $wanted:expr, $within:expr) => {{
        let (found, wanted) = ($found, $wanted);
        let off = found.distance(wanted);
        assert!(off <= $within, "{found} is {off} from {wanted}");
    }};
}
pub(crate) use assert_near;

/// Fails, showing the value, if it is outside a range.
macro_rules! assert_in {
    ($value:expr, $range:expr) => {{
        let (value, range) = ($value, $range);
        assert!(range.contains(&value), "{} is {value}, outside {range:?}", stringify!($value));
    }};
}
pub(crate) use assert_in;
