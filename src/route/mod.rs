//! Routes round walls, for any radius, under a budget.
//!
//! The ground is cut into the cells of a quadtree (`cell`). Each cell gets a small visibility
//! graph (`patch`) of the places where a shortest way can bend (`bend`) or leave the cell
//! (`gate`). Nothing is rasterised, so gaps are judged exactly and open ground costs next to
//! nothing. Patches are built as searches reach them, and outlive edits elsewhere (`atlas`).
//!
//! A goal that many share gets a flood outward from it (`field`, `horde`); any other gets an A*
//! search (`path`). Every so often an agent looks along its route (`look`) for the farthest point
//! in plain reach (`lead`), and between looks it only heads for that point (`trail`).

mod atlas;
mod bend;
mod cell;
mod directions;
mod field;
mod footing;
mod gate;
mod horde;
mod lead;
mod look;
mod patch;
mod path;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod shift;
mod trail;

pub(crate) use cell::radius_class;
pub(crate) use directions::Directions;
pub(crate) use trail::{Guidance, Request, Trail, Way};

use crate::level::Level;
use crate::level::digest::Map;
use crate::level::plane::{length, usable, usable_length};
use alloc::{collections::VecDeque, sync::Arc, vec::Vec};
use atlas::{Atlas, Work};
use footing::Footing;
use glam::Vec2;
use horde::Horde;
use lead::{Lead, Walker};
use look::Looks;
use path::{Errand, Path, Scout};

/// Goals that can have fields at once. Any more are served by paths.
const MOST_HORDES: usize = 64;

/// Nodes in all fields together, at 16 bytes each.
const MOST_FIELD_NODES: usize = 3 << 20;

/// Long searches that can wait their turn. Those who find the queue full ask again.
const MOST_ERRANDS: usize = 256;

/// Steps between sweeps for what is no longer used, and the steps that it may lie unused.
const SWEEP_INTERVAL: u32 = 64;
const KEPT_FOR: u32 = 256;

/// A route is sought anew once its goal has moved by this share of the way left.
const DRIFT: f32 = 0.2;

/// After this many steps it is sought anew for any move: a short one may have crossed a wall.
const STALE_AFTER: u32 = 240;

/// Operations that each request adds to the budget for looks, so that they keep up with any crowd.
const ALLOWANCE: i64 = 2;

fn has_drifted(was: Vec2, is: Vec2, left: f32) -> bool {
    length(is - was) > DRIFT * left
}

fn is_outdated(was: Vec2, is: Vec2, left: f32, age: u32) -> bool {
    has_drifted(was, is, left) || (age > STALE_AFTER && was != is)
}

/// The searches of one crowd, finished and under way. A clone shares all that is large.
#[derive(Clone, Debug, Default)]
pub(crate) struct Routes {
    state: State,
    atlas: Atlas,
    scratch: Scratch,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// Steps planned.
    now: u32,
    /// The digest of the level on the last of them.
    level: u64,
    hordes: Vec<Horde>,
    /// The nodes in their fields, at the start of this step.
    field_nodes: usize,
    /// By the agent's id.
    paths: Arc<Map<u64, Path>>,
    /// Searches asked since the last sweep, by key and the bits of the radius class.
    demand: Map<(u64, u32), u32>,
    /// Searches too long for one look, and the one under way.
    queue: VecDeque<Errand>,
    scout: Option<Arc<Scout>>,
}

#[derive(Debug, Default)]
struct Scratch {
    /// Who is due a look: the longest overdue first, then by id; and the index of the request.
    due: Vec<(u8, u64, u32)>,
    scout: Scout,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Routes {
    /// Operations a step, each some 30 ns. A quarter is for looks. Searches get an eighth, and up
    /// to three quarters while agents wait for them.
    pub const DEFAULT_BUDGET: u32 = 100_000;

    /// Lets go of every search, once there are no walls left.
    pub fn forget_all(&mut self) {
        if self.state.now != 0 {
            *self = Self::default();
        }
    }

    /// Stands in for [`plan`](Self::plan) in a paused step, which searches for nothing.
    pub fn hold(level: &Level, requests: &[Request], trails: &mut [Trail]) {
        let mut footing = Footing::new(level);
        for (request, trail) in requests.iter().zip(trails) {
            trail.mend_end(request, true, &mut footing);
        }
    }

    /// Brings the trails up to date, as far as `budget` goes. Call it once a step, with a trail
    /// for each request, and then ask each trail for its [`guidance`](Trail::guidance).
    ///
    /// The order of the requests changes nothing. Any budget, even 0, makes progress.
    pub fn plan(&mut self, level: &Level, budget: u32, requests: &[Request], trails: &mut [Trail]) {
        debug_assert_eq!(requests.len(), trails.len());
        let Self { state, atlas, scratch: Scratch { due, scout } } = self;
        state.now = state.now.wrapping_add(1);
        let changed = core::mem::replace(&mut state.level, level.digest()) != level.digest();
        if state.now.is_multiple_of(SWEEP_INTERVAL) {
            state.sweep();
            atlas.trim(state.now);
        }
        due.clear();
        let (mut pending, mut footing) = (0, Footing::new(level));
        for (index, (request, trail)) in (0..).zip(requests.iter().zip(trails.iter_mut())) {
            pending += usize::from(trail.is_pending());
            if let Some(overdue) = trail.tick(request, changed) {
                due.push((u8::MAX - overdue, request.id, index));
            }
            trail.mend_end(request, changed, &mut footing);
        }
        due.sort_unstable();

        // A search that only freshens a route can take its time.
        let eighth = i64::from(budget / 8);
        let eighths = match pending {
            0 => 1,
            few if few <= requests.len() / 8 => 3,
            _ => 6,
        };
        let mut work = atlas.work(eighths * eighth, state.now);
        state.search(level, &mut work);
        work.left = work.left.max(0) + 2 * eighth + ALLOWANCE * requests.len() as i64;
        let mut looks = Looks { level, state, scout, work, moved: None };
        for &(_, _, index) in due.iter() {
            let (request, trail) = (&requests[index as usize], &mut trails[index as usize]);
            if !request.is_usable() {
                *trail = Trail::default();
                continue;
            }
            looks.look(request, trail);
            if looks.work.left <= 0 {
                break;
            }
        }
    }
}

impl State {
    fn path_mut(&mut self, id: u64) -> Option<&mut Path> {
        self.paths.contains_key(&id).then(|| Arc::make_mut(&mut self.paths).get_mut(&id))?
    }

    fn forget(&mut self, id: u64) {
        if self.paths.contains_key(&id) {
            Arc::make_mut(&mut self.paths).remove(&id);
        }
    }

    fn is_queued(&self, id: u64) -> bool {
        self.scout
            .iter()
            .map(|scout| &scout.errand)
            .chain(&self.queue)
            .any(|errand| errand.id == id)
    }

    fn sweep(&mut self) {
        let now = self.now;
        let live = |used: u32| now.wrapping_sub(used) < KEPT_FOR;
        self.hordes.retain(|horde| live(horde.used));
        if !self.paths.values().all(|path| live(path.used)) {
            Arc::make_mut(&mut self.paths).retain(|_, path| live(path.used));
        }
        self.demand.clear();
    }

    /// Shares the budget evenly among the searches under way; what one leaves, the next may use.
    fn search(&mut self, level: &Level, work: &mut Work) {
        let errands = self.scout.is_some() || !self.queue.is_empty();
        let layers = self.hordes.iter().flat_map(|horde| &horde.layers);
        let mut waiting =
            layers.filter(|layer| layer.is_growing()).count() as i64 + i64::from(errands);
        // Whoever is last may find the budget spent, so they take it in turns to be first.
        let (count, mut first) = (self.hordes.len(), true);
        for turn in 0..count {
            let horde = &mut self.hordes[((self.now % count as u32) as usize + turn) % count];
            for layer in horde.layers.iter_mut().rev().filter(|layer| layer.is_growing()) {
                let floor = work.left - work.left / waiting;
                waiting -= 1;
                if core::mem::take(&mut first) || work.left > 0 {
                    layer.grow(floor, work);
                }
            }
            horde.prune();
        }
        self.field_nodes = self.hordes.iter().map(Horde::nodes).sum();
        if self.field_nodes >= MOST_FIELD_NODES {
            // Or old fields would keep out new ones for as long as anybody read them.
            let layered = self.hordes.iter_mut().filter(|horde| horde.layers.len() > 1);
            if let Some(largest) = layered.max_by_key(|horde| horde.nodes()) {
                largest.layers.remove(0);
            }
        }
        while self.run_errand(level, work) && work.left > 0 {}
    }

    /// Works on the first errand, and gives `true` if that finished it.
    fn run_errand(&mut self, level: &Level, work: &mut Work) -> bool {
        let scout = match &mut self.scout {
            Some(scout) => Arc::make_mut(scout),
            idle => {
                let Some(errand) = self.queue.pop_front() else {
                    return false;
                };
                let scout = Arc::make_mut(idle.insert(Arc::default()));
                scout.begin(level, errand, work);
                scout
            }
        };
        loop {
            if let Some(path) = scout.advance(work) {
                Arc::make_mut(&mut self.paths).insert(scout.errand.id, path);
                self.scout = None;
                return true;
            }
            if work.left <= 0 {
                return false;
            }
        }
    }
}

/// The lead from `from` to `to`, by a whole search with no budget and nothing kept.
pub(super) fn find(level: &Level, from: Vec2, to: Vec2, radius: f32) -> Option<Lead> {
    if !(usable(from) && usable(to) && usable_length(radius)) {
        return None;
    }
    let at = level.way_out(from, radius).unwrap_or(from);
    let goal = level.nearest_free(to, radius)?;
    let walker =
        Walker { level, at, fit: level.fit(at, radius), class: radius_class(radius, at, goal) };
    let mut atlas = Atlas::default();
    let work = &mut atlas.work(i64::MAX, 0);
    if walker.sees(goal, work) {
        return Some(Lead { waypoint: goal, beyond: 0.0, end: goal, cut_off: false });
    }
    let mut scout = Scout::default();
    scout.begin(level, Errand { id: 0, from: at, goal, radius: walker.class }, work);
    loop {
        if let Some(mut path) = scout.advance(work) {
            return path.lead(&walker, work);
        }
    }
}
