//! The searches for paths that are too long to make on the spot, and wait their turn.

use super::astar::{HASTY_GREED, PathRequest, SlicedAStar};
use super::path::Path;
use super::priority::Priority;
use super::tile_cache::Work;
use crate::level::Level;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;

/// An urgent search goes before any other that was asked for up to this many seconds earlier.
const HEAD_START: f64 = 2.0;

/// With more than this many agents waiting for a first route, a quick search matters more than the
/// last few per cent of its length.
const BACKLOG: usize = 32;

/// A request that has not been repeated for this many seconds is dropped when its turn comes.
const FORGOTTEN_AFTER: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ticket {
    pub request: PathRequest,
    pub priority: Priority,
    /// Its place in the queue, and when it was last asked for, in seconds.
    due: f64,
    asked: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PathQueue {
    /// By the agent's id.
    pub tickets: BTreeMap<u64, Ticket>,
    /// The bits of each ticket's `due`, which sort as it does, and its agent.
    order: BTreeSet<(u64, u64)>,
    urgent: usize,
    pub running: Option<(u64, Priority, Arc<SlicedAStar>)>,
}

impl PathQueue {
    pub fn contains(&self, id: u64) -> bool {
        self.tickets.contains_key(&id) || self.running.as_ref().is_some_and(|one| one.0 == id)
    }

    /// Queues a search, or brings the agent's waiting one up to date.
    pub fn ask(&mut self, id: u64, request: PathRequest, priority: Priority, now: f64) {
        if let Some((_, running, _)) = self.running.as_mut().filter(|one| one.0 == id) {
            return *running = priority.max(*running);
        }
        let due = now + if priority == Priority::Urgent { 0.0 } else { HEAD_START };
        let due = self.withdraw(id).map_or(due, |old| old.due.min(due));
        self.insert(id, Ticket { request, priority, due, asked: now });
    }

    pub fn insert(&mut self, id: u64, ticket: Ticket) {
        self.withdraw(id);
        self.order.insert((ticket.due.to_bits(), id));
        self.urgent += usize::from(ticket.priority == Priority::Urgent);
        self.tickets.insert(id, ticket);
    }

    fn withdraw(&mut self, id: u64) -> Option<Ticket> {
        let ticket = self.tickets.remove(&id)?;
        self.order.remove(&(ticket.due.to_bits(), id));
        self.urgent -= usize::from(ticket.priority == Priority::Urgent);
        Some(ticket)
    }

    pub fn cancel(&mut self, id: u64) {
        self.withdraw(id);
        self.running.take_if(|running| running.0 == id);
    }

    /// How pressing its work is, if it has any.
    pub fn priority(&self) -> Option<Priority> {
        let waiting = if self.urgent > 0 { Priority::Urgent } else { Priority::Outdated };
        let running = self.running.as_ref().map(|running| running.1.max(Priority::Outdated));
        running.max((!self.tickets.is_empty()).then_some(waiting))
    }

    /// Takes at least one step, and goes on until a search ends or only `floor` is left of the budget.
    pub fn run(&mut self, level: &Level, floor: i64, work: &mut Work) -> Option<(u64, Path)> {
        while self.running.is_none() {
            let &(_, id) = self.order.first()?;
            let ticket = self.withdraw(id)?;
            if work.now - ticket.asked < FORGOTTEN_AFTER {
                let greed = if self.urgent > BACKLOG { HASTY_GREED } else { ticket.request.greed };
                let search = SlicedAStar::new(
                    work.cache.pin(level),
                    PathRequest { greed, ..ticket.request },
                    work,
                );
                self.running = Some((id, ticket.priority, Arc::new(search)));
            }
        }
        let (id, _, search) = self.running.as_mut()?;
        let (id, search) = (*id, Arc::make_mut(search));
        loop {
            if let Some(path) = search.advance(work) {
                self.running = None;
                return Some((id, path));
            }
            if work.left <= floor {
                return None;
            }
        }
    }
}
