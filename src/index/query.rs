//! Exact queries about one point.

use super::bounds::Bounds;
use super::packets::PACKET;
use super::search::Reach;
use super::tree::Tree;
use crate::math::wide::with_simd;
use crate::math::{MAX_LENGTH, all_in_range, max, min, sqrt};
use glam::Vec3;
use smallvec::SmallVec;

/// Farther than any two indexed points can be apart.
const EVERYWHERE: f32 = 4.0 * MAX_LENGTH;
/// The relative error of a square root and of a shift by the wrap period, by which queries are
/// widened.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Ids with their distances.
pub(crate) type Found = SmallVec<[(u64, f32); 16]>;

impl Tree {
    /// Replaces `packets` with those that may hold a point within `reach` of `point`, in order.
    pub fn packets_near(&self, point: Vec3, reach: Reach, packets: &mut SmallVec<[u32; 512]>) {
        let axes = reach.along_axes().min(Vec3::splat(EVERYWHERE));
        let axes = axes + (axes + self.space.period) * ROUNDING;
        let query = Bounds::at(self.space.fold(point));
        packets.clear();
        for shift in self.images(&query, axes) {
            with_simd!(self.simd, simd => self.search(simd, &query.shifted(shift), axes, |some| {
                packets.extend_from_slice(some);
                true
            }));
        }
        packets.sort_unstable();
        packets.dedup();
    }

    /// Visits, in ordinal order, the source of each point within `radius` plus its own extent of
    /// `point`.
    pub fn for_each_within(&self, point: Vec3, radius: f32, mut visit: impl FnMut(usize)) {
        let (mut packets, points) = (SmallVec::new(), &self.packets);
        self.packets_near(point, Reach::ball(radius), &mut packets);
        let point = self.space.fold(point);
        for ordinal in packets.iter().flat_map(|&packet| points.list[packet as usize].ordinals()) {
            let reach = radius + points.extents[ordinal];
            if self.space.offset(point, points.positions.at(ordinal)).length_squared()
                <= reach * reach
            {
                visit(points.sources[ordinal] as usize);
            }
        }
    }

    /// Every point no farther than `radius`, in ordinal order. `ids` is indexed by source.
    fn collect(&self, ids: &[u64], point: Vec3, radius: f32) -> Found {
        let (mut packets, mut found) = (SmallVec::new(), Found::new());
        self.packets_near(point, Reach::ball(radius), &mut packets);
        let point = self.space.fold(point);
        for ordinal in
            packets.iter().flat_map(|&packet| self.packets.list[packet as usize].ordinals())
        {
            let distance =
                sqrt(self.space.offset(point, self.packets.positions.at(ordinal)).length_squared());
            if distance <= radius {
                found.push((ids[self.packets.sources[ordinal] as usize], distance));
            }
        }
        found
    }

    pub fn within(&self, ids: &[u64], point: Vec3, radius: f32) -> Found {
        if !(all_in_range(point) && radius >= 0.0) {
            return Found::new();
        }
        let mut found = self.collect(ids, point, radius);
        found.sort_unstable_by_key(nearest_first);
        found
    }

    /// Widens a box query until it holds `k` points.
    pub fn nearest(&self, ids: &[u64], point: Vec3, k: usize) -> Found {
        let k = k.min(self.packets.len());
        if k == 0 || !all_in_range(point) {
            return Found::new();
        }
        let mut radius = self.first_radius(self.space.fold(point), k);
        let mut found = self.collect(ids, point, radius);
        while found.len() < k && radius < EVERYWHERE {
            radius = max(2.0 * radius, f32::MIN_POSITIVE);
            found = self.collect(ids, point, radius);
        }
        if found.len() > k {
            found.select_nth_unstable_by_key(k, nearest_first);
            found.truncate(k);
        }
        found.sort_unstable_by_key(nearest_first);
        found.shrink_to_fit();
        found
    }

    /// A radius likely to hold about `k` points, judged from a packet close to `point`.
    fn first_radius(&self, point: Vec3, k: usize) -> f32 {
        let packet = &self.packets.list[self.packet_close_to(point)];
        let mut distances = [f32::INFINITY; PACKET];
        for (distance, ordinal) in distances.iter_mut().zip(packet.ordinals()) {
            *distance = self.packets.positions.at(ordinal).distance(point);
        }
        distances.sort_unstable_by(f32::total_cmp);
        let radius = distances[k.min(packet.len as usize) - 1];
        if radius > 0.0 || k <= packet.len as usize {
            return radius;
        }
        // The point is on a lone agent or a small pile, which says nothing about the spacing.
        min(self.bounds.size().max_element() / self.packets.len() as f32, EVERYWHERE)
    }
}

/// A sort key. Distances are never negative, so their bits sort in the same order as their values.
fn nearest_first(&(id, distance): &(u64, f32)) -> (u32, u64) {
    (distance.to_bits(), id)
}
