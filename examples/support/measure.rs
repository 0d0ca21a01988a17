//! Figures that say how well a scene was played.
//!
//! Include this beside `scene.rs`, as sibling modules. A mean over nobody is NaN, so that a test
//! which measures the wrong scene fails.

use super::scene::{Goal, Scene, Target, Tiles};
use glam::DVec2;
use std::ops::Range;

/// How near the target a chaser counts as in range, in metres.
const ATTACK_RANGE: f64 = 2.5;
/// The share of top speed below which a move cannot be seen.
const VISIBLE_PACE: f64 = 0.05;
/// A stop of more seconds than this makes turning round a new start, not a shake.
const REAL_PAUSE: f64 = 0.1;
/// The seconds at the end of a run over which stillness is judged.
const REST_SECONDS: f64 = 2.0;
/// A pack with less spread than this across it, in metres, has no width.
const NO_WIDTH: f64 = 1e-6;
/// The most points at which one move is held against the walls.
const MOST_SAMPLES: f64 = 32.0;

/// A scene and what came of it.
#[derive(Clone, Debug)]
pub struct Run {
    pub scene: Scene,
    /// Indexed by frame, then agent. Frame 0 is the start.
    pub positions: Vec<Vec<glam::Vec2>>,
}

impl Run {
    /// The share of agents sent to a point that end within `arrive_within` (else their own radius)
    /// of it.
    pub fn arrived(&self, arrive_within: Option<f32>) -> f64 {
        mean(self.at_goal(self.last(), arrive_within).map(f64::from))
    }

    /// The time from which all stay at their points; infinite if they do not end there.
    pub fn finish(&self, arrive_within: Option<f32>) -> f64 {
        let unfinished = |&frame: &usize| !self.at_goal(frame, arrive_within).all(|there| there);
        match (0..=self.last()).rfind(unfinished) {
            None => 0.0,
            Some(frame) if frame == self.last() => f64::INFINITY,
            Some(frame) => (frame + 1) as f64 * self.scene.dt,
        }
    }

    /// The deepest overlap of two agents after `grace` seconds, as a share of their summed radii.
    pub fn overlap(&self, grace: f64) -> f64 {
        let widest = most(self.everyone().map(|agent| self.radius(agent)));
        let mut bodies: Vec<_> = self.everyone().map(|i| (DVec2::ZERO, 0.0, i)).collect();
        let mut deepest = 0.0;
        for frame in self.after(grace) {
            for body in &mut bodies {
                (body.0, body.1) = (self.at(frame, body.2), self.radius(body.2));
            }
            // Last frame's order is nearly right, which the stable sort exploits.
            bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
            for (i, &(here, radius, _)) in bodies.iter().enumerate() {
                let within_reach = |other: &&(DVec2, _, _)| other.0.x - here.x < radius + widest;
                for &(there, other_radius, _) in bodies[i + 1..].iter().take_while(within_reach) {
                    let touching = radius + other_radius;
                    if here.distance_squared(there) < touching * touching {
                        deepest = f64::max(deepest, 1.0 - here.distance(there) / touching);
                    }
                }
            }
        }
        deepest
    }

    /// As [`Self::overlap`], between an agent and the target.
    pub fn on_target(&self, grace: f64) -> f64 {
        let radius = f64::from(self.target().radius);
        most(self.after(grace).flat_map(|frame| {
            let target = self.target_at(frame);
            self.everyone().map(move |agent| {
                1.0 - self.at(frame, agent).distance(target) / (self.radius(agent) + radius)
            })
        }))
    }

    /// The deepest reach into a wall after `grace` seconds, between frames too, as a share of the
    /// agent's radius. It is 1 if a centre is ever inside a wall or crosses one.
    pub fn wall(&self, grace: f64) -> f64 {
        let walls: Vec<Wall> = self.scene.walls.iter().map(|w| Wall::new(w)).collect();
        // A long move could cut a corner unseen, so moves are sampled every half radius.
        let longest = most(self.everyone().flat_map(|agent| {
            (0..self.last()).map(move |step| self.step(step, agent).length() / self.radius(agent))
        }));
        let samples = (2.0 * longest).ceil().clamp(1.0, MOST_SAMPLES) as usize;
        let first_judged = self.after(grace).start * samples;
        let mut deepest = 0.0;
        for agent in self.everyone() {
            let radius = self.radius(agent);
            let mut from = self.at(0, agent);
            for sample in 0..=self.last() * samples {
                let (frame, part) = (sample / samples, sample % samples);
                let mut to = self.at(frame, agent);
                if part > 0 {
                    to += self.step(frame, agent) * (part as f64 / samples as f64);
                }
                let tiles = self.scene.tiles.iter();
                let clearance = (walls.iter().map(|wall| wall.clearance(from, to, radius)))
                    .chain(tiles.map(|tiles| tile_clearance(tiles, to, radius)))
                    .fold(radius, f64::min);
                if clearance == 0.0 {
                    return 1.0;
                }
                if sample >= first_judged {
                    deepest = f64::max(deepest, 1.0 - clearance / radius);
                }
                from = to;
            }
        }
        deepest
    }

    /// The highest speed, as a share of top speed.
    pub fn speed(&self) -> f64 {
        let fastest = |agent| most((0..self.last()).map(|step| self.pace(step, agent)));
        most(self.everyone().map(fastest))
    }

    /// The mean share of top speed over the last 2 s.
    pub fn rest(&self) -> f64 {
        mean(self.mean_paces(self.first_resting()))
    }

    /// As [`Self::rest`], for the least still agent.
    pub fn restless(&self) -> f64 {
        most(self.mean_paces(self.first_resting()))
    }

    /// Visible reversals of direction, per agent and second.
    pub fn shake(&self) -> f64 {
        let memory = (REAL_PAUSE / self.scene.dt).max(1.0);
        let reversals = |agent| {
            let visible = (0..self.last()).filter(|&step| self.pace(step, agent) > VISIBLE_PACE);
            let visible: Vec<usize> = visible.collect();
            let reverses = |pair: &&[usize]| {
                (pair[1] - pair[0]) as f64 <= memory
                    && self.step(pair[0], agent).dot(self.step(pair[1], agent)) < 0.0
            };
            visible.windows(2).filter(reverses).count() as f64
        };
        mean(self.everyone().map(reversals)) / ((self.last() as f64 - 1.0) * self.scene.dt)
    }

    /// Metres that the most displaced idle agent ends from its start.
    pub fn displaced(&self) -> f64 {
        let moved = |agent| self.at(self.last(), agent).distance(self.at(0, agent));
        most(self.having(Goal::Idle).map(moved)) / self.metre()
    }

    /// The number of chasers within 2.5 m of the target at the end.
    pub fn in_range(&self) -> usize {
        self.attackers().count()
    }

    /// The widest angle between the chasers in range, in degrees.
    pub fn gap(&self) -> f64 {
        let bearing = |offset: DVec2| offset.to_angle().to_degrees();
        let mut bearings: Vec<f64> = self.attackers().map(bearing).collect();
        bearings.sort_by(f64::total_cmp);
        let Some(&first) = bearings.first() else {
            return 360.0;
        };
        bearings.push(first + 360.0);
        most(bearings.windows(2).map(|pair| pair[1] - pair[0]))
    }

    /// The pack's length over its width at the end, along its own principal axes.
    pub fn single_file(&self) -> f64 {
        let centre = self.centre(self.last(), Goal::Chase);
        let offsets = || (self.having(Goal::Chase)).map(|i| self.at(self.last(), i) - centre);
        // Squaring an offset as a complex number doubles its angle, so opposite ends add up.
        let doubled: DVec2 = offsets().map(|offset| offset.rotate(offset)).sum();
        let along = DVec2::from_angle(doubled.to_angle() / 2.0);
        let spread = |axis| offsets().map(|o| o.dot(axis).powi(2)).sum::<f64>().sqrt();
        match spread(along.perp()) {
            width if width > NO_WIDTH * self.metre() => spread(along) / width,
            _ => f64::INFINITY,
        }
    }

    /// Metres from the target to the last chaser at the end.
    pub fn behind(&self) -> f64 {
        most(self.chasers_from_target().map(DVec2::length)) / self.metre()
    }

    /// Metres from the herd's centre to its farthest animal, as a mean over the second half.
    pub fn stray(&self) -> f64 {
        let farthest = |frame| {
            let centre = self.centre(frame, Goal::Herd);
            most((self.having(Goal::Herd)).map(|agent| self.at(frame, agent).distance(centre)))
        };
        mean((self.positions.len() / 2..=self.last()).map(farthest)) / self.metre()
    }

    /// The laziest agent's mean share of top speed over the second half.
    pub fn active(&self) -> f64 {
        self.mean_paces(self.last() / 2).fold(f64::NAN, f64::min)
    }

    /// The farthest that the herd's centre gets from its start, in metres.
    pub fn roam(&self) -> f64 {
        let start = self.centre(0, Goal::Herd);
        let away = |frame| self.centre(frame, Goal::Herd).distance(start);
        most((0..=self.last()).map(away)) / self.metre()
    }

    fn last(&self) -> usize {
        self.positions.len() - 1
    }

    fn after(&self, grace: f64) -> Range<usize> {
        self.scene.frames_in(grace)..self.positions.len()
    }

    fn first_resting(&self) -> usize {
        let steps = self.scene.frames_in(REST_SECONDS).max(1);
        self.last().saturating_sub(steps)
    }

    fn everyone(&self) -> Range<usize> {
        0..self.scene.agents.len()
    }

    fn having(&self, goal: Goal) -> impl Iterator<Item = usize> {
        (self.everyone()).filter(move |&agent| self.scene.agents[agent].goal == goal)
    }

    fn metre(&self) -> f64 {
        self.scene.metre.into()
    }

    fn radius(&self, agent: usize) -> f64 {
        self.scene.agents[agent].radius.into()
    }

    /// Panics on a position that is not finite, which a maximum would pass over in silence.
    fn at(&self, frame: usize, agent: usize) -> DVec2 {
        let at = self.positions[frame][agent];
        assert!(at.is_finite(), "agent {agent} is at {at} in frame {frame}");
        at.as_dvec2()
    }

    /// The move from `frame` to the next.
    fn step(&self, frame: usize, agent: usize) -> DVec2 {
        self.at(frame + 1, agent) - self.at(frame, agent)
    }

    fn pace(&self, frame: usize, agent: usize) -> f64 {
        let most = f64::from(self.scene.agents[agent].max_speed) * self.scene.dt;
        self.step(frame, agent).length() / most.max(f64::MIN_POSITIVE)
    }

    /// Each agent's mean pace from `first` to the end.
    fn mean_paces(&self, first: usize) -> impl Iterator<Item = f64> {
        let of = move |agent| mean((first..self.last()).map(|step| self.pace(step, agent)));
        self.everyone().map(of)
    }

    fn centre(&self, frame: usize, goal: Goal) -> DVec2 {
        let sum: DVec2 = self.having(goal).map(|agent| self.at(frame, agent)).sum();
        sum / self.having(goal).count() as f64
    }

    fn at_goal(&self, frame: usize, within: Option<f32>) -> impl Iterator<Item = bool> {
        let actors = self.scene.agents.iter().enumerate();
        actors.filter_map(move |(agent, actor)| {
            let Goal::Point(goal) = actor.goal else {
                return None;
            };
            let reach = f64::from(within.unwrap_or(actor.radius));
            Some(self.at(frame, agent).distance(goal.as_dvec2()) <= reach)
        })
    }

    fn target(&self) -> &Target {
        let target = self.scene.target.as_ref();
        target.expect("this measure needs a scene with a target")
    }

    fn target_at(&self, frame: usize) -> DVec2 {
        self.target().at(frame as f64 * self.scene.dt).as_dvec2()
    }

    fn chasers_from_target(&self) -> impl Iterator<Item = DVec2> {
        let target = self.target_at(self.last());
        (self.having(Goal::Chase)).map(move |agent| self.at(self.last(), agent) - target)
    }

    fn attackers(&self) -> impl Iterator<Item = DVec2> {
        (self.chasers_from_target()).filter(|to| to.length() <= ATTACK_RANGE * self.metre())
    }
}

/// A solid polygon and its bounding box.
struct Wall {
    corners: Vec<DVec2>,
    low: DVec2,
    high: DVec2,
}

impl Wall {
    fn new(corners: &[glam::Vec2]) -> Self {
        let corners: Vec<DVec2> = corners.iter().map(|corner| corner.as_dvec2()).collect();
        Self {
            low: corners.iter().fold(DVec2::MAX, |low, &c| low.min(c)),
            high: corners.iter().fold(DVec2::MIN, |high, &c| high.max(c)),
            corners,
        }
    }

    /// The distance from `to`, up to `reach`. Zero inside, and if the move there crosses an edge.
    fn clearance(&self, from: DVec2, to: DVec2, reach: f64) -> f64 {
        let apart = (self.low - from.max(to)).max(from.min(to) - self.high);
        if apart.max_element() > reach {
            return reach;
        }
        let side = |a: DVec2, b: DVec2, point: DVec2| (b - a).perp_dot(point - a);
        let (mut nearest, mut inside) = (reach, false);
        for (&a, &b) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            if side(a, b, from) * side(a, b, to) < 0.0
                && side(from, to, a) * side(from, to, b) < 0.0
            {
                return 0.0;
            }
            let along = (to - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE);
            nearest = nearest.min(to.distance(a.lerp(b, along.clamp(0.0, 1.0))));
            inside ^= (a.y > to.y) != (b.y > to.y) && (side(a, b, to) > 0.0) == (b.y > a.y);
        }
        if inside { 0.0 } else { nearest }
    }
}

/// The distance from `point` to the nearest solid tile, up to `reach`.
fn tile_clearance(tiles: &Tiles, point: DVec2, reach: f64) -> f64 {
    let size = f64::from(tiles.size);
    let [low, high] = [point - reach, point + reach].map(|p| (p / size).floor().as_ivec2());
    let mut nearest = reach;
    for row in low.y..=high.y {
        for column in (low.x..=high.x).filter(|&column| tiles.is_solid(column, row)) {
            let corner = DVec2::new(column.into(), row.into()) * size;
            nearest = nearest.min(point.distance(point.clamp(corner, corner + size)));
        }
    }
    nearest
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}

/// The greatest value, and no less than zero.
fn most(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::max)
}
