//! Spheres and boxes, for fliers. They are stored on the game's own axes.

mod detour;

use crate::math::unit_and_length;
use crate::types::Up;
use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use smallvec::SmallVec;

/// The points within `radius` of a box: a sphere if the box is a point, a box if `radius` is zero.
#[derive(Clone, Copy, Debug, PartialEq)]

pub(crate) struct Solid {
    pub low: Vec3,
    pub high: Vec3,
    pub radius: f32,
}

/// In `f64`, since rstar's insertion multiplies three lengths, which would overflow an `f32`.
type Entry = GeomWithData<Rectangle<[f64; 3]>, u32>;

fn entry(serial: u32, solid: &Solid) -> Entry {
    let [low, high] = [solid.low - solid.radius, solid.high + solid.radius].map(widened);
    Entry::new(Rectangle::from_corners(low, high), serial)
}

fn widened(point: Vec3) -> [f64; 3] {
    point.to_array().map(f64::from)
}

/// Solids by serial number. A clone shares them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Airspace {
    solids: Arc<BTreeMap<u32, Solid>>,
    tree: Arc<RTree<Entry>>,
}

impl FromIterator<(u32, Solid)> for Airspace {
    fn from_iter<I: IntoIterator<Item = (u32, Solid)>>(solids: I) -> Self {
        let solids: BTreeMap<u32, Solid> = solids.into_iter().collect();
        let entries = solids.iter().map(|(&serial, solid)| entry(serial, solid));
        Self { tree: Arc::new(RTree::bulk_load(entries.collect())), solids: Arc::new(solids) }
    }
}

impl Airspace {
    pub fn solids(&self) -> impl Iterator<Item = (u32, Solid)> {
        self.solids.iter().map(|(&serial, &solid)| (serial, solid))
    }

    pub fn is_empty(&self) -> bool {
        self.solids.is_empty()
    }

    pub fn insert(&mut self, serial: u32, solid: Solid) {
        Arc::make_mut(&mut self.solids).insert(serial, solid);
        Arc::make_mut(&mut self.tree).insert(entry(serial, &solid));
    }

    pub fn remove(&mut self, serial: u32) -> bool {
        let Some(solid) = Arc::make_mut(&mut self.solids).remove(&serial) else {
            return false;
        };
        Arc::make_mut(&mut self.tree).remove(&entry(serial, &solid));
        true
    }

    /// The solids that may be within `reach` of `point`, oldest first, in ground coordinates.
    pub fn near(&self, up: Up, point: Vec3, reach: f32) -> impl Iterator<Item = Solid> {
        let centre: Vec3 = up.outward(point);
        let region = AABB::from_corners(widened(centre - reach), widened(centre + reach));
        let mut serials: SmallVec<[u32; 16]> =
            self.tree.locate_in_envelope_intersecting(region).map(|entry| entry.data).collect();
        serials.sort_unstable();
        let solids = serials.into_iter().filter_map(|serial| self.solids.get(&serial));
        solids.map(move |solid| Solid {
            low: up.inward(solid.low),
            high: up.inward(solid.high),
            ..*solid
        })
    }
}

impl Solid {
    /// The way out from the nearest surface, and the distance to it; negative inside.
    pub fn away(&self, point: Vec3) -> (Vec3, f32) {
        let (normal, distance) = unit_and_length(point - point.max(self.low).min(self.high));
        if distance > 0.0 {
            return (normal, distance - self.radius);
        }
        let nearest = (0..6)
            .map(|face| (self.normal(face), self.beyond(face, point)))
            .reduce(|a, b| if b.1 > a.1 { b } else { a });
        nearest.map_or((Vec3::Z, 0.0), |(normal, depth)| (normal, depth - self.radius))
    }

    /// Faces 0 to 2 are the low ones, and 3 to 5 the high ones.
    fn normal(&self, face: usize) -> Vec3 {
        Vec3::AXES[face % 3] * if face < 3 { -1.0 } else { 1.0 }
    }

    fn beyond(&self, face: usize, point: Vec3) -> f32 {
        (point - if face < 3 { self.low } else { self.high }).dot(self.normal(face))
    }
}
