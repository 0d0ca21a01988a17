//! Following the routes of a game's own navigator, without asking it in every step.

use super::{Guidance, Way};
use crate::level::{Ground, Navigator};
use crate::math::{flat, max};
use glam::Vec3;

/// The mean seconds between an agent's questions.
const ASK_EVERY: f32 = 0.3;
/// It asks sooner once its goal has moved by this share of the way there, or by a radius.
const GOAL_DRIFT: f32 = 0.2;
/// It asks sooner once it is this many radii from its waypoint.
const NEARLY_THERE: f32 = 0.25;

/// What the navigator last told one agent.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Directions {
    goal: Vec3,
    waypoint: Vec3,
    pub end: Vec3,
    /// Seconds until it asks again.
    wait: f32,
    way: Way,
    cut_off: bool,
}

impl Directions {
    /// `luck`, from 0 to 1, keeps agents that set out together from asking together.
    pub fn follow(
        &mut self,
        navigator: &(dyn Navigator<Vec3> + Sync),
        [from, goal]: [Vec3; 2],
        radius: f32,
        dt: f32,
        luck: f32,
    ) -> Guidance {
        self.wait -= dt;
        let drifted = goal.distance(self.goal) > max(GOAL_DRIFT * goal.distance(from), radius);
        let reached =
            self.way == Way::Via && flat(self.waypoint - from).length() <= NEARLY_THERE * radius;
        if self.wait <= 0.0 || drifted || reached {
            let end = navigator.nearest_walkable(goal, radius).unwrap_or(goal);
            *self = Self {
                goal,
                waypoint: end,
                end,
                wait: ASK_EVERY * (0.5 + luck),
                way: Way::Direct,
                cut_off: false,
            };
            if !navigator.line_of_sight(from, end, radius) {
                match navigator.next_waypoint(from, end, radius) {
                    Some(waypoint) => (self.waypoint, self.way) = (waypoint, Way::Via),
                    None => {
                        (self.end, self.cut_off) =
                            (Ground::Lent(navigator).clip(from, end, radius), true)
                    }
                }
            }
        } else if goal != self.goal && !self.cut_off {
            self.end = navigator.nearest_walkable(goal, radius).unwrap_or(self.end);
        }
        let end = self.end.truncate();
        let waypoint = if self.way == Way::Direct { end } else { self.waypoint.truncate() };
        let remaining = from.truncate().distance(waypoint) + waypoint.distance(end);
        Guidance { way: self.way, waypoint, remaining, end, cut_off: self.cut_off }
    }

    /// Follows the origin to `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        for point in [&mut self.goal, &mut self.waypoint, &mut self.end] {
            *point = crate::math::shifted(*point, offset);
        }
    }

    /// Whether its points are in range. Check a loaded one.
    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        [self.goal, self.waypoint, self.end].iter().all(|point| point.length_squared().is_finite())
    }
}
