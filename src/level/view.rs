//! A level as one kind of body meets it.

use super::plane::{Rect, blur};
use super::store::Store;
use super::terrain::TerrainSet;
use super::wall::{Sweep, Wall};
use crate::math::min;
use crate::types::PieceId;
use alloc::vec::Vec;
use glam::Vec2;

/// The walls of a level, with the edges of the ground that a body may not enter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LevelView<'a> {
    pub store: &'a Store,
    /// The terrains that count as solid.
    barred: TerrainSet,
    /// Whether breakable pieces count as gone.
    breached: bool,
}

impl<'a> LevelView<'a> {
    #[inline]
    pub(super) fn new(store: &'a Store) -> Self {
        Self { store, barred: 0, breached: false }
    }

    /// The view in which `terrains`, and no others, are solid.
    #[inline]
    pub fn barring(self, terrains: TerrainSet) -> Self {
        Self { barred: terrains & self.store.terrain.in_use(), ..self }
    }

    /// The view with or without the breakable pieces.
    #[inline]
    pub fn breached(self, breached: bool) -> Self {
        Self { breached: breached && self.store.has_breakables(), ..self }
    }

    #[inline]
    fn minds(self, piece: PieceId) -> bool {
        !(self.breached && self.store.breakable.contains_key(&piece))
    }

    /// Visits the walls whose bounds meet `area`, in no fixed order, until `visit` returns `false`.
    #[inline]
    pub fn walls(self, area: Rect, mut visit: impl FnMut(&Wall) -> bool) -> bool {
        let store = self.store;
        store.walls.visit(|bounds| bounds.meets(area), |e| !self.minds(e.piece) || visit(&e.item))
            && store.grids(area, |_, grid| grid.walls(area, &mut visit))
            && (self.barred == 0 || store.terrain.boundary(self.barred, area, &mut visit))
    }

    /// Fills `out` with the walls that cross `area`, in order; `false` if there are more than `most`.
    pub fn gather(self, area: Rect, most: usize, out: &mut Vec<Wall>) -> bool {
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
    pub fn covers(self, point: Vec2) -> bool {
        !self.store.covering(point, |piece| !self.minds(piece)) || self.is_barred(point)
    }

    #[inline]
    pub(super) fn is_barred(self, point: Vec2) -> bool {
        self.barred != 0 && self.barred >> self.store.terrain.at(point) & 1 == 1
    }

    /// Whether `point` lies exactly on a wall other than a tile's.
    #[inline]
    pub(super) fn on_wall(self, point: Vec2) -> bool {
        !self.store.walls.visit(|bounds| bounds.holds(point), |wall| wall.item.away(point).1 > 0.0)
    }

    /// Visits the walls, other than those of tiles, that `sweep` may meet.
    #[inline]
    pub(super) fn walls_along(self, sweep: &Sweep, mut visit: impl FnMut(PieceId, &Wall)) {
        let (area, reach) = swept(sweep);
        self.store.walls.for_each(
            |bounds| bounds.meets(area) && bounds.near_line(sweep.from, sweep.along, reach),
            |wall| {
                if self.minds(wall.piece) {
                    visit(wall.piece, &wall.item);
                }
            },
        );
    }

    /// How far `sweep` gets, at most its length, and a measure of the work that took.
    pub fn run(self, sweep: &Sweep) -> (f32, u32) {
        let (mut run, mut work) = (sweep.length, 1u32);
        self.walls_along(sweep, |_, wall| {
            (run, work) = (min(run, sweep.run(wall)), work.saturating_add(1));
        });
        self.store.grids(swept(sweep).0, |_, grid| {
            let (reached, stages) = grid.run(sweep);
            (run, work) = (min(run, reached), work.saturating_add(stages));
            true
        });
        let (run, stages) = self.run_on_terrain(sweep, run);
        (run, work.saturating_add(stages))
    }

    /// As [`run`](Self::run) for barred ground alone, and no further than `most`.
    #[inline]
    pub(super) fn run_on_terrain(self, sweep: &Sweep, most: f32) -> (f32, u32) {
        if self.barred == 0 { (most, 0) } else { self.store.terrain.run(self.barred, sweep, most) }
    }
}

/// The box round all that `sweep` can touch, and how far from its line that can be.
#[inline]
pub(super) fn swept(sweep: &Sweep) -> (Rect, f32) {
    let to = sweep.at(sweep.length);
    let reach = sweep.radius + blur(sweep.from) + blur(to);
    (Rect::spanning(sweep.from, to).grown(reach), reach)
}
