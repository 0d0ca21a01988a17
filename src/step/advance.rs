//! The part of the report that every agent needs in every step: its velocity, its facing and its
//! move. It takes eight at a time.

use super::batch::Batch;
use super::facing::{SHUFFLING, Turning, gaze, widest_turn};
use super::index::Index;
use super::movers::attainable;
use crate::crowd::{Outcome, Touch, limit_changes};
use crate::goal::{Aim, Intent, Memory, Pose, World};
use crate::math::mask::{Compare, Mask};
use crate::math::threads::BATCH;
use crate::math::wide::{
    LANES, Wide, each_word, eight, fours, keep, lesser, map_lanes, set_bits, splat, with_simd,
};
use crate::math::{LEAD, fetch_at, is_zero, min, refill};
use crate::types::{Body, Location, Move, Profile, Status, Tag};
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};

/// A speed below this share of top speed is rounding error, and becomes exact stillness.
const STILL: f32 = 1e-4;

/// What the agents of one profile share in this step, as kernels read it.
struct Gait {
    /// Its [`widest_turn`], and the squares of the speeds below which it is still and shuffles.
    turning: [f32; 4],
    /// Whether it flies, its steepest bank, its grip, and whether it [moves
    /// plainly](Profile::moves_plainly).
    flight: [f32; 4],
    /// The most that its velocity changes, its top speed, its least speed, and whether it has no
    /// other limits.
    limits: [f32; 4],
}

#[derive(Default)]
pub(super) struct Gaits {
    by_profile: Vec<Gait>,
    /// The [`widest_turn`] of each kind.
    turns: Vec<Vec2>,
    fliers: bool,
}

impl Gaits {
    pub fn fill(&mut self, world: &World<'_>) {
        refill(&mut self.turns, world.kinds.iter().map(|kind| widest_turn(kind, world.dt)));
        let gait = |profile: &Profile| {
            let (widest, flight) =
                (self.turns[profile.kind.index()], &world.params(profile).flight);
            let Profile { max_speed, min_speed, acceleration, flies, .. } = *profile;
            // In a long step even a crawl goes far, and another body may be counting on it.
            let still = STILL * min(max_speed, profile.radius * (1.0 / world.dt));
            let (still, shuffling) = (still * f32::from(world.dt > 0.0), SHUFFLING * max_speed);
            let grip = flight.bank_acceleration * world.dt;
            let is_free = world.dt > 0.0 && profile.steers_freely;
            Gait {
                turning: [widest.x, widest.y, still * still, shuffling * shuffling],
                flight: [flies.into(), flight.max_bank, grip, profile.moves_plainly.into()],
                limits: [acceleration * world.dt, max_speed, min_speed, is_free.into()],
            }
        };
        refill(&mut self.by_profile, world.bodies.profiles.iter().map(gait));
        self.fliers = world.bodies.profiles.iter().any(|profile| profile.flies);
    }
}

/// The poses and velocities of a batch.
pub(super) type Motions<'a> = (&'a mut [Pose], &'a mut [Vec3]);
/// Agents, and the part of each one's new velocity which comes from a push.
pub(super) type Carried = Vec<(u32, Vec3)>;

/// What comes of one batch.
#[derive(Default)]
pub(super) struct Output {
    pub moves: Vec<Move<Vec3>>,
    /// The moves that are filled in. The rest are as in the last step.
    pub fresh: Vec<Range<usize>>,
    pub carried: Carried,
}

#[derive(Clone, Copy)]
pub(super) struct Advance<'a> {
    pub world: &'a World<'a>,
    pub index: Index<'a>,
    /// Empty if nothing can get in anybody's way.
    pub outcomes: &'a [Outcome],
    pub touches: &'a [Touch],
    pub gaits: &'a Gaits,
    /// Whether the game still has each agent's last move.
    pub moves_stand: bool,
}

impl<'a> Advance<'a> {
    #[inline(always)]
    pub fn touch_of(&self, agent: usize) -> Touch {
        self.index
            .ordinal_of(agent)
            .and_then(|at| self.touches.get(at))
            .copied()
            .unwrap_or_default()
    }

    /// Moves and turns the agents, and writes their moves as if all coasted.
    #[inline(never)]
    pub fn run(&self, batch: &mut Batch<'_>, motions: Motions<'_>, out: &mut Output) {
        let level = self.index.tree.simd;
        match self.gaits.fliers {
            true => {
                with_simd!(level, simd => self.advance_all::<_, true>(simd, batch, motions, out))
            }
            false => {
                with_simd!(level, simd => self.advance_all::<_, false>(simd, batch, motions, out))
            }
        }
    }

    #[inline(always)]
    fn advance_all<S: Simd, const IS_3D: bool>(
        self,
        simd: S,
        Batch { first, memories, intents }: &mut Batch<'_>,
        (poses, velocities): Motions<'_>,
        Output { moves, fresh, carried }: &mut Output,
    ) {
        let world @ World { bodies, ids, .. } = *self.world;
        fresh.clear();
        let inputs = bodies.locations[*first..].chunks(LANES).zip(ids[*first..].chunks(LANES));
        let records = poses
            .chunks_mut(LANES)
            .zip(velocities.chunks_mut(LANES))
            .zip(memories.chunks_mut(LANES))
            .zip(intents.chunks(LANES));
        for (first, (((((poses, returned), memories), intents), (locations, own_ids)), moves)) in
            (*first..).step_by(LANES).zip(records.zip(inputs).zip(moves.chunks_mut(LANES)))
        {
            if self.moves_stand
                && locations.iter().all(|it| it.tag.has(Tag::DORMANT))
                && self.stand_still(simd, first)
            {
                returned.fill(Vec3::ZERO);
                continue;
            }
            match (fresh.last_mut(), first % BATCH) {
                (Some(run), start) if run.end == start => run.end += moves.len(),
                (_, start) => fresh.push(start..start + moves.len()),
            }
            let [velocities, facings] = self.turn::<S, IS_3D>(
                simd,
                first,
                locations,
                intents,
                (poses, returned),
                memories,
                carried,
            );
            let agents = poses
                .iter_mut()
                .zip(returned)
                .zip(intents)
                .zip(locations.iter().zip(own_ids))
                .zip(moves);
            for (((((pose, returned), intent), (location, &id)), step), (velocity, facing)) in
                agents.zip(velocities.iter().zip(&facings))
            {
                let (distance_left, velocity) = (velocity[3], Vec3::from_slice(velocity));
                let (facing, bank) = (Vec3::from_slice(facing), facing[3]);
                *pose = Pose { position: location.position, facing, bank, ..*pose };
                *returned = velocity;
                if pose.thought.is_dormant() && !is_zero(velocity) {
                    pose.thought.rouse(0.0);
                }
                *step = Move {
                    id,
                    target: world.chased_id(intent),
                    facing,
                    status: intent.status,
                    waiting_for: intent.wait,
                    distance_left,
                    destination: intent.destination,
                    acceptance_radius: intent.acceptance,
                    velocity,
                    bank,
                    destination_changed: false,
                    attack: false,
                    piece: None,
                };
            }
        }
    }

    /// For up to eight agents from `first` on: each one's velocity and distance left, and each one's
    /// facing and bank.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    #[expect(clippy::too_many_arguments)]
    fn turn<S: Simd, const IS_3D: bool>(
        &self,
        simd: S,
        first: usize,
        locations: &[Location],
        intents: &[Intent],
        (poses, velocities): (&[Pose], &[Vec3]),
        memories: &mut [Memory],
        carried: &mut Carried,
    ) -> [[[f32; 4]; LANES]; 2] {
        let spare = &mut (None, None, None);
        let (places, asked, kept) = (
            eight(locations, &mut spare.0),
            eight(intents, &mut spare.1),
            eight(poses, &mut spare.2),
        );
        fetch_at(poses.as_chunks::<LANES>().0, LEAD / LANES);
        fetch_at(intents.as_chunks::<LANES>().0, LEAD / LANES);
        let gaits =
            &map_lanes(places, |location| &self.gaits.by_profile[location.profile() as usize]);
        let [cos, sin, still, shuffling] = fours(simd, gaits, |gait| gait.turning);
        let [flies, steepest, grip, is_plain] = fours(simd, gaits, |gait| gait.flight);
        let (position, _) = Wide::<S, IS_3D>::with_fourth(simd, places, Location::as_row);
        let (facing, bank) = Wide::with_fourth(simd, kept, |it| it.facing.extend(it.bank).into());
        let (goal, _) = Wide::with_fourth(simd, asked, |it| it.shared_goal.extend(0.0).into());
        let (via, beyond) = Wide::with_fourth(simd, asked, |it| it.via.extend(it.beyond).into());
        let (preferred, _) =
            Wide::with_fourth(simd, asked, |it| it.velocity.extend(it.via.x).into());
        let flags = each_word(simd, asked, |it| {
            u32::from_le_bytes([
                it.aim as u8,
                it.faces_target.into(),
                u8::from(it.status == Status::AtLink),
                it.facing_at_rest.is_set().into(),
            ])
        });
        let (aim, stares) = (flags & 0xff, (flags & 0xff00).is_gt(0));
        let (is_at_link, has_facing_at_rest) =
            ((flags & 0xff_0000).is_gt(0), flags.is_gt(0xff_ffff));
        let mut others = is_plain.is_eq(0.0) | has_facing_at_rest;

        let velocity = if self.outcomes.is_empty() {
            let (reached, is_exact) = self.unhindered(simd, velocities, places, gaits, preferred);
            others |= !is_exact;
            reached
        } else {
            self.solved(simd, first)
        };
        let squared = velocity.dot(velocity);
        let mut velocity = velocity.keep(squared.is_gt(still) & squared.is_lt(f32::INFINITY));
        let mut turning = Turning {
            facing,
            velocity,
            preferred,
            gaze: (goal - position).keep(stares),
            stares,
            presses: aim.is_eq(Aim::Velocity as i32),
            flies: flies.is_gt(0.0),
            shuffling,
            widest: Wide::plan(cos, sin),
        };
        let others = others & Mask::first(simd, memories.len());
        if others.any_true() {
            let mut rows = [[[0.0; 4]; 3]; LANES];
            for lane in set_bits(others.to_bitmask()).map(|lane| lane % LANES) {
                let body = &Body::new(
                    first + lane,
                    &places[lane],
                    &velocities[lane],
                    self.world.bodies.profiles,
                );
                rows[lane] = self.move_other(
                    body,
                    still[lane],
                    &intents[lane],
                    &poses[lane],
                    &mut memories[lane],
                    carried,
                );
            }
            let (gaze, stares) = Wide::with_fourth(simd, &rows, |rows| rows[2]);
            velocity = Wide::with_fourth(simd, &rows, |rows| rows[0]).0.select(others, velocity);
            turning.velocity =
                Wide::with_fourth(simd, &rows, |rows| rows[1]).0.select(others, velocity);
            turning.gaze = gaze.select(others, turning.gaze);
            turning.stares |= stares.is_gt(0.0);
        }
        let turned = turning.turn();
        let way = (via - position).keep_height(turning.flies);
        let left = lesser(way.dot(way).sqrt() + beyond, splat(simd, f32::MAX));
        let is_on_its_way = aim.is_eq(Aim::Point as i32) | is_at_link;
        [
            velocity.by_lane(keep(is_on_its_way, left)),
            turned.by_lane(turning.roll(self.world, turned, [bank, steepest, grip])),
        ]
    }

    /// The velocities that eight reach from their `current` ones with nothing in their way, and for which of
    /// them that is exact.
    #[inline(always)]
    fn unhindered<S: Simd, const IS_3D: bool>(
        &self,
        simd: S,
        current: &[Vec3],
        places: &[Location; LANES],
        gaits: &[&Gait; LANES],
        preferred: Wide<S, IS_3D>,
    ) -> (Wide<S, IS_3D>, Mask<S>) {
        let [most, max_speed, min_speed, is_free] = fours(simd, gaits, |gait| gait.limits);
        let spare = &mut None;
        let current = Wide::each(simd, eight(current, spare), |&v| v);
        let is_carried = each_word(simd, places, |it| it.tag.has(Tag::WAS_PUSHED).into()).is_gt(0);
        let (reached, is_exact) = limit_changes(current, preferred, most, max_speed, min_speed);
        (reached, is_exact & !(is_free.is_eq(0.0) | is_carried))
    }

    /// Whether contacts have left the eight from `first` on exactly still.
    #[inline(always)]
    fn stand_still<S: Simd>(&self, simd: S, first: usize) -> bool {
        let velocity = self.solved::<S, true>(simd, first);
        velocity.dot(velocity).is_eq(0.0).all_true()
    }

    /// The velocities that contacts have left to the eight from `first` on.
    #[inline(always)]
    fn solved<S: Simd, const IS_3D: bool>(&self, simd: S, first: usize) -> Wide<S, IS_3D> {
        let later = self.index.ordinals.get(first + LEAD..).unwrap_or_default();
        for &ordinal in later.first_chunk().unwrap_or(&[0; LANES]) {
            fetch_at(self.outcomes, ordinal as usize);
        }
        // An invalid agent has no ordinal, and is moved apart from the lanes.
        let (spare, last) = (&mut None, self.outcomes.len() - 1);
        let ordinals = eight(&self.index.ordinals[first..], spare);
        Outcome::pick(simd, self.outcomes, &map_lanes(ordinals, |&at| last.min(at as usize))).0
    }

    /// For an agent of any sort: its velocity, the part of that which is its own, and its [`gaze`].
    /// `still` is as in [`Gait::turning`].
    #[inline(never)]
    fn move_other(
        &self,
        body: &Body,
        still: f32,
        intent: &Intent,
        pose: &Pose,
        memory: &mut Memory,
        all_carried: &mut Carried,
    ) -> [[f32; 4]; 3] {
        let world = self.world;
        let (velocity, carried) = if body.fault.is_some() || body.is_scripted() {
            (Vec3::ZERO, Vec3::ZERO)
        } else if world.dt == 0.0 {
            (body.velocity, world.carried(body))
        } else {
            let outcome = self.index.ordinal_of(body.agent).and_then(|at| self.outcomes.get(at));
            let unhindered = match outcome.is_none() || body.pushed {
                true => attainable(world, body, pose, intent.velocity),
                false => Vec3::ZERO,
            };
            let velocity = outcome.map_or(unhindered, |outcome| outcome.velocity);
            let squared = velocity.length_squared();
            let velocity =
                if squared > still && squared < f32::INFINITY { velocity } else { Vec3::ZERO };
            if !body.coasts() {
                memory.progress.touch = self.touch_of(body.agent);
            }
            // The part that is due to the push must not become momentum.
            (velocity, if body.pushed { velocity - unhindered + body.push } else { Vec3::ZERO })
        };
        all_carried.extend((!is_zero(carried)).then_some((body.agent as u32, carried)));
        let (way, stares) = gaze(world, body, intent, pose, memory, velocity - carried);
        [(velocity, 0.0), (velocity - carried, 0.0), (way, stares.into())]
            .map(|(vector, flag)| vector.extend(flag).into())
    }
}
