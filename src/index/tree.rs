//! The R*-tree over packets.
//!
//! rstar decides which packets share a node. Its nodes are then copied into rows of eight boxes,
//! so that a query tests eight children at once and a clone is a few `memcpy`s.

use super::bounds::{Bounds, Shape};
use super::order::{Sorter, location_of, survey};
use super::packets::{PACKET, Packets};
use super::row::Row;
use crate::math::threads::{self, BATCH};
use crate::math::wide::{LANES, with_simd};
use crate::math::{Space, clone_by_field, min, set_len};
use crate::types::Location;
use alloc::vec::Vec;
use fearless_simd::{Level, prelude::*, u32x8};
use glam::Vec3;
use rstar::{
    AABB, ParentNode, Point, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams,
};

/// Nodes that a search can have yet to visit: eight and a further row for each level of the tallest tree.
const STACK: usize = 128;
/// It reports packets once it has this many.
const HANDFUL: usize = 32;

/// Up to eight children of a node.
#[derive(Clone, Copy, Debug)]
struct Branch {
    boxes: Row,
    children: [u32; LANES],
    /// Whether the node goes on in the next branch.
    continues: bool,
    /// Whether the children are packets. If not, each is the first row of a node.
    has_packets: bool,
}

impl Branch {
    const EMPTY: Self =
        Self { boxes: Row::EMPTY, children: [0; LANES], continues: false, has_packets: false };

    fn set(&mut self, lane: usize, child: u32, bounds: &Bounds) {
        self.children[lane] = child;
        self.boxes.set(lane, bounds);
    }
}

/// Packets, and the tree that finds them.
#[derive(Debug)]
pub(crate) struct Tree {
    pub packets: Packets,
    /// For each packet, the boxes round its first eight bodies and round the rest.
    pub(super) halves: Vec<[Bounds; 2]>,
    rows: Vec<Branch>,
    /// The least of the packets' extents.
    pub(super) least_extent: f32,
    pub bounds: Bounds,
    pub shape: Shape,
    /// Whether heights matter. If not, kernels skip them.
    pub is_3d: bool,
    pub space: Space,
    pub simd: Level,
}
clone_by_field!(Tree { packets, halves, rows, least_extent, bounds, shape, is_3d, space, simd });

impl Default for Tree {
    fn default() -> Self {
        Self {
            packets: Packets::default(),
            halves: Vec::new(),
            least_extent: 0.0,
            rows: Vec::new(),
            bounds: Bounds::EMPTY,
            shape: Shape::GROUND,
            is_3d: false,
            space: Space::default(),
            simd: Level::try_detect().unwrap_or(Level::baseline()),
        }
    }
}

/// `P` is a tuple, for the reason given in `level/tree.rs`.
struct Leaf<P: Point> {
    packet: u32,
    envelope: AABB<P>,
}

impl<P: Point + Copy> RTreeObject for Leaf<P> {
    type Envelope = AABB<P>;
    fn envelope(&self) -> Self::Envelope {
        self.envelope
    }
}

struct WideNodes;

impl RTreeParams for WideNodes {
    const MIN_SIZE: usize = 4;
    const MAX_SIZE: usize = 16;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

impl Tree {
    /// Builds the tree over the `locations` that are in range, which must already be folded into
    /// `self.space`. `ids` has one for each, and `extent` is given each with its index. With `walkers_only`,
    /// the Hilbert order ignores height.
    pub fn rebuild(
        &mut self,
        (locations, ids): (&[Location], &[u64]),
        extent: impl Fn(usize, &Location) -> f32 + Copy + Sync,
        walkers_only: bool,
        sorter: &mut Sorter,
    ) {
        let order = self.order(locations, ids, walkers_only, sorter);
        self.packets.fill(order.len(), move |ordinal| {
            let source = location_of(order[ordinal]);
            let location = &locations[source];
            (location.position, extent(source, location), source as u32)
        });
        self.packets.cut(self.simd, 0..order.len(), 0, self.shape);
        self.build();
    }

    fn order<'a>(
        &mut self,
        locations: &[Location],
        ids: &[u64],
        walkers_only: bool,
        sorter: &'a mut Sorter,
    ) -> &'a [u64] {
        let (count, bounds) = survey(locations);
        self.shape =
            if walkers_only { Shape::GROUND } else { bounds.shape(count as f32 / PACKET as f32) };
        self.is_3d = bounds.low.z < bounds.high.z;
        sorter.sort(self.simd, (locations, ids), count, &bounds, self.shape)
    }

    /// Builds the tree over the packets as they now stand.
    pub(super) fn build(&mut self) {
        self.clear_and_measure();
        self.bounds = match self.shape {
            // These fit in the root, so there is nothing for rstar to decide.
            _ if self.halves.len() <= LANES => self.fill_root(),
            Shape::Flat(u, v) => self.bulk_load(|at| (at[u], at[v])),
            Shape::Solid => self.bulk_load(|at| (at.x, at.y, at.z)),
        };
    }

    fn clear_and_measure(&mut self) {
        let (packets, halves) = (&self.packets, &mut self.halves);
        set_len(halves, packets.list.len(), [Bounds::EMPTY; 2]);
        let (level, jobs) = (self.simd, halves.chunks_mut(BATCH).zip(packets.list.chunks(BATCH)));
        threads::run_all(jobs, |(halves, list)| {
            with_simd!(level, simd => for (halves, packet) in halves.iter_mut().zip(list) {
                *halves = packets.bounds_of_halves(simd, packet);
            })
        });
        self.least_extent =
            packets.list.iter().map(|packet| packet.extent).fold(f32::INFINITY, min);
        self.rows.clear();
    }

    /// The argument for [`Wide::offset_to`](crate::math::wide::Wide::offset_to).
    #[inline(always)]
    pub fn wrap(&self) -> Option<&Space> {
        self.space.wraps().then_some(&self.space)
    }

    /// The box round a packet's bodies.
    #[inline(always)]
    pub fn bounds_of(&self, packet: usize) -> Bounds {
        let [first, second] = &self.halves[packet];
        first.union(second)
    }

    fn fill_root(&mut self) -> Bounds {
        let (mut root, mut all) = (Branch { has_packets: true, ..Branch::EMPTY }, Bounds::EMPTY);
        for packet in 0..self.halves.len() {
            let bounds = self.bounds_of(packet);
            root.set(packet, packet as u32, &bounds);
            all = all.union(&bounds);
        }
        self.rows.push(root);
        all
    }

    fn bulk_load<P: Point + Copy>(&mut self, corner: impl Fn(Vec3) -> P) -> Bounds {
        let leaves = (0..self.halves.len()).map(|packet| {
            let Bounds { low, high } = self.bounds_of(packet);
            Leaf { packet: packet as u32, envelope: AABB::from_corners(corner(low), corner(high)) }
        });
        let tree = RTree::<_, WideNodes>::bulk_load_with_params(leaves.collect());
        self.flatten(tree.root())
    }

    fn flatten<P: Point + Copy>(&mut self, node: &ParentNode<Leaf<P>>) -> Bounds {
        let first = self.rows.len();
        let last = first + node.children().len().saturating_sub(1) / LANES;
        // In an R-tree no node has both sorts of child.
        let has_packets = matches!(node.children().first(), Some(RTreeNode::Leaf(_)));
        self.rows.resize(last, Branch { continues: true, has_packets, ..Branch::EMPTY });
        self.rows.push(Branch { has_packets, ..Branch::EMPTY });
        let mut all = Bounds::EMPTY;
        for (i, child) in node.children().iter().enumerate() {
            let (child, bounds) = match child {
                RTreeNode::Leaf(leaf) => (leaf.packet, self.bounds_of(leaf.packet as usize)),
                RTreeNode::Parent(parent) => (self.rows.len() as u32, self.flatten(parent)),
            };
            self.rows[first + i / LANES].set(i % LANES, child, &bounds);
            all = all.union(&bounds);
        }
        all
    }

    /// Calls `found` on the packets within `reach` of `query` along every axis, some at a time and in
    /// any order. Stops and returns false as soon as `found` does. `reach` must be finite.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        query: &Bounds,
        reach: Vec3,
        mut found: impl FnMut(&[u32]) -> bool,
    ) -> bool {
        let (mut stack, mut depth) = ([0; STACK], usize::from(!self.rows.is_empty()));
        let (mut packets, mut count) = ([0; HANDFUL + LANES], 0);
        while depth > 0 {
            let row = &self.rows[stack[depth - 1] as usize];
            if row.continues {
                stack[depth - 1] += 1;
            } else {
                depth -= 1;
            }
            // With no branch for each child, which would often be mispredicted.
            let near = row.boxes.near(simd, query, reach);
            let children = u32x8::load_array(simd, row.children).compress(*near);
            let number = near.to_bitmask().count_ones() as usize;
            if !row.has_packets {
                children.store_slice(&mut stack[depth..][..LANES]);
                depth += number;
            } else {
                children.store_slice(&mut packets[count..][..LANES]);
                count += number;
            }
            if (count >= HANDFUL || depth == 0) && !found(&packets[..core::mem::take(&mut count)]) {
                return false;
            }
        }
        true
    }

    /// The packet reached by always taking the child whose box is nearest. The tree must not be empty.
    pub(super) fn packet_close_to(&self, point: Vec3) -> usize {
        let (mut index, mut best) = (0, (f32::INFINITY, None));
        loop {
            let row = &self.rows[index];
            for lane in 0..LANES {
                let Bounds { low, high } = row.boxes.get(lane);
                let distance = (low - point).max(point - high).max(Vec3::ZERO).length_squared();
                if distance < best.0 {
                    best = (distance, Some(row.children[lane] as usize));
                }
            }
            if row.continues {
                index += 1;
            } else if let Some(node) = best.1.filter(|_| !row.has_packets) {
                (index, best) = (node, (f32::INFINITY, None));
            } else {
                return best.1.unwrap_or(0);
            }
        }
    }

    /// The shifts that bring each copy of `query` in a wrapping world within `reach` of the tree.
    pub fn images(&self, query: &Bounds, reach: Vec3) -> smallvec::SmallVec<[Vec3; 8]> {
        let mut shifts = smallvec::smallvec![Vec3::ZERO];
        for axis in (0..3).filter(|&axis| self.space.period[axis] > 0.0) {
            let (period, so_far) = (self.space.period[axis], shifts.len());
            for by in [period, -period] {
                let near = query.low[axis] + by - self.bounds.high[axis] <= reach[axis]
                    && self.bounds.low[axis] - (query.high[axis] + by) <= reach[axis];
                for i in (0..so_far).filter(|_| near) {
                    let mut shift: Vec3 = shifts[i];
                    shift[axis] = by;
                    shifts.push(shift);
                }
            }
        }
        shifts
    }
}
