//! How walkers keep a crowd loose enough to flow.
//!
//! ORCA alone lets a jam pack solid, and then nobody in it can move. So an agent that is held up
//! adjusts its preferred velocity first: it queues behind those going its way, takes elbow room,
//! passes behind those who cross, and bears to the side that all others bear to.

use crate::math::mask::{Compare, Mask};
use crate::math::wide::{Wide, greater, keep, lesser, splat};
use fearless_simd::{f32x8, prelude::*};

// Distances are between centres, in summed radii.
/// Neighbours farther than this count for nothing.
pub(super) const RANGE: f32 = 3.0;
/// Below this frustration an agent has no need of spacing.
pub(super) const AT_EASE: f32 = 0.05;
/// From this frustration on, an agent is queued behind in full, and passes behind others in full.
const HINDERED: f32 = 0.3;
/// The distance that a frustrated agent wants round it.
const ELBOW_ROOM: f32 = 1.8;
/// The share of top speed at which it backs off from one that it touches.
const ELBOWING: f32 = 0.6;
/// The share of that for one with the same goal. A group that presses a little gets through a door sooner.
const AMONG_ITS_OWN: f32 = 0.5;
/// Radians by which it turns to pass behind one that crosses at touching distance.
const PASS_BEHIND: f32 = 0.3;
/// Radians by which it bears clockwise at a standstill, which turns a jam into a roundabout.
const VEER: f32 = 0.3;

/// What spacing needs to know of each lane's neighbour.
pub(super) struct Passerby<S: Simd> {
    /// A unit vector.
    pub towards: Wide<S, false>,
    pub distance: f32x8<S>,
    /// As a share of the agent's top speed.
    pub velocity: Wide<S, false>,
    /// As a share of its own top speed.
    pub preferred: Wide<S, false>,
    pub frustration: f32x8<S>,
    /// Whether the two are bound for the same place.
    pub fellow: Mask<S>,
    pub counted: Mask<S>,
}

/// Sums over the neighbours of eight agents.
pub(super) struct Spacing<S: Simd> {
    heading: Wide<S, false>,
    /// The share of top speed that the queue allows.
    pace: f32x8<S>,
    crowding: Wide<S, false>,
    /// Of those ahead, to the left.
    crossing: f32x8<S>,
    among_strangers: Mask<S>,
}

impl<S: Simd> Spacing<S> {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn new(heading: Wide<S, false>, pace: f32x8<S>) -> Self {
        let (zero, among_strangers) = (splat(pace.simd, 0.0), Mask::splat(pace.simd, false));
        Self { heading, pace, crowding: heading * zero, crossing: zero, among_strangers }
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn add(&mut self, other: &Passerby<S>) {
        let (simd, heading) = (self.pace.simd, self.heading);
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        let ahead = other.counted & other.towards.dot(heading).is_gt(0.0);

        let leads = ahead
            & (heading.cross(other.towards) * other.distance).abs().is_lt(1.0)
            & other.preferred.dot(heading).is_gt(0.5)
            & other.preferred.dot(other.towards).is_gt(0.0);
        let pace = greater(other.velocity.dot(heading), zero) + other.distance - one;
        let least = greater(one - other.frustration * (1.0 / HINDERED), zero);
        self.pace = lesser(self.pace, leads.select(greater(pace, least), splat(simd, f32::MAX)));

        let intrusion =
            keep(other.counted, greater(splat(simd, ELBOW_ROOM) - other.distance, zero));
        let intrusion = other.fellow.select(intrusion * AMONG_ITS_OWN, intrusion);
        self.crowding = self.crowding + other.towards * intrusion;

        let stranger = ahead & !other.fellow;
        self.among_strangers |= stranger;
        self.crossing +=
            keep(stranger, heading.cross(other.preferred) / greater(other.distance, one));
    }

    /// The velocity, as a share of top speed, of agents that would rather go at `pace`. `freedom` is
    /// from 0 to 1, and less for those too near their goals to swerve.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn velocity(
        &self,
        pace: f32x8<S>,
        frustration: f32x8<S>,
        freedom: f32x8<S>,
    ) -> Wide<S, false> {
        let (one, Wide { x, y, z }) = (splat(pace.simd, 1.0), self.heading);
        let turn = self.crossing * PASS_BEHIND * lesser(frustration * (1.0 / HINDERED), one)
            + keep(self.among_strangers, frustration * VEER);
        // The tangent of half the angle gives a rotation without trigonometry.
        let half = turn * freedom * 0.5;
        let scale = pace / (one + half * half);
        let velocity = self.heading * lesser((one - half * half) * scale, self.pace)
            + Wide { x: y, y: -x, z } * ((half + half) * scale)
            - self.crowding * (frustration * (ELBOWING / (ELBOW_ROOM - 1.0)));
        velocity * (one / greater(velocity.dot(velocity).sqrt(), one))
    }
}
