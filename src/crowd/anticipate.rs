//! Steering round others before meeting them: whom each agent minds, and how much.

use super::half_spaces::{ByRank, Encounter, steer};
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
/// How much of a half-space's firmness is lost to full frustration.
const PUSHINESS: f32 = 0.3;
/// The firmness of a half-space at best. Below 1, those that contradict each other compromise.
const FIRMEST: f32 = 0.98;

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

/// The agents in the lanes.
struct Lookouts<S: Simd, const IS_3D: bool> {
    standing: Standing<S, IS_3D>,
    at: Wide<S, IS_3D>,
    storeys: Storeys<S>,
    layers: i32x8<S>,
    /// The firmness of a half-space from one that may be pushed.
    pushy: f32x8<S>,
}

impl Kernel for AnticipateKernel<'_> {
    type Output = super::Outcome;
    /// How many agents looked ahead.
    type Extra = usize;

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        out: &mut [super::Outcome],
        looked: &mut usize,
    ) {
        let (simd, ordinals) = (probe.simd, probe.lanes());
        let own = ordinals.map(|ordinal| &self.movers[ordinal]);
        for (out, mover) in out.iter_mut().zip(own) {
            *out = super::Outcome::new(mover.wanted);
        }
        let standing = Standing::<S, IS_3D>::of(simd, &own, self.meetings);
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
            (probe.positions::<IS_3D>(), probe.wrap(), &probe.tree.packets.positions);
        let (masks, layers) = (
            i32x8::load_array(simd, profiles.map(|profile| profile.mask as i32)),
            i32x8::load_array(simd, profiles.map(|profile| profile.layers as i32)),
        );
        let profile = |mover: &Mover| &self.profiles[mover.profile as usize];
        let (own_ordinals, columns) =
            (i32x8::load_array(simd, ordinals.map(|ordinal| ordinal as i32)), positions.borrow());
        let counts = each(simd, &params, |params| params.crowd.max_neighbours as f32);
        let most = (counts.reduce_max() as usize).min(MOST_NEAREST);
        let mut nearest = Nearest::new(simd);
        nearest.find::<IS_3D>(
            probe,
            most,
            reach,
            active,
            Filter::All,
            #[inline(always)]
            |ordinal| {
                let other = &self.movers[ordinal as usize];
                let (offset, same_floor) =
                    storeys.see(at.offset_to(columns.splat(simd, ordinal), wrap));
                let distance = greater(offset.dot(offset).sqrt() - other.radius, splat(simd, 0.0));
                let mut minded = !own_ordinals.is_eq(ordinal as i32);
                if self.blind_spots {
                    minded &= !(masks & profile(other).layers as i32).is_eq(0);
                }
                (distance, same_floor & minded & distance.is_le(range))
            },
        );

        let pushy = splat(simd, FIRMEST) - frustration * PUSHINESS;
        let lookouts = Lookouts { standing, at, storeys, layers, pushy };
        let (mut encounters, mut sees_mate) = (ByRank::new(), Mask::splat(simd, false));
        for rank in 0..most {
            let (ordinals, found) = nearest.ordinals(rank, probe.candidates());
            let found = found & active & counts.is_gt(rank as f32);
            if !found.any_true() {
                break;
            }
            let (encounter, mates) = self.meet(probe, &lookouts, &ordinals, found);
            sees_mate |= mates & found;
            encounters.push(encounter);
        }
        let wanted = Wide::each(simd, &own, |m| m.wanted);
        let steered = steer(&encounters, [standing.velocity, wanted], splat(simd, 1.0) / horizon);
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

impl AnticipateKernel<'_> {
    /// Each lane's meeting with the neighbour in its ordinal, and the lanes for which that is a mate.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn meet<S: Simd, const IS_3D: bool>(
        &self,
        probe: &Probe<'_, S>,
        &Lookouts { ref standing, at, storeys, layers, pushy }: &Lookouts<S, IS_3D>,
        ordinals: &[usize; LANES],
        found: Mask<S>,
    ) -> (Encounter<S, IS_3D>, Mask<S>) {
        let (simd, wrap, columns) =
            (probe.simd, probe.wrap(), probe.tree.packets.positions.borrow());
        let [a, b, c, d, e, f, g, h] = *ordinals;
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
            (i32x8::load_array(
                simd,
                others.map(|other| self.profiles[other.profile as usize].mask as i32),
            ) & layers)
                .is_eq(0)
        } else {
            Mask::splat(simd, false)
        };
        let mates = standing.mates(&other, wrap);
        let (share, unpushable) = standing.dodge(&other, mates, unseen);
        // One that stands does not back away from those who come for it, or they would herd it along.
        let share = keep(standing.has(Role::DRIVEN) | !other.seeks(at), share);
        let offset = at.offset_to(columns.pick(simd, ordinals), wrap).keep_height(storeys.flies);
        let closing = (standing.velocity - other.velocity).keep_height(storeys.flies);
        let firmness =
            lesser(share * 2.0, splat(simd, 1.0)) * unpushable.select(splat(simd, FIRMEST), pushy);
        let squared = offset.dot(offset);
        let distance = squared.sqrt();
        let encounter = Encounter {
            offset,
            distance,
            inverse: splat(simd, 1.0) / distance,
            closing,
            berth: (standing.radius + other.radius) * BERTH,
            share,
            firmness,
            counted: found & squared.is_ge(f32::MIN_POSITIVE),
        };
        (encounter, mates)
    }
}
