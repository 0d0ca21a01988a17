//! Games of flocks, in 2D or 3D, and the measures of a flock.

use super::{Game, widen};
use drove::{Steering, SteeringParams};
use fastrand::Rng;
use glam::Vec3;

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

/// A game that owns its velocities. Its points have three coordinates even in 2D, so that one test
/// serves both. In 3D, y is up.
pub type Flock<const N: usize> = Game<[f32; N], Vec3>;

impl<const N: usize> Flock<N> {
    pub fn at_rest(params: SteeringParams, positions: impl IntoIterator<Item = Vec3>) -> Self {
        let game = Self::on(Steering::new(params).unwrap(), positions.into_iter().collect());
        Self { owns_velocities: true, ..game }
    }

    /// Agents in a ball about the origin, at top speed in random directions.
    pub fn scattered(params: SteeringParams, count: usize, radius: f32, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut game =
            Self::at_rest(params, (0..count).map(|_| in_ball::<N>(&mut random) * radius));
        game.velocities.fill_with(|| in_ball::<N>(&mut random).normalize() * params.max_speed);
        game.with_seed(seed)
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

    pub fn flock(&mut self, seconds: f32) {
        self.run(seconds, |agent| agent.flock());
    }

    /// The mean polarisation and rotation over `seconds` of flocking.
    pub fn mean_order(&mut self, seconds: f32) -> (f32, f32) {
        let (mut p, mut m, mut steps) = (0.0, 0.0, 0.0);
        self.watch(
            seconds,
            |agent| agent.flock(),
            |game| (p, m, steps) = (p + game.polarisation(), m + game.rotation(), steps + 1.0),
        );
        (p / steps, m / steps)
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
