//! Going to a point, and how much room those who go to the same point need.

use super::progress::Progress;
use super::{Aim, ArrivalMode, Intent, Luck, Memory, World};
use crate::math::{Dice, limit, max, min, sqrt};
use crate::types::{Body, Status};
use alloc::vec::Vec;
use glam::Vec3;
use hashbrown::HashTable;

/// The share of its disc that a group fills when it packs without pushing.
const FILL: f32 = 0.6;
/// A group that already fits its disc still draws in to this scale, until its members touch.
const LOOSEST: f32 = 0.85;
/// How many times the width of its disc a group in single file fans out over.
const FAN: f32 = 2.5;

#[inline]
pub(super) fn move_to(world: &World<'_>, body: &Body, point: Vec3) -> Intent {
    let point = world.space.image(point, body.position);
    let acceptance = body.acceptance_or(world.params(body).motion.acceptance_radius);
    Intent {
        shared_goal: point,
        arrival: ArrivalMode::Gather,
        ..Intent::towards(point, acceptance)
    }
}

/// An agent whose order was dropped as it arrived stays one of its party, so that those still to
/// come rest against it and do not shove it aside.
#[inline]
pub(super) fn idle(body: &Body, memory: &Memory) -> Intent {
    let intent = Intent::stand(body, Status::Idle);
    match memory.progress.resting_for() {
        Some(shared_goal) => {
            Intent { aim: Aim::Sleep, arrival: ArrivalMode::Gather, shared_goal, ..intent }
        }
        None => intent,
    }
}

type Cell = [i32; 2];

/// Sums over the members of a group. Offsets are from each member's own meeting point.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: f32,
    /// Of squared radii.
    area: f32,
    offset: Vec3,
    squared_offset: f32,
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.area += other.area;
        self.offset += other.offset;
        self.squared_offset += other.squared_offset;
    }
}

/// Agents that gather at one point.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    /// Of the disc that they need.
    pub radius: f32,
    /// From the meeting point to their centroid.
    centroid: Vec3,
    /// The scale that shrinks them, as they now stand, to fit the disc.
    shrink: f32,
}

impl Group {
    fn new(tally: &Tally) -> Self {
        let (radius, centroid) = (sqrt(tally.area / FILL), tally.offset / tally.count);
        // A disc's radius is the root of twice its mean squared distance from the centre.
        let spread =
            sqrt(max(2.0 * (tally.squared_offset / tally.count - centroid.length_squared()), 0.0));
        Self { radius, centroid, shrink: min(radius / spread, LOOSEST) }
    }

    /// Heads a member for its berth, unless a wall is in the way.
    pub fn lead_to_berth(&self, world: &World<'_>, body: &Body, intent: &mut Intent) {
        let (ground, centre) = (world.ground_for(body), intent.destination);
        let luck = world.luck(body.agent, Luck::Temperament).within_unit(body.flies);
        let berth = centre + self.berth(body.movable(body.position - centre), body.radius, luck);
        let berth = ground.clip(centre, berth, body.radius);
        if ground.is_clear(body.position, berth, body.radius) {
            intent.via = berth;
        }
    }

    /// Where in the disc a member at `offset` from the meeting point belongs. Those in front go on
    /// past the point; if they stopped on it, the rest would pile up on one side.
    /// A group that is strung out fans across the disc, each by its `luck`, a point in the unit disc.
    fn berth(&self, offset: Vec3, body_radius: f32, luck: Vec3) -> Vec3 {
        let (room, along) =
            (max(self.radius - 2.0 * body_radius, 0.0), limit(self.centroid / self.radius, 1.0));
        let across =
            (luck - along * luck.dot(along)) * (FAN * room * (1.0 - self.shrink / LOOSEST));
        limit((offset - self.centroid) * self.shrink + across, room)
    }
}

struct Entry {
    cell: Cell,
    tally: Tally,
}

/// The groups of this step, by the cell of their meeting point.
#[derive(Default)]
pub(crate) struct Gatherings {
    table: HashTable<u32>,
    entries: Vec<Entry>,
    /// For each entry, the group made of it and the cells round it.
    groups: Vec<Group>,
    cell_size: f32,
}

fn hash(cell: Cell) -> u64 {
    Dice::new(0, u64::from(cell[0] as u32) << 32 | u64::from(cell[1] as u32), 0).bits()
}

/// Only agents that have noticed a mate are counted, so that separate goals cost nothing.
#[inline(always)]
fn is_member(intent: &Intent, progress: &Progress) -> bool {
    intent.arrival == ArrivalMode::Gather && progress.has_company()
}

impl Gatherings {
    pub fn clear(&mut self) {
        self.table.clear();
        self.entries.clear();
    }

    /// `order` lists the agents in the index's order.
    pub fn count(
        &mut self,
        world: &World<'_>,
        order: &[u32],
        memories: &[Memory],
        intents: &[Intent],
    ) {
        let as_member = |body: &Body| {
            Some(&intents[body.agent])
                .filter(|intent| is_member(intent, &memories[body.agent].progress))
        };
        let members = world.bodies.iter_from(0).filter(|body| as_member(body).is_some());
        self.cell_size = members.fold(0.0, |size, body| max(size, 2.0 * body.radius));
        if self.cell_size == 0.0 {
            return;
        }
        for body in order.iter().map(|&agent| world.body(agent as usize)) {
            let Some(&Intent { aim, destination, shared_goal: meeting, .. }) = as_member(&body)
            else {
                continue;
            };
            let centre = if aim == Aim::Point { destination } else { meeting };
            let (cell, offset) = (
                self.cell_of(world, meeting),
                body.movable(world.space.offset(centre, body.position)),
            );
            let index = self.find(cell).unwrap_or_else(|| {
                let index = self.entries.len();
                self.entries.push(Entry { cell, tally: Tally::default() });
                self.table.insert_unique(hash(cell), index as u32, |&i| {
                    hash(self.entries[i as usize].cell)
                });
                index
            });
            let own = Tally {
                count: 1.0,
                area: body.radius * body.radius,
                offset,
                squared_offset: offset.length_squared(),
            };
            self.entries[index].tally.add(&own);
        }
        self.groups.clear();
        for &Entry { cell: [x, y], .. } in &self.entries {
            let mut tally = Tally::default();
            let around = (0..9)
                .filter_map(|i| self.find([x.wrapping_add(i % 3 - 1), y.wrapping_add(i / 3 - 1)]));
            around.for_each(|index| tally.add(&self.entries[index].tally));
            self.groups.push(Group::new(&tally));
        }
    }

    fn cell_of(&self, world: &World<'_>, point: Vec3) -> Cell {
        (world.space.fold(point).truncate() / self.cell_size).to_array().map(|x| x as i32)
    }

    fn find(&self, cell: Cell) -> Option<usize> {
        self.table.find(hash(cell), |&i| self.entries[i as usize].cell == cell).map(|&i| i as usize)
    }

    #[inline]
    pub(super) fn group_of(
        &self,
        world: &World<'_>,
        intent: &Intent,
        progress: &Progress,
    ) -> Option<&Group> {
        if !is_member(intent, progress) {
            return None;
        }
        Some(&self.groups[self.find(self.cell_of(world, intent.shared_goal))?])
    }
}
