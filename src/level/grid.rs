//! Tile grids: one bit a tile, read as long runs of wall, and four more for terrain once it is used.

use super::digest::Digest;
use super::journal::{Edit, Effect};
use super::plane::{Rect, order};
use super::tiles::Tiles;
use super::wall::{Sweep, Wall};
use crate::math::{max, min};
use crate::types::{MAX_TILES, TERRAINS};
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use core::ops::Range;
use glam::Vec2;

/// Columns read at once: one less than a word, as each is compared with the one before.
const STRIP: i32 = 63;

/// A long sweep is cut into stages of this many tiles, so that it can stop at the first wall.
const STAGE: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub layout: Tiles,
    /// A bit is set where a tile differs from the outside, so all that is out of range reads zero.
    pub words: Vec<u64>,
    /// For each of `words`, the four bits of its tiles' terrains. Empty while all are terrain 0.
    pub planes: Vec<[u64; 4]>,
    /// How many tiles have each terrain. Terrain 0 is not counted.
    counts: [u32; TERRAINS],
    /// A digest of the layout alone.
    frame: u64,
    pub digest: u64,
    per_size: f32,
}

impl Grid {
    /// For each bit of a terrain's number, the set of terrains that have it.
    pub const TERRAIN_PLANES: [u16; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];

    /// The layout has been checked, and `words` has a stride for each row.
    pub fn new(layout: Tiles, words: Vec<u64>) -> Self {
        let frame = frame_of(layout);
        let digest = (0..).zip(&words).fold(frame, |sum, (i, &word)| sum ^ Digest(i).word(word).0);
        let (planes, counts) = (Vec::new(), [0; TERRAINS]);
        Self { layout, words, planes, counts, frame, digest, per_size: 1.0 / layout.size }
    }

    /// The same tiles in a `layout` that differs only in its origin.
    pub fn moved_to(&self, layout: Tiles) -> Self {
        let frame = frame_of(layout);
        Self { layout, frame, digest: self.digest ^ self.frame ^ frame, ..self.clone() }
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

    /// The grid with the terrains in `planes`, which is empty or as long as its `words`.
    #[cfg(feature = "serde")]
    pub fn with_terrain(mut self, planes: &[[u64; 4]]) -> Self {
        for (index, word) in planes.iter().enumerate() {
            let (row, first) = (index / self.layout.stride(), index % self.layout.stride() * 64);
            let painted = word.iter().fold(0, |any, plane| any | plane);
            let bits = (0..64).take_while(|bit| painted >> bit != 0);
            for bit in bits.take(self.layout.columns - first) {
                self.set_terrain(first + bit, row, terrain_in(word, bit));
            }
        }
        self
    }

    pub fn set_terrain(&mut self, column: usize, row: usize, terrain: u8) -> [Edit; 2] {
        self.planes.resize(self.words.len(), [0; 4]);
        let word = &mut self.planes[row * self.layout.stride() + column / 64];
        let old = terrain_in(word, column % 64);
        for (bit, plane) in word.iter_mut().enumerate() {
            *plane ^= u64::from((old ^ terrain) >> bit & 1) << (column % 64);
        }
        [(old, false), (terrain, true)].map(|(terrain, added)| {
            let edit = self.edit(column, row, 1 + u64::from(terrain), added, Effect::Reprices);
            if terrain != 0 {
                let count = &mut self.counts[usize::from(terrain)];
                *count = if added { *count + 1 } else { *count - 1 };
                self.digest ^= Digest(row as u64).word(column as u64).word(terrain.into()).0;
            }
            edit
        })
    }

    fn edit(&self, column: usize, row: usize, what: u64, added: bool, effect: Effect) -> Edit {
        let item = Digest(self.frame).word(column as u64).word(row as u64).word(what).0;
        Edit { item, added, area: self.tile(column as i32, row as i32), effect }
    }

    fn tile(&self, column: i32, row: i32) -> Rect {
        Rect { low: self.corner(column, row), high: self.corner(column + 1, row + 1) }
    }

    /// The set of terrains that its tiles have, leaving out 0.
    pub fn terrains(&self) -> u16 {
        self.counts.iter().rev().fold(0, |set, &count| set << 1 | u16::from(count > 0))
    }

    #[inline]
    pub fn terrain(&self, column: i32, row: i32) -> u8 {
        if column as u32 >= self.layout.columns as u32 || row as u32 >= self.layout.rows as u32 {
            return 0;
        }
        let word = self.planes.get(row as usize * self.layout.stride() + column as usize / 64);
        word.map_or(0, |word| terrain_in(word, column as usize % 64))
    }

    #[inline]
    pub fn terrain_at(&self, point: Vec2) -> u8 {
        let (column, row) = self.tile_at(point);
        self.terrain(column, row)
    }

    /// [`Self::terrain_at`] for `points` that are given by axis.
    #[inline]
    pub fn terrains_at<const N: usize>(&self, points: &[[f32; N]; 2]) -> [u8; N] {
        let [columns, rows] = self.indices(points);
        core::array::from_fn(|i| self.terrain(columns[i], rows[i]))
    }

    /// Visits the stretches of one terrain in the part `shares` of a line, each with the share at
    /// which it ends. The walk from tile to tile is Amanatides and Woo's (1987).
    #[inline]
    pub fn stretches(
        &self,
        from: Vec2,
        to: Vec2,
        shares: Range<f32>,
        visit: &mut impl FnMut(u8, f32),
    ) {
        let line = to - from;
        let (mut column, mut row) = self.tile_at(from + line * shares.start);
        let last = self.tile_at(from + line * shares.end);
        let (across, up) = ((last.0 - column).signum(), (last.1 - row).signum());
        let (mut terrain, rate) = (self.terrain(column, row), line.recip());
        let mut share = shares.start;
        while (column, row) != last {
            let exit = self.corner(column + across.max(0), row + up.max(0));
            let leaves = (exit - from) * rate;
            // Without a branch, which a slanting line would mispredict at every other tile.
            let sideways = (row == last.1) | (column != last.0) & (leaves.x < leaves.y);
            (column, row) =
                select_unpredictable(sideways, (column + across, row), (column, row + up));
            let next = self.terrain(column, row);
            if next != terrain {
                share = min(max(if sideways { leaves.x } else { leaves.y }, share), shares.end);
                visit(core::mem::replace(&mut terrain, next), share);
            }
        }
        visit(terrain, shares.end);
    }

    /// As [`walls`](Self::walls), for the faces between tiles whose terrain is in `set` and the rest.
    pub fn terrain_faces(
        &self,
        set: u16,
        area: Rect,
        visit: &mut impl FnMut(&Wall) -> bool,
    ) -> bool {
        // The outside reads as terrain 0, so the faces are sought of whichever side lacks that.
        let set = if set & 1 == 0 { set } else { !set } & self.terrains();
        let members = |word: &[u64; 4]| {
            let is = |terrain: u32| {
                let agrees =
                    |bit: usize| if terrain >> bit & 1 == 1 { word[bit] } else { !word[bit] };
                (0..4).fold(u64::MAX, |all, bit| all & agrees(bit))
            };
            let rest = core::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)));
            rest.take_while(|&set| set != 0).fold(0, |any, set| any | is(set.trailing_zeros()))
        };
        let window = |column, row| self.window_of(&self.planes, members, column, row);
        set == 0 || self.faces(window, self.tile_at(area.low), self.tile_at(area.high), visit)
    }

    /// The solid tile of the grid that is nearest to `point`, of those at or next to it.
    pub fn solid_tile_by(&self, point: Vec2) -> Option<(usize, usize)> {
        let (column, row) = self.tile_at(point);
        let around = (0..9).map(|i| (column + i % 3 - 1, row + i / 3 - 1));
        let solid = around.filter(|&(column, row)| self.is_solid(column, row));
        let (column, row) = solid.min_by(|a, b| {
            let (a, b) = (self.tile(a.0, a.1), self.tile(b.0, b.1));
            a.distance(point).total_cmp(&b.distance(point)).then(order(a.low, b.low))
        })?;
        let within = |index: i32, count| usize::try_from(index).ok().filter(|&index| index < count);
        within(column, self.layout.columns).zip(within(row, self.layout.rows))
    }

    pub fn flip(&mut self, column: usize, row: usize) -> [Edit; 1] {
        let index = row * self.layout.stride() + column / 64;
        let before = self.words[index];
        self.words[index] ^= 1 << (column % 64);
        let place = Digest(index as u64);
        self.digest ^= place.word(before).0 ^ place.word(self.words[index]).0;
        let solid = self.is_solid(column as i32, row as i32);
        [self.edit(column, row, 0, solid, if solid { Effect::Blocks } else { Effect::Reprices })]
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
        (self.index_along(0, point.x), self.index_along(1, point.y))
    }

    /// The same for lists of coordinates, which are along x and y by turns.
    #[inline(always)]
    fn indices<const N: usize, const M: usize>(&self, lists: &[[f32; N]; M]) -> [[i32; N]; M] {
        let mut tiles = [[0; N]; M];
        for (list, (tiles, places)) in tiles.iter_mut().zip(lists).enumerate() {
            tiles
                .iter_mut()
                .zip(places)
                .for_each(|(tile, &x)| *tile = self.index_along(list % 2, x));
        }
        tiles
    }

    /// The same for one coordinate.
    #[inline(always)]
    fn index_along(&self, axis: usize, x: f32) -> i32 {
        /// Adding this rounds to a whole number and leaves it in the low bits, faster than a cast.
        const WHOLE: f32 = (3 << 22) as f32;
        const { assert!(MAX_TILES < 1 << 22, "tile numbers must fit those bits") };
        let count = [self.layout.columns, self.layout.rows][axis] as i32 as f32;
        let x = min(max((x - self.layout.origin[axis]) * self.per_size, -1.0), count);
        let nearest = x + WHOLE;
        nearest.to_bits() as i32 - WHOLE.to_bits() as i32 - i32::from(nearest - WHOLE > x)
    }

    /// The bits of 64 tiles of `row`, from `column` on.
    #[inline]
    fn window(&self, column: i32, row: i32) -> u64 {
        self.window_of(&self.words, |&word| word, column, row)
    }

    #[inline]
    fn window_of<T>(&self, words: &[T], bits: impl Fn(&T) -> u64, column: i32, row: i32) -> u64 {
        if row as u32 >= self.layout.rows as u32 {
            return 0;
        }
        let stride = self.layout.stride();
        let words = &words[row as usize * stride..][..stride];
        let word = |index: i32| words.get(index as u32 as usize).map_or(0, &bits);
        word(column >> 6) >> (column & 63) | word((column >> 6) + 1) << 1 << (63 - (column & 63))
    }

    /// Visits the faces between solid and open tiles inside `area`, joined into runs and cut off
    /// at the first tile edge beyond it. Stops, with `false`, when `visit` returns that.
    #[inline]
    pub fn walls(&self, area: Rect, visit: &mut impl FnMut(&Wall) -> bool) -> bool {
        // Most bodies, most of the time, are among open tiles alone.
        let window = |column, row| self.window(column, row);
        let (low, high) = (self.tile_at(area.low), self.tile_at(area.high));
        self.is_open(low, high) || self.faces(window, low, high, visit)
    }

    /// A bit for each box that is large, or has a solid tile. `sides` are left, bottom, right and top.
    #[inline]
    pub fn shut<const N: usize>(&self, sides: &[[f32; N]; 4]) -> u64 {
        let tiles = self.indices(sides);
        let is_open =
            |i: usize| self.is_open((tiles[0][i], tiles[1][i]), (tiles[2][i], tiles[3][i]));
        (0..N).rfold(0, |bits, i| bits << 1 | u64::from(!is_open(i)))
    }

    /// Whether the tiles from one corner to the other are few, and all open.
    #[inline(always)]
    fn is_open(&self, (left, bottom): (i32, i32), (right, top): (i32, i32)) -> bool {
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
            (bottom..top + 1).fold(0, |differ, row| differ | self.window(left, row) ^ open) & within
                == 0
        }
    }

    fn faces(
        &self,
        window: impl Fn(i32, i32) -> u64,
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
                let here = if row <= top { window(left, row) } else { below };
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
        while enter <= leave && stages < MAX_TILES as u32 {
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

fn frame_of(layout: Tiles) -> u64 {
    let frame = Digest(layout.enclosed.into()).point(layout.origin).number(layout.size);
    frame.word(layout.columns as u64).word(layout.rows as u64).0
}

#[inline]
fn terrain_in(word: &[u64; 4], bit: usize) -> u8 {
    word.iter().rev().fold(0, |terrain, plane| terrain << 1 | (plane >> bit & 1) as u8)
}
