//! The part of following a route that cannot wait. It concerns one agent alone, so threads can share it.

use super::corridor::{Corridor, Way};
use super::edit_log::Change;
use super::goal_cache::GoalCache;
use super::request::Request;
use crate::level::Level;

/// An agent that is to replan: those with no plan first, then the longest overdue, then by id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Due {
    rank: u32,
    id: u64,
    agent: u32,
}

impl Due {
    pub fn agent(&self) -> usize {
        self.agent as usize
    }
}

pub(crate) struct Ticker<'a> {
    level: &'a Level,
    /// Since the last step.
    changes: &'a [Change],
    goals: GoalCache<'a>,
}

impl<'a> Ticker<'a> {
    pub(super) fn new(level: &'a Level, changes: &'a [Change]) -> Self {
        Self { level, changes, goals: GoalCache::new(level) }
    }

    /// For an agent that thinks, `elapsed` seconds after it last did. Says if it is to replan.
    #[inline(always)]
    pub fn tick(
        &mut self,
        agent: usize,
        request: &Request,
        corridor: &mut Corridor,
        elapsed: f32,
    ) -> Option<Due> {
        if !request.is_usable() {
            *corridor = Corridor::default();
            return None;
        }
        if !self.changes.is_empty() {
            self.take_in(request, corridor);
        }
        let due = corridor.tick(request, elapsed).then(|| {
            let overdue = !(-corridor.wait).abs().to_bits();
            let rank = if corridor.way == Way::Unplanned { overdue >> 1 } else { overdue };
            Due { rank, id: request.id, agent: agent as u32 }
        });
        corridor.track_goal(request, &mut self.goals);
        due
    }

    /// For an agent that coasts through a step in which the level has changed.
    pub fn coast(&mut self, request: Request, corridor: &mut Corridor) {
        if request.is_usable() {
            self.take_in(&Request { goal: corridor.goal, ..request }, corridor);
        }
    }

    fn take_in(&mut self, request: &Request, corridor: &mut Corridor) {
        let is_plain =
            request.costs.is_even_in(self.level) && self.level.view().store.links.is_empty();
        let stretch = if is_plain { 1.0 } else { f32::INFINITY };
        corridor.take_in(request, self.changes, stretch, &mut self.goals);
    }
}
