//! Routes as saved. The one path that is being sought is saved as its question and the number of
//! steps taken, and is sought again on loading. Maps are saved in order, so equal states give equal bytes.

use super::astar::{PathRequest, SlicedAStar};
use super::cell::Cell;
use super::class::Class;
use super::congestion::Congestion;
use super::edit_log::{EditLog, MOST_CHANGES};
use super::exits::Exits;
use super::flow_field::SavedFlowField;
use super::frame::Frame;
use super::generation::{Generation, Growth, MOST_AWAITED};
use super::path::Path;
use super::path_queue::Ticket;
use super::priority::Priority;
use super::request::GoalKey;
use super::routes::Routes;
use super::searches::{Demand, MOST_FIELDS, Searches};
use super::shared_field::{MOST_GENERATIONS, SharedField};
use super::tile_cache::{ClassTiles, Pinned, TileCache, Work};
use crate::level::digest::Map;
use crate::level::plane::{Rect, usable, usable_length};
use crate::level::{Edit, Level, MOST_EDITS, SavedLevel, Toll, Tolls};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A level by its place in [`SavedRoutes::levels`], its tolls, and its version.
type SavedPin = (u32, Vec<Toll>, u64);

#[derive(Serialize, Deserialize)]
struct SavedGeneration {
    pin: SavedPin,
    field: SavedFlowField,
    frame: Option<Frame>,
    growth: Growth,
    born: f64,
}

#[derive(Serialize, Deserialize)]
struct SavedField {
    key: GoalKey,
    class: Class,
    readers: [Option<Rect>; 2],
    used: f64,
    generations: Vec<SavedGeneration>,
}

#[derive(Serialize, Deserialize)]
struct SavedAStar {
    id: u64,
    priority: Priority,
    pin: SavedPin,
    request: PathRequest,
    done: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedClass {
    class: Class,
    used: f64,
    /// The tiles that have been paid for.
    cells: Vec<Cell>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedRoutes {
    now: f64,
    turn: u32,
    /// The levels that searches began in, each once.
    levels: Vec<SavedLevel>,
    fields: Vec<SavedField>,
    running: Option<SavedAStar>,
    tickets: Vec<(u64, Ticket)>,
    paths: Vec<(u64, Path)>,
    demand: Vec<(u64, Demand)>,
    exits: Exits,
    tolls: Vec<Toll>,
    squares: Vec<((u32, i32, i32), f32)>,
    survey_due: f64,
    classes: Vec<SavedClass>,
    log: EditLog,
    /// The edits made since the last step.
    backlog: Vec<Edit>,
}

fn in_order<K: Copy + Ord, V: Clone>(map: &Map<K, V>) -> Vec<(K, V)> {
    let mut entries: Vec<_> = map.iter().map(|(key, value)| (*key, value.clone())).collect();
    entries.sort_unstable_by_key(|(key, _)| *key);
    entries
}

fn listed(tolls: Option<&Arc<Tolls>>) -> Vec<Toll> {
    tolls.map_or(Vec::new(), |tolls| tolls.list().into())
}

fn indexed(tolls: Vec<Toll>) -> Option<Arc<Tolls>> {
    (!tolls.is_empty()).then(|| Arc::new(Tolls::new(tolls)))
}

fn is_toll(toll: &Toll) -> bool {
    Rect::EVERYWHERE.holds(toll.centre)
        && usable_length(toll.radius / 8.0)
        && usable_length(toll.weight)
}

impl SavedRoutes {
    /// `level` is the one that is saved with them.
    pub fn of(routes: &Routes, level: &Level) -> Self {
        let Searches { fields, paths, queue, demand, turn } = &routes.searches;
        let (mut digests, mut levels) = (Vec::new(), Vec::new());
        let mut pin = |Pinned { level, version }: &Pinned| {
            let known = digests.iter().position(|&digest| digest == level.digest());
            let index = known.unwrap_or_else(|| {
                digests.push(level.digest());
                levels.push(SavedLevel::of(level));
                levels.len() - 1
            });
            (index as u32, listed(level.tolls()), *version)
        };
        let fields =
            fields.iter().map(|&SharedField { key, class, ref generations, readers, used }| {
                let generations =
                    generations.iter().map(|Generation { field, frame, growth, born }| {
                        SavedGeneration {
                            pin: pin(&field.search.pinned),
                            field: SavedFlowField::of(field),
                            frame: frame.clone(),
                            growth: growth.clone(),
                            born: *born,
                        }
                    });
                SavedField { key, class, readers, used, generations: generations.collect() }
            });
        let fields = fields.collect();
        let running = queue.running.as_ref().map(|&(id, priority, ref search)| SavedAStar {
            id,
            priority,
            pin: pin(&search.search.pinned),
            request: search.request,
            done: search.done,
        });
        let classes = routes.cache.classes.iter().map(|tiles| SavedClass {
            class: tiles.class,
            used: tiles.used,
            cells: in_order(&tiles.entries).into_iter().map(|(cell, _)| cell).collect(),
        });
        Self {
            now: routes.now,
            turn: *turn,
            levels,
            fields,
            running,
            tickets: queue.tickets.iter().map(|(&id, &ticket)| (id, ticket)).collect(),
            paths: in_order(paths),
            demand: in_order(demand),
            exits: routes.exits.clone(),
            tolls: listed(routes.congestion.tolls.as_ref()),
            squares: routes
                .congestion
                .squares
                .iter()
                .map(|(&square, &weight)| (square, weight))
                .collect(),
            survey_due: routes.congestion.due,
            classes: classes.collect(),
            log: routes.cache.log.clone(),
            backlog: routes.cache.edits_to(level),
        }
    }

    /// `None` if they hold a number or a count that no step could have put there.
    pub fn load(self, level: &Level) -> Option<Routes> {
        self.is_sound().then_some(())?;
        let levels: Vec<Level> =
            self.levels.into_iter().map(|level| level.load().ok()).collect::<Option<_>>()?;
        let pinned = |(index, tolls, version): SavedPin| {
            tolls.iter().all(is_toll).then_some(())?;
            Some(Pinned { level: levels.get(index as usize)?.with_tolls(indexed(tolls)), version })
        };
        let mut routes = Routes::default();
        let Routes { searches, cache, .. } = &mut routes;
        (cache.digest, cache.backlog, cache.log) = (level.digest(), self.backlog, self.log);
        let mut of_other_frames = Map::<_, TileCache>::default();
        for SavedField { key, class, readers, used, generations: saved } in self.fields {
            let mut generations = Vec::new();
            for SavedGeneration { pin, field, frame, growth, born } in saved {
                let cache = match frame {
                    Some(_) => of_other_frames.entry((pin.0, pin.2)).or_default(),
                    None => &mut *cache,
                };
                let work = &mut Work::new(cache, i64::MAX, self.now);
                let field = field.load(pinned(pin)?, class, work)?;
                generations.push(Generation { field: Arc::new(field), frame, growth, born });
            }
            searches.fields.push(SharedField { key, class, generations, readers, used });
        }
        if let Some(SavedAStar { id, priority, pin, request, done }) = self.running {
            let work = &mut Work::new(cache, i64::MAX, self.now);
            let mut search = SlicedAStar::new(pinned(pin)?, request, work);
            (0..done).all(|_| search.advance(work).is_none()).then_some(())?;
            searches.queue.running = Some((id, priority, Arc::new(search)));
        }
        self.tickets.into_iter().for_each(|(id, ticket)| searches.queue.insert(id, ticket));
        searches.paths = Arc::new(self.paths.into_iter().collect());
        (searches.demand, searches.turn) = (self.demand.into_iter().collect(), self.turn);
        cache.classes = self.classes.into_iter().map(|saved| saved.load(cache)).collect();
        (routes.now, routes.exits) = (self.now, self.exits);
        let squares = self.squares.into_iter().collect();
        routes.congestion =
            Congestion { tolls: indexed(self.tolls), squares, due: self.survey_due };
        Some(routes)
    }

    fn is_sound(&self) -> bool {
        let is_area = |area: &Rect| {
            Rect::EVERYWHERE.grown(1e17).holds(area.low)
                && Rect::EVERYWHERE.grown(1e17).holds(area.high)
        };
        let is_near = |point: Vec2| Rect::EVERYWHERE.holds(point);
        let generation = |one: &SavedGeneration| {
            !one.field.goals.is_empty()
                && one.field.goals.iter().all(|goal| is_near(goal.at))
                && is_area(&one.field.readers)
                && one.frame.iter().all(|frame| is_near(frame.offset) && is_near(frame.goal))
                && one.growth.awaited.len() <= MOST_AWAITED
                && one.growth.awaited.iter().all(|&(at, fit)| is_near(at) && usable_length(fit))
        };
        let field = |field: &SavedField| {
            field.class.is_sound()
                && field.readers.iter().flatten().all(is_area)
                && field.generations.len() <= MOST_GENERATIONS
                && field.generations.iter().all(generation)
        };
        let request = |request: &PathRequest| {
            is_near(request.from)
                && is_near(request.goal)
                && request.class.is_sound()
                && request.away.into_iter().chain([request.radius]).all(usable_length)
                && (1.0..=2.0).contains(&request.greed)
        };
        let path = |(_, path): &(u64, Path)| {
            (path.cursor as usize) < path.points.len()
                && path.points.iter().map(|point| point.at).chain([path.goal]).all(is_near)
                && path.gap.is_none_or(usable_length)
        };
        let areas = self.log.changes.iter().map(|change| &change.area);
        let areas = areas.chain(self.backlog.iter().map(|edit| &edit.area));
        self.now >= 0.0
            && self.fields.len() <= MOST_FIELDS
            && self.fields.iter().all(field)
            && self.tickets.iter().all(|(_, ticket)| request(&ticket.request))
            && self.running.iter().all(|running| request(&running.request))
            && self.paths.iter().all(path)
            && self.tolls.iter().all(is_toll)
            && self.squares.iter().all(|&((side, ..), weight)| {
                usable_length(f32::from_bits(side) / 8.0) && usable_length(weight)
            })
            && self.exits.0.values().all(|&exit| usable(exit))
            && self
                .classes
                .iter()
                .all(|saved| saved.class.is_sound() && saved.cells.iter().all(Cell::is_sound))
            && self.log.changes.len() <= MOST_CHANGES
            && self.backlog.len() <= MOST_EDITS
            && areas.chain(self.demand.iter().map(|(_, demand)| &demand.area)).all(is_area)
    }
}

impl SavedClass {
    /// Takes the tiles that loading the searches has built, and leaves the rest to be built
    /// when they are needed.
    fn load(self, built: &TileCache) -> ClassTiles {
        let built = built.classes.iter().find(|tiles| tiles.class.key() == self.class.key());
        let entry = |cell: Cell| built.and_then(|tiles| tiles.entries.get(&cell)).cloned();
        let entries = self.cells.into_iter().map(|cell| (cell, entry(cell).unwrap_or_default()));
        ClassTiles::new(self.class, self.used, Arc::new(entries.collect()))
    }
}
