//! The pieces of a level, and the R*-trees that find them.

use super::digest::Digest;
use super::plane::{Rect, blur, slack};
use super::wall::{Sweep, Wall};
use super::{PieceId, shape::Shape, tiles::Grid};
use crate::math::min;
use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};
use glam::Vec2;
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

/// A polygon with more corners than this is quicker to test through the tree than side by side.
const FEW_CORNERS: usize = 48;

#[derive(Clone, Debug, PartialEq)]
struct Entry<T> {
    bounds: Rect,
    piece: PieceId,
    item: T,
}

impl<T> RTreeObject for Entry<T> {
    type Envelope = AABB<[f32; 2]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(self.bounds.low.into(), self.bounds.high.into())
    }
}

fn bounds_of<T>(node: &ParentNode<Entry<T>>) -> Rect {
    let envelope = node.envelope();
    Rect { low: envelope.lower().into(), high: envelope.upper().into() }
}

/// Visits the entries whose bounds are `wanted`, in no fixed order, until `visit` returns `false`.
fn descend<T>(
    node: &ParentNode<Entry<T>>,
    wanted: &impl Fn(Rect) -> bool,
    visit: &mut impl FnMut(&Entry<T>) -> bool,
) -> bool {
    node.children().iter().all(|child| match child {
        RTreeNode::Leaf(entry) => !wanted(entry.bounds) || visit(entry),
        RTreeNode::Parent(node) => !wanted(bounds_of(node)) || descend(node, wanted, visit),
    })
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub pieces: BTreeMap<PieceId, Shape>,
    /// How many pieces were ever added.
    pub serial: u64,
    /// A sum over the pieces, so it depends on what is here and not on how it came.
    pub digest: u64,
    walls: RTree<Entry<Wall>>,
    /// Polygons, circles and grids with an open outside.
    solids: RTree<Entry<()>>,
    /// Bounds and enclosed grids. They are solid without end, so no tree can hold them.
    enclosures: Vec<(PieceId, Shape)>,
    open_grids: usize,
}

impl Store {
    pub fn insert(&mut self, piece: PieceId, shape: Shape) {
        self.digest = self.digest.wrapping_add(shape.digest());
        shape.walls(|item| self.walls.insert(Entry { bounds: item.bounds(), piece, item }));
        if shape.encloses() {
            self.enclosures.push((piece, shape.clone()));
        } else if !matches!(shape, Shape::Segment(..)) {
            self.open_grids += usize::from(matches!(shape, Shape::Tiles(_)));
            self.solids.insert(Entry { bounds: shape.extent(), piece, item: () });
        }
        self.pieces.insert(piece, shape);
    }

    pub fn remove(&mut self, piece: PieceId) -> Option<Shape> {
        let shape = self.pieces.remove(&piece)?;
        self.digest = self.digest.wrapping_sub(shape.digest());
        shape.walls(|item| {
            self.walls.remove(&Entry { bounds: item.bounds(), piece, item });
        });
        self.enclosures.retain(|(other, _)| *other != piece);
        if self.solids.remove(&Entry { bounds: shape.extent(), piece, item: () }).is_some() {
            self.open_grids -= usize::from(matches!(shape, Shape::Tiles(_)));
        }
        Some(shape)
    }

    pub fn flip_tile(&mut self, piece: PieceId, column: usize, row: usize) {
        // Taken out first, so that the bits are copied only if a clone of the level shares them.
        if let Some(mut shape) = self.remove(piece) {
            if let Shape::Tiles(grid) = &mut shape {
                Arc::make_mut(grid).flip(column, row);
            }
            self.insert(piece, shape);
        }
    }

    /// The box round every wall, and round `point`.
    pub fn extent(&self, point: Vec2) -> Rect {
        let mut extent = Rect::around(point, 0.0);
        let mut include = |area: Rect| extent = extent.including(area.low).including(area.high);
        if self.walls.size() > 0 {
            include(bounds_of(self.walls.root()));
        }
        if self.solids.size() > 0 {
            include(bounds_of(self.solids.root()));
        }
        self.enclosures.iter().for_each(|(_, shape)| include(shape.extent()));
        extent
    }

    /// Whether the enclosures alone leave no room for a body, which a search is slow to find out.
    pub fn is_too_narrow_for(&self, radius: f32) -> bool {
        let extents = self.enclosures.iter().map(|(_, shape)| shape.extent());
        let room = extents.reduce(|a, b| Rect { low: a.low.max(b.low), high: a.high.min(b.high) });
        room.is_some_and(|Rect { low, high }| {
            let least = 2.0 * (radius - slack(low.abs().max(high.abs()), radius));
            (high - low).cmplt(Vec2::splat(least)).any()
        })
    }

    /// The grid, if that is all there is.
    #[inline]
    pub fn only_grid(&self) -> Option<&Grid> {
        match &self.enclosures[..] {
            [(_, Shape::Tiles(grid))] if self.pieces.len() == 1 => Some(grid),
            _ => None,
        }
    }

    /// Visits the grids that may have a wall in `area`, until `visit` returns `false`.
    #[inline]
    pub fn grids(&self, area: Rect, mut visit: impl FnMut(&Grid) -> bool) -> bool {
        let mut offer = |shape: &Shape| match shape {
            Shape::Tiles(grid) => visit(grid),
            _ => true,
        };
        self.enclosures.iter().all(|(_, shape)| offer(shape))
            && (self.open_grids == 0
                || descend(self.solids.root(), &|bounds| bounds.meets(area), &mut |entry| {
                    offer(&self.pieces[&entry.piece])
                }))
    }

    /// Visits the walls whose bounds meet `area`, in no fixed order, until `visit` returns `false`.
    #[inline]
    pub fn walls(&self, area: Rect, mut visit: impl FnMut(&Wall) -> bool) -> bool {
        (self.walls.size() == 0
            || descend(self.walls.root(), &|bounds| bounds.meets(area), &mut |e| visit(&e.item)))
            && self.grids(area, |grid| grid.walls(area, &mut visit))
    }

    /// Fills `out` with the walls that cross `area`, in order; `false` if there are more than `most`.
    pub fn gather(&self, area: Rect, most: usize, out: &mut Vec<Wall>) -> bool {
        out.clear();
        let all = self.walls(area, |wall| {
            if wall.crosses(area) {
                out.push(*wall);
            }
            out.len() <= most
        });
        if !all {
            out.clear();
        }
        out.sort_unstable_by(Wall::order);
        out.dedup();
        all
    }

    /// Whether `point` is inside something solid.
    #[inline]
    pub fn covers(&self, point: Vec2) -> bool {
        self.enclosures.iter().any(|(_, shape)| shape.covers(point))
            || (self.solids.size() > 0
                && !descend(self.solids.root(), &|bounds| bounds.holds(point), &mut |entry| {
                    !self.piece_covers(entry, point)
                }))
    }

    /// A digest that, with the walls in `area`, fixes which parts of it are solid. An edit that
    /// changes nothing in `area` seldom changes it.
    pub fn cover_digest(&self, area: Rect) -> u64 {
        let digest = |piece: PieceId, shape: &Shape| match shape {
            // One tile fixes the rest, as every face between solid and open is a wall.
            Shape::Tiles(grid) => Digest(grid.frame).word(grid.covers(area.low).into()).0,
            _ => piece.check,
        };
        let mut sum = 0u64;
        for (piece, shape) in &self.enclosures {
            sum = sum.wrapping_add(digest(*piece, shape));
        }
        descend(self.solids.root(), &|bounds| bounds.meets(area), &mut |entry| {
            sum = sum.wrapping_add(digest(entry.piece, &self.pieces[&entry.piece]));
            true
        });
        sum
    }

    fn piece_covers(&self, solid: &Entry<()>, point: Vec2) -> bool {
        match &self.pieces[&solid.piece] {
            Shape::Polygon(corners) if corners.len() > FEW_CORNERS => {
                let ray = Rect::spanning(point, Vec2::new(solid.bounds.high.x, point.y));
                let mut odd = false;
                descend(self.walls.root(), &|bounds| bounds.meets(ray), &mut |entry| {
                    let Wall { a, b, .. } = entry.item;
                    odd ^= entry.piece == solid.piece && Wall::crosses_ray(a, b, point);
                    true
                });
                odd
            }
            shape => shape.covers(point),
        }
    }

    /// Whether `point` lies exactly on a wall other than a tile's.
    #[inline]
    pub fn on_wall(&self, point: Vec2) -> bool {
        self.walls.size() > 0
            && !descend(self.walls.root(), &|bounds| bounds.holds(point), &mut |entry| {
                entry.item.away(point).1 > 0.0
            })
    }

    /// How far `sweep` gets, at most its length, and a measure of the work that took.
    pub fn run(&self, sweep: &Sweep) -> (f32, u32) {
        let to = sweep.at(sweep.length);
        let reach = sweep.radius + blur(sweep.from) + blur(to);
        let area = Rect::spanning(sweep.from, to).grown(reach);
        let (mut run, mut work) = (sweep.length, 1u32);
        if self.walls.size() > 0 {
            let wanted = |bounds: Rect| {
                bounds.meets(area) && bounds.near_line(sweep.from, sweep.along, reach)
            };
            descend(self.walls.root(), &wanted, &mut |entry| {
                run = min(run, sweep.run(&entry.item));
                work = work.saturating_add(1);
                true
            });
        }
        self.grids(area, |grid| {
            let (reached, stages) = grid.run(sweep);
            (run, work) = (min(run, reached), work.saturating_add(stages));
            true
        });
        (run, work)
    }
}
