//! Discs of ground that cost a route extra because of the bodies there. They stop nobody.

use super::plane::{Rect, heading};
use crate::math::{max, min, sqrt};
use alloc::vec::Vec;
use glam::Vec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Toll {
    pub centre: Vec2,
    pub radius: f32,
    /// What each unit of length inside it costs on top of the ground.
    pub weight: f32,
    /// Whether it is one body that cannot move, which a route keeps its own radius from. Otherwise it
    /// is part of a jam.
    pub is_body: bool,
}

impl Toll {
    pub fn bounds(&self) -> Rect {
        Rect::around(self.centre, self.radius)
    }

    /// Orders tolls, and tells them apart.
    pub fn key(&self) -> ([u32; 4], bool) {
        ([self.centre.x, self.centre.y, self.radius, self.weight].map(f32::to_bits), self.is_body)
    }

    /// What it costs a disc of `radius` to go from `from` to `to`.
    pub fn cost(&self, from: Vec2, to: Vec2, radius: f32) -> f32 {
        let ((along, length), offset) = (heading(to - from), self.centre - from);
        let reach = if self.is_body { self.radius + radius } else { self.radius };
        let (ahead, aside) = (along.dot(offset), along.perp_dot(offset).abs());
        let half_chord = sqrt(max((reach - aside) * (reach + aside), 0.0));
        self.weight * max(min(ahead + half_chord, length) - max(ahead - half_chord, 0.0), 0.0)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Tolls {
    /// In the order of their keys.
    list: Vec<Toll>,
    tree: RTree<GeomWithData<Rectangle<[f32; 2]>, u32>>,
    pub has_bodies: bool,
}

impl Tolls {
    pub fn new(mut list: Vec<Toll>) -> Self {
        list.sort_unstable_by_key(Toll::key);
        list.dedup();
        let entries = (0..).zip(&list).map(|(index, toll)| {
            let Rect { low, high } = toll.bounds();
            GeomWithData::new(Rectangle::from_corners(low.into(), high.into()), index)
        });
        let (tree, has_bodies) =
            (RTree::bulk_load(entries.collect()), list.iter().any(|toll| toll.is_body));
        Self { list, tree, has_bodies }
    }

    pub fn list(&self) -> &[Toll] {
        &self.list
    }

    pub fn contains(&self, toll: &Toll) -> bool {
        self.list.binary_search_by_key(&toll.key(), Toll::key).is_ok()
    }

    /// Those whose bounds meet `area`, in no fixed order.
    pub fn meeting(&self, area: Rect) -> impl Iterator<Item = &Toll> {
        let found = self
            .tree
            .locate_in_envelope_intersecting(AABB::from_corners(area.low.into(), area.high.into()));
        found.map(|entry| &self.list[entry.data as usize])
    }

    /// The same, in a fixed order.
    pub fn within(&self, area: Rect, wanted: impl Fn(&Toll) -> bool) -> SmallVec<[Toll; 4]> {
        let mut found: SmallVec<[Toll; 4]> = self.meeting(area).copied().filter(wanted).collect();
        found.sort_unstable_by_key(Toll::key);
        found
    }
}
