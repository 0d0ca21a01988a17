//! Tile grids: one bit a tile, read as long runs of wall.

use super::Level;
use super::digest::Digest;
use super::plane::Rect;
use super::wall::{Sweep, Wall};
use crate::Vector;
use crate::math::{max, min};
use alloc::vec::Vec;
use glam::Vec2;

/// Where a tile grid lies and how large it is, for [`Level::add_tiles`].
///
/// The tile in column `i` and row `j` covers x from `i` to `i + 1` and y from `j` to `j + 1`,
/// times the tile size, plus the origin. Everything outside the grid is solid, unless it is
/// [opened](Self::with_open_outside).
///
/// ```
/// use drove::{Level, Tiles};
///
/// let hut = Tiles::new(4, 4, 2.0).with_origin([10.0, 10.0]).with_open_outside();
/// let mut level = Level::new();
/// level.add_tiles(hut, |column, row| column == 0 || row == 0)?;
/// assert!(level.line_of_sight([0.0, 0.0], [30.0, 0.0], 0.5));
/// # Ok::<(), drove::LevelError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiles {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) size: f32,
    pub(crate) origin: Vec2,
    pub(crate) enclosed: bool,
}

impl Tiles {
    /// A grid of square tiles, each `size` across, with its least corner at (0, 0).
    ///
    /// ```
    /// # use drove::{Level, Tiles};
    /// let mut level = Level::new();
    /// level.add_tiles(Tiles::new(20, 15, 32.0), |_, _| false)?; // a room of 640 by 480 pixels
    /// assert!(level.line_of_sight([10.0, 10.0], [630.0, 470.0], 0.0));
    /// assert!(!level.line_of_sight([10.0, 10.0], [650.0, 470.0], 0.0));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn new(columns: usize, rows: usize, size: f32) -> Self {
        Self { columns, rows, size, origin: Vec2::ZERO, enclosed: true }
    }

    /// Puts the grid's least corner at `origin`.
    ///
    /// See [`Tiles`] for an example.
    #[must_use]
    pub fn with_origin(self, origin: impl Vector<2>) -> Self {
        Self { origin: super::point(origin), ..self }
    }

    /// Leaves the ground outside the grid walkable, as a level made of several grids needs.
    ///
    /// See [`Tiles`] for an example.
    #[must_use]
    pub fn with_open_outside(self) -> Self {
        Self { enclosed: false, ..self }
    }

    /// Words of storage in a row.
    pub(crate) fn stride(&self) -> usize {
        self.columns.div_ceil(64)
    }
}

/// Columns read at once: one less than a word, as each is compared with the one before.
const STRIP: i32 = 63;

/// A long sweep is cut into stages of this many tiles, so that it can stop at the first wall.
const STAGE: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub layout: Tiles,
    /// A bit is set where a tile differs from the outside, so all that is out of range reads zero.
    pub words: Vec<u64>,
    /// A digest of the layout alone.
    pub frame: u64,
    pub digest: u64,
    per_size: f32,
}

impl Grid {
    /// The layout has been checked, and `words` has a stride for each row.
    pub fn new(layout: Tiles, words: Vec<u64>) -> Self {
        let frame = Digest(layout.enclosed.into()).point(layout.origin).number(layout.size);
        let frame = frame.word(layout.columns as u64).word(layout.rows as u64).0;
        let digest = (0..).zip(&words).fold(frame, |sum, (i, &word)| sum ^ Digest(i).word(word).0);
        Self { layout, words, frame, digest, per_size: 1.0 / layout.size }
    }

    pub fn fill(layout: Tiles, solid: &mut dyn FnMut(usize, usize) -> bool) -> Self {
        let mut words = alloc::vec![0; layout.stride() * layout.rows];
        for (row, words) in words.chunks_exact_mut(layout.stride()).enumerate() {
            for column in 0..layout.columns {
                words[column / 64] |=
                    u64::from(solid(column, row) != layout.enclosed) << (column % 64);
            }
        }
        Self::new(layout, words)
    }

    pub fn flip(&mut self, column: usize, row: usize) {
        let index = row * self.layout.stride() + column / 64;
        let before = self.words[index];
        self.words[index] ^= 1 << (column % 64);
        let place = Digest(index as u64);
        self.digest ^= place.word(before).0 ^ place.word(self.words[index]).0;
    }

    #[inline]
    pub fn is_solid(&self, column: i32, row: i32) -> bool {
        (self.window(column, row) & 1 == 1) != self.layout.enclosed
    }

    #[inline]
    pub fn covers(&self, point: Vec2) -> bool {
        let (column, row) = self.tile_at(point);
        self.is_solid(column, row)
    }

    pub fn bounds(&self) -> Rect {
        let high = self.corner(self.layout.columns as i32, self.layout.rows as i32);
        Rect { low: self.layout.origin, high }
    }

    #[inline]
    fn corner(&self, column: i32, row: i32) -> Vec2 {
        self.layout.origin + Vec2::new(column as f32, row as f32) * self.layout.size
    }

    /// The tile under `point`, or one in the ring just outside the grid.
    #[inline]
    fn tile_at(&self, point: Vec2) -> (i32, i32) {
        /// Adding this rounds to a whole number and leaves it in the low bits, faster than a cast.
        const WHOLE: f32 = (3 << 22) as f32;
        const { assert!(Level::MAX_TILES < 1 << 22, "tile numbers must fit those bits") };
        let local = (point - self.layout.origin) * self.per_size;
        let held = |x: f32, count: usize| {
            let x = min(max(x, -1.0), count as i32 as f32);
            let nearest = x + WHOLE;
            nearest.to_bits() as i32 - WHOLE.to_bits() as i32 - i32::from(nearest - WHOLE > x)
        };
        (held(local.x, self.layout.columns), held(local.y, self.layout.rows))
    }

    /// The bits of 64 tiles of `row`, from `column` on.
    #[inline]
    fn window(&self, column: i32, row: i32) -> u64 {
        if row as u32 >= self.layout.rows as u32 {
            return 0;
        }
        let stride = self.layout.stride();
        let words = &self.words[row as usize * stride..][..stride];
        let word = |index: i32| words.get(index as u32 as usize).copied().unwrap_or(0);
        word(column >> 6) >> (column & 63) | word((column >> 6) + 1) << 1 << (63 - (column & 63))
    }

    /// Visits the faces between solid and open tiles inside `area`, joined into runs and cut off
    /// at the first tile edge beyond it. Stops, with `false`, when `visit` returns that.
    #[inline]
    pub fn walls(&self, area: Rect, visit: &mut impl FnMut(&Wall) -> bool) -> bool {
        // Most bodies, most of the time, are among open tiles alone.
        self.is_open(area) || self.faces(self.tile_at(area.low), self.tile_at(area.high), visit)
    }

    /// Whether `area` is small, and all its tiles are open.
    #[inline(always)]
    pub fn is_open(&self, area: Rect) -> bool {
        let ((left, bottom), (right, top)) = (self.tile_at(area.low), self.tile_at(area.high));
        let (rows, stride) = (self.layout.rows as i32, self.layout.stride());
        // Nearly every body is inside the grid, within one word of each of three rows at most.
        if (left ^ right) >> 6 == 0
            && (left | bottom | (rows - 1 - top) | (top - bottom) | (bottom + 2 - top)) >= 0
            && (left as usize) < self.layout.columns
        {
            let within = u64::MAX << (left & 63) & u64::MAX >> (63 - (right & 63));
            let word = |row: i32| self.words[row as usize * stride + (left >> 6) as usize];
            let [a, b, c] = [word(bottom), word((bottom + 1).min(top)), word(top)];
            return (if self.layout.enclosed { !(a & b & c) } else { a | b | c }) & within == 0;
        }
        right - left < STRIP && {
            let within = (2u64 << (right - left).max(0)) - 1;
            let open = if self.layout.enclosed { within } else { 0 };
            (bottom..top + 1).all(|row| self.window(left, row) & within == open)
        }
    }

    fn faces(
        &self,
        (mut left, bottom): (i32, i32),
        (right, top): (i32, i32),
        visit: &mut impl FnMut(&Wall) -> bool,
    ) -> bool {
        loop {
            let last = right.min(left + STRIP - 1);
            let within = (1u64 << (last - left + 1)) - 1;
            // Between strips, the face after the last column is this strip's too.
            let between = if last < right { within } else { within >> 1 };
            let (mut below, mut rising) = (0, 0);
            let mut starts = [0i16; 64];
            for row in bottom..=top + 1 {
                let here = if row <= top { self.window(left, row) } else { below };
                let mut level = if row > bottom { (here ^ below) & within } else { 0 };
                while level != 0 {
                    let first = level.trailing_zeros() as i32;
                    let end = first + (level >> first).trailing_ones() as i32;
                    level &= u64::MAX << end;
                    let (a, b) = (self.corner(left + first, row), self.corner(left + end, row));
                    if !visit(&Wall { a, b, along: Vec2::X, bulge: 0.0 }) {
                        return false;
                    }
                }
                let upright = if row <= top { (here ^ here >> 1) & between } else { 0 };
                let mut changed = upright ^ rising;
                while changed != 0 {
                    let bit = changed.trailing_zeros() as usize;
                    changed &= changed - 1;
                    if upright >> bit & 1 == 1 {
                        starts[bit] = row as i16;
                        continue;
                    }
                    let column = left + bit as i32 + 1;
                    let (a, b) =
                        (self.corner(column, starts[bit].into()), self.corner(column, row));
                    if !visit(&Wall { a, b, along: Vec2::Y, bulge: 0.0 }) {
                        return false;
                    }
                }
                (below, rising) = (here, upright);
            }
            if last >= right {
                return true;
            }
            left = last + 1;
        }
    }

    /// How far `sweep` gets among these tiles, and how many stages it took to find out.
    pub fn run(&self, sweep: &Sweep) -> (f32, u32) {
        let reach = sweep.radius + super::plane::slack(sweep.from, self.layout.size);
        let (mut enter, mut leave) = (0.0, sweep.length);
        let bounds = self.bounds().grown(reach);
        if !bounds.holds(sweep.from) || !bounds.holds(sweep.at(leave)) {
            for axis in 0..2 {
                if sweep.along[axis] != 0.0 {
                    let reached = |side: Vec2| (side[axis] - sweep.from[axis]) / sweep.along[axis];
                    let (a, b) = (reached(bounds.low), reached(bounds.high));
                    (enter, leave) = (max(enter, min(a, b)), min(leave, max(a, b)));
                }
            }
        }
        let stage = max(STAGE * self.layout.size, reach);
        let (mut run, mut stages) = (f32::INFINITY, 0);
        // The count ends a sweep so long that rounding swallows its stages.
        while enter <= leave && stages < Level::MAX_TILES as u32 {
            stages += 1;
            let end = min(enter + stage, leave);
            self.walls(Rect::spanning(sweep.at(enter), sweep.at(end)).grown(reach), &mut |wall| {
                run = min(run, sweep.run(wall));
                true
            });
            if run <= end || end >= leave {
                break;
            }
            enter = end;
        }
        (run, stages)
    }
}
