//! When an agent comes to rest short of its destination, and when it wakes.
//!
//! Sleep spreads outward through contacts. The first to sleep is on the goal, and each of the others
//! is held up by a sleeper that is nearer. When one leaves, those that rested on it wake and close up.

use super::progress::{Progress, Sleep};
use super::touch::Touch;
use crate::math::clamp;
use crate::types::Body;

// Times are in the body's time scale, in which it covers its own radius.
/// The time for which an agent inside its group's disc is jammed before it has found its place.
const SETTLED: f32 = 2.0;
/// Time without progress after which an agent sleeps in a queue.
const QUEUE_PATIENCE: f32 = 12.0;
/// Time spent shuffling among sleepers after which an agent makes do with where it is.
const PATIENCE: f32 = 30.0;
/// That time wears off at this rate: slowly, so that those who keep waking each other stop.
const RECOVERY: f32 = 0.15;
/// Time without progress after which one that cannot get round bodies stands.
const GIVE_UP: f32 = 80.0;

/// How an agent arrives among others. Those whose shared goals lie within a body of each other have
/// the *same goal*: they queue behind each other, and come to rest against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum ArrivalMode {
    #[default]
    Alone,
    /// They pack round the shared goal.
    Gather,
    /// They make for the shared goal until a slot by it is free.
    Queue,
    /// Each has a slot of its own by the shared goal.
    Slot,
}

/// How an agent stands to a destination that is not moving.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    pub mode: ArrivalMode,
    /// Whether it is within the acceptance radius.
    pub there: bool,
    /// Whether it is slow enough to stop in one step.
    pub can_stop: bool,
    /// Whether its body is over the point at which it gathers.
    pub covers_goal: bool,
    /// Whether it is inside its group's disc, if it has a group.
    pub in_disc: Option<bool>,
}

impl Progress {
    /// Whether it has tried to settle for so long that it makes do with where it is.
    #[inline(always)]
    pub fn is_weary(&self, body: &Body) -> bool {
        self.unsettled > PATIENCE * body.time_scale
    }

    /// Whether and how it sleeps in this step.
    pub fn sleep_at(&mut self, body: &Body, dt: f32, approach: &Approach) -> Sleep {
        let &Approach { mode, there, can_stop, covers_goal, in_disc } = approach;
        let (among, has_slot) = (self.touch.has(Touch::AMONG_SLEEPERS), mode == ArrivalMode::Slot);
        let change = match (self.sleep.has_arrived(), among, has_slot) {
            (false, true, _) => 1.0,
            (false, false, true) => self.frustration,
            _ => -RECOVERY,
        };
        self.unsettled = clamp(self.unsettled + change * dt, 0.0, 2.0 * PATIENCE * body.time_scale);

        let (weary, outside) = (self.is_weary(body), in_disc == Some(false));
        let on_goal = covers_goal && (in_disc.is_some() || has_slot);
        let supported = (self.touch.has(Touch::SUPPORTED) || on_goal) && !has_slot;
        let settled = match in_disc {
            Some(true) => self.jammed > SETTLED * body.time_scale,
            Some(false) => false,
            None => self.stalled > QUEUE_PATIENCE * body.time_scale,
        };
        let leans = self.touch.has(Touch::SUPPORTED) || on_goal;
        match self.sleep {
            _ if there && (can_stop || self.sleep == Sleep::There) => Sleep::There,
            _ if self.claim.gives_way() || mode == ArrivalMode::Alone => Sleep::Awake,
            Sleep::Awake if supported && settled => Sleep::Behind,
            Sleep::Awake if (leans || among) && weary && self.is_held_up() => Sleep::Among,
            Sleep::There | Sleep::Behind | Sleep::Among if supported && !outside => Sleep::Behind,
            Sleep::Among if leans || among && !outside => Sleep::Among,
            _ => Sleep::Awake,
        }
    }

    /// Whether it stands because it has found no way round bodies that never budge.
    #[inline(always)]
    pub fn is_stuck(&self, body: &Body) -> bool {
        // Behind one that is stuck, there is no need to look for a way round again.
        let patience = if self.touch.has(Touch::BARRED) { GIVE_UP } else { QUEUE_PATIENCE };
        self.touch.has(Touch::WALLED_IN)
            && self.stalled >= patience * body.time_scale
            && self.is_blocked()
    }
}
