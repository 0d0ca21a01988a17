//! Which terrain lies where: areas, over the terrain of tiles, over terrain 0.

use super::grid::Grid;
use super::plane::{Rect, blur, heading, length};
use super::polygon;
use super::tree::{Entry, Tree};
use super::wall::{Sweep, Wall};
use crate::math::{max, min};
use crate::types::{PieceId, TERRAINS};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;
use smallvec::SmallVec;

/// A set of terrains, one to a bit.
pub(crate) type TerrainSet = u16;

/// An edge is cut where another comes within this share of its own length of crossing it, so that
/// rounding never hides a T-junction.
const JUNCTION: f32 = 1e-4;

/// The two sides of an edge are sampled this many rounding errors away from it.
const SIDE_STEP: f32 = 8.0;

/// A sweep is cut into stages of this many tiles, or else this many stages, so that it can stop at
/// the first edge and no stage has many edges to cut against each other.
const STAGE: f32 = 8.0;
const MOST_STAGES: f32 = 4096.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Area {
    pub corners: Arc<[Vec2]>,
    pub terrain: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Terrain {
    areas: Tree<Area>,
    edges: Tree<Wall>,
    /// The grids that have a tile of a terrain other than 0, oldest first.
    grids: Vec<(PieceId, Arc<Grid>)>,
    /// For each terrain, the areas and grids that have it.
    users: [u32; TERRAINS],
    in_use: TerrainSet,
}

impl Terrain {
    pub(super) fn insert_area(&mut self, piece: PieceId, bounds: Rect, area: Area) {
        for edge in polygon::sides(&area.corners).map(|(a, b)| Wall::segment(a, b)) {
            self.edges.insert(piece, edge.bounds(), edge);
        }
        self.count(1 << area.terrain, 1);
        self.areas.insert(piece, bounds, area);
    }

    pub(super) fn remove_area(&mut self, piece: PieceId, bounds: Rect, area: Area) {
        for edge in polygon::sides(&area.corners).map(|(a, b)| Wall::segment(a, b)) {
            self.edges.remove(piece, edge.bounds(), edge);
        }
        self.count(1 << area.terrain, -1);
        self.areas.remove(piece, bounds, area);
    }

    pub(super) fn insert_grid(&mut self, piece: PieceId, grid: &Arc<Grid>) {
        if grid.terrains() != 0 {
            self.count(grid.terrains(), 1);
            let place = self.grids.partition_point(|(older, _)| *older < piece);
            self.grids.insert(place, (piece, grid.clone()));
        }
    }

    pub(super) fn remove_grid(&mut self, piece: PieceId, grid: &Grid) {
        self.count(grid.terrains(), -1);
        self.grids.retain(|(other, _)| *other != piece);
    }

    fn count(&mut self, terrains: TerrainSet, change: i32) {
        self.in_use = 0;
        for (terrain, users) in self.users.iter_mut().enumerate() {
            *users = users.saturating_add_signed(change * i32::from(terrains >> terrain & 1));
            self.in_use |= TerrainSet::from(*users > 0) << terrain;
        }
    }

    /// The terrains that may be met, which always include 0.
    #[inline]
    pub fn in_use(&self) -> TerrainSet {
        self.in_use | 1
    }

    /// The box round all areas.
    pub(super) fn bounds(&self) -> Option<Rect> {
        self.areas.bounds()
    }

    /// The terrain under `point`.
    #[inline]
    pub fn at(&self, point: Vec2) -> u8 {
        if self.areas.is_empty() { self.of_tiles(point) } else { self.under_areas(point) }
    }

    /// The terrain under each of `points`, which is quicker than asking for one at a time.
    #[inline]
    pub fn at_each<const N: usize>(&self, points: &[[f32; N]; 2]) -> [u8; N] {
        match &self.grids[..] {
            [(_, grid)] if self.areas.is_empty() => grid.terrains_at(points),
            _ => core::array::from_fn(|i| self.at(Vec2::new(points[0][i], points[1][i]))),
        }
    }

    fn under_areas(&self, point: Vec2) -> u8 {
        let mut top: Option<&Entry<Area>> = None;
        self.areas.for_each(
            |bounds| bounds.holds(point),
            |area| {
                if top.is_none_or(|top| top.piece < area.piece) && self.contains(area, point) {
                    top = Some(area);
                }
            },
        );
        top.map_or_else(|| self.of_tiles(point), |area| area.item.terrain)
    }

    #[inline]
    fn contains(&self, area: &Entry<Area>, point: Vec2) -> bool {
        polygon::contains_in(&self.edges, area.piece, area.bounds, &area.item.corners, point)
    }

    #[inline]
    fn grid_at(&self, point: Vec2) -> Option<&Grid> {
        self.grids.iter().rev().map(|(_, grid)| &**grid).find(|grid| grid.bounds().holds(point))
    }

    #[inline]
    fn of_tiles(&self, point: Vec2) -> u8 {
        self.grid_at(point).map_or(0, |grid| grid.terrain_at(point))
    }

    /// The grid whose tiles alone give the terrain between two points, if there is one such.
    #[inline]
    fn only_grid(&self, from: Vec2, to: Vec2) -> Option<&Grid> {
        let (_, grid) = self.grids.last().filter(|_| self.areas.is_empty())?;
        (grid.bounds().holds(from) & grid.bounds().holds(to)).then_some(grid)
    }

    /// As [`LocalTerrain::stretches`], for one line.
    #[inline]
    pub fn stretches(&self, from: Vec2, to: Vec2, mut visit: impl FnMut(u8, f32)) {
        match self.only_grid(from, to) {
            Some(grid) => grid.stretches(from, to, 0.0..1.0, &mut visit),
            None => self.along(from, to).stretches(from, to, visit),
        }
    }

    /// Gathers what is needed to answer many questions inside `area`.
    pub fn within(&self, area: Rect) -> LocalTerrain<'_> {
        self.gather(|bounds| bounds.meets(area), |edge| edge.crosses(area))
    }

    /// Gathers what is needed to answer questions about one line.
    pub fn along(&self, from: Vec2, to: Vec2) -> LocalTerrain<'_> {
        let reach = blur(from) + blur(to);
        let (area, along) = (Rect::spanning(from, to).grown(reach), heading(to - from).0);
        self.gather(|bounds| bounds.meets(area) && bounds.near_line(from, along, reach), |_| true)
    }

    fn gather(
        &self,
        near: impl Fn(Rect) -> bool,
        crosses: impl Fn(&Wall) -> bool,
    ) -> LocalTerrain<'_> {
        let (mut areas, mut edges) = (SmallVec::<[&Entry<Area>; 8]>::new(), Edges::new());
        self.areas.for_each(&near, |area| areas.push(area));
        areas.sort_unstable_by_key(|area| core::cmp::Reverse(area.piece));
        self.edges.for_each(&near, |edge| edges.extend(Some(edge.item).filter(&crosses)));
        for (_, grid) in self.grids.iter().filter(|(_, grid)| near(grid.bounds())) {
            let corners = grid.bounds().corners();
            let rim = polygon::sides(&corners).map(|(a, b)| Wall::segment(a, b));
            edges.extend(rim.filter(|edge| near(edge.bounds()) && crosses(edge)));
        }
        edges.sort_unstable_by(Wall::order);
        LocalTerrain { terrain: self, areas, edges }
    }

    /// Whether an area has a corner in `area`, or an edge there that is shorter than `longest`.
    pub fn has_detail_in(&self, area: Rect, longest: f32) -> bool {
        let is_detail =
            |&Wall { a, b, .. }: &Wall| length(b - a) < longest || area.holds(a) || area.holds(b);
        !self
            .edges
            .visit(|bounds| bounds.meets(area), |e| !(e.item.crosses(area) && is_detail(&e.item)))
    }

    /// Visits the boundary of the ground whose terrain is in `set`, as far as it lies in `area`,
    /// until `visit` returns `false`. Its segments may be cut off anywhere beyond `area`.
    pub(super) fn boundary(
        &self,
        set: TerrainSet,
        area: Rect,
        visit: &mut dyn FnMut(&Wall) -> bool,
    ) -> bool {
        let local = self.within(area);
        let mut grids = self.grids.iter().map(|(_, grid)| grid);
        if local.edges.is_empty() {
            let middle = 0.5 * (area.low + area.high);
            let tiles = self.grid_at(middle).filter(|_| local.area_at(middle).is_none());
            return tiles.is_none_or(|grid| grid.terrain_faces(set, area, &mut |face| visit(face)));
        }
        let mut candidates = local.edges.clone();
        grids.all(|grid| {
            grid.terrain_faces(set, area, &mut |face| {
                candidates.push(*face);
                true
            })
        });
        // What is cut off must be cut beyond `area`, or its end would pass for a corner.
        let margin = JUNCTION * length(area.high - area.low) + blur(area.low) + blur(area.high);
        let is_in = |point: Vec2| set >> local.at(point) & 1 == 1;
        candidates.iter().enumerate().all(|(index, edge)| {
            let Some((a, b)) = edge.clipped(area.grown(margin)) else {
                return true;
            };
            // The faces of tiles meet each other only at their ends.
            let others = if index < local.edges.len() { &candidates } else { &local.edges };
            let side = edge.along.perp() * (SIDE_STEP * (blur(edge.a) + blur(edge.b)));
            cuts(a, b, others).windows(2).all(|shares| {
                let [p, q] =
                    [shares[0], shares[1]].map(|t| if t < 1.0 { a + (b - a) * t } else { b });
                let middle = 0.5 * (p + q);
                is_in(middle + side) == is_in(middle - side) || visit(&Wall { a: p, b: q, ..*edge })
            })
        })
    }

    /// How far `sweep` gets before it meets the boundary of `set`, at most `most`; and a measure of
    /// the work that took.
    pub(super) fn run(&self, set: TerrainSet, sweep: &Sweep, most: f32) -> (f32, u32) {
        let tile = self.grids.iter().map(|(_, grid)| grid.layout.size).fold(f32::INFINITY, min);
        let stage = max(min(STAGE * tile, most / STAGE), most / MOST_STAGES);
        let stage = max(stage, STAGE * sweep.radius);
        let reach = sweep.radius + SIDE_STEP * (blur(sweep.from) + blur(sweep.at(most)));
        let (mut run, mut stages, mut start) = (most, 0, 0.0);
        while start < run && stages <= MOST_STAGES as u32 {
            let end = min(start + stage, most);
            let area = Rect::spanning(sweep.at(start), sweep.at(end)).grown(reach);
            self.boundary(set, area, &mut |wall| {
                run = min(run, sweep.run(wall));
                true
            });
            (start, stages) = (end, stages + 1);
        }
        (run, stages)
    }
}

type Edges = SmallVec<[Wall; 8]>;

/// The shares of the line from `a` to `b` at which `edges` cross it, in order, with 0 and 1.
fn cuts(a: Vec2, b: Vec2, edges: &[Wall]) -> SmallVec<[f32; 8]> {
    let mut shares = SmallVec::<[f32; 8]>::new();
    shares.push(0.0);
    for edge in edges {
        let (line, side, offset) = (b - a, edge.b - edge.a, edge.a - a);
        // Parallel lines give infinity or NaN, which neither test passes.
        let turn = line.perp_dot(side);
        let (share, on_edge) = (offset.perp_dot(side) / turn, offset.perp_dot(line) / turn);
        if share > 0.0 && share < 1.0 && (-JUNCTION..=1.0 + JUNCTION).contains(&on_edge) {
            shares.push(share);
        }
    }
    shares.sort_unstable_by(f32::total_cmp);
    shares.dedup();
    shares.push(1.0);
    shares
}

/// The terrain of a small part of the level.
pub(crate) struct LocalTerrain<'a> {
    terrain: &'a Terrain,
    /// The latest first.
    areas: SmallVec<[&'a Entry<Area>; 8]>,
    /// The edges of areas and the rims of grids, in a fixed order.
    edges: Edges,
}

impl LocalTerrain<'_> {
    #[inline]
    fn area_at(&self, point: Vec2) -> Option<u8> {
        let covers =
            |area: &&&Entry<Area>| area.bounds.holds(point) && self.terrain.contains(area, point);
        self.areas.iter().find(covers).map(|area| area.item.terrain)
    }

    #[inline]
    pub fn at(&self, point: Vec2) -> u8 {
        self.area_at(point).unwrap_or_else(|| self.terrain.of_tiles(point))
    }

    /// A measure of the work in each call of [`stretches`](Self::stretches).
    pub fn size(&self) -> usize {
        self.areas.len() + self.edges.len()
    }

    /// Visits the stretches of one terrain between `from` and `to`, in order, each with the share of
    /// the line at which it ends. Two in a row may have the same terrain.
    #[inline]
    pub fn stretches(&self, from: Vec2, to: Vec2, mut visit: impl FnMut(u8, f32)) {
        for shares in cuts(from, to, &self.edges).windows(2) {
            let middle = from + (to - from) * (0.5 * (shares[0] + shares[1]));
            match (self.area_at(middle), self.terrain.grid_at(middle)) {
                (None, Some(grid)) => grid.stretches(from, to, shares[0]..shares[1], &mut visit),
                (terrain, _) => visit(terrain.unwrap_or(0), shares[1]),
            }
        }
    }

    /// Fills `out` with every line in `area` across which the terrain may change, in a fixed order.
    pub fn edges(&self, area: Rect, out: &mut Vec<Wall>) {
        out.clear();
        out.extend_from_slice(&self.edges);
        for (_, grid) in &self.terrain.grids {
            for set in Grid::TERRAIN_PLANES.into_iter().filter(|set| set & grid.terrains() != 0) {
                grid.terrain_faces(set, area, &mut |face| {
                    out.push(*face);
                    true
                });
            }
        }
    }
}
