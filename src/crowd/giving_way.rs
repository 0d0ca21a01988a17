//! Which way an agent goes to make room for another, among walls.

use super::claim::{Against, Claim, Room};
use crate::level::CollisionPlane;
use crate::math::{direction, limit};
use core::f32::consts::TAU;
use glam::{Vec2, Vec3};

/// The length of the moves that are tried, in radii.
pub(crate) const PROBE: f32 = 3.0;
/// Directions tried.
const WAYS: usize = 12;
// A move scores its length, so that it finds the way on along a lane, plus these shares of how far
// it goes off the other's path, and the way that the agent already moves.
const ASIDE: f32 = 0.6;
const ONWARD: f32 = 0.3;
/// Radians by which those preferences turn for each time scale that the agent is jammed.
const SWEEP: f32 = 0.5;
/// Moves within the angle of this cosine of the other are not tried.
const TOWARDS: f32 = 0.55;
/// Radians by which a holder bears right at a standstill.
const KEEP_RIGHT: f32 = 1.3;
/// With fewer radii than this to go in a straight line, as at a door, taking turns beats lanes.
const LANE_RUN: f32 = 60.0;
/// With no move longer than this share of a probe, an agent is cornered. It is small, because a
/// probe takes the tangent to a corner for a whole wall, which cuts short the way round a bend.
const NOWHERE: f32 = 0.2;
/// Two walls whose normals have a cosine below this pinch a body between them.
const FACING: f32 = 0.7;
/// With gaps of fewer radii than this in all to two such walls, there is no room to be passed.
const PASSING_ROOM: f32 = 2.5;

impl Claim {
    /// Takes in the walls within a [`PROBE`] of a body.
    pub fn feel_walls(&mut self, planes: &[CollisionPlane], radius: f32) {
        let pinches = |(i, a): (usize, &CollisionPlane)| {
            planes[..i]
                .iter()
                .any(|b| a.normal.dot(b.normal) < FACING && a.room + b.room < PASSING_ROOM * radius)
        };
        self.room = match planes {
            [] => Room::Open,
            _ if planes.iter().enumerate().any(pinches) => Room::Tight,
            _ => Room::ByWall,
        };
    }

    /// The turn by which a holder bears right, which leaves the oncoming stream a lane on its left.
    /// Its next waypoint is `run` radii away.
    pub fn keep_right(
        &self,
        planes: &[CollisionPlane],
        heading: Vec2,
        run: f32,
        frustration: f32,
    ) -> Vec2 {
        let is_on_left = |wall: &CollisionPlane| heading.perp_dot(wall.normal) < -FACING;
        let bears =
            self.against == Against::Oncoming && run > LANE_RUN && planes.iter().all(is_on_left);
        direction(if bears { -KEEP_RIGHT * frustration } else { 0.0 })
    }

    /// The velocity at which to give way. It and `moving` are shares of top speed, and `jammed` is in
    /// time scales. `slide` turns a move of one probe into what the walls leave of it.
    pub fn give_way(&mut self, moving: Vec3, jammed: f32, slide: impl Fn(Vec2) -> Vec2) -> Vec2 {
        let (away, urgency) = self.away.get().normalize_and_length();
        if urgency == 0.0 {
            return Vec2::ZERO;
        }
        let liking = self.aside.get().normalize_or_zero() * ASIDE;
        // Bodies may shut the way that the walls favour, so one that is jammed tries each in turn.
        let sweep = if self.room > Room::Open { jammed * SWEEP % TAU } else { 0.0 };
        let liking = direction(sweep).rotate(liking);
        let first = liking.normalize_or(away);
        let liking = liking + limit(moving, 1.0).truncate() * ONWARD;
        let score = |step: &Vec2| step.length() + step.dot(liking);
        let best = (0..WAYS)
            .map(|i| slide(direction(i as f32 * (TAU / WAYS as f32)).rotate(first)))
            .filter(|step| -step.dot(away) <= TOWARDS * step.length())
            .max_by(|a, b| score(a).total_cmp(&score(b)))
            .unwrap_or_default();
        let is_shut = |way: Vec2| slide(way).length() < NOWHERE;
        if best.length() < NOWHERE && [away, away.perp(), -away.perp()].into_iter().all(is_shut) {
            self.room = Room::Cornered;
        }
        best.normalize_or(away) * urgency
    }
}
