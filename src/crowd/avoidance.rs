//! The avoidance kernel: finds each agent's nearest neighbours, and sets up ORCA for them.

use super::broad_phase::FEEL;
use super::mover::Role;
use super::orca::{ByRank, OrcaInput, steer};
use super::outcome::Outcome;
use super::right_of_way::{Cast, MoverLanes};
use super::touch::Touch;
use crate::index::{Filter, Kernel, MOST_NEAREST, Nearest, Probe, Reach, Storeys};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, each, fours, greater, keep, lesser, splat};
use crate::params::SteeringParams;
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

/// Bodies plan to pass this many times their summed radii apart.
const MARGIN: f32 = 1.05;
/// How much of a half-space's firmness is lost to full frustration.
const PUSHINESS: f32 = 0.3;
/// The firmness of a half-space at best. Below 1, those that contradict each other compromise.
const FIRMEST: f32 = 0.98;

pub(crate) struct OrcaKernel<'a> {
    pub cast: Cast<'a>,
    pub kinds: &'a [SteeringParams],
    /// Whether each packet holds an agent that is driven.
    pub stirring: &'a [bool],
}

/// The agents in the lanes.
struct AgentLanes<S: Simd, const IS_3D: bool> {
    own: MoverLanes<S, IS_3D>,
    at: Wide<S, IS_3D>,
    storeys: Storeys<S>,
    /// The firmness of a half-space from one that may be pushed.
    pushy: f32x8<S>,
}

impl Kernel for OrcaKernel<'_> {
    type Output = Outcome;
    /// How many agents looked ahead.
    type Extra = usize;

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        out: &mut [Outcome],
        looked: &mut usize,
    ) {
        let (simd, ordinals) = (probe.simd, probe.lanes());
        let Cast { movers, profiles: all_profiles, blind_spots, .. } = self.cast;
        let own_movers = ordinals.map(|ordinal| &movers[ordinal]);
        for (out, mover) in out.iter_mut().zip(own_movers) {
            *out = Outcome::new(mover.preferred);
        }
        let own = MoverLanes::<S, IS_3D>::of(simd, &self.cast, &ordinals);
        let active =
            own.has(Role::AVOIDS) & !own.has(Role(Role::FIXED.0 | Role::COASTS.0)) & probe.live();
        let profiles = own_movers.map(|mover| &all_profiles[mover.profile as usize]);
        let params = profiles.map(|profile| &self.kinds[profile.kind.index()]);
        let [_, speed_limit, horizon, frustration] = fours(simd, &own_movers, |m| {
            [m.goal_distance, m.speed_limit, m.time_horizon, m.frustration]
        });
        // As far as it and another as fast can close within the horizon.
        let range = keep(active, own.radius * MARGIN + speed_limit * horizon * 2.0);
        let range = lesser(range, splat(simd, crate::math::MAX_LENGTH));
        let heights = each(simd, &params, |params| params.height);
        let reach = Reach { radius: range.reduce_max(), height: None };
        let reach = if (active & !own.has(Role::FLIES)).any_true() {
            let tallest = own.has(Role::FLIES).select(range, heights).reduce_max();
            Reach { height: Some(tallest), ..reach }
        } else {
            reach
        };
        if !active.any_true()
            || !own.has(Role::DRIVEN).any_true()
                && !probe.any_packet(reach, |packet| self.stirring[packet])
        {
            return;
        }
        *looked += active.to_bitmask().count_ones() as usize;

        let storeys =
            Storeys::new(own.has(Role::FLIES).select(splat(simd, f32::INFINITY), heights));
        let (at, wrap, positions) =
            (probe.positions::<IS_3D>(), probe.wrap(), &probe.tree.packets.positions);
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
                let other = &movers[ordinal as usize];
                let (offset, same_floor) =
                    storeys.see(at.offset_to(columns.splat(simd, ordinal), wrap));
                let distance = greater(offset.dot(offset).sqrt() - other.radius, splat(simd, 0.0));
                let mut minded = !own_ordinals.is_eq(ordinal as i32);
                if blind_spots {
                    minded &=
                        !(own.mask & all_profiles[other.profile as usize].layers as i32).is_eq(0);
                }
                (distance, same_floor & minded & distance.is_le(range))
            },
        );

        let pushy = splat(simd, FIRMEST) - frustration * PUSHINESS;
        let agents = AgentLanes { own, at, storeys, pushy };
        let (mut inputs, mut sees_mate) = (ByRank::new(), Mask::splat(simd, false));
        for rank in 0..most {
            let (ordinals, found) = nearest.ordinals(rank, probe.candidates());
            let found = found & active & counts.is_gt(rank as f32);
            if !found.any_true() {
                break;
            }
            let (input, mates) = self.meet(probe, &agents, &ordinals, found);
            sees_mate |= mates & found;
            inputs.push(input);
        }
        let preferred = Wide::each(simd, &own_movers, |m| m.preferred);
        let steered = steer(&inputs, own.velocity, preferred, splat(simd, 1.0) / horizon);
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

impl OrcaKernel<'_> {
    /// ORCA's input for the neighbour in each lane, and the lanes in which that has the same goal.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn meet<S: Simd, const IS_3D: bool>(
        &self,
        probe: &Probe<'_, S>,
        &AgentLanes { ref own, at, storeys, pushy }: &AgentLanes<S, IS_3D>,
        ordinals: &[usize; LANES],
        found: Mask<S>,
    ) -> (OrcaInput<S, IS_3D>, Mask<S>) {
        let (simd, wrap, columns) =
            (probe.simd, probe.wrap(), probe.tree.packets.positions.borrow());
        let other = MoverLanes::of(simd, &self.cast, ordinals);
        let way = own.right_of_way(&other, 0.0, wrap);
        let share = other.has(Role::AVOIDS).select(way.share, splat(simd, 1.0));
        let share = keep(own.has(Role::DRIVEN) | other.has(Role::DRIVEN), share);
        let offset = at.offset_to(columns.pick(simd, ordinals), wrap).keep_height(storeys.flies);
        let closing = (own.velocity - other.velocity).keep_height(storeys.flies);
        let squared = offset.dot(offset);
        let (distance, size) = (squared.sqrt(), own.radius + other.radius);
        // An opponent that nothing can stop has to be dodged in the end, or it would run the agent over.
        let run_over =
            !way.other_yields & other.has(Role::DRIVEN) & distance.is_lt(size * (1.0 + FEEL));
        let stands_firm = way.opponents & !run_over;
        // A walker does all the steering round an opponent, unless it has come for that one.
        let steers_round = keep(own.has(Role::DRIVEN) & !way.chases, splat(simd, 1.0));
        let share = stands_firm.select(steers_round, share);
        let firmness =
            lesser(share * 2.0, splat(simd, 1.0)) * way.defers.select(splat(simd, FIRMEST), pushy);
        let input = OrcaInput {
            offset,
            distance,
            inverse: splat(simd, 1.0) / distance,
            closing,
            clearance: size * MARGIN,
            share,
            firmness,
            stands_firm,
            counted: found & squared.is_ge(f32::MIN_POSITIVE),
        };
        (input, way.same_goal)
    }
}
