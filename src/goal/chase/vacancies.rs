//! Vacancies: free places to attack from that the rings have not filled.
//!
//! Rings know only what lies in a straight line from their target, and only at their own distances.
//! So where chasers are left waiting, a flood spreads from every free place, round walls and standing
//! bodies, and the first chaser that it comes to is sent back along it, one straight leg at a time.

use super::claims::Crowd;
use super::flood::{Coordinates, Flood, HALF_SIDE, Stop, cell_of};
use super::memory::{ChaseMemory, Hold, Post, Purpose, Stage};
use super::posts::is_free;
use super::seating::{SNUG, STANDING};
use super::stance::{PITCH, Stance};
use super::target::Target;
use crate::goal::Memory;
use crate::math::{flat, limit, max, min, unit_and_length};
use crate::route::Ground;
use crate::types::{Body, Status};
use alloc::vec::Vec;
use glam::{Vec2, Vec3};

// Lengths are in the chaser's radii, which is also the size of a cell.
/// Seconds between searches for one target.
const SEARCH_EVERY: f32 = 1.0;
/// A chaser that waits within this of its range starts a search.
const LOOK_FROM: f32 = 12.0;
/// The grid's middle is toward the target, but at most this far from that chaser.
const LOOK_AHEAD: f32 = 20.0;
/// A vacancy is this share of their summed radii from any other body. For a chaser that has set out
/// already, a [`SNUG`] one will do.
const ROOM: f32 = 1.12;
/// It is this far inside the range.
const MARGIN: f32 = 0.1;
/// A spot this far from any wall is nudged clear of walls and bodies, at most so many times.
const NEARLY_FITS: f32 = 0.75;
const MOST_NUDGES: usize = 4;
/// A leg is done this far from its end.
const LEG_DONE: f32 = 1.5;
/// A way can be closed for a moment, so a chaser that finds none gives up only with this chance.
const GIVE_UP: f32 = 0.25;
/// The most spots that are tried for a vacancy, and the most cells that a flood spreads from.
const MOST_SPOTS: usize = 1024;
const MOST_CELLS: usize = 8192;
/// A lent navigator is slower to ask, so it gets this many times fewer.
const LENT_THRIFT: usize = 8;

/// Working memory for the one search that a step may make.
#[derive(Default)]
pub(super) struct Vacancies {
    flood: Flood,
    /// Each free place, with its cell.
    places: Vec<(Coordinates, Vec3)>,
    /// Each chaser that could be sent, with its cell.
    waiting: Vec<(Coordinates, usize)>,
}

/// Whether a chaser keeps its post at, or on the way to, a vacancy.
pub(super) fn keeps(crowd: Crowd<'_>, body: &Body, post: Post, passing: bool) -> bool {
    let (world, memory) = (crowd.world, &crowd.memories[body.agent]);
    let Some(search) = Search::new(crowd, body) else {
        return false;
    };
    let spot = world.space.image(post.spot.extend(body.position.z), body.position);
    if memory.chase().is_none_or(|chase| chase.stage != Stage::HasShot) {
        return !matches!(memory.status, Status::Blocked | Status::Unreachable)
            && (post.purpose == Purpose::Leg
                || search.has_shot(spot) && is_free(crowd, body, spot));
    }
    let onward = limit(flat(search.target.centre - body.position), PITCH * body.radius);
    let ahead = body.position + onward;
    let corks = passing && is_free(crowd, body, ahead) && world.fits(body, ahead, body.radius);
    // Bodies that an engine moves can come to stand in one place.
    !corks
        && is_free(crowd, body, body.position)
        && (post.purpose == Purpose::Vacancy || memory.status != Status::Blocked)
}

/// How urgently a chaser asks for a search, if it does.
pub(super) fn need(crowd: Crowd<'_>, body: &Body) -> Option<u64> {
    let memory = &crowd.memories[body.agent];
    let chase = memory.chase()?;
    let goes_on = is_on_leg(chase) && {
        let end = chase.post()?.spot.extend(body.position.z);
        crowd.world.space.offset(body.position, end).length() < LEG_DONE * body.radius
    };
    (goes_on || chase.search_in == 0.0 && is_waiting(memory)).then_some(())?;
    let Search { stance, nearest, .. } = Search::new(crowd, body)?;
    let is_near = flat(nearest - body.position).length() < stance.range + LOOK_FROM * body.radius;
    let luck = || crowd.world.dice(body.agent).bits() >> 1;
    (goes_on || is_near).then(|| u64::from(goes_on) << 63 | luck())
}

fn is_on_leg(chase: &ChaseMemory) -> bool {
    chase.post().is_some_and(|post| post.purpose == Purpose::Leg)
}

fn is_waiting(memory: &Memory) -> bool {
    matches!(memory.status, Status::Waiting | Status::Blocked)
        && memory.chase().is_some_and(|chase| {
            chase.stage != Stage::HasShot && !chase.cut_off && !chase.seeks_vacancy()
        })
}

impl Vacancies {
    /// Searches on behalf of `body` and all like it. Calls `change` with the memories that are to change.
    pub fn search(
        &mut self,
        crowd: Crowd<'_>,
        body: &Body,
        mut change: impl FnMut(usize, ChaseMemory),
    ) {
        let (Some(search), Some(&own)) =
            (&Search::new(crowd, body), crowd.memories[body.agent].chase())
        else {
            return;
        };
        let grid = &Grid::new(search);
        let alone = is_on_leg(&own);
        let extent = search.target.building.map_or(0.0, |_| LOOK_AHEAD * body.radius);
        let span =
            (search.nearest.distance(grid.middle) + search.stance.range + extent) / body.radius;
        let span = min(span + 1.0, 2.0 * LOOK_AHEAD);
        self.flood.clear();
        let coming = self.survey(search, grid, span + LOOK_FROM, alone);
        if alone && crowd.world.dice(body.agent).share() < GIVE_UP {
            change(body.agent, ChaseMemory { hold: Hold::Free, ..own });
        }
        for &(_, agent) in self.waiting.iter().filter(|_| !alone) {
            let chase = crowd.memories[agent].chase().unwrap_or(&own);
            change(agent, ChaseMemory { search_in: max(chase.search_in, SEARCH_EVERY), ..*chase });
        }

        let ground = crowd.world.ground_for(body);
        let thrift = if matches!(ground, Ground::Lent(_)) { LENT_THRIFT } else { 1 };
        self.find_places(search, grid, span, MOST_SPOTS / thrift);
        if !self.has_room_for(if alone { 1 } else { coming + 1 }, PITCH * body.radius) {
            return;
        }
        let fits = |at: Vec2| crowd.world.fits(body, grid.point(at), body.radius);
        let mut stop = self.flood.run(span + LOOK_FROM, MOST_CELLS / thrift, fits);
        if matches!(stop, Stop::Edge) {
            self.survey(search, grid, 1.5 * HALF_SIDE as f32, alone);
            stop = self.flood.run(f32::INFINITY, MOST_CELLS / thrift, fits);
        }
        if let Stop::Goal(goal, next) = stop
            && let Some(&(_, agent)) = self.waiting.iter().find(|&&(cell, _)| cell == goal)
            && let Some(chase) = crowd.memories[agent].chase()
        {
            let post = self.first_leg(search, grid, &crowd.world.body(agent), next);
            change(
                agent,
                ChaseMemory { hold: Hold::Post(post), search_in: SEARCH_EVERY, ..*chase },
            );
        }
    }

    /// Enters the bodies within `radius` cells: as goals if they could be sent, and otherwise as obstacles
    /// if they stand. Returns how many are on their way to a place already.
    fn survey(&mut self, search: &Search<'_>, grid: &Grid, radius: f32, alone: bool) -> usize {
        let &Search { crowd, body, target, stance, .. } = search;
        let (world, mut coming) = (crowd.world, 0);
        self.waiting.clear();
        crowd.tree.for_each_within(grid.middle, radius * body.radius, |agent| {
            let (other, memory) = (&world.body(agent), &crowd.memories[agent]);
            let offset = world.space.offset(grid.middle, other.position);
            let (at, is_rival) = (grid.locate(offset), crowd.targets.key(other) == target.key);
            let is_alike = is_rival && other.kind == body.kind && other.radius == body.radius;
            if agent == body.agent
                || !alone && is_alike && is_waiting(memory) && may_move_up(crowd, other)
            {
                self.waiting.push((cell_of(at), agent));
                return self.flood.add_goal(cell_of(at));
            }
            let is_coming = |chase: &ChaseMemory| {
                chase.stage != Stage::HasShot
                    && (chase.post().is_some() || crowd.assignments[agent].is_within(stance.range))
            };
            coming += usize::from(
                is_rival
                    && memory.status == Status::Moving
                    && memory.chase().is_some_and(is_coming),
            );
            if other.velocity.length() < STANDING * body.max_speed && search.minds(other) {
                self.flood.cover(at, (SNUG * other.radius + body.radius) / body.radius);
            }
        });
        coming
    }

    /// Makes a source of each free place within `span` cells, trying `most` spots.
    fn find_places(&mut self, search: &Search<'_>, grid: &Grid, span: f32, most: usize) {
        let &Search { crowd, body, target, stance, .. } = search;
        let (world, span) = (crowd.world, span as i32);
        let reach = stance.range + body.radius;
        let cells = (-span..=span).flat_map(|y| (-span..=span).map(move |x| Coordinates { x, y }));
        let spots = cells
            .filter(|&cell| !self.flood.is_covered(cell))
            .map(|cell| (cell, grid.point(cell.centre())))
            .filter(|&(_, at)| flat(at - target.nearest(world, at, reach)).length() < reach);
        self.places.clear();
        self.places.extend(
            spots.take(most).filter_map(|(cell, at)| Some((cell, search.vacancy_near(at)?))),
        );
        self.places.iter().for_each(|&(cell, _)| self.flood.add_source(cell));
    }

    /// Whether so many of the places are a `pitch` apart.
    fn has_room_for(&mut self, count: usize, pitch: f32) -> bool {
        let mut apart = 0;
        for next in 0..self.places.len() {
            let spot = self.places[next].1;
            if apart < count && self.places[..apart].iter().all(|it| it.1.distance(spot) > pitch) {
                self.places.swap(apart, next);
                apart += 1;
            }
        }
        apart == count
    }

    /// The farthest point that `sent` can walk straight to, of the way that starts at the cell `next`.
    fn first_leg(&self, search: &Search<'_>, grid: &Grid, sent: &Body, next: Coordinates) -> Post {
        let world = search.crowd.world;
        let offset = world.space.offset(grid.middle, sent.position);
        let (ground, from) = (world.ground_for(sent), grid.locate(offset));
        let is_straight = |&(step, cell): &(usize, Coordinates)| {
            step as f32 <= 2.0 * LEG_DONE
                || self.flood.is_clear(from, cell.centre())
                    && ground.is_clear(sent.position, grid.point(cell.centre()), sent.radius)
        };
        let way = self.flood.way_back(next).enumerate().take_while(is_straight);
        let end = way.last().map_or(next, |(_, cell)| cell);
        match self.places.iter().find(|&&(cell, _)| cell == end) {
            Some((_, spot)) => Post { spot: spot.truncate(), purpose: Purpose::Vacancy },
            None => Post { spot: grid.point(end.centre()).truncate(), purpose: Purpose::Leg },
        }
    }
}

/// Whether a chaser walks, takes places, and would be allowed to attack from one.
fn may_move_up(crowd: Crowd<'_>, body: &Body) -> bool {
    let params = &crowd.world.params(body).chase;
    let has_token = || crowd.memories[body.agent].chase().is_some_and(|chase| chase.token.held);
    params.surround
        && body.max_speed > 0.0
        && !body.flies
        && (params.max_attackers.is_none() || has_token())
}

#[derive(Clone, Copy)]
struct Search<'a> {
    crowd: Crowd<'a>,
    body: &'a Body<'a>,
    target: Target<'a>,
    stance: Stance,
    /// The point of the target's outline that is nearest to the body.
    nearest: Vec3,
}

impl<'a> Search<'a> {
    /// `None` unless the target stands, for otherwise a place would be gone before it was reached.
    fn new(crowd: Crowd<'a>, body: &'a Body<'a>) -> Option<Self> {
        let world = crowd.world;
        let target = crowd.targets.of(world, body).filter(|target| {
            may_move_up(crowd, body) && target.velocity.length() < STANDING * body.max_speed
        })?;
        let stance = Stance::new(world.params(body), body, &target);
        let nearest = target.nearest(world, body.position, stance.range + LOOK_FROM * body.radius);
        Some(Self { crowd, body, target, stance, nearest })
    }

    fn minds(&self, other: &Body) -> bool {
        other.layers & self.body.mask != 0
            && (other.position.z - self.body.position.z).abs()
                <= self.crowd.world.params(self.body).height
    }

    fn has_shot(&self, spot: Vec3) -> bool {
        let Self { crowd, body, target, stance, .. } = self;
        let nearest = target.nearest(crowd.world, spot, stance.range);
        stance.has_shot(crowd.world, body, target, spot, nearest)
    }

    /// The vacancy that a body put down at `point` would be nudged into, if there is one.
    fn vacancy_near(&self, point: Vec3) -> Option<Vec3> {
        let Self { crowd, body, target, stance, .. } = self;
        let (world, mut spot) = (crowd.world, point);
        let is_under_way = crowd.memories[body.agent].chase().is_some_and(is_on_leg);
        let room = if is_under_way { SNUG } else { ROOM };
        let farthest = stance.range - min(MARGIN * body.radius, stance.tolerance);
        world.fits(body, point, NEARLY_FITS * body.radius).then_some(())?;
        for _ in 0..MOST_NUDGES {
            let away = flat(spot - target.nearest(world, spot, stance.range + body.radius));
            spot = world.nearest_fit(body, spot - away + limit(away, farthest), body.radius)?;
            let (mut free, mut nudge) = (true, Vec3::ZERO);
            crowd.tree.for_each_within(spot, PITCH * body.radius, |agent| {
                let other = &world.body(agent);
                let (way, apart) = unit_and_length(flat(world.space.offset(other.position, spot)));
                let room = if target.key as usize == agent { 1.0 } else { room };
                let overlap = room * (body.radius + other.radius) - apart;
                if overlap > 0.0 && agent != body.agent && self.minds(other) {
                    (free, nudge) = (false, nudge + way * (overlap + MARGIN * body.radius));
                }
            });
            if free {
                let is_near = spot.distance(point) < LEG_DONE * body.radius;
                return (is_near && self.has_shot(spot)).then_some(spot);
            }
            spot += nudge;
        }
        None
    }
}

/// Where the flood's cells are. They are fixed to the target, so that a search that finds nothing
/// finds nothing the next time either, and a siege that has settled stays still.
struct Grid {
    middle: Vec3,
    cell: f32,
}

impl Grid {
    fn new(&Search { body, target, nearest, .. }: &Search<'_>) -> Self {
        let ahead = body.position + limit(flat(nearest - body.position), LOOK_AHEAD * body.radius);
        let cells = cell_of((ahead - target.centre).truncate() / body.radius).centre();
        let middle = target.centre.truncate() + cells * body.radius;
        Self { middle: middle.extend(body.position.z), cell: body.radius }
    }

    fn point(&self, at: Vec2) -> Vec3 {
        self.middle + (at * self.cell).extend(0.0)
    }

    /// The grid's point for an `offset` from the middle.
    fn locate(&self, offset: Vec3) -> Vec2 {
        offset.truncate() / self.cell
    }
}
