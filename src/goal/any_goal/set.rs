//! The points of a `move_to_any`, and an R*-tree to find the nearest.

use crate::math::Space;
use crate::params::Rule;
use crate::types::{Error, Up};
use alloc::{boxed::Box, vec::Vec};
use glam::Vec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;

pub(crate) const MOST_GOALS: usize = 65_536;

#[derive(Debug)]
pub(crate) struct GoalSet {
    /// On the game's own axes.
    points: Vec<Vec3>,
    tree: RTree<GeomWithData<[f32; 3], u32>>,
}

impl GoalSet {
    pub fn new(points: Vec<Vec3>) -> Result<Self, Error> {
        let count = Rule::Between(0.0, MOST_GOALS as f32, "at most 65536");
        count.check("the number of points in a goal set", points.len() as f32)?;
        points.iter().try_for_each(|&point| Rule::check_point("a point of a goal set", point))?;
        let entries =
            (0..).zip(&points).map(|(index, point)| GeomWithData::new(point.to_array(), index));
        Ok(Self { tree: RTree::bulk_load(entries.collect()), points })
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The indices of its points, the nearest first. `position` is in ground coordinates.
    pub fn by_distance(
        &self,
        up: Up,
        space: Space,
        position: Vec3,
    ) -> Box<dyn Iterator<Item = u32> + '_> {
        if space.wraps() {
            // A world that wraps has no walls, so nothing but the nearest is ever wanted.
            let distance = |&(_, &point): &(u32, &Vec3)| {
                space.offset(position, up.inward(point)).length_squared().to_bits()
            };
            return Box::new(
                (0..).zip(&self.points).min_by_key(distance).map(|(index, _)| index).into_iter(),
            );
        }
        Box::new(self.tree.nearest_neighbor_iter(up.outward(position)).map(|entry| entry.data))
    }
}
