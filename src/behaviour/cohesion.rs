//! The centre of a group.

use crate::index::{PACKET, Packet, Reach, Tree};
use crate::math::{all_in_range, flat, refill};
use crate::types::{Vector, narrow, widen};
use alloc::vec::Vec;
use core::borrow::Borrow;
use glam::Vec3;
use smallvec::SmallVec;

/// The centroid of an agent and its neighbours; alone, its own position.
///
/// `neighbours` must not include the agent itself. Those that are not finite are left out.
///
/// ```
/// let centre = drove::behaviour::cohesion_centroid([0.0, 0.0], [[3.0, 0.0], [0.0, 6.0]]);
/// assert_eq!(centre, [1.0, 2.0]);
/// ```
#[must_use]
pub fn cohesion_centroid<V: Vector<N>, const N: usize>(
    position: V,
    neighbours: impl IntoIterator<Item = impl Borrow<V>>,
) -> V {
    let mut mean = Mean::default();
    let points = neighbours.into_iter().map(|other| widen(*other.borrow()));
    for point in points.chain([widen(position)]).filter(|&point| all_in_range(point)) {
        mean.add(point, 1);
    }
    narrow(mean.value())
}

/// A running mean, in double precision so that a large herd far from the origin does not drift.
#[derive(Default)]
struct Mean {
    sum: [f64; 3],
    count: u32,
}

impl Mean {
    #[inline]
    fn add(&mut self, total: Vec3, count: u32) {
        for (sum, part) in self.sum.iter_mut().zip(total.to_array()) {
            *sum += f64::from(part);
        }
        self.count += count;
    }

    fn value(&self) -> Vec3 {
        Vec3::from(self.sum.map(|sum| (sum / f64::from(self.count.max(1))) as f32))
    }
}

/// For each packet, the sum of its points' offsets from the low corner of its box. A packet wholly
/// within reach is then added in one step, so a wide herd radius is cheap and needs no cap.
#[derive(Default)]
pub(crate) struct Totals(Vec<Vec3>);

impl Totals {
    pub fn measure(&mut self, tree: &Tree) {
        let packets = tree.packets.list.iter().enumerate();
        let total = |(index, packet): (usize, &Packet)| {
            let low = tree.bounds_of(index).low;
            packet.ordinals().map(|ordinal| tree.packets.positions.at(ordinal) - low).sum()
        };
        refill(&mut self.0, packets.map(total));
    }

    /// The offset from `point` to the centroid of the points within `reach`, and their number. With
    /// a `tag`, only points that have it count.
    pub fn centroid(
        &self,
        tree: &Tree,
        point: Vec3,
        reach: Reach,
        tag: Option<u64>,
    ) -> (Vec3, u32) {
        let (mut packets, mut mean) = (SmallVec::new(), Mean::default());
        tree.packets_near(point, reach, &mut packets);
        let point = tree.space.fold(point);
        let within = |offset: Vec3| match reach.height {
            Some(height) => {
                (flat(offset).length_squared() < reach.radius * reach.radius)
                    & (offset.z.abs() <= height)
            }
            None => offset.length_squared() < reach.radius * reach.radius,
        };
        for index in packets.into_iter().map(|packet| packet as usize) {
            let (packet, bounds) = (&tree.packets.list[index], tree.bounds_of(index));
            if tag.is_some_and(|tag| packet.tag != tag) {
                continue;
            }
            let (low, high) = (bounds.low - point, bounds.high - point);
            let farthest = low.abs().max(high.abs());
            if within(farthest) && tree.space.offset(Vec3::ZERO, farthest) == farthest {
                mean.add(self.0[index] + low * packet.len as f32, packet.len);
                continue;
            }
            let (mut total, mut count) = (Vec3::ZERO, 0);
            for ordinal in packet.ordinals().take(PACKET) {
                let offset = tree.space.offset(point, tree.packets.positions.at(ordinal));
                let counts = u32::from(within(offset));
                (total, count) = (total + offset * counts as f32, count + counts);
            }
            mean.add(total, count);
        }
        (mean.value(), mean.count)
    }
}
