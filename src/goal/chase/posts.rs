//! Posts: places of its own for a chaser that cannot walk straight to its target, and so has no ring.
//!
//! It may still have a shot, past a pillar or through a slit. And if it is too wide to go on, it
//! must not cork the gap for those that fit.

use super::claims::Crowd;
use super::ladder::DRAW_FAR;
use super::memory::{ChaseMemory, Hold, Post, Purpose, Stage};
use super::seating::SNUG;
use super::stance::{PITCH, Stance};
use super::target::Target;
use super::vacancies;
use crate::math::{direction, flat, max, unit_and_length};
use crate::types::{Body, Status};
use core::f32::consts::TAU;
use glam::Vec3;

/// A chaser looks for a shot once it is within this many radii of its range.
const LOOK_FROM: f32 = 8.0;
/// The bearings that it tries, nearest to its own first, at each of these shares of its ring.
const BEARINGS: usize = 24;
const DISTANCES: [f32; 3] = [1.0, 0.7, 0.4];
/// Seconds before a chaser that has no route looks again: after it found no shot, and after it
/// found one that it could not get to.
const RETRY_AFTER: f32 = 1.0;
const GIVE_UP_FOR: f32 = 5.0;
/// A post leaves this many radii of a passing body between itself and any wall.
const PASSAGE: f32 = 2.25;
/// A chaser that is too wide makes way for those within this many of their radii of its body.
const PASSERS_WITHIN: f32 = 12.0;
/// It does so only once it is slower than this share of its top speed.
const HELD_UP: f32 = 0.25;
/// A chaser with less than this many radii of room to its two sides is in a passage.
const NARROW: f32 = 4.0;
/// Another within this many radii needs that passage.
const CLOSE_BEHIND: f32 = 6.0;

/// A chaser's memory with its post, and whether it is passing, brought up to date. `None` if it is
/// sure to stay as it is.
pub(super) fn review(crowd: Crowd<'_>, body: &Body) -> Option<ChaseMemory> {
    let (world, memory) = (crowd.world, &crowd.memories[body.agent]);
    let mut chase = *memory.chase()?;
    if chase.post().is_none() && !(chase.passing || chase.cut_off) {
        let target = crowd.targets.of(world, body)?;
        let range = Stance::new(world.params(body), body, &target).range;
        let far = range + max(DRAW_FAR, LOOK_FROM) * body.radius;
        if target.building.is_none()
            && flat(target.centre - body.position).length_squared() > far * far
        {
            return None;
        }
    }
    chase.passing = !world.ground.is_open() && is_in_the_way(crowd, body);
    if let Some(post) = chase.post().filter(|_| chase.seeks_vacancy()) {
        if !vacancies::keeps(crowd, body, post, chase.passing) {
            chase.hold = Hold::Free;
        }
        return Some(chase);
    }
    if chase.post().is_none() && !memory.progress.is_out_of_sight(world) {
        return Some(chase);
    }
    let (params, held) = (world.params(body), chase.post());
    if held.is_some() {
        chase.hold = Hold::Free;
    }
    let Some(target) =
        &crowd.targets.of(world, body).filter(|_| params.chase.surround && body.max_speed > 0.0)
    else {
        return Some(chase);
    };
    let search = Search {
        crowd,
        body,
        target,
        stance: Stance::new(params, body, target),
        cut_off: chase.cut_off,
    };
    let spot_of = |post: Post| post.spot.extend(body.position.z);
    if let Some(post) = held.filter(|post| post.purpose == Purpose::Slot) {
        let is_far = spot_of(post).distance(body.position) > body.radius;
        if is_far && search.is_free_shot(spot_of(post)) {
            chase.hold = Hold::Post(post);
        }
    } else if held.is_some()
        && world.ground_for(body).is_clear(body.position, target.centre, body.radius)
    {
        chase.cut_off = false;
    } else if chase.cut_off
        && let Some(spot) = search.out_of_the_way(held)
    {
        chase.hold = Hold::Post(Post { spot: spot.truncate(), purpose: Purpose::MakeWay });
    } else if held.is_some_and(|post| post.purpose == Purpose::Vantage)
        && memory.status == Status::Unreachable
    {
        chase.search_in = GIVE_UP_FOR;
    } else if (search.stance.ranged || chase.cut_off) && chase.search_in == 0.0 {
        let held = held
            .filter(|post| post.purpose == Purpose::Vantage && memory.status != Status::Blocked);
        let spot = search.vantage(held.map(spot_of));
        if let Some(spot) = spot {
            chase.hold = Hold::Post(Post { spot: spot.truncate(), purpose: Purpose::Vantage });
        } else if chase.cut_off {
            chase.search_in = RETRY_AFTER;
        }
    }
    Some(chase)
}

/// Whether a chaser of the same target that has no shot needs it to go on: one close behind it in a
/// passage, or one that has given up trying to get past it.
fn is_in_the_way(crowd: Crowd<'_>, body: &Body) -> bool {
    let (world, ground) = (crowd.world, crowd.world.ground_for(body));
    let Some(target) = crowd.targets.of(world, body).filter(|_| world.params(body).chase.surround)
    else {
        return false;
    };
    let (onward, distance) = unit_and_length(flat(target.centre - body.position));
    let stance = Stance::new(world.params(body), body, &target);
    if distance > stance.range + DRAW_FAR * body.radius {
        return false;
    }
    let across = Vec3::Z.cross(onward) * (NARROW * body.radius);
    let room = |side: Vec3| {
        ground.clip(body.position, body.position + side, body.radius).distance(body.position)
    };
    let in_passage = !world.fits(body, body.position, (1.0 + 0.5 * NARROW) * body.radius)
        && room(across) + room(-across) < NARROW * body.radius;
    let can_step_in = || {
        stance.ranged
            && distance < stance.range
            && is_free(crowd, body, body.position + onward * (PITCH * body.radius))
    };
    let mut needed = false;
    if in_passage || can_step_in() {
        let within = if in_passage { CLOSE_BEHIND } else { PITCH };
        crowd.tree.for_each_within(body.position, within * body.radius, |agent| {
            let (other, memory) = (&world.body(agent), &crowd.memories[agent]);
            let gave_up = |chase: &ChaseMemory| {
                chase.stage == Stage::EnRoute && memory.progress.resting_for().is_some()
            };
            needed |= crowd.targets.key(other) == target.key
                && memory.chase().is_some_and(|chase| {
                    let is_behind = flat(target.centre - other.position).length() > distance;
                    chase.stage != Stage::HasShot
                        && !chase.cut_off
                        && agent != body.agent
                        && (in_passage && is_behind || gave_up(chase))
                });
        });
    }
    needed
}

/// Whether `body` would overlap no other at `spot`.
pub(super) fn is_free(crowd: Crowd<'_>, body: &Body, spot: Vec3) -> bool {
    let mut free = true;
    crowd.tree.for_each_within(spot, body.radius, |other| {
        let other = crowd.world.body(other);
        free &= other.agent == body.agent
            || other.position.distance(spot) > SNUG * (body.radius + other.radius);
    });
    free
}

struct Search<'a> {
    crowd: Crowd<'a>,
    body: &'a Body<'a>,
    target: &'a Target<'a>,
    stance: Stance,
    /// Whether no route leads to the target.
    cut_off: bool,
}

impl Search<'_> {
    /// A spot with a shot: where it stands if that will do, or the one that it `held`, or a new one.
    fn vantage(&self, held: Option<Vec3>) -> Option<Vec3> {
        let (world, body, ground) =
            (self.crowd.world, self.body, self.crowd.world.ground_for(self.body));
        let nearest = self.target.nearest(world, body.position, self.stance.range);
        let (away, distance) = unit_and_length(flat(body.position - nearest));
        if distance > self.stance.range + LOOK_FROM * body.radius {
            return None;
        }
        let stays = (world.params(body).chase.stop_in_range || !self.stance.ranged)
            && self.is_vantage(body.position);
        let held = held.filter(|&spot| {
            self.is_vantage(spot) && (!stays || spot.distance(body.position) < body.radius)
        });
        if held.is_some() || stays {
            return held.or(Some(body.position));
        }
        // The spots shift from search to search, so that a narrow slit is found in the end.
        let dice = &mut world.dice(body.agent);
        let (shift, shorten) = (
            dice.share(),
            1.0 - (DISTANCES[0] - DISTANCES[1]) * dice.share() * f32::from(self.cut_off),
        );
        let ring = if self.stance.ranged {
            self.stance.ring
        } else {
            self.stance.range - 2.0 * self.stance.tolerance
        };
        let spots = DISTANCES
            .into_iter()
            .map(|share| share * shorten)
            .filter(|share| share * ring > self.stance.touching)
            .flat_map(|share| {
                (0..BEARINGS).map(move |i| {
                    let steps = (i.div_ceil(2) as f32 - shift * f32::from(i > 0))
                        * if i % 2 == 0 { 1.0 } else { -1.0 };
                    let way = direction(TAU * steps / BEARINGS as f32).rotate(away.truncate());
                    (nearest.truncate() + way * (share * ring)).extend(body.position.z)
                })
            });
        // One that is cut off can get to no spot from which a body could walk to the target.
        let can_get_to = |spot: Vec3| {
            ground.is_clear(body.position, spot, body.radius)
                || self.cut_off && !ground.is_clear(spot, self.target.centre, body.radius)
        };
        let here = self.cut_off.then_some(body.position);
        spots
            .filter(|&spot| self.is_vantage(spot))
            .find(|&spot| can_get_to(spot))
            .or(here.filter(|&here| self.is_vantage(here)))
    }

    /// One that has a route keeps clear of walls, and so out of the doorways that others need.
    fn is_vantage(&self, spot: Vec3) -> bool {
        let (world, body) = (self.crowd.world, self.body);
        let room = if self.cut_off { body.radius } else { (1.0 + PASSAGE) * body.radius };
        world.fits(body, spot, room) && self.is_free_shot(spot)
    }

    fn is_free_shot(&self, spot: Vec3) -> bool {
        let (world, body) = (self.crowd.world, self.body);
        let nearest = self.target.nearest(world, spot, self.stance.range);
        self.stance.has_shot(world, body, self.target, spot, nearest)
            && (spot.distance(body.position) < body.radius || is_free(self.crowd, body, spot))
    }

    /// A spot that lets the smaller chasers near it pass, if there are any that still have to.
    fn out_of_the_way(&self, held: Option<Post>) -> Option<Vec3> {
        let (world, body) = (self.crowd.world, self.body);
        let held = held
            .filter(|post| post.purpose == Purpose::MakeWay)
            .map(|post| post.spot.extend(body.position.z));
        if held.is_none() && body.velocity.length() > HELD_UP * body.max_speed {
            return None;
        }
        let mut widest = 0.0;
        self.crowd.tree.for_each_within(
            body.position,
            (1.0 + PASSERS_WITHIN) * body.radius,
            |agent| {
                let other = world.body(agent);
                let passes = self.crowd.memories[agent]
                    .chase()
                    .is_some_and(|chase| chase.stage == Stage::EnRoute && !chase.cut_off);
                if passes
                    && other.radius < body.radius
                    && other.position.distance(body.position)
                        < body.radius + PASSERS_WITHIN * other.radius
                {
                    widest = max(widest, other.radius);
                }
            },
        );
        if widest == 0.0 {
            return None;
        }
        let (room, ground) = (body.radius + 2.0 * PASSAGE * widest, world.ground_for(body));
        let clear = world.nearest_fit(body, held.unwrap_or(body.position), room);
        clear.filter(|&spot| ground.is_clear(body.position, spot, body.radius)).or_else(|| {
            let back = unit_and_length(flat(body.position - self.target.centre)).0 * room;
            Some(ground.clip(body.position, body.position + back, body.radius))
        })
    }
}
