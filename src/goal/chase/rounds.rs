//! Spreads the seating of a great horde over several steps.
//!
//! In a *round*, each chaser of a target is seated once, from the inside out. Each step takes its
//! share of those that are left, the nearest first, and leaves its last ring open for the next. Targets
//! start their rounds at different times. All that lasts is in each chaser's [`Assignment`].

use super::assignment::Assignment;
use super::ladder::DRAW_FAR;
use super::memory::Stage;
use super::seating::DEPTH;
use super::target::Targets;
use crate::goal::{Memory, World};
use crate::index::Sorter;
use crate::math::{Dice, max, set_len, sqrt};
use crate::types::{Body, Goal, MAX_AGENTS, NOBODY};
use alloc::vec::Vec;
use glam::Vec3;

/// Seconds in a round.
const ROUND: f32 = 0.25;
/// A step seats at least this many chasers of a target, if so many are left.
const LEAST_SHARE: usize = 128;
/// The shape of a pack that is seated in shares is judged from one chaser in this many, or from fewer
/// if that would be more than twice [`LEAST_SHARE`].
const SAMPLED: u32 = 8;

/// A round's number, which repeats after 31.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Round(pub u8);

impl Round {
    /// That of a chaser that is new, or is seated in every step.
    pub const NONE: Self = Self(0);
}

/// How far one target's round has got. The default is a whole round in one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    pub round: Round,
    /// Whether some of its chasers were seated in earlier steps.
    pub resumes: bool,
    /// How many are left for later steps.
    pub later: usize,
}

impl Share {
    pub fn is_whole(&self) -> bool {
        !self.resumes && self.later == 0
    }
}

/// One target, and counts of its chasers.
pub(super) struct Tally {
    pub key: u32,
    pub share: Share,
    pub widest: f32,
    /// Where the target is, unless it is a building.
    point: Option<Vec3>,
    seconds_left: f32,
    all: u32,
    unseated: u32,
    provisional: u32,
}

/// A place in a queue: the higher priority first, then the nearer front, then the lower ordinal.
#[derive(Clone, Copy)]
struct Ticket(u64);

impl Ticket {
    const ORDINAL_BITS: u32 = MAX_AGENTS.ilog2();

    #[inline(always)]
    fn new(priority: i16, front: f32, ordinal: u32) -> Self {
        let rank = (i32::from(i16::MAX) - i32::from(priority)) as u64;
        let front = (max(front, 0.0).abs().to_bits() >> (Self::ORDINAL_BITS - 17)) as u64;
        Self(rank << 48 | front << Self::ORDINAL_BITS | u64::from(ordinal))
    }

    /// The same, but with the lowest priority if it is farther off than the ticket `limit`.
    #[inline(always)]
    fn within(self, limit: Self) -> Self {
        Self(self.0 | (u64::from(self.0 << 16 > limit.0 << 16) * (0xffff << 48)))
    }

    #[inline(always)]
    fn ordinal(self) -> u32 {
        self.0 as u32 & ((1 << Self::ORDINAL_BITS) - 1)
    }
}

#[derive(Default)]
pub(super) struct Rounds {
    pub tallies: Vec<Tally>,
    /// The ordinals of those to be seated in this step.
    pub due: Vec<u32>,
    /// By [`Targets::index_of`]: an index into the tallies, or [`NOBODY`].
    indices: Vec<u32>,
    /// The tally and the ordinal of each chaser in the sample, sorted.
    sample: Vec<(u32, u32)>,
}

impl Rounds {
    /// Whether there are too many chasers to seat in every step.
    pub fn are_needed(world: &World<'_>, budget: u32) -> bool {
        let mut chasers = world.bodies.iter_from(0).filter(|body| takes_slot(world, body));
        world.dt < ROUND
            && world.bodies.len() as u64 > budget.into()
            && chasers.nth(budget as usize).is_some()
    }

    /// Lists those who are [due](Self::due).
    pub fn advance(
        &mut self,
        world: &World<'_>,
        targets: &Targets,
        ordinals: &[u32],
        memories: &[Memory],
        assignments: &mut [Assignment],
        sorter: &mut Sorter,
    ) {
        set_len(&mut sorter.0, 2 * memories.len(), 0);
        let pairs = sorter.0.as_chunks_mut().0;
        let listed = self.count(world, targets, ordinals, memories, assignments, pairs);
        pairs[..listed].sort_unstable_by_key(|pair| pair[0]);
        self.due.clear();
        let mut end = 0;
        for tally in &mut self.tallies {
            let queue = &mut pairs[end..][..tally.unseated as usize];
            end += queue.len();
            let share = (tally.unseated - tally.provisional) as f32 * world.dt / tally.seconds_left;
            let count = (share as usize)
                .saturating_add(1 + tally.provisional as usize)
                .max(LEAST_SHARE + tally.provisional as usize)
                .min(queue.len());
            tally.share.later = queue.len() - count;
            if tally.share.later > 0 {
                // Priority claims a slot once its holder is near enough to be on its way to one.
                let near = (DEPTH * sqrt(tally.all as f32) + DRAW_FAR) * tally.widest;
                let limit = Ticket::new(0, near, 0);
                queue.iter_mut().for_each(|pair| pair[1] = Ticket(pair[1]).within(limit).0);
                queue.select_nth_unstable_by_key(count, |pair| pair[1]);
            }
            self.due.extend(queue[..count].iter().map(|pair| Ticket(pair[1]).ordinal()));
        }
        self.sample.retain(|&(tally, ordinal)| {
            let Tally { all, unseated, share, .. } = self.tallies[tally as usize];
            let stride = SAMPLED * (all / (SAMPLED * LEAST_SHARE as u32)).max(1);
            unseated > 0 && !share.is_whole() && ordinal % stride == 0
        });
        self.sample.sort_unstable();
    }

    /// Lists the tally and the ticket of each chaser that its round has not seated. Returns how many.
    fn count(
        &mut self,
        world: &World<'_>,
        targets: &Targets,
        ordinals: &[u32],
        memories: &[Memory],
        assignments: &mut [Assignment],
        unseated_pairs: &mut [[u64; 2]],
    ) -> usize {
        self.tallies.clear();
        self.indices.clear();
        set_len(&mut self.indices, targets.count(world), NOBODY);
        let count = memories.len();
        set_len(&mut self.sample, count / SAMPLED as usize + 2, (0, 0));
        let (mut listed, mut sampled) = (0, 0);
        let (mut profile, mut takes, mut key, mut index) = (NOBODY, false, NOBODY, NOBODY);
        for (body, &ordinal) in world.bodies.iter_from(0).zip(ordinals) {
            if core::mem::replace(&mut profile, body.profile_index) != body.profile_index {
                takes = takes_slot(world, &body);
            }
            if !takes {
                continue;
            }
            if core::mem::replace(&mut key, targets.key(&body)) != key {
                index = self.tally_of(world, targets, body.agent, key);
            }
            let Some(tally) = self.tallies.get_mut(index as usize) else {
                continue;
            };
            let given = &mut assignments[body.agent];
            // An agent scans in the step in which it gets a new order.
            if (body.scan_due || matches!(body.goal, Goal::ChaseNearest(_)))
                && memories[body.agent].chase().is_some_and(|it| it.stage == Stage::New)
            {
                *given = Assignment::default();
            }
            // A newcomer waits for the next round, since this one may have passed its ring.
            if given.round() == Round::NONE {
                *given = given.in_round(tally.share.round);
            }
            let (current, open) =
                (given.round() == tally.share.round, given.is(Assignment::PROVISIONAL));
            let unseated = !current | open;
            tally.all += 1;
            tally.unseated += u32::from(unseated);
            tally.provisional += u32::from(current & open);
            tally.share.resumes |= current;
            tally.widest = max(tally.widest, body.radius);
            // Without a branch, which would be mispredicted for every other agent.
            unseated_pairs[listed] = [index.into(), (body.agent as u64) << 32 | u64::from(ordinal)];
            listed += usize::from(unseated);
            self.sample[sampled] = (index, ordinal);
            sampled += usize::from(ordinal % SAMPLED == 0);
        }
        self.sample.truncate(sampled);
        for [index, item] in &mut unseated_pairs[..listed] {
            let body = &world.body((*item >> 32) as usize);
            let offset = match self.tallies[*index as usize].point {
                Some(point) => world.space.offset(point, body.position),
                None => from_building(world, targets, body.agent),
            };
            let front = body.movable(offset).length() - body.radius;
            *item = Ticket::new(body.priority, front, *item as u32).0;
        }
        listed
    }

    /// The index of the tally for a chaser's target, or [`NOBODY`].
    #[inline(always)]
    fn tally_of(&mut self, world: &World<'_>, targets: &Targets, chaser: usize, key: u32) -> u32 {
        let Some(index) = self.indices.get_mut(Targets::index_of(world, key)) else {
            return NOBODY;
        };
        if *index == NOBODY
            && let Some(tally) = Tally::new(world, targets, chaser)
        {
            *index = self.tallies.len() as u32;
            self.tallies.push(tally);
        }
        *index
    }

    pub fn share_of(&self, world: &World<'_>, key: u32) -> Share {
        self.tallies[self.indices[Targets::index_of(world, key)] as usize].share
    }

    /// The ordinals of a fair sample of a target's chasers, if only some of them are due.
    pub fn sample_of(&self, world: &World<'_>, key: u32) -> &[(u32, u32)] {
        let index = self.indices[Targets::index_of(world, key)];
        let [start, end] =
            [index, index + 1].map(|index| self.sample.partition_point(|entry| entry.0 < index));
        &self.sample[start..end]
    }
}

impl Tally {
    #[inline(never)]
    fn new(world: &World<'_>, targets: &Targets, chaser: usize) -> Option<Self> {
        let target = targets.of(world, &world.body(chaser))?;
        let place =
            u64::from(target.centre.x.to_bits()) << 32 | u64::from(target.centre.y.to_bits());
        let name = target.agent.map_or(place, |agent| world.ids[agent.agent]);
        let rounds =
            world.clock / f64::from(ROUND) + f64::from(Dice::new(world.seed, name, 0).share());
        let done = rounds as u64;
        Some(Self {
            key: target.key,
            point: target.agent.filter(|_| target.building.is_none()).map(|agent| agent.position),
            share: Share { round: Round(1 + (done % 31) as u8), ..Share::default() },
            widest: 0.0,
            seconds_left: (1.0 - (rounds - done as f64)) as f32 * ROUND,
            all: 0,
            unseated: 0,
            provisional: 0,
        })
    }
}

#[inline(never)]
fn from_building(world: &World<'_>, targets: &Targets, chaser: usize) -> Vec3 {
    let body = &world.body(chaser);
    let nearest = targets.of(world, body).map(|target| target.nearest(world, body.position, 0.0));
    nearest.map_or(Vec3::ZERO, |nearest| body.position - nearest)
}

#[inline(always)]
fn takes_slot(world: &World<'_>, body: &Body) -> bool {
    body.goal.chases() && body.fault.is_none() && world.params(body).chase.surround
}
