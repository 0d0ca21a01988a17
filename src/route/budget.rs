//! The operations that one step may spend on routes, and how they are shared out.

use crate::math::clamp;

/// The game's budget is for a step of up to this many seconds. A longer one gets more in proportion,
/// up to `MOST_BUDGETS` times as much, so that routes come as soon at any frame rate.
const BUDGET_STEP: f32 = 1.0 / 60.0;
const MOST_BUDGETS: f32 = 6.0;

/// Operations that each agent adds to the budget for replans, so that they keep up with any crowd.
const ALLOWANCE: i64 = 2;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    whole: i64,
    agents: i64,
}

impl Budget {
    pub fn new(budget: u32, dt: f32, agents: usize) -> Self {
        let whole = (budget as f32 * clamp(dt / BUDGET_STEP, 1.0, MOST_BUDGETS)) as i64;
        Self { whole, agents: agents as i64 }
    }

    /// What is left after work that could not wait. That never takes all of it.
    pub fn less(self, spent: i64) -> Self {
        Self { whole: (self.whole - spent).max(self.whole / 8), ..self }
    }

    pub(super) fn quarter(self) -> i64 {
        self.whole / 4
    }

    pub(super) fn for_replans(self) -> i64 {
        self.quarter() + ALLOWANCE * self.agents
    }

    /// `left` is what the replans did not spend, or is negative if they overran.
    pub(super) fn for_searches(self, left: i64) -> i64 {
        left.clamp(-self.whole / 2, self.quarter()) + self.whole - self.quarter()
    }
}
