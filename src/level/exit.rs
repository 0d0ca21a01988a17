//! The way out for a body that is inside something solid.

use super::plane::{Rect, length};
use super::view::{LevelView, swept};
use super::wall::Sweep;
use crate::math::{max, min};
use crate::types::PieceId;
use glam::Vec2;
use smallvec::SmallVec;

/// A way out that crosses no other wall is sought this many times as far as the nearest way out,
/// or this many radii if that is more.
const DETOUR: f32 = 8.0;
const DETOUR_RADII: f32 = 64.0;

/// Samples to a tile along a way out through new tiles, and the most on one way.
const SAMPLES_A_TILE: f32 = 4.0;
const MOST_SAMPLES: f32 = 1024.0;

impl LevelView<'_> {
    /// Whether a body's centre is inside something solid, or exactly on a wall.
    #[inline]
    pub fn buries(self, centre: Vec2) -> bool {
        self.covers(centre) || self.on_wall(centre)
    }

    /// The nearest free place that a [buried](Self::buries) body reaches without entering another
    /// solid; failing that, the nearest of all. `new_walls` are the boxes of the walls just added,
    /// which count as one with what buries it: nothing else tells new tiles from old.
    pub fn way_out(self, centre: Vec2, radius: f32, new_walls: &[Rect]) -> Option<Vec2> {
        let Some(nearest) = self.nearest_free(centre, radius) else {
            // A body too large for anywhere should at least get its centre out.
            return self.nearest_free(centre, 0.0);
        };
        let mut own = SmallVec::<[PieceId; 4]>::new();
        self.store.covering(centre, |piece| {
            own.push(piece);
            true
        });
        let is_direct = |place: Vec2| !self.crosses_another(centre, place, &own, new_walls);
        if is_direct(nearest) {
            return Some(nearest);
        }
        let reach = max(DETOUR * length(nearest - centre), DETOUR_RADII * radius);
        self.nearest_free_where(centre, radius, reach, &is_direct).or(Some(nearest))
    }

    fn crosses_another(self, from: Vec2, to: Vec2, own: &[PieceId], new_walls: &[Rect]) -> bool {
        let sweep = Sweep::new(from, to, 0.0);
        let is_new = |point: Vec2| new_walls.iter().any(|area| area.holds(point));
        let mut crosses = false;
        self.walls_along(&sweep, |piece, wall| {
            let run = sweep.run(wall);
            crosses |= run > 0.0
                && run < sweep.length
                && !own.contains(&piece)
                && !(is_new(wall.a) && is_new(wall.b));
        });
        let spares_tiles = self.store.grids(swept(&sweep).0, |piece, grid| {
            if own.contains(&piece) && !is_new(from) {
                return true;
            }
            let samples = min(SAMPLES_A_TILE * sweep.length / grid.layout.size, MOST_SAMPLES);
            let along = (1..=samples as u32).map(|i| sweep.at(sweep.length * (i as f32 / samples)));
            along.into_iter().all(|point| !grid.covers(point) || is_new(point))
        });
        let enters_barred =
            !self.is_barred(from) && self.run_on_terrain(&sweep, sweep.length).0 < sweep.length;
        crosses || !spares_tiles || enters_barred
    }

    /// Where a body that comes from `from` should stand to be at `goal`, which is inside something
    /// solid: by the face on its own side, unless the goal is just inside another face.
    pub fn nearest_free_facing(self, goal: Vec2, from: Vec2, radius: f32) -> Option<Vec2> {
        /// Another face is taken if it is this many times nearer to the goal.
        const CLEARLY_NEARER: f32 = 3.0;
        /// Each place tried on the way from the goal to the body is this much further out.
        const GROWTH: f32 = 1.125;
        let line = Sweep::new(goal, from, 0.0);
        let first = max(0.5 * radius, line.length / MOST_SAMPLES);
        let further = |&out: &f32| (out < line.length).then(|| max(out * GROWTH, out + first));
        let outside = core::iter::successors(Some(first), further)
            .map(|out| line.at(min(out, line.length)))
            .find(|&place| self.is_free(place, radius));
        let Some(own_side) = outside.map(|place| self.approach(place, goal, radius)) else {
            return self.nearest_free(goal, radius);
        };
        let reach = length(own_side - goal) / CLEARLY_NEARER;
        self.nearest_free_where(goal, radius, reach, &|_| true).or(Some(own_side))
    }
}
