//! The avoidance kernel: finds each agent's nearest neighbours, and sets up ORCA for them.

use super::manners::{Dodge, Findings, Manners, Memories};
use super::mover::Role;
use super::narrow_phase::FEEL;
use super::orca::{ByRank, MARGIN, OrcaInput, steer};
use super::right_of_way::{Cast, MoverLanes, RightOfWay};
use super::touch::Touch;
use crate::index::{Filter, Kernel, MOST_NEAREST, Nearest, Probe, Reach, Storeys};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, each, greater, keep, lesser, map_lanes, splat};
use crate::params::SteeringParams;
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

/// How much of a half-space's firmness is lost to full frustration.
const PUSHINESS: f32 = 0.3;
/// The firmness of a half-space at best. Below 1, those that contradict each other compromise.
const FIRMEST: f32 = 0.98;
/// Eight agents within this many radii that have too many neighbours to rank are in a pile.
const PILE: f32 = 4.0;
/// From this frustration on, an agent plans to squeeze in full.
const SQUEEZING: f32 = 0.15;

pub(crate) struct OrcaKernel<'a> {
    pub memories: Memories<'a>,
    pub cast: Cast<'a>,
    pub kinds: &'a [SteeringParams],
    /// [`Role::of_all`] the movers in each packet.
    pub packet_roles: &'a [Role],
}

/// The agents in the lanes.
struct AgentLanes<S: Simd, const IS_3D: bool> {
    own: MoverLanes<S>,
    at: Wide<S, IS_3D>,
    velocity: Wide<S, IS_3D>,
    storeys: Storeys<S>,
    /// The firmness of a half-space from one that may be pushed.
    pushy: f32x8<S>,
    /// The share of its squeeze that it plans on.
    eagerness: f32x8<S>,
}

impl Kernel for OrcaKernel<'_> {
    type Output = Dodge;
    type Extra = Findings;

    #[inline(always)]
    fn skips(&self, packet: usize) -> bool {
        self.packet_roles[packet].has(Role::COASTS)
    }

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        out: &mut [Dodge],
        findings: &mut Findings,
    ) {
        let (simd, ordinals) = (probe.simd, probe.lanes());
        let Cast { movers, profiles: all_profiles, blind_spots, .. } = self.cast;
        let own_movers = map_lanes(&ordinals, |&ordinal| &movers[ordinal]);
        for (out, mover) in out.iter_mut().zip(own_movers) {
            *out = Dodge { velocity: mover.wish(), touch: Touch::default() };
        }
        if own_movers.iter().fold(true, |all, mover| all & mover.role.has(Role::COASTS)) {
            return;
        }
        let own = MoverLanes::of(simd, &self.cast, &ordinals);
        let active = own.has(Role::AVOIDS) & !own.has(Role::FIXED | Role::COASTS) & probe.live();
        let profiles = map_lanes(&own_movers, |mover| &all_profiles[mover.profile as usize]);
        let params = map_lanes(&profiles, |profile| &self.kinds[profile.kind.index()]);
        let horizon = each(simd, &own_movers, |mover| mover.time_horizon);
        // As far as it and another as fast can close within the horizon.
        let range = keep(active, own.radius * MARGIN + own.speed_limit * horizon * 2.0);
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
            || !own.has(Role::STIRS).any_true()
                && !probe.any_packet(reach, |packet| self.packet_roles[packet].has(Role::STIRS))
        {
            return;
        }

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
            (Filter::All, wrap.is_none() && !blind_spots),
            #[inline(always)]
            |ordinal, is_usual| {
                let (other, wrap) = (&movers[ordinal as usize], wrap.filter(|_| !is_usual));
                let (offset, same_floor) =
                    storeys.see(at.offset_to(columns.splat(simd, ordinal), wrap));
                let distance = greater(offset.dot(offset).sqrt() - other.radius, splat(simd, 0.0));
                let mut minded = same_floor & !own_ordinals.is_eq(ordinal as i32);
                if !is_usual {
                    minded &=
                        !(own.mask & all_profiles[other.profile as usize].layers as i32).is_eq(0);
                }
                (distance, minded & distance.is_le(range))
            },
        );

        if probe.split_if_capped(PILE * own.radius[0]) {
            return;
        }
        findings.looked += active.to_bitmask().count_ones() as usize;

        let (velocity, frustration) = self.cast.headways_of(simd, &ordinals);
        let pushy = splat(simd, FIRMEST) - frustration * PUSHINESS;
        let eagerness = lesser(frustration * (1.0 / SQUEEZING), splat(simd, 1.0));
        let agents = AgentLanes { own, at, velocity, storeys, pushy, eagerness };
        let mut manners = Manners::new(
            &self.cast,
            self.memories,
            &ordinals,
            &own_movers,
            &own,
            frustration,
            active,
        );
        let (mut inputs, mut sees_group) = (ByRank::new(), Mask::splat(simd, false));
        for rank in 0..most {
            let (ordinals, found) = nearest.ordinals(rank, probe.candidates());
            let found = found & active & counts.is_gt(rank as f32);
            if !found.any_true() {
                break;
            }
            let other = MoverLanes::of(simd, &self.cast, &ordinals);
            let way = own.right_of_way(&other, 0.0, wrap);
            let input = self.meet(probe, &agents, &other, &way, &ordinals, found);
            sees_group |= way.same_goal & found;
            if let Some(manners) = &mut manners {
                manners.meet(&own, &other, &ordinals, &way, &input);
            }
            inputs.push(input);
        }
        let mut preferred =
            Wide::each(simd, &own_movers, |m| m.preferred).keep(!own.has(Role::STUCK));
        if let Some(manners) = &manners {
            manners.conclude(&own, at, &mut preferred, out, findings);
        }
        let steered = steer(&inputs, velocity, preferred, splat(simd, 1.0) / horizon);
        let jostled = !own.has(Role::DRIVEN) & steered.dot(steered).is_gt(0.0) & !sees_group;
        for (lane, out) in out.iter_mut().enumerate().take(LANES) {
            out.touch.add_if(sees_group.test(lane), Touch::SEES_GROUP);
            out.touch.add_if(jostled.test(lane), Touch::JOSTLED);
            let steered: Vec3 = steered.lane(lane);
            if crate::math::all_in_range(steered) {
                out.velocity = steered;
            }
        }
    }
}

impl OrcaKernel<'_> {
    /// ORCA's input for the neighbour in each lane.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn meet<S: Simd, const IS_3D: bool>(
        &self,
        probe: &Probe<'_, S>,
        &AgentLanes { ref own, at, velocity, storeys, pushy, eagerness }: &AgentLanes<S, IS_3D>,
        other: &MoverLanes<S>,
        way: &RightOfWay<S>,
        ordinals: &[usize; LANES],
        found: Mask<S>,
    ) -> OrcaInput<S, IS_3D> {
        let (simd, wrap, columns) =
            (probe.simd, probe.wrap(), probe.tree.packets.positions.borrow());
        let share = other.has(Role::AVOIDS).select(way.share, splat(simd, 1.0));
        let share = keep(own.has(Role::DRIVEN) | other.has(Role::DRIVEN), share);
        let offset = at.offset_to(columns.pick(simd, ordinals), wrap).keep_height(storeys.flies);
        let closing =
            (velocity - self.cast.headways_of(simd, ordinals).0).keep_height(storeys.flies);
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
        OrcaInput {
            offset,
            distance,
            inverse: splat(simd, 1.0) / distance,
            closing,
            clearance: size * (splat(simd, MARGIN) - keep(!way.same_goal, way.squeeze * eagerness)),
            share,
            firmness,
            stands_firm,
            counted: found & squared.is_ge(f32::MIN_POSITIVE),
        }
    }
}
