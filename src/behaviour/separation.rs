//! Pushing away from near neighbours.

use crate::index::{Columns, Kernel, Probe, Search, Sieve, Storeys};
use crate::math::mask::Compare;
use crate::math::wide::{LANES, Wide, greater, keep, splat};
use crate::math::{all_in_range, in_range, sqrt};
use crate::params::ChaseParams;
use crate::types::{Vector, narrow, widen};
use core::borrow::Borrow;
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

/// The sum, over neighbours nearer than `radius`, of `unit(position - neighbour) * (radius - distance) * strength`.
///
/// A neighbour on the very same point, or one that is not finite, adds nothing; so `neighbours` may
/// include the agent itself. See also [`chase_target`].
///
/// ```
/// let others = [[100.0, 0.0], [0.0, -200.0], [0.0, 300.0]];
/// let push = drove::behaviour::separation([0.0, 0.0], others, 300.0, 1.5);
/// assert_eq!(push, [-300.0, 150.0]);
/// ```
#[must_use]
pub fn separation<V: Vector<N>, const N: usize>(
    position: V,
    neighbours: impl IntoIterator<Item = impl Borrow<V>>,
    radius: f32,
    strength: f32,
) -> V {
    let position = widen(position);
    let pushes =
        neighbours.into_iter().map(|other| push_from(position - widen(*other.borrow()), radius));
    let push = pushes.fold(Vec3::ZERO, |sum, push| sum + push) * strength;
    narrow(if push.is_finite() { push } else { Vec3::ZERO })
}

fn push_from(away: Vec3, radius: f32) -> Vec3 {
    let squared = away.length_squared();
    if squared >= f32::MIN_POSITIVE && squared < radius * radius && radius > 0.0 && in_range(radius)
    {
        let distance = sqrt(squared);
        away / distance * (radius - distance)
    } else {
        Vec3::ZERO
    }
}

/// Where a chaser should head: its target, moved by its [`separation`] from the other chasers.
///
/// Uses `params.separation_radius` and `params.separation_strength`. If `target` is not finite the
/// result is `position`.
///
/// ```
/// use drove::{SteeringParams, behaviour::chase_target};
///
/// let params = SteeringParams::classic(40.0, 400.0); // in centimetres
/// let others = [[100.0, 0.0], [0.0, -200.0], [0.0, 300.0]];
/// assert_eq!(chase_target([0.0, 0.0], [1000.0, 0.0], others, &params.chase), [700.0, 150.0]);
/// ```
#[must_use]
pub fn chase_target<V: Vector<N>, const N: usize>(
    position: V,
    target: V,
    neighbours: impl IntoIterator<Item = impl Borrow<V>>,
    params: &ChaseParams,
) -> V {
    let push =
        separation(position, neighbours, params.separation_radius, params.separation_strength);
    let usable = [widen(target) + widen(push), widen(position)]
        .into_iter()
        .find(|&point| all_in_range(point));
    narrow(usable.unwrap_or_default())
}

/// What one agent's neighbours add up to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    /// The points within reach, the agent's own included if it is in the tree.
    pub count: u32,
    /// [`separation`] at strength 1.
    pub separation: Vec3,
    /// The mean of the offsets to the others, if velocities were given.
    pub offset: Vec3,
    /// The mean of their velocities, if given.
    pub velocity: Vec3,
}

/// [`separation`] for eight agents at once, and with `velocities` the sums that flocking needs.
pub(crate) struct SumsKernel<'a> {
    /// Gives the reach, cap and filter of the queries that carry a tag.
    pub search: &'a (dyn Fn(u64) -> Search + Sync),
    /// By ordinal of the tree, whose own packets must then be the queries.
    pub velocities: Option<&'a Columns>,
    /// Ordinals of the tree that every query skips.
    pub excluded: &'a [u32],
}

impl Kernel for SumsKernel<'_> {
    type Output = Sums;
    type Extra = ();

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        out: &mut [Sums],
        (): &mut (),
    ) {
        let (simd, tag) = (probe.simd, probe.tag);
        let search = (self.search)(tag);
        probe.gather::<IS_3D>(Sieve::Centres, &search);
        let reach = search.reach;
        if probe.split_if_capped(reach.radius) {
            return;
        }
        probe.leave_out(self.excluded);
        let radius = splat(simd, reach.radius);
        let storeys = Storeys::new(splat(simd, reach.height.unwrap_or(f32::INFINITY)));
        let (own, wrap, reach_squared) =
            (probe.positions::<IS_3D>(), probe.wrap(), radius * radius);
        let positions = probe.tree.packets.positions.borrow();
        let zero = Wide::<S, IS_3D>::splat(simd, Vec3::ZERO);
        let (mut count, mut separation, mut offsets, mut velocity) =
            (i32x8::splat(simd, 0), zero, zero, zero);
        let (one, tiny) = (splat(simd, 1.0), splat(simd, f32::MIN_POSITIVE));
        // Each candidate's division is put off to the next iteration, where it overlaps with the
        // next candidate's square root.
        let (mut last_offset, mut last_distance) = (zero, one);
        macro_rules! for_each_candidate {
            (|$ordinal:ident, $offset:ident, $near:ident| $also:block) => {
                for &$ordinal in probe.candidates() {
                    let (offset, same_floor) =
                        storeys.see(own.offset_to(positions.splat(simd, $ordinal), wrap));
                    let squared = offset.dot(offset);
                    let $near = squared.is_lt(reach_squared) & same_floor;
                    let $offset = offset.keep($near & squared.is_ge(tiny));
                    separation = separation + last_offset * (one - radius / last_distance);
                    (last_offset, last_distance) = ($offset, greater(squared, tiny).sqrt());
                    count -= $near.to_vector();
                    $also
                }
            };
        }
        match self.velocities.map(Columns::borrow) {
            None => for_each_candidate!(|ordinal, offset, near| {}),
            Some(velocities) => {
                for_each_candidate!(|ordinal, offset, near| {
                    offsets = offsets + offset;
                    velocity = velocity + velocities.splat(simd, ordinal).keep(near);
                });
                let others = (count - 1).to_float::<f32x8<S>>();
                let share = keep(others.is_gt(0.0), one / others);
                offsets = offsets * share;
                velocity = (velocity - velocities.load(simd, probe.ordinals.start)) * share;
            }
        }
        separation = separation + last_offset * (one - radius / last_distance);
        for (lane, out) in out.iter_mut().enumerate().take(LANES) {
            *out = Sums {
                count: count[lane] as u32,
                separation: separation.lane(lane),
                offset: offsets.lane(lane),
                velocity: velocity.lane(lane),
            };
        }
    }
}
