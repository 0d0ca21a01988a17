//! The route phase: bends each walker's way round the walls.

use super::batch::RUN;
use crate::goal::{Aim, ArrivalMode, Intent, Memory, World};
use crate::level::{CORNERS, Ground};
use crate::math::threads::{self, BATCH};
use crate::math::{fetch_ahead, flat, make_room, max, set_len};
use crate::route::{Directions, Guidance, Request, Routes, Trail, Way};
use crate::types::{Body, Status};
use alloc::vec::Vec;
use glam::Vec3;

/// What one agent remembers of its route.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Guide {
    #[default]
    None,
    Level(Trail),
    Lent(Directions),
}

#[cfg(feature = "serde")]
impl Guide {
    /// Whether its points are in range. Check a loaded one.
    pub fn is_sound(&self) -> bool {
        match self {
            Self::None => true,
            Self::Level(trail) => trail.is_sound(),
            Self::Lent(directions) => directions.is_sound(),
        }
    }
}

#[derive(Default)]
pub(super) struct Router {
    requests: Vec<Request>,
    trails: Vec<Trail>,
}

/// The point that the agent needs a route to. All who follow one agent share a route to it, and
/// turn off to their own places once it is in sight.
#[inline]
fn route_goal(world: &World<'_>, body: &Body, intent: &Intent) -> Option<Vec3> {
    (intent.aim == Aim::Point && !body.flies)
        .then(|| world.target_of(intent).map_or(intent.destination, |target| target.position))
}

#[inline]
fn request(world: &World<'_>, body: &Body, intent: &Intent, goal: Vec3) -> Request {
    let goal = goal.truncate();
    let key = intent.target.map_or_else(
        || Request::point_key(goal),
        |target| Request::target_key(world.ids[target as usize]),
    );
    Request {
        id: world.ids[body.agent],
        position: body.position.truncate(),
        goal,
        radius: body.radius,
        travel: body.max_speed * world.dt,
        key,
    }
}

impl Router {
    pub fn run(
        &mut self,
        world: &World<'_>,
        routes: &mut Routes,
        guides: &mut Vec<Guide>,
        memories: &mut [Memory],
        intents: &mut [Intent],
    ) {
        if world.ground.is_open() {
            guides.clear();
            return routes.forget_all();
        }
        set_len(guides, memories.len(), Guide::None);
        self.plan(world, routes, world.route_budget, intents, guides);
        follow(world, intents, guides, memories);
    }

    /// Spends this step's budget on the searches of the built-in level.
    fn plan(
        &mut self,
        world: &World<'_>,
        routes: &mut Routes,
        budget: u32,
        intents: &[Intent],
        guides: &mut [Guide],
    ) {
        let Ground::Level(level) = world.ground else {
            return;
        };
        self.requests.clear();
        self.trails.clear();
        make_room(&mut self.requests, intents.len());
        make_room(&mut self.trails, intents.len());
        for (ref body, (intent, guide)) in
            world.bodies.iter_from(0).zip(intents.iter().zip(guides.iter_mut()))
        {
            fetch_ahead(intent, RUN);
            fetch_ahead(guide, RUN);
            let Some(goal) = route_goal(world, body, intent) else {
                *guide = Guide::None;
                continue;
            };
            self.requests.push(request(world, body, intent, goal));
            match guide {
                Guide::Level(trail) => self.trails.push(*trail),
                _ => {
                    self.trails.push(Trail::default());
                    *guide = Guide::Level(Trail::default());
                }
            }
        }
        if world.dt > 0.0 {
            routes.plan(level, budget, &self.requests, &mut self.trails);
        } else {
            Routes::hold(level, &self.requests, &mut self.trails);
        }
        for (guide, &trail) in
            guides.iter_mut().filter(|guide| matches!(guide, Guide::Level(_))).zip(&self.trails)
        {
            *guide = Guide::Level(trail);
        }
    }
}

fn follow(
    world: &World<'_>,
    intents: &mut [Intent],
    guides: &mut [Guide],
    memories: &mut [Memory],
) {
    let batches =
        intents.chunks_mut(BATCH).zip(guides.chunks_mut(BATCH)).zip(memories.chunks_mut(BATCH));
    threads::run_all(batches.enumerate(), |(batch, ((intents, guides), memories))| {
        let own = intents.iter_mut().zip(guides).zip(memories);
        for (body, ((intent, guide), memory)) in world.bodies.iter_from(batch * BATCH).zip(own) {
            fetch_ahead(intent, RUN);
            fetch_ahead(guide, RUN);
            fetch_ahead(memory, RUN);
            follow_one(world, &body, intent, guide, memory);
        }
    });
}

#[inline(always)]
fn follow_one(
    world: &World<'_>,
    body: &Body,
    intent: &mut Intent,
    guide: &mut Guide,
    memory: &mut Memory,
) {
    let Some(goal) = route_goal(world, body, intent) else {
        if let Some(exit) = way_out(world, body) {
            intent.destination = exit;
        } else if intent.aim == Aim::Velocity && !body.flies {
            intent.destination = world.ground.clip(body.position, intent.destination, body.radius);
        }
        return *guide = Guide::None;
    };
    // One that went on resting in a wall that fell on it would give that as its destination.
    if memory.velocity == Vec3::ZERO && way_out(world, body).is_some() {
        memory.progress = Default::default();
    }
    let (guidance, height) = match (world.ground, &mut *guide) {
        (Ground::Lent(navigator), guide) => {
            let mut directions = if let Guide::Lent(directions) = *guide {
                directions
            } else {
                Directions::default()
            };
            let guidance = directions.follow(
                navigator,
                [body.position, goal],
                body.radius,
                world.dt,
                world.dice(body.agent).share(),
            );
            *guide = Guide::Lent(directions);
            (guidance, directions.end.z)
        }
        (_, Guide::Level(trail)) => (trail.guidance(&request(world, body, intent, goal)), goal.z),
        _ => return,
    };
    // The route to a building ends at one of its sides, and any other will do as well.
    if guidance.end.distance_squared(goal.truncate()) > body.radius * body.radius
        && let Some(stop) = straight_to_building(world, body, intent)
    {
        memory.progress.out_of_sight = false;
        (intent.destination, intent.via) = (stop, stop);
        intent.acceptance = body.acceptance_or(body.radius);
        return;
    }
    memory.progress.out_of_sight = guidance.way != Way::Direct || guidance.cut_off;
    bend(world, body, &guidance, guidance.end.extend(height), intent);
}

/// How far the body gets toward its destination, if its target is a building in plain view and no
/// other wall is in the way.
fn straight_to_building(world: &World<'_>, body: &Body, intent: &Intent) -> Option<Vec3> {
    let (ground, target, destination) =
        (world.ground, world.target_of(intent)?, intent.destination);
    ground.shows_building(body.position, target.position, target.radius).then_some(())?;
    let stop = ground.clip(body.position, destination, body.radius);
    let beside = flat(stop - target.position).length() <= CORNERS * target.radius + body.radius;
    (beside || stop == destination).then_some(stop)
}

/// The nearest place to stand, for a walker that is inside a wall and able to leave it.
#[inline]
fn way_out(world: &World<'_>, body: &Body) -> Option<Vec3> {
    let level =
        world.level.filter(|_| !body.flies && !body.is_scripted() && body.fault.is_none())?;
    let exit = level.way_out(body.position.truncate(), body.radius)?;
    Some(exit.extend(body.position.z))
}

fn bend(world: &World<'_>, body: &Body, guidance: &Guidance, end: Vec3, intent: &mut Intent) {
    let (ground, follows) = (world.ground, intent.target.is_some());
    if follows && guidance.way == Way::Direct && !guidance.cut_off {
        let straight = intent.via == intent.destination;
        intent.destination = ground.clip(end, intent.destination, body.radius);
        if straight {
            intent.via = intent.destination;
        }
        if !ground.is_clear(body.position, intent.via, body.radius) {
            (intent.via, intent.beyond) = (end, end.distance(intent.destination));
        }
        return;
    }
    if end.truncate() != intent.destination.truncate() {
        // A waypoint in a wall cannot be passed through; it is done with once the agent rests by it.
        intent.exit_speed = 0.0;
    }
    (intent.destination, intent.velocity) = (end, Vec3::ZERO);
    intent.via = guidance.waypoint.extend(end.z);
    intent.beyond = if guidance.way == Way::Direct {
        0.0
    } else {
        max(guidance.remaining - guidance.waypoint.distance(body.position.truncate()), 0.0)
    };
    if intent.arrival == ArrivalMode::Slot {
        intent.arrival = ArrivalMode::Queue;
    }
    if guidance.cut_off {
        intent.status = Status::Unreachable;
        intent.acceptance = body.acceptance_or(world.params(body).motion.acceptance_radius);
    }
}
