//! The route phase: bends each walker's way round the walls.

use super::batch::Batch;
use crate::goal::chase::Breaches;
use crate::goal::{Aim, ArrivalMode, Intent, Memory, Routing, World};
use crate::level::{Level, plane::heading};
use crate::math::threads::{self, BATCH};
use crate::math::{
    LEAD, clear_and_trim, fetch_at, flat, max, set_len, stopping_speed, unit_or_zero,
};
use crate::params::SteeringParams;
use crate::route::{
    Adviser, Budget, CORNERS, Corridor, CostTable, Due, Exits, Ground, Request, Routes, Sighting,
    Way, follow_navigator,
};
use crate::types::{Body, Goal, Status, Tag, Wait};
use alloc::vec::Vec;
use glam::Vec3;

/// An agent brakes to this share of its top speed by the start of a link.
const LINK_PACE: f32 = 0.2;

#[derive(Default)]
pub(super) struct Router {
    costs: CostTable,
    /// Operations that this step has spent before any planning.
    spent: i64,
    /// Those who are to replan, and the same for the batch that each thread is on.
    due: Vec<Due>,
    batches: Vec<Vec<Due>>,
    /// Their indices, in order.
    late: Vec<usize>,
    /// The points of the watched agent's route that come after its waypoint.
    pub watched: Vec<Vec3>,
}

/// What decides the costs of each agent's route.
#[derive(Clone, Copy)]
struct Prices<'a> {
    table: &'a CostTable,
    breaches: &'a Breaches,
}

impl Router {
    /// Takes in the level's edits, and lets goals `ask` about routes before they decide. They get no
    /// adviser unless the steering's own level answers for walkers.
    pub fn begin(
        &mut self,
        world: &World<'_>,
        routes: &mut Routes,
        corridors: &mut [Corridor],
        memories: &mut [Memory],
        ask: impl FnOnce(Option<&mut Adviser>, &mut [Corridor], &mut [Memory]),
    ) {
        self.spent = 0;
        match world.level {
            Some(level) => self.spent += find_exits(world, level, routes),
            None => routes.forget_all(),
        }
        let level = world.level.filter(|_| matches!(world.ground, Ground::Level(_)));
        if !world.ground.is_open() {
            self.costs
                .fill(world.kinds, level.is_some_and(|level| level.view().store.has_breakables()));
        }
        if level.is_some() && world.dt > 0.0 {
            self.spent += routes.survey(sightings(world, corridors, memories));
        }
        let tolled = level.map(|level| routes.tolled(level));
        let level = tolled.as_ref();
        let largest_below = |key: u64, limit: f32| {
            let peers = world.bodies.profiles.iter().filter(|profile| {
                matches!(profile.goal, Goal::MoveToAny(_) | Goal::ChaseNearest(_))
                    && self.costs.of(profile, profile.goal.chases()).key == key
            });
            peers.map(|peer| peer.radius).filter(|&radius| radius < limit).reduce(max)
        };
        ask(
            level
                .map(|level| {
                    routes.adviser(level, budget(world, self.spent), &self.costs, &largest_below)
                })
                .as_mut(),
            corridors,
            memories,
        );
    }

    pub fn run(
        &mut self,
        world: &World<'_>,
        routes: &mut Routes,
        breaches: &Breaches,
        corridors: &mut Vec<Corridor>,
        memories: &mut [Memory],
        intents: &mut [Intent],
    ) {
        self.watched.clear();
        if world.ground.is_open() {
            return corridors.clear();
        }
        set_len(corridors, memories.len(), Corridor::default());
        let costs = Prices { table: &self.costs, breaches };
        let Self { due, late, spent, batches, watched, .. } = self;
        let level = world.level.filter(|_| matches!(world.ground, Ground::Level(_)));
        let level = level.map(|level| routes.tolled(level));
        let request_of = |agent: usize, intent: &Intent| {
            Some(request(world, costs, &world.body(agent), intent)?.0)
        };
        let of_watched =
            world.watched.and_then(|agent| Some((agent, request_of(agent, &intents[agent])?)));

        // Most agents keep their plan, and follow it while their records are at hand.
        let with_exits = &World { exits: &routes.exits, ..*world };
        let tick = |(mut batch, corridors): (Batch<'_>, &mut [Corridor]), due: &mut Vec<Due>| {
            let (first, mut ticker) =
                (batch.first, level.as_ref().map(|level| routes.ticker(level)));
            if let Some(ticker) = ticker.as_mut().filter(|_| routes.has_changes()) {
                for (agent, (corridor, intent)) in
                    (first..).zip(corridors.iter_mut().zip(&*batch.intents))
                {
                    if world.bodies.locations[agent].tag.has(Tag::COASTS)
                        && let Some(request) = request_of(agent, intent)
                    {
                        ticker.coast(request, corridor);
                    }
                }
            }
            batch.think(
                with_exits,
                #[inline(always)]
                |world, body, memory, intent| {
                    fetch_at(corridors, body.agent - first + LEAD / 4);
                    let (request, corridor) =
                        (request(world, costs, body, intent), &mut corridors[body.agent - first]);
                    if let (Some(ticker), Some((request, _))) = (&mut ticker, &request)
                        && let Some(replan) = ticker.tick(body.agent, request, corridor, world.dt)
                    {
                        return due.push(replan);
                    }
                    follow(world, request, body, intent, corridor, memory);
                },
            );
        };
        let jobs = Batch::all(memories, intents).zip(corridors.chunks_mut(BATCH));
        clear_and_trim(due);
        clear_and_trim(late);
        threads::relay(jobs, batches, tick, |(), found| due.append(found));
        let Some(level) = &level else { return };

        let needs = |agent: usize| request_of(agent, &intents[agent]);
        late.extend(due.iter().map(Due::agent));
        routes.plan(level, budget(world, *spent), world.dt, due, needs, corridors);
        let mut own = World { exits: &routes.exits, ..*world };
        for &agent in &*late {
            let (body, intent, memory) =
                (&world.body(agent), &mut intents[agent], &mut memories[agent]);
            (own.dt, own.last_dt) = world.times_after(world.pose(body).thought.coasted);
            follow(
                &own,
                request(&own, costs, body, intent),
                body,
                intent,
                &mut corridors[agent],
                memory,
            );
        }
        if let Some((agent, request)) = of_watched {
            let ahead = routes.route_ahead(level, &request, &corridors[agent]).into_iter();
            watched.extend(ahead.map(|point| point.extend(intents[agent].destination.z)));
        }
    }
}

fn budget(world: &World<'_>, spent: i64) -> Budget {
    Budget::new(world.route_budget, world.dt, world.bodies.len()).less(spent)
}

/// Takes in the level's edits, and chooses an exit for each agent that is inside a wall. Returns
/// the operations that took.
fn find_exits(world: &World<'_>, level: &Level, routes: &mut Routes) -> i64 {
    let (new_walls, old) = (routes.update(level), core::mem::take(&mut routes.exits));
    let (is_quiet, mut spent) = (new_walls.is_none() && old.is_empty(), 0);
    for (agent, location) in world.bodies.locations.iter().enumerate() {
        if is_quiet && !location.tag.has(Tag::NEW) {
            continue;
        }
        let body = world.body(agent);
        let (id, centre) = (world.ids[body.agent], body.position.truncate());
        let is_new = location.tag.has(Tag::NEW);
        if (is_new || routes.is_edited_at(centre) || old.contains(id))
            && can_leave_walls(&body)
            && let Some(level) = world.level_for(&body).filter(|level| level.buries(centre))
        {
            let new_walls = new_walls.as_deref().filter(|_| !is_new).unwrap_or_default();
            let old = if is_new { Exits::NONE } else { &old };
            spent += routes.exits.choose(id, level, centre, body.radius, old, new_walls);
        }
    }
    spent
}

/// The bodies that can make a way dearer. Nothing is worked out until the first is asked for.
fn sightings<'a>(
    world: &'a World<'a>,
    corridors: &'a [Corridor],
    memories: &'a [Memory],
) -> impl Iterator<Item = Sighting> + 'a {
    let is_minded = |kind: &SteeringParams| kind.route.minds_crowd && kind.crowd.contacts;
    let lazily = core::iter::once(()).filter(move |()| world.kinds.iter().any(is_minded));
    lazily.flat_map(move |()| {
        // A route to a body is not to go round it.
        let (mut named, mut hunted) = (Vec::new(), 0);
        for profile in world.bodies.profiles {
            named.push(profile.named);
            hunted |= if let Goal::ChaseNearest(layers) = profile.goal { layers } else { 0 };
        }
        named.sort_unstable();
        world.bodies.iter().zip(memories).filter_map(move |(body, memory)| {
            let is_solid = body.is_scripted() || world.params(&body).crowd.contacts;
            (is_solid && body.layers != 0 && body.fault.is_none() && !body.flies).then_some(())?;
            let (at, radius) = (body.position.truncate(), body.radius);
            if body.is_scripted() || body.max_speed == 0.0 {
                let is_sought =
                    body.layers & hunted != 0 || named.binary_search(&(body.agent as u32)).is_ok();
                return (body.velocity == Vec3::ZERO && !is_sought)
                    .then_some(Sighting::Rooted { at, radius });
            }
            // Chasers that stand behind a corner are mostly queueing for a place, not for the door.
            let is_walking =
                matches!(memory.status, Status::Moving | Status::Blocked) && !body.goal.chases();
            let corridor = corridors
                .get(body.agent)
                .filter(|corridor| is_walking && corridor.way == Way::Via)?;
            let heading = heading(corridor.waypoint() - at).0;
            Some(Sighting::Walking {
                at,
                radius,
                heading,
                pace: body.velocity.truncate().dot(heading) / body.max_speed,
            })
        })
    })
}

fn can_leave_walls(body: &Body) -> bool {
    !body.is_scripted() && body.fault.is_none()
}

/// What the agent needs of the routes, and the height of its goal. All who go after one agent share
/// a route to it, and turn off to their own places once it is in sight.
#[inline(always)]
fn request<'a>(
    world: &World<'_>,
    costs: Prices<'a>,
    body: &Body,
    intent: &Intent,
) -> Option<(Request<'a>, f32)> {
    let flees = intent.flees;
    // The intent of one that coasts has been through this phase, and may no longer show its need.
    if !(intent.aim == Aim::Point || flees || body.coasts())
        || body.ignores_walls
        || intent.routing == Routing::Straight
    {
        return None;
    }
    let target = world.route_target(intent);
    let goal = target.map_or(intent.destination, |target| target.position);
    let id = world.ids[body.agent];
    // The way to a place by the piece that it is breaking must not lead through that piece.
    let may_breach =
        intent.chases && (costs.breaches.is_empty() || costs.breaches.piece_of(id).is_none());
    let request = Request {
        id,
        position: body.position.truncate(),
        goal: goal.truncate(),
        target: target.map(|target| world.ids[target.agent]),
        away: flees.then(|| world.params(body).fear.safe_distance),
        radius: body.radius,
        travel: body.max_speed * world.dt,
        costs: costs.table.of(body, may_breach),
    };
    Some((request, goal.z))
}

#[inline(always)]
fn follow(
    world: &World<'_>,
    request: Option<(Request<'_>, f32)>,
    body: &Body,
    intent: &mut Intent,
    corridor: &mut Corridor,
    memory: &mut Memory,
) {
    let Some((request, height)) = request else {
        *corridor = Corridor::default();
        memory.progress.out_of_sight &= intent.routing != Routing::Straight;
        return keep_destination_out_of_walls(world, body, intent);
    };
    // One that went on resting in a wall that fell on it would give that as its destination.
    if body.tag.has(Tag::STOOD) && way_out(world, body).is_some() {
        memory.progress = Default::default();
    }
    let mut end = corridor.end.extend(height);
    if let Ground::Lent(navigator) = world.ground {
        let (ends, luck) =
            ([body.position, request.goal.extend(height)], world.dice(body.agent).share());
        follow_navigator(navigator, &request, ends, corridor, world.dt, luck);
        end = corridor.end.extend(corridor.height);
    }
    if intent.flees {
        flee_by_route(body, corridor, intent);
        keep_destination_out_of_walls(world, body, intent);
    } else if corridor.end.distance_squared(request.goal) > body.radius * body.radius
        && let Some(stop) = straight_to_building(world, body, intent)
    {
        // The route to a building ends at one of its sides, and any other will do as well.
        memory.progress.out_of_sight = false;
        (intent.destination, intent.via) = (stop, stop);
        intent.acceptance = body.acceptance_or(body.radius);
        return;
    } else {
        memory.progress.out_of_sight = corridor.way != Way::Direct || corridor.cut_off;
        bend(world, body, corridor, end, intent);
    }
    if corridor.leads_to_link() {
        stop_at_link(world, body, corridor, intent);
    }
}

#[inline]
fn keep_destination_out_of_walls(world: &World<'_>, body: &Body, intent: &mut Intent) {
    if let Some(exit) = way_out(world, body) {
        intent.destination = exit;
    } else if intent.aim == Aim::Velocity {
        let ground = world.ground_for(body);
        intent.destination = ground.clip(body.position, intent.destination, body.radius);
    }
}

/// Where a walker that is inside a wall is leaving it.
#[inline]
fn way_out(world: &World<'_>, body: &Body) -> Option<Vec3> {
    Some(can_leave_walls(body).then(|| world.way_out(body))??.extend(body.position.z))
}

/// How far the body gets towards its destination, if its target is a building in plain view and no
/// other wall is in the way.
fn straight_to_building(world: &World<'_>, body: &Body, intent: &Intent) -> Option<Vec3> {
    let (ground, target, destination) =
        (world.ground_for(body), world.route_target(intent)?, intent.destination);
    ground.shows_building(body.position, target.position, target.radius).then_some(())?;
    let stop = ground.clip(body.position, destination, body.radius);
    let beside = flat(stop - target.position).length() <= CORNERS * target.radius + body.radius;
    (beside || stop == destination).then_some(stop)
}

fn bend(world: &World<'_>, body: &Body, corridor: &Corridor, end: Vec3, intent: &mut Intent) {
    let is_direct = corridor.way == Way::Direct;
    if is_direct && world.route_target(intent).is_some() && !corridor.cut_off {
        let (ground, straight) = (world.ground_for(body), intent.via == intent.destination);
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
        intent.amend(|terms| terms.exit_speed = 0.0);
    }
    (intent.destination, intent.velocity) = (end, Vec3::ZERO);
    intent.via = corridor.waypoint().extend(end.z);
    intent.beyond = if is_direct { 0.0 } else { corridor.beyond };
    if intent.arrival == ArrivalMode::Slot {
        intent.arrival = ArrivalMode::Queue;
    }
    if corridor.is_pending() {
        intent.wait = Some(Wait::Route);
    }
    if corridor.cut_off {
        intent.status = Status::Unreachable;
        intent.acceptance = body.acceptance_or(world.params(body).motion.acceptance_radius);
    }
}

/// Where a wall bars the way straight from its threat, a fleeing agent follows its route instead.
fn flee_by_route(body: &Body, corridor: &Corridor, intent: &mut Intent) {
    if corridor.way == Way::Via || corridor.leads_to_link() {
        let heading = unit_or_zero((corridor.waypoint() - body.position.truncate()).extend(0.0));
        *intent = Intent::at(body, heading * intent.velocity.length());
    }
}

fn stop_at_link(world: &World<'_>, body: &Body, corridor: &Corridor, intent: &mut Intent) {
    let start = corridor.waypoint().extend(body.position.z);
    // A link of no length that ends at the goal must not pass for the goal.
    (intent.via, intent.beyond) = (start, max(corridor.beyond, body.radius));
    if corridor.way == Way::AtLink {
        (intent.aim, intent.velocity, intent.status) = (Aim::Stand, Vec3::ZERO, Status::AtLink);
        // Those who queue behind it must not shove it off the link.
        intent.priority_bias = 1;
        let link = world
            .level
            .zip(corridor.link)
            .and_then(|(level, tag)| level.view().store.find_link(tag));
        intent.arrival = ArrivalMode::Alone;
        intent.amend(|terms| terms.piece = link.map(Into::into));
    } else {
        let room = max(start.distance(body.position) - body.radius, 0.0);
        let pace = LINK_PACE + stopping_speed(room, body.acceleration, world.dt) / body.max_speed;
        intent.amend(|terms| terms.speed_reserve = max(1.0 - pace, terms.speed_reserve));
    }
}
