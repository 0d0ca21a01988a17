//! Where a chaser heads: for its target from afar, and for its slot once that draws it.

use super::assignment::AttackSlot;
use super::ladder::{DRAW_FAR, nearness};
use super::outline::{Outline, shortest};
use super::stance::{PITCH, Stance, TOLERANCE};
use super::target::Target;
use crate::goal::{ArrivalMode, Intent, Routing, World};
use crate::math::{bearing, flat, limit, max, min, sqrt, unit_or_zero};
use crate::types::Body;
use glam::{Vec2, Vec3};

/// The push from other chasers is held to this share of the distance left, so that every chaser
/// keeps closing in.
const WIDEST_FAN: f32 = 0.75;
/// Going round a ring, a chaser heads for a point this many radii on.
const LOOK_ROUND: f32 = 3.0;
/// But no more than this many radians on, or it would cut through a small ring.
const WIDEST_LOOK_ROUND: f32 = 0.6;
/// The distance that a ranged chaser inside its ring may move outward, for each unit that it shuffles.
const REGAIN: f32 = 0.5;

/// How one chaser stands to its target in this step.
pub(super) struct Approach<'a> {
    pub world: &'a World<'a>,
    pub body: &'a Body<'a>,
    pub target: &'a Target<'a>,
    pub stance: Stance,
    /// The nearest point of the target's outline, and the distance to it.
    pub nearest: Vec3,
    pub distance: f32,
    pub has_shot: bool,
    /// Whether it has to stay out of range until it gets an attack token.
    pub waits_for_token: bool,
    /// Whether it is in a passage that another needs.
    pub passing: bool,
}

/// Whether a chaser is near a building, and can walk straight up to the `nearest` point of it.
pub(super) fn is_before_building(
    world: &World<'_>,
    body: &Body,
    target: &Target<'_>,
    stance: &Stance,
    nearest: Vec3,
) -> bool {
    let away = flat(body.position - nearest);
    let beside = nearest + unit_or_zero(away) * (body.radius + target.radius + stance.tolerance);
    away.length() < stance.range + DRAW_FAR * body.radius
        && world.ground_for(body).is_clear(body.position, beside, body.radius)
}

impl Approach<'_> {
    /// Far off, the destination is the target plus the `separation`. Nearer, it slides to the slot.
    #[inline(always)]
    pub fn close_in(&self, separation: Vec3, slot: Option<AttackSlot>) -> Intent {
        let Self { body, target, stance, nearest, distance, .. } = *self;
        let fan = limit(separation, WIDEST_FAN * max(distance - 0.5 * stance.ring, 0.0));
        let Some(slot) = slot else {
            let far =
                1.0 - nearness(distance - body.radius, stance.ring - body.radius, body.radius);
            let stop = self.stopping_distance();
            let (destination, acceptance, routing) = match target.building {
                None => (target.centre + fan * far, stop, Routing::Usual),
                Some(_) if is_before_building(self.world, body, target, &stance, nearest) => {
                    let outward = unit_or_zero(flat(body.position - nearest));
                    (
                        nearest + outward * stance.touching,
                        max(stop - stance.touching, stance.tolerance),
                        Routing::Straight,
                    )
                }
                Some(_) => (target.centre, stance.tolerance, Routing::ToDestination),
            };
            return Intent {
                arrival: ArrivalMode::Queue,
                routing,
                ..Intent::towards(destination, acceptance)
            };
        };
        let ring = self.ring_for(&slot);
        let spot = slot.foot.at(ring).extend(0.0);
        let (near, far) = if target.building.is_some() {
            (1.0, 0.0)
        } else {
            (slot.nearness, 1.0 - slot.nearness)
        };
        let tolerance = if self.has_shot { TOLERANCE * body.radius } else { stance.tolerance };
        let acceptance = tolerance * near + min(stance.ring, ring) * far;
        Intent {
            arrival: ArrivalMode::Slot,
            ..Intent::towards(target.centre + spot * near + fan * far, acceptance)
        }
    }

    /// How far from its target a chaser with no slot stops.
    #[inline(always)]
    pub fn stopping_distance(&self) -> f32 {
        match (self.world.params(self.body).chase.stop_in_range, self.has_shot) {
            _ if self.passing && self.stance.ranged => self.stance.touching,
            (true, true) => self.stance.range,
            (_, false) if self.stance.ranged => self.within_reach(self.stance.touching),
            _ => self.within_reach(self.stance.ring),
        }
    }

    /// The distance at which it takes its slot. It never gives ground to its target, unless it is a
    /// kind that keeps its distance: a ring that did would escort a player out.
    #[inline(always)]
    fn ring_for(&self, slot: &AttackSlot) -> f32 {
        let Self { world, body, target, stance, distance, .. } = *self;
        let keeps_distance = |body: &Body| world.params(body).chase.keep_distance > 0.0;
        let holds = if keeps_distance(body) {
            // Two that each backed off to a distance of their own would leave the field together.
            target.fights() && target.agent.is_some_and(|agent| keeps_distance(&agent))
        } else {
            let at_front = slot.innermost
                || world.params(body).chase.stop_in_range && slot.distance < stance.range;
            at_front && !self.waits_for_token
                || !slot.gives_way && target.velocity.dot(body.position - target.centre) > 0.0
        };
        // A long shuffle cuts the curve of its ring, and has to win that back.
        let shuffle =
            || flat(target.centre - body.position + slot.foot.at(distance).extend(0.0)).length();
        let regained = if stance.ranged { max(shuffle() - body.radius, 0.0) * REGAIN } else { 0.0 };
        let ring = if holds {
            min(slot.distance, max(distance, stance.touching) + regained)
        } else {
            slot.distance
        };
        if slot.distance < stance.range { self.within_reach(ring) } else { ring }
    }

    /// `distance`, or less if a difference in height would put the target out of range from there.
    #[inline(always)]
    fn within_reach(&self, distance: f32) -> f32 {
        let rise = self.nearest.z - self.body.position.z;
        let range = self.stance.range_at(self.world.params(self.body), self.body, rise);
        if range < self.stance.range {
            min(distance, max(range - 2.0 * self.stance.tolerance, 0.0))
        } else {
            distance
        }
    }

    /// Bends the way to a slot so that it keeps outside the slot's own ring.
    #[inline(always)]
    pub fn go_round(&self, intent: &mut Intent, ring: f32) {
        let (body, centre, ground) =
            (self.body, self.target.centre, self.world.ground_for(self.body));
        let (from, to) =
            ((body.position - centre).truncate(), (intent.destination - centre).truncate());
        let is_straight = match self.target.building {
            None => from.dot(to) > 0.0 && from.perp_dot(to).abs() < body.radius * from.length(),
            Some(_) => ground.is_clear(body.position, intent.destination, body.radius),
        };
        if let (false, Some(outline)) = (is_straight, self.target.outline()) {
            let round = |ring: f32| {
                way_round(outline, from, to, ring, body.radius)
                    .map(|(via, beyond)| (centre + via.extend(0.0), beyond))
            };
            // Where a wall cuts its ring, it goes by the target's side, from which it can see its slot.
            let beside = min(ring, self.stance.touching + PITCH * body.radius);
            let way = match round(ring) {
                Some((via, _)) if !ground.is_clear(body.position, via, body.radius) => {
                    round(beside)
                }
                way => way,
            };
            (intent.via, intent.beyond) = way.unwrap_or((intent.destination, 0.0));
        }
        if self.target.building.is_some() {
            let is_clear = is_straight || ground.is_clear(body.position, intent.via, body.radius);
            intent.routing = if is_clear { Routing::Straight } else { Routing::ToDestination };
        }
    }
}

/// The point of `ring` to head for, and the length of the way from there on, if the straight way
/// would cut through the ring.
fn way_round(
    outline: &Outline,
    from: Vec2,
    to: Vec2,
    ring: f32,
    radius: f32,
) -> Option<(Vec2, f32)> {
    let look = |ring: f32| min(LOOK_ROUND * radius, WIDEST_LOOK_ROUND * ring);
    // An angle is less than its tangent, which settles most cases without finding a bearing.
    if outline.is_point() && from.perp_dot(to).abs() * ring < look(ring) * from.dot(to) {
        return None;
    }
    let ((start, from), (end, to)) = (outline.locate(from), outline.locate(to));
    let ring = min(ring, to);
    // The arc between a point and the end of its tangent to the ring.
    let horizon = |distance: f32| {
        ring * bearing(Vec2::new(ring, sqrt(max(distance * distance - ring * ring, 0.0))))
    };
    let length = shortest(end.on(ring) - start.on(ring), outline.circumference(ring));
    let seen = horizon(from) + look(ring);
    let hidden = length.abs() - seen - horizon(to);
    (hidden > 0.0 && ring > 0.0).then(|| {
        (outline.at(start.on(ring) + seen.copysign(length), ring).1.at(ring), hidden + to - ring)
    })
}
