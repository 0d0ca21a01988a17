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

type Entry = GeomWithData<Rectangle<[f32; 3]>, u32>;

/// Solids by serial number. A clone shares them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Airspace {
    solids: Arc<BTreeMap<u32, Solid>>,
    tree: Arc<RTree<Entry>>,
}

impl FromIterator<(u32, Solid)> for Airspace {
    fn from_iter<I: IntoIterator<Item = (u32, Solid)>>(solids: I) -> Self {
        let mut airspace =
            Self { solids: Arc::new(solids.into_iter().collect()), ..Self::default() };
        airspace.build();
        airspace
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
        self.build();
    }

    pub fn remove(&mut self, serial: u32) -> bool {
        let found = Arc::make_mut(&mut self.solids).remove(&serial).is_some();
        self.build();
        found
    }

    /// Bulk-loads afresh: rstar's insertion multiplies three lengths, which can overflow.
    fn build(&mut self) {
        let entry = |(&serial, solid): (&u32, &Solid)| {
            Entry::new(
                Rectangle::from_corners(
                    (solid.low - solid.radius).into(),
                    (solid.high + solid.radius).into(),
                ),
                serial,
            )
        };
        self.tree = Arc::new(RTree::bulk_load(self.solids.iter().map(entry).collect()));
    }

    /// The solids that may be within `reach` of `point`, oldest first, in ground coordinates.
    pub fn near(&self, up: Up, point: Vec3, reach: f32) -> impl Iterator<Item = Solid> {
        let centre: Vec3 = up.outward(point);
        let region = AABB::from_corners((centre - reach).into(), (centre + reach).into());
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
