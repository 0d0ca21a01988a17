//! A small game that applies each velocity, in 2D or 3D, and the measures of a flock.

use drove::{Agent, Move, Steering, SteeringParams};
use fastrand::Rng;
use glam::Vec3;

pub const DT: f32 = 1.0 / 60.0;

pub fn narrow<const N: usize>(v: Vec3) -> [f32; N] {
    std::array::from_fn(|axis| v[axis])
}

pub fn widen<const N: usize>(v: [f32; N]) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| *v.get(axis).unwrap_or(&0.0)))
}

/// Uniform in the unit disc or ball.
pub fn in_ball<const N: usize>(random: &mut Rng) -> Vec3 {
    let draw = || widen::<N>(std::array::from_fn(|_| 2.0 * random.f32() - 1.0));
    let mut points = std::iter::repeat_with(draw);
    points.find(|point| point.length() < 1.0).unwrap()
}

/// The default tuning for a body of radius 0.5, which flies if the game is in 3D.
pub fn bird() -> SteeringParams {
    let mut params = SteeringParams::new(0.5, 4.0);
    params.flight.enabled = true;
    params
}

/// [`bird`] with no avoidance or contacts.
pub fn ghost() -> SteeringParams {
    let mut params = bird();
    (params.crowd.avoidance, params.crowd.contacts) = (false, false);
    params
}

/// Agents are numbered from 0. In 3D, y is up.
pub struct Sky<const N: usize> {
    pub steering: Steering<[f32; N]>,
    pub positions: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
    pub dt: f32,
}

impl<const N: usize> Sky<N>
where
    [f32; N]: drove::Vector<N>,
{
    pub fn new(params: SteeringParams, positions: impl IntoIterator<Item = Vec3>) -> Self {
        let positions: Vec<_> = positions.into_iter().collect();
        Self {
            steering: Steering::new(params).unwrap(),
            velocities: vec![Vec3::ZERO; positions.len()],
            positions,
            dt: DT,
        }
    }

    /// Agents in a ball about the origin, at top speed in random directions.
    pub fn scattered(params: SteeringParams, count: usize, radius: f32, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut sky = Self::new(params, (0..count).map(|_| in_ball::<N>(&mut random) * radius));
        sky.velocities.fill_with(|| in_ball::<N>(&mut random).normalize() * params.max_speed);
        sky.steering = sky.steering.with_seed(seed);
        sky
    }

    pub fn wrapping(mut self, size: f32) -> Self {
        self.steering = self.steering.with_wrap([size; N]).unwrap();
        self
    }

    pub fn add(&mut self, position: Vec3, velocity: Vec3) -> usize {
        self.positions.push(position);
        self.velocities.push(velocity);
        self.positions.len() - 1
    }

    /// One step. A scripted agent keeps the velocity that it has.
    pub fn step(&mut self, goal: impl Fn(usize, Agent<[f32; N]>) -> Agent<[f32; N]>) {
        let agents = (0..self.positions.len()).map(|i| {
            let agent = Agent::new(i as u64, narrow(self.positions[i]));
            goal(i, agent.with_velocity(narrow(self.velocities[i])))
        });
        let moves = self.steering.step(agents, self.dt).unwrap();
        for (i, step) in moves.iter().enumerate() {
            if step.status != drove::Status::Scripted {
                self.velocities[i] = widen(step.velocity);
            }
            self.positions[i] += self.velocities[i] * self.dt;
        }
    }

    /// Steps for `seconds`, and shows `watch` the result of each step.
    pub fn watch(
        &mut self,
        seconds: f32,
        goal: impl Fn(usize, Agent<[f32; N]>) -> Agent<[f32; N]>,
        mut watch: impl FnMut(&Self),
    ) {
        for _ in 0..(seconds / self.dt).round() as usize {
            self.step(&goal);
            watch(self);
        }
    }

    pub fn run(&mut self, seconds: f32, goal: impl Fn(usize, Agent<[f32; N]>) -> Agent<[f32; N]>) {
        self.watch(seconds, goal, |_| {});
    }

    pub fn flock(&mut self, seconds: f32) {
        self.run(seconds, |_, agent| agent.flock());
    }

    /// The mean polarisation and rotation over `seconds` of flocking.
    pub fn mean_order(&mut self, seconds: f32) -> (f32, f32) {
        let (mut p, mut m, mut steps) = (0.0, 0.0, 0.0);
        self.watch(
            seconds,
            |_, agent| agent.flock(),
            |sky| (p, m, steps) = (p + sky.polarisation(), m + sky.rotation(), steps + 1.0),
        );
        (p / steps, m / steps)
    }

    pub fn moves(&self) -> &[Move<[f32; N]>] {
        self.steering.moves()
    }

    pub fn centre(&self) -> Vec3 {
        self.positions.iter().sum::<Vec3>() / self.positions.len() as f32
    }

    /// The distance from the centre to the farthest agent.
    pub fn spread(&self) -> f32 {
        let centre = self.centre();
        let distances = self.positions.iter().map(|at| at.distance(centre));
        distances.fold(0.0, f32::max)
    }

    pub fn mean_heading(&self) -> Vec3 {
        let headings = self.velocities.iter().map(|v| v.normalize_or_zero());
        headings.sum::<Vec3>() / self.velocities.len() as f32
    }

    pub fn polarisation(&self) -> f32 {
        self.mean_heading().length()
    }

    /// The length of the mean of (unit offset from the centre) x (heading).
    pub fn rotation(&self) -> f32 {
        let centre = self.centre();
        let spin = |(at, velocity): (&Vec3, &Vec3)| {
            let out = (*at - centre).normalize_or_zero();
            out.cross(velocity.normalize_or_zero())
        };
        let spins = self.positions.iter().zip(&self.velocities).map(spin);
        spins.sum::<Vec3>().length() / self.positions.len() as f32
    }

    /// The distance between the nearest two.
    pub fn closest(&self) -> f32 {
        let all = &self.positions;
        let pairs = (0..all.len()).flat_map(|a| (0..a).map(move |b| all[a].distance(all[b])));
        pairs.fold(f32::INFINITY, f32::min)
    }

    /// Each agent's nearest neighbour.
    pub fn nearest(&self) -> Vec<usize> {
        let all = &self.positions;
        let nearest = |own: usize| {
            let others = (0..all.len()).filter(|&other| other != own);
            others.min_by_key(|&other| all[own].distance_squared(all[other]).to_bits())
        };
        (0..all.len()).filter_map(nearest).collect()
    }

    /// The size of each cluster, joining agents nearer than `link`.
    pub fn clusters(&self, link: f32) -> Vec<usize> {
        let (mut left, mut sizes) = (self.positions.clone(), Vec::new());
        while let Some(first) = left.pop() {
            let (mut open, mut size) = (vec![first], 0);
            while let Some(at) = open.pop() {
                open.extend(left.extract_if(.., |other| other.distance(at) < link));
                size += 1;
            }
            sizes.push(size);
        }
        sizes
    }

    /// The share of agents in the largest of those.
    pub fn largest_cluster(&self, link: f32) -> f32 {
        self.clusters(link).into_iter().max().unwrap_or(0) as f32 / self.positions.len() as f32
    }
}
