//! What it costs to go through breakable pieces.

use super::plane::{Rect, slack};
use super::shape::Shape;
use super::view::{LevelView, swept};
use super::wall::{Sweep, Wall};
use crate::types::PieceId;
use alloc::vec::Vec;
use glam::Vec2;

/// A breakable piece, as far as it lies in the area asked about.
pub(crate) struct Breakable<'a> {
    shape: &'a Shape,
    extra: f32,
    walls: Vec<Wall>,
}

impl Breakable<'_> {
    fn touches(&self, point: Vec2, radius: f32) -> bool {
        let least = radius - slack(point, radius);
        self.walls.iter().any(|wall| wall.away(point).1 < least) || self.shape.covers(point)
    }

    /// Half the extra length is paid on coming into contact with the piece and half on leaving, so
    /// a route pays it once however many of its legs lie inside. Contact at the two ends of `sweep`
    /// is judged by `radii`.
    pub fn toll(&self, sweep: &Sweep, to: Vec2, radii: [f32; 2]) -> f32 {
        match (self.touches(sweep.from, radii[0]), self.touches(to, radii[1])) {
            (true, true) => 0.0,
            (false, false) if sweep.clears(&self.walls) => 0.0,
            (false, false) => self.extra,
            _ => 0.5 * self.extra,
        }
    }
}

impl<'a> LevelView<'a> {
    /// The breakable pieces with a wall whose bounds are `near`, in an order that depends on them alone.
    fn breakables(self, near: impl Fn(Rect) -> bool) -> Vec<Breakable<'a>> {
        let (store, mut walls) = (self.store, Vec::new());
        store.walls.for_each(near, |wall| {
            walls.extend(store.breakable.get(&wall.piece).map(|&extra| (wall, extra)));
        });
        walls.sort_unstable_by_key(|(wall, _)| (wall.piece.check, wall.piece.serial()));
        let pieces = walls.chunk_by(|a, b| a.0.piece == b.0.piece).map(|same| Breakable {
            shape: &store.pieces[&same[0].0.piece],
            extra: same[0].1,
            walls: same.iter().map(|(wall, _)| wall.item).collect(),
        });
        pieces.collect()
    }

    pub fn is_breakable(self, piece: PieceId) -> bool {
        self.store.breakable.contains_key(&piece)
    }

    pub fn breakables_in(self, area: Rect) -> Vec<Breakable<'a>> {
        self.breakables(|bounds| bounds.meets(area))
    }

    pub fn breakables_along(self, sweep: &Sweep) -> Vec<Breakable<'a>> {
        let (area, reach) = swept(sweep);
        self.breakables(|bounds| {
            bounds.meets(area) && bounds.near_line(sweep.from, sweep.along, reach)
        })
    }

    /// The first breakable piece that `sweep` meets, and how far away.
    pub fn first_breakable(self, sweep: &Sweep) -> Option<(f32, PieceId)> {
        let mut first: Option<(f32, PieceId)> = None;
        self.breached(false).walls_along(sweep, |piece, wall| {
            let hit = (sweep.run(wall), piece);
            let is_first = hit.0 < sweep.length && first.is_none_or(|first| hit < first);
            if is_first && self.store.breakable.contains_key(&piece) {
                first = Some(hit);
            }
        });
        first
    }
}
