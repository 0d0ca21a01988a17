//! The flow fields shared by all who have one goal.
//!
//! A goal that moves leaves a field a little wrong, which matters near it and not far away. So
//! there are a few generations: small new ones for those who are close, and large old ones for the
//! rest. A generation is read until a newer one reaches the reader, so no edit leaves anybody
//! without a route.

use super::class::Class;
use super::flow_field::{Candidate, FlowField, Reading};
use super::priority::Priority;
use super::request::GoalKey;
use super::search::Terminal;
use super::tile_cache::Work;
use crate::level::Level;
use crate::level::plane::Rect;
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;
use smallvec::SmallVec;

pub(super) const MOST_GENERATIONS: usize = 4;

/// Seconds between the starts of two generations, so that each has time to be of use.
const BIRTH_INTERVAL: f64 = 0.1;

/// A generation remembers this many readers that it has yet to reach. The rest ask again.
pub(super) const MOST_AWAITED: usize = 8;

/// Steps of a field between two checks of whether it has reached a reader.
const CHECK_INTERVAL: u32 = 32;

/// Having reached its readers, a field grows by this fraction more, for those just behind them.
const OVERSHOOT: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Generation {
    pub field: Arc<FlowField>,
    pub growth: Growth,
    /// In seconds.
    pub born: f64,
}

/// How far a generation has been asked to grow.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Growth {
    /// It grows until it has reached these places, and taken this many steps.
    pub awaited: SmallVec<[(Vec2, f32); MOST_AWAITED]>,
    quota: u32,
    priority: Priority,
}

impl Generation {
    /// How pressing its growth is, if it is to grow at all.
    pub fn priority(&self) -> Option<Priority> {
        let is_wanted = !self.growth.awaited.is_empty() || self.field.done < self.growth.quota;
        (is_wanted && self.field.can_grow()).then_some(self.growth.priority)
    }

    /// Takes at least one step, and goes on until only `floor` is left of the budget.
    pub fn grow(&mut self, floor: i64, work: &mut Work) {
        let (field, Growth { awaited, quota, .. }) =
            (Arc::make_mut(&mut self.field), &mut self.growth);
        loop {
            field.advance(work);
            while field.done.is_multiple_of(CHECK_INTERVAL)
                && let Some(&(at, fit)) = awaited.last()
                && has_reached(field.read(Terminal { at, fit }, work))
            {
                awaited.pop();
                *quota = field.done + field.done / OVERSHOOT;
            }
            let is_wanted = !awaited.is_empty() || field.done < *quota;
            if work.left <= floor || !is_wanted || !field.can_grow() {
                return;
            }
        }
    }

    fn await_reader(&mut self, reader: Terminal, priority: Priority) {
        let (was, goal) = (self.priority(), self.field.goal());
        self.growth.priority = was.map_or(priority, |was| was.max(priority));
        let awaited = &mut self.growth.awaited;
        // The farthest are kept, since reaching those will reach most of the others.
        let distance = |at: Vec2| at.distance_squared(goal);
        let place = awaited.partition_point(|&(at, _)| distance(at) > distance(reader.at));
        if place < MOST_AWAITED {
            awaited.truncate(MOST_AWAITED - 1);
            awaited.insert(place, (reader.at, reader.fit));
        }
    }
}

fn has_reached(reading: Reading) -> bool {
    match reading {
        Reading::Joins(joint) => joint.is_final,
        Reading::Shut => true,
        Reading::Beyond => false,
    }
}

#[derive(Clone, Debug)]
pub(super) struct SharedField {
    pub key: GoalKey,
    pub class: Class,
    /// Oldest first.
    pub generations: Vec<Generation>,
    /// The boxes round its readers: those since the last sweep, and those of the interval before.
    pub readers: [Option<Rect>; 2],
    /// When it was last read, in seconds.
    pub used: f64,
}

impl SharedField {
    pub fn new(key: GoalKey, class: Class, readers: Option<Rect>, now: f64) -> Self {
        Self { key, class, generations: Vec::new(), readers: [readers, None], used: now }
    }

    pub fn may_renew(&self, now: f64) -> bool {
        self.generations.last().is_none_or(|newest| now - newest.born >= BIRTH_INTERVAL)
    }

    pub fn nodes(&self) -> usize {
        self.generations.iter().map(|generation| generation.field.search.nodes()).sum()
    }

    /// The newest generation that has reached `reader`, or failing that has come near, with what it says.
    pub fn read(&mut self, reader: Terminal, work: &mut Work) -> Option<(usize, Reading)> {
        self.used = work.now;
        self.readers[0] = Some(
            self.readers[0].map_or(Rect::around(reader.at, 0.0), |all| all.including(reader.at)),
        );
        let mut provisional = None;
        for (index, generation) in self.generations.iter().enumerate().rev() {
            match generation.field.read(reader, work) {
                reading if has_reached(reading) => return Some((index, reading)),
                Reading::Beyond => {}
                reading => provisional = provisional.or(Some((index, reading))),
            }
        }
        provisional
    }

    /// Has the largest generation from `first` on that `suits` grow until it reaches `reader`.
    /// Returns whether it can, or `None` if none suits.
    pub fn extend(
        &mut self,
        first: usize,
        suits: impl Fn(&FlowField) -> bool,
        reader: Terminal,
        priority: Priority,
    ) -> Option<bool> {
        let suitable = self.generations[first..].iter_mut().filter(|one| suits(&one.field));
        let largest = suitable.max_by_key(|generation| generation.field.done)?;
        largest.await_reader(reader, priority);
        Some(largest.field.can_grow())
    }

    /// Starts a generation that grows until it reaches `reader`, unless one has only just started.
    pub fn renew(
        &mut self,
        level: &Level,
        goals: Arc<[Candidate]>,
        reader: Terminal,
        priority: Priority,
        work: &Work,
    ) {
        if !self.may_renew(work.now) {
            return;
        }
        if self.generations.len() >= MOST_GENERATIONS {
            let least = (0..self.generations.len()).min_by_key(|&i| self.generations[i].field.done);
            self.generations.remove(least.unwrap_or(0));
        }
        let readers =
            self.readers.iter().flatten().copied().fold(Rect::around(reader.at, 0.0), Rect::union);
        let field = Arc::new(FlowField::new(work.cache.pin(level), self.class, goals, readers));
        let growth = Growth { awaited: [(reader.at, reader.fit)][..].into(), quota: 0, priority };
        self.generations.push(Generation { field, growth, born: work.now });
    }

    /// Drops a generation that a newer one has outgrown.
    pub fn prune(&mut self) {
        let is_outgrown = |&old: &usize| {
            let done = self.generations[old].field.done;
            let newer = &self.generations[old + 1..];
            newer.iter().any(|new| new.field.done >= done && new.priority().is_none())
        };
        if let Some(old) = (0..self.generations.len()).find(is_outgrown) {
            self.generations.remove(old);
        }
    }
}
