//! The first wall that a moving disc meets.

use super::plane::{Rect, order, usable, usable_length};
use super::view::{LevelView, swept};
use super::wall::{Sweep, Wall};
use super::{Level, point};
use crate::math::min;
use crate::types::{PieceId, Vector};
use glam::Vec2;

/// Where a [`Level::cast`] meets a wall.
///
/// See [`Level::cast`] for an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "RayHit", alias = "RaycastHit")]
pub struct Hit<P> {
    /// How far the disc's centre has travelled.
    pub distance: f32,
    /// Where its centre is then.
    pub position: P,
    /// A unit vector, away from the wall. From inside a solid it points back along the cast.
    pub normal: P,
    /// The piece that it meets.
    pub piece: PieceId,
    /// The column and row of the tile, if the piece is a grid and the tile is within it.
    pub tile: Option<(usize, usize)>,
}

impl Level {
    /// The first wall that a disc of `radius` meets on its way from `from` to `to`.
    ///
    /// Radius 0 casts a ray. A cast from inside a solid hits it at distance 0. It is `None` if the
    /// way is clear, and for a NaN or a negative radius. Terrain stops no cast.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// let wall = level.add_segment([0.0, -5.0], [0.0, 5.0])?;
    /// let hit = level.cast([-5.0, 1.0], [5.0, 1.0], 0.5).unwrap();
    /// assert!((hit.distance - 4.5).abs() < 0.01);
    /// assert_eq!((hit.normal, hit.piece), ([-1.0, 0.0], wall));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    #[doc(alias = "raycast", alias = "shape_cast", alias = "sweep")]
    pub fn cast<P: Vector<2>>(&self, from: P, to: P, radius: f32) -> Option<Hit<P>> {
        let Hit { distance, position, normal, piece, tile } =
            self.view().cast(point(from), point(to), radius)?;
        let [position, normal] = [position, normal].map(|v| P::from(v.to_array()));
        Some(Hit { distance, position, normal, piece, tile })
    }
}

impl LevelView<'_> {
    fn cast(self, from: Vec2, to: Vec2, radius: f32) -> Option<Hit<Vec2>> {
        if !(usable(from) && usable(to) && usable_length(radius)) {
            return None;
        }
        let sweep = Sweep::new(from, to, radius);
        let mut inside: Option<PieceId> = None;
        self.store.covering(from, |piece| {
            inside = Some(inside.map_or(piece, |other| other.min(piece)));
            true
        });
        let (distance, piece, normal) = match inside {
            Some(piece) => (0.0, piece, -sweep.along),
            None => self.first_wall(&sweep)?,
        };
        let position = sweep.at(distance);
        let contact = if inside.is_some() { from } else { position - normal * radius };
        let grid = self.store.pieces[&piece].grid();
        let tile = grid.and_then(|grid| grid.solid_tile_by(contact));
        Some(Hit { distance, position, normal, piece, tile })
    }

    /// The distance to it, its piece and its normal. Of two as near, the older piece is taken.
    fn first_wall(self, sweep: &Sweep) -> Option<(f32, PieceId, Vec2)> {
        let mut first: Option<(f32, PieceId, Vec2)> = None;
        let mut offer = |piece: PieceId, wall: &Wall| {
            let run = sweep.run(wall);
            if run < sweep.length {
                let normal = wall.normal_facing(sweep.at(run), sweep.along);
                let precedes = |(other, its_piece, its_normal): (f32, PieceId, Vec2)| {
                    (run.total_cmp(&other).then(piece.cmp(&its_piece)))
                        .then(order(normal, its_normal))
                        .is_lt()
                };
                if first.is_none_or(precedes) {
                    first = Some((run, piece, normal));
                }
            }
        };
        self.walls_along(sweep, &mut offer);
        self.store.grids(swept(sweep).0, |piece, grid| {
            let stop = sweep.at(min(grid.run(sweep).0, sweep.length));
            grid.walls(Rect::around(stop, sweep.radius + grid.layout.size), &mut |wall| {
                offer(piece, wall);
                true
            })
        });
        first
    }
}
