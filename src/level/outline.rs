//! A level's outlines, for drawing.

use super::{Level, PieceId, shape::Shape, wall::Wall};
use crate::{Stroke, Vector};
use alloc::vec::Vec;

impl Level {
    /// Every wall with the piece it belongs to, oldest piece first. A tile grid gives the faces
    /// between its solid and open tiles. It allocates, so keep the list until the level changes.
    ///
    /// ```
    /// use drove::{Level, Stroke};
    ///
    /// let mut level = Level::new();
    /// let rock = level.add_circle([1.0, 2.0], 3.0)?;
    /// assert_eq!(level.outlines(), [(rock, Stroke::Circle([1.0, 2.0], 3.0))]);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn outlines<P: Vector<2>>(&self) -> Vec<(PieceId, Stroke<P>)> {
        let mut outlines = Vec::new();
        self.strokes(&mut |piece, wall| {
            let (a, b) = (P::from(wall.a.into()), P::from(wall.b.into()));
            let round = wall.bulge > 0.0;
            outlines.push((
                piece,
                if round { Stroke::Circle(a, wall.bulge) } else { Stroke::Line(a, b) },
            ));
        });
        outlines
    }

    fn strokes(&self, visit: &mut dyn FnMut(PieceId, &Wall)) {
        for (&piece, shape) in &self.store.pieces {
            shape.walls(|wall| visit(piece, &wall));
            if let Shape::Tiles(grid) = shape {
                grid.walls(grid.bounds().grown(grid.layout.size), &mut |wall| {
                    visit(piece, wall);
                    true
                });
            }
        }
    }
}
