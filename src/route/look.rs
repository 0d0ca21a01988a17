//! One agent's look at its route: straight there, by its horde's field, or by a path of its own.

use super::horde::{Advice, Horde};
use super::lead::{Lead, Walker};
use super::path::{Errand, Path, Scout};
use super::{MOST_ERRANDS, MOST_FIELD_NODES, MOST_HORDES, Request, State, Trail, Way};
use super::{atlas::Work, is_outdated, radius_class};
use crate::level::Level;
use crate::level::plane::length;
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;

/// Searches asked under one key, between two sweeps, that make it worth a field.
const POPULAR: u32 = 8;

/// A search that needs more nodes than this goes to the queue, so as not to hold up the rest.
const QUICK_NODES: u32 = 400;

/// So does one for a goal over this many radii away, untried: failing would starve other looks.
const QUICK_REACH: f32 = 400.0;

/// A goal within this many radii of a horde's, and in plain reach of it, shares its fields.
const KINDRED: f32 = 8.0;

/// Operations for a look before any sweep, and to move a point out of a wall.
const LOOK_PRICE: u32 = 16;
const MOVE_PRICE: u32 = 120;

/// Operations to find that a body fits nowhere, which takes a far wider search.
const NOWHERE_PRICE: u32 = 20_000;

/// What the looks of one step share.
pub(super) struct Looks<'a> {
    pub level: &'a Level,
    pub state: &'a mut State,
    pub scout: &'a mut Scout,
    pub work: Work<'a>,
    /// The goal and radius last moved out of a wall, and where to: a horde asks the same again.
    pub moved: Option<(Vec2, f32, Vec2)>,
}

impl Looks<'_> {
    pub fn look(&mut self, request: &Request, trail: &mut Trail) {
        self.work.spend(LOOK_PRICE);
        let level = self.level;
        if trail.is_new() {
            self.state.forget(request.id);
        }
        let goal = self.walkable(request.goal, request.radius);
        let mut at = request.position;
        if level.store.covers(at) {
            at = self.walkable(at, request.radius);
        }
        let walker = Walker {
            level,
            at,
            fit: level.fit(at, request.radius),
            class: radius_class(request.radius, at, goal),
        };
        if walker.sees(goal, &mut self.work) {
            let lead = Lead { waypoint: goal, beyond: 0.0, end: goal, cut_off: false };
            return trail.record(request, Way::Direct, lead);
        }
        let errand = Errand { id: request.id, from: at, goal, radius: walker.class };
        let lead = match self.shared(request.key, &errand, &walker) {
            Some(Advice::Lead(lead)) => Some(lead),
            Some(Advice::Wait) => None,
            Some(Advice::Alone) => self.alone(None, &errand, &walker),
            None => self.alone((!trail.is_pending()).then_some(request.key), &errand, &walker),
        };
        match lead {
            Some(lead) if lead.cut_off => {
                let way = if lead.waypoint == lead.end { Way::Direct } else { Way::Via };
                trail.record(request, way, lead);
            }
            Some(lead) => trail.record(request, Way::Via, Lead { end: goal, ..lead }),
            None => {
                // Straight on keeps the start of the path that is being sought in sight.
                self.work.spend(LOOK_PRICE);
                let waypoint = level.stop(at, goal, walker.fit);
                let lead =
                    Lead { waypoint, beyond: length(goal - waypoint), end: goal, cut_off: false };
                trail.record(request, Way::Pending, lead);
            }
        }
    }

    fn walkable(&mut self, point: Vec2, radius: f32) -> Vec2 {
        match self.moved {
            Some((from, same, to)) if from == point && same == radius => to,
            _ if self.level.is_free(point, radius) => point,
            _ => {
                let found = self.level.nearest_free(point, radius);
                self.work.spend(if found.is_some() { MOVE_PRICE } else { NOWHERE_PRICE });
                let to = found.unwrap_or(point);
                self.moved = Some((point, radius, to));
                to
            }
        }
    }

    /// The advice of the errand's horde, if it has one.
    fn shared(&mut self, key: u64, errand: &Errand, walker: &Walker) -> Option<Advice> {
        let hordes = &mut self.state.hordes;
        let kindred = |horde: &Horde| {
            horde.radius == errand.radius
                && horde.layers.last().is_some_and(|layer| {
                    let (theirs, ours) = (layer.field.goal, errand.goal);
                    let apart = length(theirs - ours);
                    // Near the goal the difference tells, and a path is cheap.
                    apart <= KINDRED * errand.radius
                        && length(ours - walker.at) > KINDRED * apart
                        && walker.level.is_clear(ours, theirs, walker.fit)
                })
        };
        self.work.spend(hordes.len() as u32 / 4);
        let own = hordes.iter().position(|horde| horde.key == key && horde.radius == errand.radius);
        let index = own.or_else(|| hordes.iter().position(kindred))?;
        let room = self.state.field_nodes < MOST_FIELD_NODES;
        let horde = &mut hordes[index];
        // A guest goes by the horde's goal, or its own would call for fields without end.
        let goal = if own.is_some() { errand.goal } else { horde.layers.last()?.field.goal };
        Some(horde.advise(walker, goal, room, &mut self.work))
    }

    /// The lead along the agent's own path, which is sought anew if it is lost or out of date.
    /// A search counts toward a field for `key`.
    fn alone(&mut self, key: Option<u64>, errand: &Errand, walker: &Walker) -> Option<Lead> {
        let mut old = None;
        if let Some(path) =
            self.state.path_mut(errand.id).filter(|path| path.radius == errand.radius)
        {
            old = path.lead(walker, &mut self.work);
            if let Some(lead) = old {
                let left =
                    length(lead.waypoint - walker.at) + lead.beyond + length(path.goal - lead.end);
                let age = self.work.now.wrapping_sub(path.born);
                if path.level == walker.level.digest()
                    && !is_outdated(path.goal, errand.goal, left, age)
                {
                    return old;
                }
                old = old.filter(|_| length(path.goal - errand.goal) <= left);
            }
        }
        if let Some(key) = key
            && self.founds_horde(key, errand.radius)
        {
            self.shared(key, errand, walker);
            return old;
        }
        self.work.spend(self.state.queue.len() as u32 / 32);
        if self.state.is_queued(errand.id) {
            return old;
        }
        let Some(mut path) = self.search_quickly(errand) else {
            return old;
        };
        let lead = path.lead(walker, &mut self.work);
        Arc::make_mut(&mut self.state.paths).insert(errand.id, path);
        lead
    }

    fn founds_horde(&mut self, key: u64, radius: f32) -> bool {
        let asked = self.state.demand.entry((key, radius.to_bits())).or_insert(0);
        *asked = asked.saturating_add(1);
        let popular = *asked >= POPULAR && self.state.hordes.len() < MOST_HORDES;
        if popular {
            self.state.hordes.push(Horde { key, radius, layers: Vec::new(), used: self.work.now });
        }
        popular
    }

    fn search_quickly(&mut self, errand: &Errand) -> Option<Path> {
        if length(errand.goal - errand.from) < QUICK_REACH * errand.radius {
            let surveys = self.work.surveys;
            self.scout.begin(self.level, *errand, &mut self.work);
            while self.scout.done < QUICK_NODES {
                if let Some(path) = self.scout.advance(&mut self.work) {
                    return Some(path);
                }
                // Building patches is what can overrun the budget.
                if self.work.left < 0 && self.work.surveys > surveys {
                    break;
                }
            }
        }
        if self.state.queue.len() < MOST_ERRANDS {
            self.state.queue.push_back(*errand);
        }
        None
    }
}
