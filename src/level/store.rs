//! The pieces of a level, the trees that find them, and the journal of their edits.

use super::digest::Digest;
use super::grid::Grid;
use super::journal::{Edit, Effect, Journal};
use super::link::Link;
use super::plane::{Rect, slack};
use super::polygon;
use super::shape::Shape;
use super::terrain::Terrain;
use super::tree::{Entry, Tree};
use super::wall::Wall;
use crate::math::min;
use crate::types::PieceId;
use alloc::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    vec::Vec,
};
use core::num::NonZeroU32;
use glam::Vec2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub(super) pieces: BTreeMap<PieceId, Shape>,
    /// The extra length that a route pays to break through each breakable piece.
    pub(super) breakable: BTreeMap<PieceId, f32>,
    /// How many pieces were ever added.
    pub(super) serial: u64,
    /// A sum over the pieces, so it depends on what is here and not on how it came.
    pub(super) digest: u64,
    pub(super) walls: Tree<Wall>,
    /// Polygons, circles and grids with an open outside.
    pub(super) solids: Tree<()>,
    /// Bounds and enclosed grids. They are solid without end, so no tree can hold them.
    pub(super) enclosures: Vec<(PieceId, Shape)>,
    /// The tile size of each grid.
    pub(super) tile_sizes: BTreeMap<PieceId, f32>,
    pub(super) open_grids: usize,
    pub terrain: Terrain,
    pub links: BTreeMap<PieceId, Link>,
    /// Each link under both its ends.
    link_ends: Tree<Link>,
    link_tags: BTreeSet<(NonZeroU32, PieceId)>,
    pub(super) journal: Journal,
}

impl Store {
    /// A store of pieces that have their handles already, of which `serial` were ever given out.
    pub(super) fn of(serial: u64, pieces: Vec<(PieceId, Shape)>) -> Self {
        let (plain, others): (Vec<_>, Vec<_>) = pieces.into_iter().partition(|(_, shape)| {
            matches!(shape, Shape::Segment(..) | Shape::Polygon(_) | Shape::Circle(..))
        });
        let (mut walls, mut solids, mut digest) = (Vec::new(), Vec::new(), 0u64);
        for &(piece, ref shape) in &plain {
            digest = digest.wrapping_add(item(piece, shape));
            shape.walls(|wall| walls.push(Entry { bounds: wall.bounds(), piece, item: wall }));
            if !matches!(shape, Shape::Segment(..)) {
                solids.push(Entry { bounds: shape.extent(), piece, item: () });
            }
        }
        let (walls, solids, pieces) =
            (Tree::of(walls), Tree::of(solids), plain.into_iter().collect());
        let mut store = Self { pieces, serial, digest, walls, solids, ..Self::default() };
        others.into_iter().for_each(|(piece, shape)| store.insert(piece, shape));
        store
    }

    pub(super) fn add(&mut self, shape: Shape) -> PieceId {
        let piece = PieceId::new(self.serial, shape.digest());
        self.serial += 1;
        self.journal.record(self.digest, edits(piece, &shape, true));
        self.insert(piece, shape);
        piece
    }

    pub(super) fn remove(&mut self, piece: PieceId) {
        self.set_breakable(piece, None);
        let before = self.digest;
        if let Some(shape) = self.extract(piece) {
            self.journal.record(before, edits(piece, &shape, false));
        }
    }

    /// Puts a piece in the trees under a handle that it already has.
    fn insert(&mut self, piece: PieceId, shape: Shape) {
        self.digest = self.digest.wrapping_add(item(piece, &shape));
        shape.walls(|wall| self.walls.insert(piece, wall.bounds(), wall));
        match &shape {
            Shape::Area(area) => self.terrain.insert_area(piece, shape.extent(), area.clone()),
            Shape::Link(link) => {
                self.links.insert(piece, *link);
                self.link_tags.insert((link.tag(), piece));
                ends(link).into_iter().for_each(|end| self.link_ends.insert(piece, end, *link));
            }
            Shape::Segment(..) => {}
            _ if shape.encloses() => self.enclosures.push((piece, shape.clone())),
            _ => self.solids.insert(piece, shape.extent(), ()),
        }
        if let Shape::Tiles(grid) = &shape {
            self.open_grids += usize::from(!shape.encloses());
            self.tile_sizes.insert(piece, grid.layout.size);
            self.terrain.insert_grid(piece, grid);
        }
        self.pieces.insert(piece, shape);
    }

    fn extract(&mut self, piece: PieceId) -> Option<Shape> {
        let shape = self.pieces.remove(&piece)?;
        self.digest = self.digest.wrapping_sub(item(piece, &shape));
        shape.walls(|wall| _ = self.walls.remove(piece, wall.bounds(), wall));
        match &shape {
            Shape::Area(area) => self.terrain.remove_area(piece, shape.extent(), area.clone()),
            Shape::Link(link) => {
                self.links.remove(&piece);
                self.link_tags.remove(&(link.tag(), piece));
                ends(link).into_iter().for_each(|end| _ = self.link_ends.remove(piece, end, *link));
            }
            Shape::Segment(..) => {}
            _ if shape.encloses() => self.enclosures.retain(|(other, _)| *other != piece),
            _ => _ = self.solids.remove(piece, shape.extent(), ()),
        }
        if let Shape::Tiles(grid) = &shape {
            self.open_grids -= usize::from(!shape.encloses());
            self.tile_sizes.remove(&piece);
            self.terrain.remove_grid(piece, grid);
        }
        Some(shape)
    }

    /// Changes a grid. `change` returns the edits that it made.
    pub(super) fn edit_grid<const N: usize>(
        &mut self,
        piece: PieceId,
        change: impl FnOnce(&mut Grid) -> [Edit; N],
    ) {
        let before = self.digest;
        // Taken out first, so that the bits are copied only if a clone of the level shares them.
        if let Some(mut shape) = self.extract(piece) {
            if let Shape::Tiles(grid) = &mut shape {
                let had_terrain = grid.terrains() != 0;
                let edits = change(Arc::make_mut(grid));
                // Only a grid that has terrain hides the terrain of older grids.
                let (added, area) = (grid.terrains() != 0, grid.bounds());
                let whole = Edit { item: piece.check, added, area, effect: Effect::Reprices };
                let whole = (added != had_terrain).then_some(whole);
                self.journal.record(before, edits.into_iter().chain(whole));
            }
            self.insert(piece, shape);
        }
    }

    pub(super) fn set_breakable(&mut self, piece: PieceId, extra: Option<f32>) {
        let Some(shape) = self.pieces.get(&piece) else {
            return;
        };
        let old = match extra {
            Some(extra) => self.breakable.insert(piece, extra),
            None => self.breakable.remove(&piece),
        };
        let item = |extra: f32| Digest(8).word(shape.digest()).number(extra).0;
        let edit = |extra: f32, added: bool| Edit {
            item: item(extra),
            added,
            area: shape.extent(),
            effect: Effect::Reprices,
        };
        let edits = [old.map(|old| edit(old, false)), extra.map(|new| edit(new, true))];
        self.journal.record(self.digest, edits.into_iter().flatten());
        self.digest =
            self.digest.wrapping_sub(old.map_or(0, item)).wrapping_add(extra.map_or(0, item));
    }

    #[inline]
    pub fn has_breakables(&self) -> bool {
        !self.breakable.is_empty()
    }

    /// The size of the smallest tiles, if there are any.
    pub fn tile_size(&self) -> Option<f32> {
        self.tile_sizes.values().copied().reduce(min)
    }

    /// The box round every wall and area, if there are any.
    pub fn extent(&self) -> Option<Rect> {
        let trees = [self.walls.bounds(), self.solids.bounds(), self.terrain.bounds()];
        let enclosures = self.enclosures.iter().map(|(_, shape)| shape.extent());
        trees.into_iter().flatten().chain(enclosures).reduce(Rect::union)
    }

    /// Whether the enclosures alone leave no room for a body, which a search is slow to find out.
    pub(super) fn is_too_narrow_for(&self, radius: f32) -> bool {
        let extents = self.enclosures.iter().map(|(_, shape)| shape.extent());
        let room = extents.reduce(|a, b| Rect { low: a.low.max(b.low), high: a.high.min(b.high) });
        room.is_some_and(|Rect { low, high }| {
            let least = 2.0 * (radius - slack(low.abs().max(high.abs()), radius));
            (high - low).cmplt(Vec2::splat(least)).any()
        })
    }

    /// Visits the grids that may have a wall in `area`, until `visit` returns `false`.
    #[inline]
    pub fn grids(&self, area: Rect, mut visit: impl FnMut(PieceId, &Grid) -> bool) -> bool {
        let mut offer = |piece: PieceId, shape: &Shape| match shape {
            Shape::Tiles(grid) => visit(piece, grid),
            _ => true,
        };
        self.enclosures.iter().all(|(piece, shape)| offer(*piece, shape))
            && (self.open_grids == 0
                || self.solids.visit(
                    |bounds| bounds.meets(area),
                    |entry| offer(entry.piece, &self.pieces[&entry.piece]),
                ))
    }

    /// Visits the pieces that have `point` in their solid part, until `visit` returns `false`.
    #[inline]
    pub(super) fn covering(&self, point: Vec2, mut visit: impl FnMut(PieceId) -> bool) -> bool {
        self.enclosures.iter().all(|(piece, shape)| !shape.covers(point) || visit(*piece))
            && self.solids.visit(
                |bounds| bounds.holds(point),
                |solid| !self.solid_covers(solid, point) || visit(solid.piece),
            )
    }

    fn solid_covers(&self, solid: &Entry<()>, point: Vec2) -> bool {
        match &self.pieces[&solid.piece] {
            Shape::Polygon(corners) => {
                polygon::contains_in(&self.walls, solid.piece, solid.bounds, corners, point)
            }
            shape => shape.covers(point),
        }
    }

    pub fn has_link_in(&self, area: Rect) -> bool {
        !self.link_ends.visit(|bounds| bounds.meets(area), |_| false)
    }

    /// The links with an end in `area`, each once, in an order that depends on them alone.
    pub fn links_in(&self, area: Rect) -> Vec<Link> {
        let mut links = Vec::new();
        self.link_ends.for_each(|bounds| bounds.meets(area), |end| links.push(end.item));
        links.sort_unstable_by_key(Link::digest);
        links.dedup();
        links
    }

    /// The least `cost` of any link, or `most` if that is less. `cost` is at least the distance from
    /// `point` to one of the link's ends, so that far links need not be looked at.
    pub fn least_by_link(&self, point: Vec2, most: f32, cost: impl Fn(&Link) -> f32) -> f32 {
        let least = core::cell::Cell::new(most);
        self.link_ends.for_each(
            |bounds| bounds.distance(point) < least.get(),
            |end| least.set(min(least.get(), cost(&end.item))),
        );
        least.get()
    }

    /// The oldest link that has `tag`.
    pub fn find_link(&self, tag: NonZeroU32) -> Option<PieceId> {
        let first = PieceId::new(0, 0);
        let &(found, piece) = self.link_tags.range((tag, first)..).next()?;
        (found == tag).then_some(piece)
    }
}

fn ends(link: &Link) -> [Rect; 2] {
    [link.from, link.to].map(|end| Rect::around(end, 0.0))
}

/// A piece's part in the level's digest. Later areas cover earlier ones, so their order counts.
fn item(piece: PieceId, shape: &Shape) -> u64 {
    match shape {
        Shape::Area(_) => Digest(shape.digest()).word(piece.serial()).0,
        _ => shape.digest(),
    }
}

fn edits(piece: PieceId, shape: &Shape, added: bool) -> impl Iterator<Item = Edit> {
    let (areas, effect) = match shape {
        Shape::Link(link) => (ends(link).map(Some), Effect::Relinks),
        _ if shape.encloses() => ([Some(Rect::EVERYWHERE), None], Effect::Reprices),
        Shape::Area(_) | Shape::Tiles(_) => ([Some(shape.extent()), None], Effect::Reprices),
        _ => ([Some(shape.extent()), None], if added { Effect::Blocks } else { Effect::Reprices }),
    };
    let item = item(piece, shape);
    let edit = move |(end, area)| Edit { item: item.wrapping_add(end), added, area, effect };
    (0..).zip(areas.into_iter().flatten()).map(edit)
}
