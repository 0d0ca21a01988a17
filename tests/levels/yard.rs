//! A game loop that fails as soon as a body enters a wall, judged by geometry of its own.

use drove::{Agent, Move, PieceId, Status, Steering, SteeringParams, Tiles};
use glam::{Vec2, vec2};

pub const RADIUS: f32 = 0.5;
pub const SPEED: f32 = 4.0;
pub const TARGET: u64 = u64::MAX;
/// The share of its radius by which a body may reach into a wall.
const GRAZE: f32 = 0.02;
/// Distances to walls are exact up to this, which is more than any body needs.
const FAR: f32 = 1.0;

pub fn rectangle(low: impl Into<Vec2>, high: impl Into<Vec2>) -> [Vec2; 4] {
    let (low, high) = (low.into(), high.into());
    [low, vec2(high.x, low.y), high, vec2(low.x, high.y)]
}

pub fn crowd(count: usize, centre: impl Into<Vec2>) -> Vec<Vec2> {
    crate::support::scene::block(count, centre.into(), 1.4, 1)
}

pub fn going_to(point: impl Into<Vec2>) -> impl Fn(Agent<Vec2>) -> Agent<Vec2> + Copy {
    let point = point.into();
    move |agent| agent.move_to(point)
}

pub fn chasing(agent: Agent<Vec2>) -> Agent<Vec2> {
    agent.chase(TARGET)
}

pub fn both_tunings() -> [SteeringParams; 2] {
    [SteeringParams::new(RADIUS, SPEED), SteeringParams::classic(RADIUS, SPEED)]
}

#[derive(Clone, Debug)]
pub enum Solid {
    /// With two corners, a segment.
    Polygon(Vec<Vec2>),
    Disc(Vec2, f32),
    /// All that is outside the box with these least and greatest corners.
    Outside(Vec2, Vec2),
}

fn from_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let share = (point - a).dot(b - a) / a.distance_squared(b).max(1e-20);
    point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
}

fn sides(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..corners.len()).map(|i| (corners[i], corners[(i + 1) % corners.len()]))
}

impl Solid {
    /// The least distance to it on the way from `p` to `q`: zero for a way that enters it.
    fn gap(&self, p: Vec2, q: Vec2) -> f32 {
        let corners = match self {
            Self::Disc(centre, radius) => return (from_segment(*centre, p, q) - radius).max(0.0),
            Self::Outside(low, high) => {
                return (p.min(q) - low).min(high - p.max(q)).min_element().max(0.0);
            }
            Self::Polygon(corners) => corners,
        };
        let (low, high) = corners
            .iter()
            .fold((corners[0], corners[0]), |(low, high), &c| (low.min(c), high.max(c)));
        if (low - p.max(q)).max(p.min(q) - high).max_element() > FAR {
            return FAR;
        }
        let (mut gap, mut inside) = (f32::INFINITY, false);
        for (a, b) in sides(corners) {
            let splits = |a: Vec2, b: Vec2, p: Vec2, q: Vec2| {
                (b - a).perp_dot(p - a) * (b - a).perp_dot(q - a) < 0.0
            };
            if splits(a, b, p, q) && splits(p, q, a, b) {
                return 0.0;
            }
            inside ^= (a.y > p.y) != (b.y > p.y) && p.x < a.lerp(b, (p.y - a.y) / (b.y - a.y)).x;
            gap = gap
                .min(from_segment(p, a, b))
                .min(from_segment(q, a, b))
                .min(from_segment(a, p, q));
        }
        if inside && corners.len() > 2 { 0.0 } else { gap }
    }
}

#[derive(Clone)]
pub struct Yard {
    pub steering: Steering<Vec2>,
    pub positions: Vec<Vec2>,
    pub target: Option<Vec2>,
    pub radius: f32,
    pub dt: f32,
    /// The length of the way that each has walked.
    pub walked: Vec<f32>,
    pub attacks: usize,
    solids: Vec<(PieceId, Solid)>,
}

impl Yard {
    pub fn new(positions: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::with_params(positions, SteeringParams::new(RADIUS, SPEED))
    }

    pub fn with_params(
        positions: impl IntoIterator<Item = impl Into<Vec2>>,
        params: SteeringParams,
    ) -> Self {
        let positions: Vec<Vec2> = positions.into_iter().map(Into::into).collect();
        Self {
            steering: Steering::new(params).unwrap(),
            walked: vec![0.0; positions.len()],
            positions,
            target: None,
            radius: RADIUS,
            dt: 1.0 / 60.0,
            attacks: 0,
            solids: Vec::new(),
        }
    }

    pub fn add(&mut self, solid: Solid) -> PieceId {
        let level = self.steering.level_mut();
        let piece = match &solid {
            Solid::Disc(centre, radius) => level.add_circle(*centre, *radius),
            Solid::Outside(low, high) => level.add_bounds(*low, *high),
            Solid::Polygon(ends) if ends.len() == 2 => level.add_segment(ends[0], ends[1]),
            Solid::Polygon(corners) => level.add_polygon(corners),
        };
        let piece = piece.unwrap();
        self.solids.push((piece, solid));
        piece
    }

    pub fn block(&mut self, low: impl Into<Vec2>, high: impl Into<Vec2>) -> PieceId {
        self.add(Solid::Polygon(rectangle(low, high).into()))
    }

    pub fn segment(&mut self, a: impl Into<Vec2>, b: impl Into<Vec2>) -> PieceId {
        self.add(Solid::Polygon(vec![a.into(), b.into()]))
    }

    pub fn disc(&mut self, centre: impl Into<Vec2>, radius: f32) -> PieceId {
        self.add(Solid::Disc(centre.into(), radius))
    }

    /// Bounds that reach `half` from the origin each way.
    pub fn enclose(&mut self, half: f32) {
        self.add(Solid::Outside(Vec2::splat(-half), Vec2::splat(half)));
    }

    /// A grid of `side` by `side` tiles of size 1, with its least corner at `origin`.
    pub fn tiles(
        &mut self,
        side: usize,
        origin: Vec2,
        solid: impl Fn(usize, usize) -> bool,
    ) -> PieceId {
        let tiles = Tiles::new(side, side, 1.0).with_origin(origin);
        let piece = self.steering.level_mut().add_tiles(tiles, &solid).unwrap();
        for tile in (0..side * side).filter(|tile| solid(tile % side, tile / side)) {
            let low = origin + vec2((tile % side) as f32, (tile / side) as f32);
            self.solids.push((piece, Solid::Polygon(rectangle(low, low + 1.0).into())));
        }
        self.solids.push((piece, Solid::Outside(origin, origin + side as f32)));
        piece
    }

    pub fn remove(&mut self, piece: PieceId) {
        assert!(self.steering.level_mut().remove(piece));
        self.solids.retain(|(other, _)| *other != piece);
    }

    pub fn gap(&self, from: Vec2, to: Vec2) -> f32 {
        self.solids.iter().map(|(_, solid)| solid.gap(from, to)).fold(f32::INFINITY, f32::min)
    }

    pub fn clearance(&self, point: Vec2) -> f32 {
        self.gap(point, point)
    }

    pub fn fits(&self, point: Vec2) -> bool {
        self.clearance(point) >= (1.0 - GRAZE) * self.radius
    }

    pub fn agents(&self, order: impl Fn(Agent<Vec2>) -> Agent<Vec2>) -> Vec<Agent<Vec2>> {
        let agents = (0..).zip(&self.positions);
        let agents = agents.map(|(id, &at)| order(Agent::new(id, at).with_radius(self.radius)));
        agents.chain(self.target.map(|at| Agent::new(TARGET, at).scripted())).collect()
    }

    /// The last moves, without the target's.
    pub fn moves(&self) -> &[Move<Vec2>] {
        &self.steering.moves()[..self.positions.len()]
    }

    /// Applies the last moves. A body that was clear of the walls must stay so, all along its way.
    #[track_caller]
    pub fn apply(&mut self) {
        for index in 0..self.positions.len() {
            let (from, step) = (self.positions[index], self.moves()[index]);
            let to = from + step.velocity * self.dt;
            let gap = self.gap(from, to);
            assert!(
                to.is_finite() && (gap >= (1.0 - GRAZE) * self.radius || !self.fits(from)),
                "agent {index} came within {gap} of a wall, going from {from} to {to}"
            );
            self.positions[index] = to;
            self.walked[index] += from.distance(to);
            self.attacks += usize::from(step.attack);
        }
    }

    #[track_caller]
    pub fn step(&mut self, order: impl Fn(Agent<Vec2>) -> Agent<Vec2>) {
        self.steering.step(self.agents(order), self.dt).unwrap();
        self.apply();
    }

    #[track_caller]
    pub fn run(&mut self, seconds: f32, order: impl Fn(Agent<Vec2>) -> Agent<Vec2>) {
        for _ in 0..(seconds / self.dt).round() as usize {
            self.step(&order);
        }
    }

    pub fn farthest_from(&self, point: impl Into<Vec2>) -> f32 {
        let point = point.into();
        self.positions.iter().map(|at| at.distance(point)).fold(0.0, f32::max)
    }

    #[track_caller]
    pub fn assert_all(&self, status: Status) {
        let others: Vec<_> = self.moves().iter().filter(|step| step.status != status).collect();
        assert!(others.is_empty(), "{} are not {status:?}, such as {:?}", others.len(), others[0]);
    }

    /// Runs for two seconds more, in which nobody may go anywhere.
    #[track_caller]
    pub fn assert_rests(&mut self, order: impl Fn(Agent<Vec2>) -> Agent<Vec2>) {
        self.walked.fill(0.0);
        self.run(2.0, order);
        let restless: Vec<_> =
            self.walked.iter().zip(&self.positions).filter(|(way, _)| **way > 0.1).collect();
        assert!(restless.is_empty(), "still walking (how far, where): {restless:?}");
    }
}
