//! Walls, as limits on velocity that nothing else overrides.

use super::blocks::{Changes, DISTRICT};
use super::mover::Mover;
use super::outcome::{Outcome, PARTING_TIME};
use super::touch::Touch;
use crate::level::CollisionPlane;
use crate::math::{limit, max, min, threads};
use alloc::vec::Vec;
use core::ops::Range;
use glam::{Vec2, Vec3};

/// A body may rest this share of its radius inside a wall, so that rounding never moves it.
const SLOP: f32 = 0.004;
/// Planes at an angle of less than this sine are parallel.
const PARALLEL: f32 = 1e-5;

/// The planes round the agents that are near a wall.
#[derive(Default)]
pub(crate) struct Walls {
    planes: Vec<CollisionPlane>,
    /// In the order of their ordinals.
    walled: Vec<Confined>,
}

/// A body that has planes round it.
pub(super) struct Confined {
    ordinal: u32,
    pub planes: Range<u32>,
    pub radius: f32,
    /// Whether its planes have changed its velocity.
    is_hindered: bool,
    /// The velocity that its planes last left it with; NaN at first.
    last: Vec3,
}

impl Confined {
    #[inline(always)]
    pub fn new(ordinal: usize, mover: &Mover, planes: Range<usize>) -> Self {
        let (planes, radius) = (planes.start as u32..planes.end as u32, mover.radius);
        Self { ordinal: ordinal as u32, planes, radius, is_hindered: false, last: Vec3::NAN }
    }

    /// Has `confine` deal with its outcome and its planes, if its velocity has changed since. The
    /// `outcomes` start at the ordinal `first`.
    #[inline(always)]
    pub fn review<P>(
        &mut self,
        planes: &[P],
        outcomes: &mut [Outcome],
        first: usize,
        confine: impl FnOnce(&Self, &[P], &mut Outcome),
    ) {
        let outcome = &mut outcomes[self.ordinal as usize - first];
        let before = outcome.velocity;
        if before != self.last {
            confine(self, &planes[self.planes.start as usize..self.planes.end as usize], outcome);
            self.last = outcome.velocity;
            self.is_hindered |= self.last != before;
        }
    }
}

impl Walls {
    pub fn clear(&mut self) {
        self.planes.clear();
        self.walled.clear();
    }

    /// Takes in the planes that `find` appends for the `mover` at `ordinal`.
    #[inline]
    pub fn add(
        &mut self,
        ordinal: usize,
        mover: &Mover,
        find: impl FnOnce(&mut Vec<CollisionPlane>),
    ) {
        let start = self.planes.len();
        find(&mut self.planes);
        if self.planes.len() > start {
            self.walled.push(Confined::new(ordinal, mover, start..self.planes.len()));
        }
    }

    /// Takes all that `other` has.
    pub fn append(&mut self, other: &mut Self) {
        let shift = self.planes.len() as u32;
        let shifted = |body: Confined| Confined {
            planes: body.planes.start + shift..body.planes.end + shift,
            ..body
        };
        self.walled.extend(other.walled.drain(..).map(shifted));
        self.planes.append(&mut other.planes);
    }

    /// Marks the `touches` of those whose velocities they changed.
    pub fn note_touches(&self, touches: &mut [Touch]) {
        for body in &self.walled {
            touches[body.ordinal as usize].add_if(body.is_hindered, Touch::WALL);
        }
    }

    /// Changes each velocity as little as keeps its body out of the walls. Slowing a body down
    /// afterwards keeps it out too.
    pub(super) fn confine(&mut self, changes: &[Changes], outcomes: &mut [Outcome], dt: f32) {
        let (planes, mut rest) = (&self.planes, &mut self.walled[..]);
        let size = if rest.len() > DISTRICT { DISTRICT } else { outcomes.len().max(1) };
        let jobs = outcomes.chunks_mut(size).enumerate().map(|(job, outcomes)| {
            let count = rest.partition_point(|body| (body.ordinal as usize) < (job + 1) * size);
            (job * size, outcomes, rest.split_off_mut(..count).unwrap_or_default())
        });
        threads::run_all(jobs, |(first, outcomes, walled)| {
            let is_nudged = |at: usize| changes[at / DISTRICT].nudged.holds(at);
            for body in walled.iter_mut().filter(|body| is_nudged(body.ordinal as usize)) {
                body.review(planes, outcomes, first, |body, planes, it| {
                    slide(body, planes, it, dt)
                });
            }
        });
    }
}

#[inline(always)]
fn slide(
    body: &Confined,
    planes: &[CollisionPlane],
    Outcome { velocity, speed_limit }: &mut Outcome,
    dt: f32,
) {
    for plane in planes.iter().filter(|plane| plane.room < -SLOP * body.radius) {
        let short = -plane.room / max(dt, PARTING_TIME) - plane.normal.dot(velocity.truncate());
        let out = (plane.normal * max(short, 0.0)).extend(0.0);
        *velocity = limit(*velocity + out, *speed_limit);
    }
    *velocity = nearest_within(velocity.truncate(), planes, 1.0 / dt).extend(velocity.z);
}

/// The velocity nearest to `preferred` that crosses no plane, adding one plane at a time (Seidel,
/// 1991). Zero always qualifies, so the result is no faster than `preferred`.
pub(crate) fn nearest_within(preferred: Vec2, planes: &[CollisionPlane], rate: f32) -> Vec2 {
    let least = |plane: &CollisionPlane| -max(plane.room, 0.0) * rate;
    let mut velocity = preferred;
    for (i, plane) in planes.iter().enumerate() {
        if velocity.dot(plane.normal) >= least(plane) {
            continue;
        }
        let (origin, along) = (plane.normal * least(plane), plane.normal.perp());
        let (mut low, mut high) = (f32::NEG_INFINITY, f32::INFINITY);
        for earlier in &planes[..i] {
            let (slope, short) =
                (along.dot(earlier.normal), least(earlier) - origin.dot(earlier.normal));
            if slope > PARALLEL {
                low = max(low, short / slope);
            } else if slope < -PARALLEL {
                high = min(high, short / slope);
            }
        }
        velocity = origin + along * crate::math::clamp(preferred.dot(along), low, high);
    }
    // Rounding can make it faster: by a hair along a wall, or by far between planes all but parallel.
    let velocity = limit(velocity.extend(0.0), preferred.length()).truncate();
    if velocity.is_finite() { velocity } else { Vec2::ZERO }
}
