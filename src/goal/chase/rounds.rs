//! Spreads the seating of a great horde over several steps.
//!
//! In a *round*, each chaser of a target is seated once, from the inside out. Each step takes its
//! share of those that are left, the nearest first, and leaves its last ring open for the next. Targets
//! start their rounds at different times. All that lasts is in each chaser's [`Assignment`].

use super::assignment::Assignment;
use super::ladder::DRAW_FAR;
use super::memory::Stage;
use super::seating::DEPTH;
use super::slots::Field;
use super::target::Targets;
use crate::goal::{Memory, World};
use crate::index::Sorter;
use crate::level::digest::Map;
use crate::math::threads::{self, BATCH};
use crate::math::{Dice, LEAD, fetch_at, max, sqrt};
use crate::types::{Body, Goal, MAX_AGENTS};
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
    /// By a target's key, the index of its tally.
    indices: Map<u32, u32>,
    /// The tally and the ordinal of each chaser in the sample, sorted.
    sample: Vec<(u32, u32)>,
}

impl Rounds {
    /// Whether there are too many chasers to seat in every step.
    pub fn are_needed(world: &World<'_>, budget: u32) -> bool {
        let mut chasers = world.bodies.iter().filter(|body| takes_slot(world, body));
        world.dt < ROUND
            && world.bodies.len() as u64 > budget.into()
            && chasers.nth(budget as usize).is_some()
    }

    /// Lists those who are [due](Self::due).
    pub fn advance(
        &mut self,
        Field { world, tree, ordinals, .. }: Field<'_>,
        targets: &Targets,
        memories: &[Memory],
        assignments: &mut [Assignment],
        sorter: &mut Sorter,
    ) {
        let pairs = sorter.words(memories.len());
        let listed = self.count(world, targets, memories, assignments, pairs);
        if self.tallies.len() > 1 {
            pairs[..listed].sort_unstable_by_key(|pair| pair >> 32);
        }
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
            if tally.share.later == 0 {
                self.due.extend(queue.iter().map(|&pair| ordinals[pair as u32 as usize]));
                continue;
            }
            tally.issue_tickets(world, targets, ordinals, queue);
            queue.select_nth_unstable(count);
            self.due.extend(queue[..count].iter().map(|&ticket| Ticket(ticket).ordinal()));
        }
        self.take_sample(world, targets, &tree.packets.sources);
    }

    /// Lists each chaser that its round has not seated, as its tally above its index. Returns how many.
    fn count(
        &mut self,
        world: &World<'_>,
        targets: &Targets,
        memories: &[Memory],
        assignments: &mut [Assignment],
        unseated: &mut [u64],
    ) -> usize {
        self.tallies.clear();
        self.indices.clear();
        let is_new =
            |body: &Body| memories[body.agent].chase().is_some_and(|it| it.stage == Stage::New);
        let thinkers = world.bodies.thinkers().inspect(|it| fetch_at(memories, it.agent + LEAD));
        // An agent scans in the step in which it gets a new order.
        for body in thinkers.filter(|body| body.scan_due() && is_new(body)) {
            assignments[body.agent] = Assignment::default();
        }
        let (mut start, mut listed) = (0, 0);
        while start < memories.len() {
            let first = &world.body(start);
            let rivals = start..start + targets.rivals_from(world, first);
            start = rivals.end;
            let Some(index) = self.tally_of(world, targets, first) else {
                continue;
            };
            if matches!(first.goal, Goal::ChaseNearest(_)) {
                for agent in rivals.clone().filter(|&agent| is_new(&world.body(agent))) {
                    assignments[agent] = Assignment::default();
                }
            }
            let tally = &mut self.tallies[index as usize];
            let (round, before, mut current, mut provisional) = (tally.share.round, listed, 0, 0);
            for (agent, given) in rivals.clone().zip(&mut assignments[rivals.clone()]) {
                // A newcomer waits for the next round, since this one may have passed its ring.
                if given.round() == Round::NONE {
                    *given = given.in_round(round);
                }
                let (is_current, is_open) =
                    (given.round() == round, given.is(Assignment::PROVISIONAL));
                current += u32::from(is_current);
                provisional += u32::from(is_current & is_open);
                // Without a branch, which would be mispredicted for every other agent.
                unseated[listed] = u64::from(index) << 32 | agent as u64;
                listed += usize::from(!is_current | is_open);
            }
            tally.all += rivals.len() as u32;
            tally.unseated += (listed - before) as u32;
            tally.provisional += provisional;
            tally.share.resumes |= current > 0;
            tally.widest = max(tally.widest, first.radius);
        }
        listed
    }

    fn take_sample(&mut self, world: &World<'_>, targets: &Targets, agents: &[u32]) {
        self.sample.clear();
        for (ordinal, &agent) in (0..).zip(agents).step_by(SAMPLED as usize) {
            let body = &world.body(agent as usize);
            if let Some(index) = self.tally_of(world, targets, body) {
                let Tally { unseated, share, all, .. } = self.tallies[index as usize];
                let stride = SAMPLED * (all / (SAMPLED * LEAST_SHARE as u32)).max(1);
                if unseated > 0 && !share.is_whole() && ordinal % stride == 0 {
                    self.sample.push((index, ordinal));
                }
            }
        }
        self.sample.sort_unstable();
    }

    /// The index of the tally for an agent's target, if it takes a slot round one.
    #[inline(always)]
    fn tally_of(&mut self, world: &World<'_>, targets: &Targets, body: &Body) -> Option<u32> {
        let key = takes_slot(world, body).then(|| targets.key(body))?;
        if let Some(&index) = self.indices.get(&key) {
            return Some(index);
        }
        self.tallies.push(Tally::new(world, targets, body.agent)?);
        self.indices.insert(key, self.tallies.len() as u32 - 1);
        Some(self.tallies.len() as u32 - 1)
    }

    pub fn share_of(&self, key: u32) -> Share {
        self.tallies[self.indices[&key] as usize].share
    }

    /// The ordinals of a fair sample of a target's chasers, if only some of them are due.
    pub fn sample_of(&self, key: u32) -> &[(u32, u32)] {
        let index = self.indices[&key];
        let [start, end] =
            [index, index + 1].map(|index| self.sample.partition_point(|entry| entry.0 < index));
        &self.sample[start..end]
    }
}

impl Tally {
    /// Replaces a `queue` of pairs, as [`Rounds::count`] lists them, with their tickets.
    fn issue_tickets(
        &self,
        world: &World<'_>,
        targets: &Targets,
        ordinals: &[u32],
        queue: &mut [u64],
    ) {
        // Priority claims a slot once its holder is near enough to be on its way to one.
        let limit = Ticket::new(0, (DEPTH * sqrt(self.all as f32) + DRAW_FAR) * self.widest, 0);
        threads::run_all(queue.chunks_mut(4 * BATCH), |queue| {
            let (World { bodies, space, .. }, point) = (*world, self.point);
            for pair in queue {
                let body = &bodies.at(*pair as u32 as usize);
                let offset = match point {
                    Some(point) => space.offset(point, body.position),
                    None => from_building(world, targets, body.agent),
                };
                let front = body.movable(offset).length() - body.radius;
                *pair = Ticket::new(body.priority, front, ordinals[body.agent]).within(limit).0;
            }
        });
    }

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
