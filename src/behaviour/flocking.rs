//! The rules of a flock (Reynolds, 1987), each as a vector no longer than 1.

use crate::index::{Among, Columns, Filter, Kernel, Nearest, Probe, Search, Sieve, Storeys};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, greater, keep, lesser, splat};
use crate::math::{MAX_LENGTH, all_in_range, direction, max, unit_or_zero};
use crate::params::{FlockParams, SteeringParams};
use crate::types::{Vector, narrow, widen};
use core::borrow::Borrow;
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

/// The cap on one query's candidates, which bounds the cost of a very dense flock.
const MOST_MATES: usize = 2048;

/// Beyond any radius.
const FAR: f32 = 4.0 * MAX_LENGTH;
/// Flockmates measured before any is added, so that their square roots overlap in time.
const BLOCK: usize = 64;
/// A sum shorter than this has no direction. Its square is still a normal number.
const TINY: f32 = 1e-18;

fn direction_of<V: Vector<N>, const N: usize>(vector: V, from: Vec3) -> Vec3 {
    let vector = widen(vector);
    if all_in_range(vector) && all_in_range(from) {
        unit_or_zero(vector - from)
    } else {
        Vec3::ZERO
    }
}

/// The mean heading of an agent and its neighbours, as a unit vector; zero if they cancel out.
///
/// Speeds play no part, and a velocity that is not finite is left out. See also [`cohesion`].
///
/// ```
/// let heading = drove::behaviour::alignment([0.0, 9.0], [[2.0, 0.0], [0.0, -1.0]]);
/// assert_eq!(heading, [1.0, 0.0]);
/// ```
#[must_use]
pub fn alignment<V: Vector<N>, const N: usize>(
    velocity: V,
    neighbour_velocities: impl IntoIterator<Item = impl Borrow<V>>,
) -> V {
    let others =
        neighbour_velocities.into_iter().map(|other| direction_of(*other.borrow(), Vec3::ZERO));
    narrow(unit_or_zero(
        others.fold(direction_of(velocity, Vec3::ZERO), |sum, heading| sum + heading),
    ))
}

/// The mean of the directions to the neighbours: near 0 in the middle of a flock, and 1 outside it.
///
/// A neighbour on the same point, or one that is not finite, is left out. See also
/// [`cohesion_centroid`](super::cohesion_centroid).
///
/// ```
/// let pull = drove::behaviour::cohesion([0.0, 0.0], [[8.0, 0.0], [0.0, 2.0]]);
/// assert_eq!(pull, [0.5, 0.5]);
/// ```
#[must_use]
pub fn cohesion<V: Vector<N>, const N: usize>(
    position: V,
    neighbours: impl IntoIterator<Item = impl Borrow<V>>,
) -> V {
    let ways = neighbours.into_iter().map(|other| direction_of(*other.borrow(), widen(position)));
    let (sum, count) = ways
        .filter(|&way| way != Vec3::ZERO)
        .fold((Vec3::ZERO, 0.0), |(sum, count), way| (sum + way, count + 1.0));
    narrow(sum / max(count, 1.0))
}

/// What the three rules ask of one agent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FlockSteer {
    /// The direction of their weighted sum, or the agent's own heading if they cancel out.
    pub heading: Vec3,
    /// The speed to go at: from -1, for the agent's minimum speed, to 1, for its top speed.
    pub throttle: f32,
}

/// All three rules for eight agents at once. Queries are tagged by group key.
pub(crate) struct FlockKernel<'a> {
    pub kinds: &'a [SteeringParams],
    /// Unit vectors, by ordinal of the tree.
    pub headings: &'a Columns,
    pub flocks: &'a Among<'a>,
    /// Whether the game is in 3D, so that a kind can fly.
    pub is_3d: bool,
}

/// The sums over one agent's flockmates, for eight agents.
struct FlockSums<S: Simd, const IS_3D: bool> {
    heading: Wide<S, IS_3D>,
    /// The cosine of half the view angle.
    view: f32x8<S>,
    separation_radius: f32x8<S>,
    alignment_radius: f32x8<S>,
    cohesion_from: f32x8<S>,
    cohesion_radius: f32x8<S>,
    separation: Wide<S, IS_3D>,
    alignment: Wide<S, IS_3D>,
    cohesion: Wide<S, IS_3D>,
    count: i32x8<S>,
}

impl<S: Simd, const IS_3D: bool> FlockSums<S, IS_3D> {
    /// The distance to a flockmate, and the lanes that see it. None sees itself.
    #[inline(always)]
    fn look(&self, offset: Wide<S, IS_3D>) -> (f32x8<S>, Mask<S>) {
        let squared = offset.dot(offset);
        let distance = squared.sqrt();
        (
            distance,
            squared.is_ge(f32::MIN_POSITIVE) & offset.dot(self.heading).is_ge(self.view * distance),
        )
    }

    #[inline(always)]
    fn add(&mut self, offset: Wide<S, IS_3D>, heading: Wide<S, IS_3D>, counts: Mask<S>) {
        let (distance, seen) = self.look(offset);
        self.add_at(offset, heading, (seen & counts).select(distance, splat(distance.simd, FAR)));
    }

    /// Adds a flockmate at `distance`, which is [`FAR`] for lanes that do not see it.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn add_at(&mut self, offset: Wide<S, IS_3D>, heading: Wide<S, IS_3D>, distance: f32x8<S>) {
        let inverse = splat(distance.simd, 1.0) / distance;
        let push = lesser(distance - self.separation_radius, splat(distance.simd, 0.0)) * inverse;
        self.separation = self.separation + offset * push;
        self.alignment = self.alignment + heading.keep(distance.is_lt(self.alignment_radius));
        let drawn = distance.is_lt(self.cohesion_radius) & distance.is_ge(self.cohesion_from);
        self.cohesion = self.cohesion + offset * keep(drawn, inverse);
        self.count -= drawn.to_vector();
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn weigh(&self, flock: &FlockParams, flies: Mask<S>, out: &mut [FlockSteer]) {
        /// `v / max(|v|, least)`. With a tiny `least`, that normalises `v`.
        #[inline(always)]
        fn shorten<S: Simd, const IS_3D: bool>(
            v: Wide<S, IS_3D>,
            least: f32x8<S>,
        ) -> Wide<S, IS_3D> {
            v * (splat(least.simd, 1.0) / greater(v.dot(v).sqrt(), least))
        }
        let simd = self.view.simd;
        let tiny = splat(simd, TINY);
        let (separation_unit, cohesion_unit) = if flock.zoned {
            (tiny, tiny)
        } else {
            (self.separation_radius, self.count.to_float())
        };
        let separation = shorten(self.separation, greater(separation_unit, tiny));
        let cohesion = shorten(self.cohesion, greater(cohesion_unit, tiny));
        let alignment = shorten(self.alignment.keep_height(flies), tiny);
        let mut social = alignment * splat(simd, flock.alignment_weight)
            + cohesion * splat(simd, flock.cohesion_weight);
        if flock.zoned && flock.separation_weight > 0.0 {
            social = social.keep(separation.dot(separation).is_eq(0.0));
        }
        let heading = social + separation * splat(simd, flock.separation_weight);
        // Speed up when cohesion and separation pull forwards, and slow down when they pull back.
        // Stragglers then catch up, and nobody runs into the one ahead.
        let throttle = (cohesion * splat(simd, flock.cohesion_weight)
            + separation * splat(simd, flock.separation_weight))
        .dot(self.heading);
        let throttle = lesser(greater(throttle, splat(simd, -1.0)), splat(simd, 1.0)).to_array();
        let undecided = heading.dot(heading).is_lt(TINY * TINY);
        let heading = shorten(heading + self.heading.keep(undecided), tiny);
        let (x, y, z) = (heading.x.to_array(), heading.y.to_array(), heading.z.to_array());
        for (lane, out) in (0..LANES).zip(out) {
            *out = FlockSteer {
                heading: Vec3::new(x[lane], y[lane], if IS_3D { z[lane] } else { 0.0 }),
                throttle: throttle[lane],
            };
        }
    }
}

impl Kernel for FlockKernel<'_> {
    type Output = FlockSteer;
    type Extra = ();

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        out: &mut [FlockSteer],
        (): &mut (),
    ) {
        let (simd, headings) = (probe.simd, self.headings.borrow());
        let Among { tagged, query_tag, excluded, .. } = *self.flocks;
        let heading = match query_tag {
            Some(_) => headings.load(simd, probe.ordinals.start),
            None => headings
                .pick(simd, &probe.lanes().map(|ordinal| probe.queries.sources[ordinal] as usize)),
        };
        let group_key = query_tag.unwrap_or(probe.tag);
        let filter =
            if tagged && query_tag.is_none() { Filter::Tagged(group_key) } else { Filter::All };
        let params = &self.kinds[(group_key >> 32) as usize];
        let (flock, flies) = (&params.flock, self.is_3d && params.flight.enabled);
        let radius =
            max(max(flock.separation_radius, flock.alignment_radius), flock.cohesion_radius);
        let zero = Wide::<S, IS_3D>::splat(simd, Vec3::ZERO);
        // With a full view, use a cosine below -1, so that rounding cannot hide a flockmate
        // directly behind.
        let view = if flock.view_angle < core::f32::consts::TAU {
            direction(0.5 * flock.view_angle).x
        } else {
            -2.0
        };
        let mut sums = FlockSums {
            heading,
            view: splat(simd, view),
            separation_radius: splat(simd, flock.separation_radius),
            alignment_radius: splat(simd, flock.alignment_radius),
            cohesion_from: splat(simd, if flock.zoned { flock.alignment_radius } else { 0.0 }),
            cohesion_radius: splat(simd, flock.cohesion_radius),
            separation: zero,
            alignment: heading,
            cohesion: zero,
            count: i32x8::splat(simd, 0),
        };
        let (at, wrap, positions) =
            (probe.positions::<IS_3D>(), probe.wrap(), probe.tree.packets.positions.borrow());
        let (reach, storeys) =
            (params.reach(radius, flies), Storeys::new(splat(simd, params.storey(flies))));
        if let Some(k) = flock.nearest {
            let mut nearest = Nearest::new(simd);
            nearest.find::<IS_3D>(
                probe,
                k as usize,
                reach,
                probe.live(),
                (filter, wrap.is_none()),
                #[inline(always)]
                |ordinal, is_open| {
                    let wrap = wrap.filter(|_| !is_open);
                    let (offset, same_floor) =
                        storeys.see(at.offset_to(positions.splat(simd, ordinal), wrap));
                    let (distance, seen) = sums.look(offset);
                    let member = Mask::splat(simd, !excluded.contains(&ordinal));
                    (distance, member & seen & same_floor & distance.is_lt(radius))
                },
            );
            for rank in 0..k as usize {
                let (ordinals, found) = nearest.ordinals(rank, probe.candidates());
                let offset =
                    at.offset_to(positions.pick(simd, &ordinals), wrap).keep_height(storeys.flies);
                sums.add(offset, headings.pick(simd, &ordinals), found);
            }
        } else if wrap.is_none() && flies == IS_3D {
            // The usual case: the world does not wrap, and there are no floors to tell apart.
            probe.gather::<IS_3D>(Sieve::Centres, &Search { reach, cap: MOST_MATES, filter });
            probe.leave_out(excluded);
            let mut distances = [zero.x; BLOCK];
            for ordinals in probe.candidates().chunks(BLOCK) {
                for (&ordinal, distance) in ordinals.iter().zip(&mut distances) {
                    let (length, seen) = sums.look(positions.splat(simd, ordinal) - at);
                    *distance = seen.select(length, splat(simd, FAR));
                }
                for (&ordinal, &distance) in ordinals.iter().zip(&distances) {
                    sums.add_at(
                        positions.splat(simd, ordinal) - at,
                        headings.splat(simd, ordinal),
                        distance,
                    );
                }
            }
        } else {
            probe.gather::<IS_3D>(Sieve::Centres, &Search { reach, cap: MOST_MATES, filter });
            probe.leave_out(excluded);
            for &ordinal in probe.candidates() {
                let (offset, same_floor) =
                    storeys.see(at.offset_to(positions.splat(simd, ordinal), wrap));
                sums.add(offset, headings.splat(simd, ordinal), same_floor);
            }
        }
        sums.weigh(flock, storeys.flies, out);
    }
}
