//! The flow fields shared by all who have one goal.
//!
//! A goal that moves leaves a field a little wrong, which matters near it and not far away. So
//! there are a few generations: small new ones for those who are close, and large old ones for the
//! rest. A generation is read until a newer one reaches the reader, so no edit leaves anybody
//! without a route.

use super::class::Class;
use super::flow_field::{Candidate, FlowField, Reading};
use super::generation::{Generation, has_reached};
use super::priority::Priority;
use super::request::GoalKey;
use super::search::Terminal;
use super::tile_cache::Work;
use crate::level::Level;
use crate::level::plane::Rect;
use alloc::{sync::Arc, vec::Vec};

pub(super) const MOST_GENERATIONS: usize = 4;

/// Seconds between the starts of two generations, so that each has time to be of use.
const BIRTH_INTERVAL: f64 = 0.1;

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
            match generation.read(reader, work) {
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
        suits: impl Fn(&Generation) -> bool,
        reader: Terminal,
        priority: Priority,
    ) -> Option<bool> {
        let suitable = self.generations[first..].iter_mut().filter(|one| suits(one));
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
        let field = FlowField::new(work.cache.pin(level), self.class, goals, readers);
        self.generations.push(Generation::new(field, reader, priority, work.now));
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
