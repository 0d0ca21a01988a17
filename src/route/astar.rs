//! Sliced A*: the search for one agent's path, which can be spread over steps.
//!
//! A second, slower search runs back from the goal. If the goal is locked in, that one runs dry
//! after the size of the room, and not of the level.

use super::class::Class;
use super::heuristic::{Direction, Heuristic};
use super::path::Path;
use super::search::{Node, Search, Terminal};
use super::string_pull::{APPROACH_PRICE, Waypoint};
use super::tile_cache::{Pinned, Work};
use crate::level::plane::{Rect, length};
use alloc::vec::Vec;
use glam::Vec2;

/// The usual [greed](Heuristic::towards), which breaks ties on open ground, and that of a search in haste.
pub(super) const GREED: f32 = 1.02;
pub(super) const HASTY_GREED: f32 = 1.3;

/// The search from the goal starts after this many steps, and then takes one for every so many.
const PROBE_AFTER: u32 = 32;
const PROBE_INTERVAL: u32 = 8;

/// With the goal out of reach, a nearer place is sought for this many times the distance that the
/// best so far leaves. That is enough to go round a room.
const CIRCUIT: f32 = 8.0;

/// What a search for a path is asked.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct PathRequest {
    pub from: Vec2,
    pub goal: Vec2,
    /// If it is set, the path leads to any place this far from `goal`.
    pub away: Option<f32>,
    pub class: Class,
    /// The least radius that the body's routes can be planned for.
    pub radius: f32,
    /// See [`Heuristic::towards`].
    pub greed: f32,
}

#[derive(Clone, Debug)]
enum Probe {
    Unstarted,
    Running(alloc::boxed::Box<Search>),
    /// It ran dry, having reached the start.
    Connected,
    /// It ran dry without.
    Shut,
}

#[derive(Clone, Debug)]
pub(super) struct SlicedAStar {
    pub request: PathRequest,
    pub search: Search,
    /// Nodes settled. With the request and the level, it is all that is needed to rebuild the rest.
    pub done: u32,
    start: Terminal,
    finish: Terminal,
    /// The place of the goal's tile in the search's visits.
    goal_visit: usize,
    /// The last node of the cheapest route found so far, and the cost of that route.
    best: Option<(Node, f32)>,
    /// The settled node nearest to the goal, its distance, and the search's front when it was found.
    nearest: (Option<Node>, f32, f32),
    probe: Probe,
}

impl SlicedAStar {
    pub fn new(pinned: Pinned, request: PathRequest, work: &mut Work) -> Self {
        let PathRequest { from, goal, class, greed, .. } = request;
        let start = Terminal::new(&pinned, &class, from, work);
        let (level, way) = (&pinned.level, Direction::FromStart);
        let (finish, heuristic) = match request.away {
            Some(distance) => {
                let (near, weight) = (length(from - goal), class.costs.least_weight(level));
                (start, Heuristic::Away { threat: goal, distance, near, weight })
            }
            None => {
                let finish = Terminal::new(&pinned, &class, goal, work);
                let area = Rect::around(finish.at, 0.0);
                (finish, Heuristic::towards(level, &class.costs, area, way, greed))
            }
        };
        // The heuristic has looked at every link.
        work.spend(level.view().store.links.len() as u32 / 4);
        let goal_cell = work.locate(&pinned, &class, finish.at);
        let mut search = Search::new(pinned, class, way, heuristic);
        search.add_source(start, 0, work);
        let goal_visit = search.enter(goal_cell, work);
        let nearest = (None, length(goal - from), heuristic.at(from));
        let probe = if request.away.is_some() { Probe::Connected } else { Probe::Unstarted };
        Self { request, search, done: 0, start, finish, goal_visit, best: None, nearest, probe }
    }

    /// Whether it is certain that no route leads to the goal.
    pub fn is_shut_out(&self) -> bool {
        matches!(self.probe, Probe::Shut) && self.best.is_none()
    }

    /// Settles one node. Gives the path once it is found, or once it is plain that there is none.
    pub fn advance(&mut self, work: &mut Work) -> Option<Path> {
        let settled = if self.search.is_full() { None } else { self.search.settle(work) };
        let Some((node, twin)) = settled else {
            return Some(self.path(work));
        };
        self.done += 1;
        if self.done >= PROBE_AFTER && self.done.is_multiple_of(PROBE_INTERVAL) {
            self.probe(work);
        }
        let (at, cost) = (self.search.position(node), self.search.label(node).cost);
        let distance = length(at - self.request.goal);
        if let Some(wanted) = self.request.away {
            self.best = (distance >= wanted).then_some((node, cost));
            return self.best.map(|_| self.path(work));
        }
        let Search { pinned, class, front, visits, .. } = &self.search;
        if distance < self.nearest.1 {
            self.nearest = (Some(node), distance, *front);
        }
        if let Some(node) =
            [Some(node), twin].into_iter().flatten().find(|node| node.visit() == self.goal_visit)
        {
            let (tile, Terminal { at: goal, fit }) = (&visits[self.goal_visit].tile, self.finish);
            work.spend(tile.join_price());
            let total = tile.join(&pinned.level, class, goal, fit, at).map(|leg| cost + leg);
            if let Some(total) = total.filter(|&total| self.best.is_none_or(|best| total < best.1))
            {
                self.best = Some((node, total));
            }
        }
        let is_over = match self.best {
            Some((_, total)) => total <= *front,
            None => {
                let circuit = CIRCUIT * (self.nearest.1 + 8.0 * class.scale());
                self.is_shut_out()
                    && *front > self.nearest.2 + circuit * class.costs.least_weight(&pinned.level)
            }
        };
        is_over.then(|| self.path(work))
    }

    fn probe(&mut self, work: &mut Work) {
        let Search { pinned, class, .. } = &self.search;
        match &mut self.probe {
            Probe::Unstarted => {
                let (area, way) = (Rect::around(self.start.at, 0.0), Direction::FromGoal);
                let heuristic = Heuristic::towards(&pinned.level, &class.costs, area, way, 1.0);
                let mut probe = Search::new(pinned.clone(), *class, way, heuristic);
                probe.add_source(self.finish, 0, work);
                self.probe = Probe::Running(probe.into());
            }
            Probe::Running(probe) => {
                if probe.settle(work).is_none() {
                    let Terminal { at, fit } = self.start;
                    let is_connected = probe.visit_at(at).is_some_and(|visit| {
                        let tile = &probe.visits[visit].tile;
                        let mut nodes = tile.nodes.iter().zip(probe.labels(visit));
                        nodes.any(|(&node, label)| {
                            label.is_settled() && tile.is_clear(at, node, fit)
                        })
                    });
                    self.probe = if is_connected { Probe::Connected } else { Probe::Shut };
                }
            }
            Probe::Connected | Probe::Shut => {}
        }
    }

    fn path(&self, work: &mut Work) -> Path {
        let PathRequest { from, goal, away, class, radius, .. } = self.request;
        let (level, last) =
            (&self.search.pinned.level, self.best.map(|best| best.0).or(self.nearest.0));
        let near = last.map_or(self.start.at, |node| self.search.position(node));
        let ends = match (self.best, away) {
            (Some(_), None) => [goal, self.finish.at],
            (_, Some(_)) => [near; 2],
            (None, None) => {
                work.spend(APPROACH_PRICE);
                let view = class.costs.obstacles(level);
                [view.approach(near, goal, view.fit(near, radius)), near]
            }
        };
        let label = last.map(|node| *self.search.label(node));
        let span = length(ends[1] - near) + length(ends[0] - ends[1]);
        let (so_far, length) = label.map_or((0.0, span), |label| (label.cost, label.length + span));
        let cost = self.best.map_or(so_far + span * class.costs.least_weight(level), |best| best.1);

        let mut points: Vec<Waypoint> = ends.map(Waypoint::end).into();
        let mut crosses = false;
        for node in last.into_iter().flat_map(|node| self.search.ancestors(node)) {
            let label = self.search.label(node);
            let link = self.search.link_end(node).filter(|_| crosses).map(|end| end.link.tag());
            let at = self.search.position(node);
            points.push(Waypoint {
                at,
                cost: cost - label.cost,
                length: length - label.length,
                link,
            });
            crosses = label.is_by_link();
        }
        points.push(Waypoint { at: self.start.at, cost, length, link: None });
        points.dedup_by(|point, next| point.at == next.at && point.link.is_none());
        points.push(Waypoint { at: from, cost, length, link: None });
        points.reverse();
        work.spend(points.len() as u32);
        Path {
            points: points.into(),
            cursor: 1,
            goal,
            flees: away.is_some(),
            class: class.key(),
            cut_off: self.best.is_none(),
            gap: class.gap_for(radius, &self.search.gaps),
            version: self.search.pinned.version,
            outdated: None,
            born: work.now,
            used: work.now,
        }
    }
}
