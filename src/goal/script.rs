//! Estimates the velocity of a scripted agent from its positions.

use crate::math::{all_in_range, max, min};
use glam::Vec3;

/// Moves up to this many seconds apart count as continuous motion, from a physics or network tick
/// that is slower than the step.
const SLOWEST_TICK: f32 = 0.15;
/// The agent has stopped once it has not moved for this many of its ticks.
const OVERDUE: f32 = 1.4;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Script {
    /// The last change of position, even if that was a teleport.
    last_move: Vec3,
    velocity: Vec3,
    /// Seconds since that move.
    since: f32,
    /// Seconds between that move and the one before.
    tick: f32,
}

impl Script {
    /// Records this step's change of position, and returns the estimated velocity.
    ///
    /// A scripted agent may move at any steady speed, so this clears `jumped` if the move is close
    /// to the previous one.
    pub fn observe(&mut self, moved: Vec3, dt: f32, jumped: &mut bool) -> Vec3 {
        self.since = min(self.since + dt, max(dt, 2.0 * SLOWEST_TICK));
        if moved == Vec3::ZERO {
            if self.since > OVERDUE * self.tick {
                self.velocity = Vec3::ZERO;
            }
            if self.since > SLOWEST_TICK {
                self.last_move = Vec3::ZERO;
            }
            return self.velocity;
        }
        *jumped &= (moved - self.last_move).length_squared() > 0.25 * moved.length_squared();
        let tick = if self.since <= SLOWEST_TICK { self.since } else { dt };
        let velocity = Some(moved / tick).filter(|&velocity| !*jumped && all_in_range(velocity));
        *self = Self { last_move: moved, velocity: velocity.unwrap_or_default(), since: 0.0, tick };
        self.velocity
    }
}
