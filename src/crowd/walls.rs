//! Walls, as limits on velocity that nothing else overrides.

use super::mover::Mover;
use super::outcome::{Outcome, PARTING_TIME};
use crate::level::CollisionPlane;
use crate::math::{limit, max, min};
use alloc::vec::Vec;
use core::ops::Range;
use glam::Vec2;

/// A body may rest this share of its radius inside a wall, so that rounding never moves it.
const SLOP: f32 = 0.004;
/// CollisionPlanes at an angle of less than this sine are parallel.
const PARALLEL: f32 = 1e-5;

/// The fences round the agents that are near a wall.
#[derive(Default)]
pub(crate) struct Walls {
    fences: Vec<CollisionPlane>,
    /// Ordinals, each with its fences.
    fenced: Vec<(u32, Range<u32>)>,
}

impl Walls {
    pub fn clear(&mut self) {
        self.fences.clear();
        self.fenced.clear();
    }

    /// Takes in the fences that `find` appends for `ordinal`.
    #[inline]
    pub fn add(&mut self, ordinal: usize, find: impl FnOnce(&mut Vec<CollisionPlane>)) {
        let start = self.fences.len() as u32;
        find(&mut self.fences);
        if self.fences.len() as u32 > start {
            self.fenced.push((ordinal as u32, start..self.fences.len() as u32));
        }
    }

    /// Changes each velocity as little as keeps its body out of the walls. Slowing a body down
    /// afterwards keeps it out too.
    pub(super) fn confine(&self, movers: &[Mover], outcomes: &mut [Outcome], dt: f32, pass: u8) {
        for (ordinal, fences) in &self.fenced {
            if outcomes[*ordinal as usize].changed_in != pass {
                continue;
            }
            let (mover, velocity) =
                (&movers[*ordinal as usize], &mut outcomes[*ordinal as usize].velocity);
            let fences = &self.fences[fences.start as usize..fences.end as usize];
            for fence in fences.iter().filter(|fence| fence.room < -SLOP * mover.radius) {
                let short =
                    -fence.room / max(dt, PARTING_TIME) - fence.normal.dot(velocity.truncate());
                *velocity = limit(
                    *velocity + (fence.normal * max(short, 0.0)).extend(0.0),
                    mover.speed_limit,
                );
            }
            *velocity = nearest_within(velocity.truncate(), fences, 1.0 / dt).extend(velocity.z);
        }
    }
}

/// The velocity nearest to `preferred` that crosses no fence, adding one fence at a time (Seidel,
/// 1991). Zero always qualifies, so the result is no faster than `preferred`.
fn nearest_within(preferred: Vec2, fences: &[CollisionPlane], rate: f32) -> Vec2 {
    let least = |fence: &CollisionPlane| -max(fence.room, 0.0) * rate;
    let mut velocity = preferred;
    for (i, fence) in fences.iter().enumerate() {
        if velocity.dot(fence.normal) >= least(fence) {
            continue;
        }
        let (origin, along) = (fence.normal * least(fence), fence.normal.perp());
        let (mut low, mut high) = (f32::NEG_INFINITY, f32::INFINITY);
        for earlier in &fences[..i] {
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
    // Rounding can make it faster: by a hair along a wall, or by far between fences all but parallel.
    let velocity = limit(velocity.extend(0.0), preferred.length()).truncate();
    if velocity.is_finite() { velocity } else { Vec2::ZERO }
}
