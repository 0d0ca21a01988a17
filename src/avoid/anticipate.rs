//! Steering round others before meeting them.
//!
//! Each of an agent's nearest neighbours rules out a half-space of velocities, as in ORCA (van den
//! Berg, Guy, Lin and Manocha, 2011). Three things differ. The half-spaces are soft, and softer the
//! more an agent is held up, so a crowd never freezes. They lean toward stepping aside, by
//! preference to the right, so symmetry never deadlocks. And they are solved by a few sweeps of
//! Hildreth's method, which has no branches and so runs for eight agents at once, in 2D or 3D.

use super::mover::{Mover, Role};
use super::right_of_way::Standing;
use super::touch::Touch;
use crate::index::{Filter, Kernel, MOST_NEAREST, Nearest, Probe, Reach, Storeys};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, each, fours, greater, keep, lesser, splat};
use crate::params::SteeringParams;
use crate::types::Profile;
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

/// Bodies plan to pass this many times their summed radii apart.
const BERTH: f32 = 1.05;
/// Sideways speed imagined, as a share of closing speed, when choosing a side to pass on.
const KEEP_RIGHT: f32 = 0.05;
/// The same when choosing between slowing down and stepping aside.
const STEP_ASIDE: f32 = 0.3;
/// How much of a half-space's firmness is lost to full frustration.
const PUSHINESS: f32 = 0.3;
/// The firmness of a half-space at best. Below 1, those that contradict each other compromise.
const FIRMEST: f32 = 0.98;
const SWEEPS: usize = 3;

pub(crate) struct AnticipateKernel<'a> {
    pub movers: &'a [Mover],
    pub profiles: &'a [Profile],
    pub kinds: &'a [SteeringParams],
    /// Whether each packet holds an agent that is driven.
    pub stirring: &'a [bool],
    /// Whether anybody has a meeting point.
    pub meetings: bool,
    /// Whether anybody takes no notice of somebody.
    pub blind_spots: bool,
}

/// An item for each of the nearest neighbours, nearest first.
type ByRank<T> = smallvec::SmallVec<[T; MOST_NEAREST]>;

/// Each lane's meeting with one neighbour.
struct Encounter<S: Simd, const DEEP: bool> {
    offset: Wide<S, DEEP>,
    distance: f32x8<S>,
    /// One over the distance.
    inverse: f32x8<S>,
    /// The agent's velocity less the neighbour's.
    closing: Wide<S, DEEP>,
    berth: f32x8<S>,
    share: f32x8<S>,
    firmness: f32x8<S>,
    /// The lanes that have such a neighbour, and a direction to it.
    counted: Mask<S>,
}

/// The side on which to pass a neighbour.
struct Passing<S: Simd, const DEEP: bool> {
    /// The sideways part of the closing velocity, and its length.
    aside: Wide<S, DEEP>,
    aside_speed: f32x8<S>,
    /// The sine of the lean at which the horizon cuts off the cone of collisions.
    cut_off: f32x8<S>,
}

/// The velocities v with `normal.dot(v) >= bound`.
#[derive(Clone, Copy)]
struct HalfSpace<S: Simd, const DEEP: bool> {
    normal: Wide<S, DEEP>,
    bound: f32x8<S>,
    firmness: f32x8<S>,
    /// How far it has moved the velocity so far.
    applied: f32x8<S>,
}

impl Kernel for AnticipateKernel<'_> {
    type Output = super::Outcome;
    /// How many agents looked ahead.
    type Extra = usize;

    #[inline(always)]
    fn run<S: Simd, const DEEP: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        out: &mut [super::Outcome],
        looked: &mut usize,
    ) {
        let (simd, slots) = (probe.simd, probe.lanes());
        let own = slots.map(|slot| &self.movers[slot]);
        for (out, mover) in out.iter_mut().zip(own) {
            *out = super::Outcome::new(mover.wanted);
        }
        let standing = Standing::<S, DEEP>::of(simd, &own, self.meetings);
        let active = standing.has(Role::AVOIDS)
            & !standing.has(Role(Role::FIXED.0 | Role::COASTS.0))
            & probe.live();
        let profiles = own.map(|mover| &self.profiles[mover.profile as usize]);
        let params = profiles.map(|profile| &self.kinds[profile.kind.index()]);
        let [_, speed_limit, horizon, frustration] =
            fours(simd, &own, |m| [m.depth, m.speed_limit, m.horizon, m.frustration]);
        // As far as it and another as fast can close within the horizon.
        let range = keep(active, standing.radius * BERTH + speed_limit * horizon * 2.0);
        let range = lesser(range, splat(simd, crate::math::MAX_LENGTH));
        let heights = each(simd, &params, |params| params.height);
        let reach = Reach { radius: range.reduce_max(), height: None };
        let reach = if (active & !standing.has(Role::FLIES)).any_true() {
            let tallest = standing.has(Role::FLIES).select(range, heights).reduce_max();
            Reach { height: Some(tallest), ..reach }
        } else {
            reach
        };
        if !active.any_true()
            || !standing.has(Role::DRIVEN).any_true()
                && !probe.any_packet(reach, |packet| self.stirring[packet])
        {
            return;
        }
        *looked += active.to_bitmask().count_ones() as usize;

        let storeys =
            Storeys::new(standing.has(Role::FLIES).select(splat(simd, f32::INFINITY), heights));
        let (at, wrap, positions) =
            (probe.positions::<DEEP>(), probe.wrap(), &probe.tree.packets.positions);
        let (masks, layers) = (
            i32x8::load_array(simd, profiles.map(|profile| profile.mask as i32)),
            i32x8::load_array(simd, profiles.map(|profile| profile.layers as i32)),
        );
        let profile = |mover: &Mover| &self.profiles[mover.profile as usize];
        let (own_slots, columns) =
            (i32x8::load_array(simd, slots.map(|slot| slot as i32)), positions.borrow());
        let counts = each(simd, &params, |params| params.crowd.max_neighbours as f32);
        let most = (counts.reduce_max() as usize).min(MOST_NEAREST);
        let mut nearest = Nearest::new(simd);
        nearest.find::<DEEP>(
            probe,
            most,
            reach,
            active,
            Filter::All,
            #[inline(always)]
            |slot| {
                let other = &self.movers[slot as usize];
                let (offset, same_floor) =
                    storeys.see(at.offset_to(columns.splat(simd, slot), wrap));
                let distance = greater(offset.dot(offset).sqrt() - other.radius, splat(simd, 0.0));
                let mut minded = !own_slots.is_eq(slot as i32);
                if self.blind_spots {
                    minded &= !(masks & profile(other).layers as i32).is_eq(0);
                }
                (distance, same_floor & minded & distance.is_le(range))
            },
        );

        let velocity = standing.velocity;
        let pushy = splat(simd, FIRMEST) - frustration * PUSHINESS;
        let urgency = splat(simd, 1.0) / horizon;
        let mut encounters = ByRank::new();
        let mut sees_mate = Mask::splat(simd, false);
        for rank in 0..most {
            let (slots, found) = nearest.slots(rank, probe.candidates());
            let found = found & active & counts.is_gt(rank as f32);
            if !found.any_true() {
                break;
            }
            let [a, b, c, d, e, f, g, h] = slots;
            let others = [
                &self.movers[a],
                &self.movers[b],
                &self.movers[c],
                &self.movers[d],
                &self.movers[e],
                &self.movers[f],
                &self.movers[g],
                &self.movers[h],
            ];
            let other = Standing::of(simd, &others, self.meetings);
            let unseen = if self.blind_spots {
                (i32x8::load_array(simd, others.map(|other| profile(other).mask as i32)) & layers)
                    .is_eq(0)
            } else {
                Mask::splat(simd, false)
            };
            let mates = standing.mates(&other, wrap);
            sees_mate |= mates & found;
            let (share, unpushable) = standing.dodge(&other, mates, unseen);
            // One that stands does not back away from those who come for it, or they would herd it along.
            let share = keep(standing.has(Role::DRIVEN) | !other.seeks(at), share);
            let offset = at.offset_to(columns.pick(simd, &slots), wrap).keep_height(storeys.flies);
            let closing = (velocity - other.velocity).keep_height(storeys.flies);
            let firmness = lesser(share * 2.0, splat(simd, 1.0))
                * unpushable.select(splat(simd, FIRMEST), pushy);
            let squared = offset.dot(offset);
            let distance = squared.sqrt();
            encounters.push(Encounter {
                offset,
                distance,
                inverse: splat(simd, 1.0) / distance,
                closing,
                berth: (standing.radius + other.radius) * BERTH,
                share,
                firmness,
                counted: found & squared.is_ge(f32::MIN_POSITIVE),
            });
        }
        // In one loop, each rank's chain of roots and divisions would wait for the last one's.
        let mut passings = ByRank::new();
        for encounter in &encounters {
            passings.push(Passing::of(encounter, urgency));
        }
        let mut half_spaces = ByRank::new();
        for (encounter, passing) in encounters.iter().zip(&passings) {
            let (normal, least) = separating_plane(encounter, passing, urgency);
            let bound =
                normal.dot(velocity) + encounter.share * (least - normal.dot(encounter.closing));
            half_spaces.push(HalfSpace {
                normal: normal.keep(encounter.counted),
                bound: keep(encounter.counted, bound),
                firmness: encounter.firmness,
                applied: splat(simd, 0.0),
            });
        }
        let steered = nearest_allowed(Wide::each(simd, &own, |m| m.wanted), &mut half_spaces);
        for (lane, out) in out.iter_mut().enumerate().take(LANES) {
            if sees_mate.test(lane) {
                out.touch = Touch::SEES_MATE;
            }
            let steered: Vec3 = steered.lane(lane);
            if crate::math::all_in_range(steered) {
                out.velocity = steered;
            }
        }
    }
}

impl<S: Simd, const DEEP: bool> Passing<S, DEEP> {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn of(encounter: &Encounter<S, DEEP>, urgency: f32x8<S>) -> Self {
        let (zero, tiny) = (splat(urgency.simd, 0.0), f32::MIN_POSITIVE);
        let (towards, closing) = (encounter.offset * encounter.inverse, encounter.closing);
        let along = closing.dot(towards);
        let approach = greater(along, zero);
        // One flier straight above another has no right-hand side, so height lends it one.
        let right = Wide {
            x: if DEEP { towards.y + towards.z } else { towards.y },
            y: -towards.x,
            z: -towards.x,
        };
        let right =
            if DEEP { Wide { z: keep(!towards.z.is_eq(0.0), right.z), ..right } } else { right };
        let leaning = closing + right * (approach * KEEP_RIGHT);
        let aside = leaning - towards * leaning.dot(towards);
        let aside_speed = (aside.dot(aside) + tiny).sqrt();
        let spare = encounter.distance * urgency - along;
        let sideways = aside_speed + approach * STEP_ASIDE;
        Self { aside, aside_speed, cut_off: spare / (spare * spare + sideways * sideways).sqrt() }
    }
}

/// A plane that parts safe relative velocities from those that collide within `1 / urgency`: its
/// normal, and the least that a safe one may have along it.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn separating_plane<S: Simd, const DEEP: bool>(
    encounter: &Encounter<S, DEEP>,
    passing: &Passing<S, DEEP>,
    urgency: f32x8<S>,
) -> (Wide<S, DEEP>, f32x8<S>) {
    let (zero, one) = (splat(urgency.simd, 0.0), splat(urgency.simd, 1.0));
    let Encounter { offset, distance, inverse, berth, .. } = *encounter;
    // The normal leans back from `aside` by the angle with this sine: along a side of the cone of
    // collisions, or more, up to straight back, where the horizon cuts that cone off.
    let sine = lesser(greater(berth * inverse, passing.cut_off), one);
    let normal = passing.aside * ((one - sine * sine).sqrt() / passing.aside_speed)
        - offset * inverse * sine;
    // Bodies that already overlap only stop closing; parting them is for the contacts.
    (normal, lesser((berth - sine * distance) * urgency, zero))
}

#[inline(always)]
fn nearest_allowed<S: Simd, const DEEP: bool>(
    mut velocity: Wide<S, DEEP>,
    half_spaces: &mut [HalfSpace<S, DEEP>],
) -> Wide<S, DEEP> {
    for _ in 0..SWEEPS {
        // The nearest neighbour has the last word.
        for half in half_spaces.iter_mut().rev() {
            let short = half.bound - half.normal.dot(velocity) + half.applied;
            let applied = greater(short * half.firmness, splat(short.simd, 0.0));
            velocity = velocity + half.normal * (applied - half.applied);
            half.applied = applied;
        }
    }
    velocity
}
