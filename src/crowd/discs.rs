//! The disc that each group needs round its point, and where in it each member belongs.

use crate::level::plane::floor;
use crate::math::{Dice, clamp, max, min, refill, sqrt, unit_and_length};
use alloc::vec::Vec;
use glam::{I64Vec3, Mat2, Vec3};
use hashbrown::HashTable;

/// The share of its disc that a group fills when it packs without pushing.
const FILL: f32 = 0.6;
/// A latecomer keeps to its own side of the sleepers, unless their centroid is off the goal on that
/// side by this share of their radius.
const LOPSIDED: f32 = 0.1;
/// It goes round them until its place is within the angle of this cosine.
const ABREAST: f32 = 0.9;
/// Lengths are summed in whole steps, this many to a cell, so that their order changes no bit.
const STEPS: f32 = 128.0;
/// The most steps in an offset, which keeps the sums in range.
const FARTHEST: f32 = (1 << 19) as f32;

/// An agent that gathers at a point.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub goal: Vec3,
    /// From its goal to itself.
    pub offset: Vec3,
    pub radius: f32,
    /// The difference in height at which goals are on different floors.
    pub storey: f32,
    pub asleep: bool,
}

impl Member {
    /// Members that are equal in this are in one cell, and each would do to stand for it.
    #[inline(always)]
    fn key(&self) -> [u32; 5] {
        [self.goal.x, self.goal.y, self.goal.z, self.radius, self.storey].map(f32::to_bits)
    }
}

/// A [`Tally`] in whole steps.
#[derive(Default)]
struct Sums {
    count: i64,
    area: i64,
    area_asleep: i64,
    offset_asleep: I64Vec3,
    offset: I64Vec3,
    moments: I64Vec3,
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, member: &Member, step: f32) {
        let lengths = member.offset.extend(member.radius) / step;
        let [x, y, z, radius] = lengths.to_array().map(|x| clamp(x, -FARTHEST, FARTHEST) as i64);
        let (offset, area) = (I64Vec3::new(x, y, z), radius * radius);
        self.count += 1;
        self.area += area;
        self.offset += offset;
        self.moments += I64Vec3::new(x * x, y * y, x * y);
        if member.asleep {
            self.area_asleep += area;
            self.offset_asleep += offset * area;
        }
    }

    fn tally(&self, step: f32) -> Tally {
        Tally {
            count: self.count as f32,
            area: self.area as f32 * step * step,
            area_asleep: self.area_asleep as f32 * step * step,
            offset_asleep: self.offset_asleep.as_vec3() * step * step * step,
            offset: self.offset.as_vec3() * step,
            moments: self.moments.as_vec3() * step * step,
        }
    }
}

/// Sums over members. Offsets are from each member's own goal.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: f32,
    /// Of squared radii.
    area: f32,
    area_asleep: f32,
    /// Weighted by area.
    offset_asleep: Vec3,
    offset: Vec3,
    /// Of x², y² and xy.
    moments: Vec3,
}

fn moments(Vec3 { x, y, .. }: Vec3) -> Vec3 {
    Vec3::new(x * x, y * y, x * y)
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.area += other.area;
        self.area_asleep += other.area_asleep;
        self.offset_asleep += other.offset_asleep;
        self.offset += other.offset;
        self.moments += other.moments;
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Disc {
    pub radius: f32,
    /// The radius that the sleepers fill.
    pub core: f32,
    /// From the goal to their centroid.
    bulge: Vec3,
    /// From the goal to the centroid of the members.
    centroid: Vec3,
    /// The map that shapes the members, as they now stand, into the disc.
    reshape: Mat2,
}

impl Disc {
    fn new(tally: &Tally) -> Self {
        let (radius, centroid) = (sqrt(tally.area / FILL), tally.offset / tally.count);
        let variance = tally.moments / tally.count - moments(centroid);
        // The map is the inverse square root of the covariance, in which a body counts for its size.
        let size = tally.area / tally.count;
        let unit = 0.25 * radius * radius;
        let (xx, yy, xy) = (
            (max(variance.x, 0.0) + size) / unit,
            (max(variance.y, 0.0) + size) / unit,
            variance.z / unit,
        );
        let root = sqrt(max(xx * yy - xy * xy, f32::EPSILON));
        let scale = 1.0 / (root * sqrt(xx + yy + 2.0 * root));
        let reshape = Mat2::from_cols_array(&[yy + root, -xy, -xy, xx + root]) * scale;
        Self {
            radius,
            core: sqrt(tally.area_asleep / FILL),
            bulge: tally.offset_asleep / max(tally.area_asleep, f32::MIN_POSITIVE),
            centroid,
            reshape,
        }
    }

    /// Where a member at `offset` from the goal belongs. Those in front go on past the goal; if they
    /// stopped on it, the rest would pile up on one side. Latecomers go where the sleepers are fewest.
    pub fn place(&self, offset: Vec3, body_radius: f32) -> Vec3 {
        let (from_centroid, late) =
            (offset - self.centroid, self.core / max(self.radius, body_radius));
        let early = (self.reshape * from_centroid.truncate()).extend(from_centroid.z);
        let side = 0.5 * (unit_and_length(offset).0 * self.core - self.bulge / LOPSIDED);
        let place = early * (1.0 - late) + side * late;
        let (way, length) = unit_and_length(place);
        way * max(min(length, self.radius - 2.0 * body_radius), self.core)
    }

    /// The point to head for from `offset`, to get to `place` round the sleepers.
    pub fn way_round(&self, offset: Vec3, place: Vec3) -> Vec3 {
        let ((out, distance), to) = (unit_and_length(offset), unit_and_length(place).0);
        let cosine = min(self.core / distance, 1.0);
        if self.core == 0.0 || out.dot(to) >= ABREAST * cosine {
            return place;
        }
        let side = unit_and_length(to - out * out.dot(to)).0;
        offset + (side * cosine - out * sqrt(1.0 - cosine * cosine)) * distance
    }
}

/// A box in the grid for one size of body: its width is the power of two above the body's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    /// The exponent of that power.
    size: u32,
    at: [i32; 3],
}

impl Cell {
    fn of(member: &Member, size: u32) -> Self {
        let width = f32::from_bits(size << 23);
        let at = member.goal / Vec3::new(width, width, member.storey);
        Self { size, at: at.to_array().map(floor) }
    }

    fn own(member: &Member) -> Self {
        Self::of(member, (4.0 * member.radius).to_bits() >> 23)
    }

    #[inline(always)]
    fn step(&self) -> f32 {
        f32::from_bits(self.size << 23) / STEPS
    }

    fn hash(&self) -> u64 {
        let [x, y, z] = self.at.map(|x| u64::from(x as u32));
        Dice::new(z, x << 32 | y, self.size.into()).bits()
    }
}

struct Entry {
    cell: Cell,
    /// The member with the least key.
    first: Member,
    own: Sums,
    /// Its own members and those of all other cells with the same goal.
    group: Tally,
    disc: Disc,
}

/// The discs of this step.
#[derive(Default)]
pub(crate) struct Discs {
    table: HashTable<u32>,
    entries: Vec<Entry>,
    /// Those of the cells in use, in order.
    sizes: Vec<u32>,
    /// The entries, in the order of their cells.
    order: Vec<usize>,
}

impl Discs {
    /// The order of the members changes nothing.
    pub fn measure(&mut self, members: impl Iterator<Item = Member>) {
        self.table.clear();
        self.entries.clear();
        self.sizes.clear();
        let mut last = None;
        for member in members {
            let index = match last {
                Some((key, index)) if key == member.key() => index,
                _ => self.enter(member),
            };
            let entry = &mut self.entries[index];
            entry.own.add(&member, entry.cell.step());
            last = Some((member.key(), index));
        }
        // Each entry looks in its own grid and the coarser ones, and tells the coarser ones of itself.
        refill(&mut self.order, 0..self.entries.len());
        self.order.sort_unstable_by_key(|&index| self.entries[index].cell);
        for &index in &self.order {
            let size = self.entries[index].cell.size;
            for &coarser in self.sizes.iter().filter(|&&other| other >= size) {
                let Cell { at: [x, y, z], .. } = Cell::of(&self.entries[index].first, coarser);
                for i in 0..27 {
                    let at = [(x, i % 3), (y, i / 3 % 3), (z, i / 9)]
                        .map(|(x, i)| x.wrapping_add(i - 1));
                    let Some(other) = self.find(Cell { size: coarser, at }) else { continue };
                    let (a, b) = (&self.entries[index], &self.entries[other]);
                    let apart = a.first.goal - b.first.goal;
                    // Each stands for a whole cell, so their goals may be two bodies apart.
                    let reach = 4.0 * min(a.first.radius, b.first.radius);
                    if apart.truncate().length() <= reach && apart.z.abs() <= a.first.storey {
                        let [own, others] = [a, b].map(|entry| entry.own.tally(entry.cell.step()));
                        self.entries[index].group.add(&others);
                        if coarser > size {
                            self.entries[other].group.add(&own);
                        }
                    }
                }
            }
        }
        self.entries.iter_mut().for_each(|entry| entry.disc = Disc::new(&entry.group));
    }

    /// It has no size until somebody has joined.
    pub fn of(&self, member: &Member) -> Disc {
        self.find(Cell::own(member)).map_or_else(Disc::default, |index| self.entries[index].disc)
    }

    fn find(&self, cell: Cell) -> Option<usize> {
        self.table
            .find(cell.hash(), |&i| self.entries[i as usize].cell == cell)
            .map(|&i| i as usize)
    }

    /// The entry that `member` counts toward.
    fn enter(&mut self, member: Member) -> usize {
        let cell = Cell::own(&member);
        let index = self.find(cell).unwrap_or_else(|| self.insert(cell, member));
        let first = &mut self.entries[index].first;
        if member.key() < first.key() {
            *first = member;
        }
        index
    }

    fn insert(&mut self, cell: Cell, first: Member) -> usize {
        let Self { table, entries, sizes, .. } = self;
        let (own, group, disc) = Default::default();
        entries.push(Entry { cell, first, own, group, disc });
        table.insert_unique(cell.hash(), entries.len() as u32 - 1, |&i| {
            entries[i as usize].cell.hash()
        });
        if let Err(place) = sizes.binary_search(&cell.size) {
            sizes.insert(place, cell.size);
        }
        entries.len() - 1
    }
}
