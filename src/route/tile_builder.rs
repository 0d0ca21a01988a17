//! Builds the graph of a cell: places its nodes, and joins those that a cheapest route may join.

use super::anchor::anchor;
use super::cell::Cell;
use super::class::{Class, round_gap};
use super::corner::{self, Corner};
use super::costs::Leg;
use super::nav_tile::{LinkEnd, NODE_BITS, NavTile, TESTS_AN_OPERATION};
use super::{portal, terrain_nodes};
use crate::level::plane::{Rect, length, order};
use crate::level::{Level, LevelView, Sweep, Wall};
use alloc::vec::Vec;
use glam::Vec2;

/// Past this many nodes, corners are thinned out. Only walls far finer than the body come near it.
const MOST_NODES: usize = (1 << NODE_BITS) - 128;

/// A cell with more walls than this, though only a body or two across, is taken to be impassable.
const MOST_WALLS: usize = 1024;

/// Past this many bodies that cannot move, in a cell that cannot be divided, the rest get no nodes.
const MOST_BODIES: usize = 64;

/// Added to a corner's lean, so that rounding never drops the edge along a wall.
const LEAN_TOLERANCE: f32 = 0.02;

/// On uneven ground each node is joined to its nearest in each of this many cones (Yao, 1982).
const CONES: usize = 16;

/// Operations to gather a cell's walls and find its neighbours.
const BASE_PRICE: usize = 60;

/// Buffers for building tiles.
#[derive(Debug, Default)]
pub(super) struct TileBuilder {
    /// The walls that stop a route.
    walls: Vec<Wall>,
    /// The bodies that cannot move.
    bodies: Vec<Wall>,
    /// Walls or terrain edges that are needed only for a moment.
    spare: Vec<Wall>,
    blocked: Vec<(f32, f32)>,
    ends: Vec<(Vec2, Vec2)>,
    corners: Vec<Corner>,
    gaps: Vec<(Vec2, f32)>,
    nodes: Vec<Vec2>,
    portals: Vec<u8>,
    link_ends: Vec<LinkEnd>,
    /// The nodes that are joined, the greater first.
    pairs: Vec<(u16, u16)>,
    /// Tests against a wall, or work as costly.
    tests: usize,
}

impl TileBuilder {
    /// The nodes are portals, then link ends, then corners, then terrain nodes.
    pub fn build(
        &mut self,
        level: &Level,
        class: &Class,
        cell: Cell,
        neighbours: &[Cell],
    ) -> NavTile {
        let (area, catchment) = (cell.area(class), cell.catchment(class));
        let (view, store) = (class.costs.obstacles(level), level.view().store);
        let breakables =
            if class.costs.breaches { view.breakables_in(catchment) } else { Vec::new() };
        let tolls = class
            .costs
            .tolls(level)
            .map(|tolls| tolls.within(catchment, |_| true))
            .unwrap_or_default();
        self.bodies.clear();
        let bodies = tolls.iter().filter(|toll| toll.is_body).take(MOST_BODIES);
        self.bodies.extend(bodies.map(|toll| Wall::disc(toll.centre, toll.radius)));
        // Breakable pieces and bodies get nodes both for going through and for going round.
        let views = [view, view.breached(false)];
        let views = &views[..1 + usize::from(!breakables.is_empty() || !self.bodies.is_empty())];
        self.clear();
        if view.gather(catchment, MOST_WALLS, &mut self.walls) {
            self.place_portals(views, class, area, neighbours);
            self.place_link_ends(level, class, cell);
            self.place_corners(views, class, cell);
        }
        self.join_taut(class.radius);

        let terrain = (!class.costs.even).then(|| store.terrain.within(catchment));
        let mut weight = Some(1.0);
        if let Some(terrain) = &terrain {
            terrain.edges(area.grown(class.grain), &mut self.spare);
            let middle = class.costs.weight(terrain.at(0.5 * (area.low + area.high)));
            weight = self.spare.is_empty().then_some(middle);
            if weight.is_none() {
                let free = |at| corner::is_free(&self.walls, at, class.radius) && !view.covers(at);
                let samples =
                    terrain_nodes::inside(terrain, &self.spare, area, class, free, &mut self.nodes);
                self.join_nearest(class.radius);
                self.tests += 6 * samples + (20 + 2 * terrain.size()) * self.pairs.len();
            }
        }
        let weight = weight.filter(|_| breakables.is_empty() && tolls.is_empty());
        self.tests += (16 * breakables.len() + 2 * tolls.len()) * self.pairs.len();
        let cost = |from: Vec2, to: Vec2| {
            let leg = Leg {
                from,
                to,
                radius: class.radius,
                contact: [class.radius; 2],
                pays_for_jams: true,
            };
            class.costs.leg(terrain.as_ref(), &breakables, &tolls, leg)
        };
        self.finish(view, cell, neighbours, weight, cost)
    }

    fn clear(&mut self) {
        self.nodes.clear();
        self.portals.clear();
        self.link_ends.clear();
        self.corners.clear();
        self.gaps.clear();
        self.pairs.clear();
        self.tests = 0;
    }

    fn place_portals(
        &mut self,
        views: &[LevelView],
        class: &Class,
        area: Rect,
        neighbours: &[Cell],
    ) {
        let Self { walls, bodies, spare, blocked, nodes, portals, .. } = self;
        for (index, neighbour) in (0..=u8::MAX).zip(neighbours) {
            let other = neighbour.area(class);
            let border = Rect {
                low: Rect::spanning(area.low, other.low).high,
                high: Rect::spanning(area.high, other.high).low,
            };
            let first = nodes.len();
            for (pass, &view) in views.iter().enumerate() {
                // The edges of barred ground are cut to the box asked about, and both cells must
                // work from the same numbers.
                let anew = pass > 0 || class.costs.barred != 0;
                if anew && !view.gather(border.grown(2.0 * class.radius), MOST_WALLS, spare) {
                    continue;
                }
                spare.extend(bodies.iter().filter(|_| pass > 0));
                let walls = if anew { &*spare } else { &*walls };
                let mut add = |at: Vec2| {
                    if nodes.len() < MOST_NODES && !nodes[first..].contains(&at) && !view.covers(at)
                    {
                        nodes.push(at);
                        portals.push(index);
                    }
                };
                portal::find(walls, border, class, blocked, &mut add);
                if pass == 0 && !class.costs.even {
                    let terrain = view.store.terrain.along(border.low, border.high);
                    terrain_nodes::on_border(&terrain, border, class, |at| {
                        if corner::is_free(walls, at, class.radius) {
                            add(at);
                        }
                    });
                }
            }
        }
    }

    fn place_link_ends(&mut self, level: &Level, class: &Class, cell: Cell) {
        let links = level.view().store.links_in(cell.catchment(class));
        for link in links.into_iter().filter(|link| class.costs.link(link).is_some()) {
            for (end, is_start) in [(link.from, true), (link.to, false)] {
                if cell.catchment(class).holds(end)
                    && self.nodes.len() < MOST_NODES
                    && let Some(at) = anchor(class.costs.obstacles(level), end, class.radius)
                    && Cell::at(at, cell.tier, class) == cell
                {
                    self.link_ends.push(LinkEnd { node: self.nodes.len() as u16, link, is_start });
                    self.nodes.push(at);
                }
            }
        }
    }

    fn place_corners(&mut self, views: &[LevelView], class: &Class, cell: Cell) {
        let Self { walls, bodies, spare, ends, corners, gaps, nodes, .. } = self;
        corner::find(walls, nodes, cell.area(class), class.radius, ends, corners, gaps);
        if views.get(1).is_some_and(|all| all.gather(cell.catchment(class), MOST_WALLS, spare)) {
            spare.extend_from_slice(bodies);
            corner::find(spare, nodes, cell.area(class), class.radius, ends, corners, gaps);
            // Both passes find the corners that no body or breakable piece is near.
            corners.sort_by(|a, b| order(a.at, b.at));
            corners.dedup_by_key(|corner| (corner.at, corner.outward));
        }
        corners.retain(|corner| !views[0].covers(corner.at));
        let room = MOST_NODES - nodes.len();
        let (thinning, mut seen) = (corners.len().div_ceil(room.max(1)), 0);
        corners.retain(|_| {
            seen += 1;
            room > 0 && (seen - 1) % thinning == 0
        });
        nodes.extend(corners.iter().map(|corner| corner.at));
    }

    /// Joins the nodes that see each other. An edge that is not taut at a corner is left out, since
    /// it is on no shortest route.
    fn join_taut(&mut self, radius: f32) {
        let first_corner = self.nodes.len() - self.corners.len();
        for i in 0..self.nodes.len() {
            let mut suspect = 0;
            for j in 0..i {
                let line = self.nodes[j] - self.nodes[i];
                let is_taut = |node: usize| {
                    node.checked_sub(first_corner).is_none_or(|index| {
                        let Corner { outward, lean, .. } = self.corners[index];
                        line.dot(outward).abs() <= (lean + LEAN_TOLERANCE) * length(line)
                    })
                };
                if is_taut(i) && is_taut(j) && self.sees(i, j, radius, &mut suspect) {
                    self.pairs.push((i as u16, j as u16));
                }
            }
        }
        self.tests += self.nodes.len() * (self.nodes.len() + 2 * self.walls.len());
    }

    fn join_nearest(&mut self, radius: f32) {
        let taut = self.pairs.len();
        for i in 0..self.nodes.len() {
            let mut nearest = [(f32::INFINITY, i); CONES];
            for (j, &node) in self.nodes.iter().enumerate().filter(|&(j, _)| j != i) {
                let line = node - self.nodes[i];
                let best = &mut nearest[cone(line)];
                if line.length_squared() < best.0 {
                    *best = (line.length_squared(), j);
                }
            }
            let others = nearest.into_iter().map(|(_, j)| j).filter(|&j| j != i);
            self.pairs.extend(others.map(|j| (i.max(j) as u16, i.min(j) as u16)));
        }
        let mut candidates = self.pairs.split_off(taut);
        candidates.sort_unstable();
        candidates.dedup();
        let mut suspect = 0;
        for (i, j) in candidates {
            let is_new = self.pairs[..taut].binary_search(&(i, j)).is_err();
            if is_new && self.sees(i.into(), j.into(), radius, &mut suspect) {
                self.pairs.push((i, j));
            }
        }
        self.tests += 2 * self.nodes.len() * self.nodes.len();
    }

    /// `suspect` is the wall that blocked the last edge, which is the likeliest to block this one.
    #[inline]
    fn sees(&mut self, i: usize, j: usize, radius: f32, suspect: &mut usize) -> bool {
        let sweep = Sweep::new(self.nodes[i], self.nodes[j], radius);
        let blocks = |wall: &Wall| sweep.run(wall) < sweep.length;
        self.tests += TESTS_AN_OPERATION;
        if self.walls.get(*suspect).is_some_and(blocks) {
            return false;
        }
        let blocker = self.walls.iter().position(blocks);
        self.tests += blocker.unwrap_or(self.walls.len());
        *suspect = blocker.unwrap_or(*suspect);
        blocker.is_none()
    }

    fn finish(
        &self,
        view: LevelView,
        cell: Cell,
        neighbours: &[Cell],
        weight: Option<f32>,
        cost: impl Fn(Vec2, Vec2) -> f32,
    ) -> NavTile {
        // A counting sort of both directions of each pair, by the node that it starts from.
        let mut starts = alloc::vec![0u32; self.nodes.len() + 1];
        for node in self.pairs.iter().flat_map(|&(i, j)| [i, j]) {
            starts[usize::from(node)] += 1;
        }
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut edges = alloc::vec![0; 2 * self.pairs.len()];
        let mut costs = alloc::vec![0.0; if weight.is_some() { 0 } else { edges.len() }];
        for &(i, j) in &self.pairs {
            let places = [(i, j), (j, i)].map(|(from, to)| {
                starts[usize::from(from)] -= 1;
                let place = starts[usize::from(from)] as usize;
                edges[place] = to;
                place
            });
            if weight.is_none() {
                let cost = cost(self.nodes[usize::from(i)], self.nodes[usize::from(j)]);
                places.into_iter().for_each(|place| costs[place] = cost);
            }
        }
        let open = self.gaps.iter().filter(|(middle, _)| !view.covers(*middle));
        let mut gaps: Vec<f32> = open.map(|&(_, half)| round_gap(half)).collect();
        gaps.sort_unstable_by(f32::total_cmp);
        gaps.dedup();
        let each = 4 * (self.walls.len() + self.nodes.len());
        NavTile {
            cell,
            walls: self.walls[..].into(),
            nodes: self.nodes[..].into(),
            neighbours: neighbours.into(),
            portals: self.portals[..].into(),
            starts: starts.into(),
            edges: edges.into(),
            costs: costs.into(),
            weight,
            link_ends: self.link_ends[..].into(),
            gaps: gaps.into(),
            price: (BASE_PRICE + each + self.tests / TESTS_AN_OPERATION) as u32,
        }
    }
}

/// Which sixteenth of a turn `line` points into.
#[inline]
fn cone(line: Vec2) -> usize {
    const TAN_SIXTEENTH: f32 = core::f32::consts::SQRT_2 - 1.0;
    let Vec2 { x, y } = line.abs();
    let near_axis = (y < TAN_SIXTEENTH * x) | (x < TAN_SIXTEENTH * y);
    let bits = [line.x < 0.0, line.y < 0.0, x < y, near_axis];
    bits.into_iter().fold(0, |cone, bit| cone << 1 | usize::from(bit))
}
