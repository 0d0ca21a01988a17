//! Holds scans to brute force, and to the same bits at every SIMD level and input order.

use super::{Columns, Filter, Kernel, Nearest, Probe, Reach, Scanner, Search, Sorter, Tree};
use crate::behaviour::{Sums, SumsKernel};
use crate::math::Space;
use crate::math::mask::Compare;
use crate::math::wide::{greater, splat};
use crate::types::Location;
use alloc::vec::Vec;
use fastrand::Rng;
use fearless_simd::{Level, i32x8, prelude::*};
use glam::Vec3;

const COUNTS: [usize; 5] = [1, 9, 40, 200, 700];
const SIDE: f32 = 40.0;
/// [`Nearest`] ranks distances to one part in 8,192.
const RANKING_TOLERANCE: f32 = 1.0 / 4096.0;
/// The rounding of an offset across the edge of a world that wraps.
const ROUNDING: f32 = 4.0 * SIDE * f32::EPSILON;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Even,
    Solid,
    Clusters,
    Line,
    Outliers,
    MixedExtents,
    Wrapping,
}

const LAYOUTS: [Layout; 7] = [
    Layout::Even,
    Layout::Solid,
    Layout::Clusters,
    Layout::Line,
    Layout::Outliers,
    Layout::MixedExtents,
    Layout::Wrapping,
];

/// An id, a position and an extent.
type Point = (u64, Vec3, f32);

fn locations(layout: Layout, count: usize) -> Vec<Point> {
    let mut random = Rng::with_seed(count as u64);
    let location = |i: usize| {
        let even = Vec3::new(random.f32(), random.f32(), 0.0) * SIDE;
        let position = match layout {
            Layout::Solid => even.with_z(random.f32() * SIDE),
            Layout::Clusters => even / SIDE + Vec3::X * SIDE * (i % 5) as f32,
            Layout::Line => even.with_y(1.0),
            Layout::Outliers if i % 50 == 7 => even * 1e7,
            _ => even,
        };
        let extent = match layout {
            Layout::MixedExtents if i % 40 == 3 => 6.0,
            Layout::MixedExtents => random.f32() * 0.5,
            _ => 0.0,
        };
        (i as u64, position, extent)
    };
    (0..count).map(location).collect()
}

fn tree_of(layout: Layout, points: &[Point], simd: Level) -> Tree {
    let mut tree = Tree::default();
    tree.simd = simd;
    if layout == Layout::Wrapping {
        tree.space = Space::new(Vec3::new(SIDE, SIDE, 0.0));
    }
    let (ids, locations): (Vec<_>, Vec<_>) =
        points.iter().map(|&(id, at, _)| (id, Location::new(at, 0))).unzip();
    tree.rebuild((&locations, &ids), |source, _| points[source].2, false, &mut Sorter::default());
    tree
}

/// Gives the ordinals of the `k` other bodies whose surfaces are nearest, within `radius`.
struct NearestKernel {
    k: usize,
    radius: f32,
}

impl Kernel for NearestKernel {
    type Output = Vec<usize>;
    type Extra = ();

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        out: &mut [Vec<usize>],
        (): &mut (),
    ) {
        let (simd, points) = (probe.simd, &probe.tree.packets);
        let (at, wrap, live) = (probe.positions::<IS_3D>(), probe.wrap(), probe.live());
        let own = i32x8::load_array(simd, probe.lanes().map(|ordinal| ordinal as i32));
        out.iter_mut().for_each(Vec::clear);
        let mut nearest = Nearest::new(simd);
        nearest.find::<IS_3D>(
            probe,
            self.k,
            Reach::ball(self.radius),
            live,
            (Filter::All, true),
            |ordinal, _| {
                let offset = at.offset_to(points.positions.borrow().splat(simd, ordinal), wrap);
                let gap = offset.dot(offset).sqrt() - points.extents[ordinal as usize];
                let gap = greater(gap, splat(simd, 0.0));
                (gap, gap.is_le(self.radius) & !own.is_eq(ordinal as i32))
            },
        );
        for rank in 0..self.k {
            let (ordinals, found) = nearest.ordinals(rank, probe.candidates());
            for (lane, out) in out.iter_mut().enumerate() {
                out.extend(found.test(lane).then_some(ordinals[lane]));
            }
        }
    }
}

fn nearest(tree: &Tree, k: usize, radius: f32) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    let kernel = NearestKernel { k, radius };
    assert_eq!(
        Scanner::default()
            .scan(tree, &tree.packets, &kernel, |_, some, ()| found.extend_from_slice(some)),
        0
    );
    found
}

/// Each point's count, and the bits of its sums. Its position serves as its velocity.
fn sums(tree: &Tree, radius: f32) -> Vec<(u32, [[u32; 3]; 3])> {
    let velocities: &Columns = &tree.packets.positions;
    let kernel = SumsKernel {
        search: &|_| Search { reach: Reach::ball(radius), cap: usize::MAX, filter: Filter::All },
        velocities: Some(velocities),
        excluded: &[],
    };
    let mut sums = Vec::new();
    Scanner::default()
        .scan(tree, &tree.packets, &kernel, |_, some, ()| sums.extend_from_slice(some));
    let bits = |v: Vec3| v.to_array().map(f32::to_bits);
    let each = |s: &Sums| (s.count, [s.separation, s.offset, s.velocity].map(bits));
    sums.iter().map(each).collect()
}

fn every_crowd() -> impl Iterator<Item = (Layout, usize)> {
    LAYOUTS.into_iter().flat_map(|layout| COUNTS.map(|count| (layout, count)))
}

fn distance(tree: &Tree, from: usize, to: usize) -> f32 {
    let positions = &tree.packets.positions;
    tree.space.offset(positions.at(from), positions.at(to)).length()
}

#[test]
fn nearest_finds_what_brute_force_finds() {
    for (layout, count) in every_crowd() {
        let tree = tree_of(layout, &locations(layout, count), Tree::default().simd);
        for (k, radius) in [(1, 15.0), (10, 2.0), (10, 15.0), (32, 15.0)] {
            for (own, found) in nearest(&tree, k, radius).iter().enumerate() {
                let gap = |ordinal: usize| {
                    (distance(&tree, own, ordinal) - tree.packets.extents[ordinal]).max(0.0)
                };
                let others = (0..count).filter(|&ordinal| ordinal != own);
                let mut gaps: Vec<f32> = others.map(gap).filter(|&gap| gap <= radius).collect();
                gaps.sort_by(f32::total_cmp);
                gaps.truncate(k);
                let case = (layout, count, k, radius, own);
                assert_eq!(found.len(), gaps.len(), "{case:?}");
                for (rank, (&ordinal, expected)) in found.iter().zip(gaps).enumerate() {
                    let error = (gap(ordinal) - expected).abs();
                    assert!(error <= expected * RANKING_TOLERANCE + ROUNDING, "{case:?}");
                    assert!(!found[..rank].contains(&ordinal), "{case:?}");
                }
            }
        }
    }
}

#[test]
fn sums_count_what_brute_force_counts() {
    const RADIUS: f32 = 3.0;
    for (layout, count) in every_crowd() {
        let tree = tree_of(layout, &locations(layout, count), Tree::default().simd);
        for (own, (found, _)) in sums(&tree, RADIUS).into_iter().enumerate() {
            let within = |radius: f32| {
                (0..count).filter(|&ordinal| distance(&tree, own, ordinal) < radius).count() as u32
            };
            let expected = within(RADIUS - ROUNDING)..=within(RADIUS + ROUNDING);
            assert!(expected.contains(&found), "{layout:?}, {own} of {count}");
        }
    }
}

#[test]
fn neither_the_simd_level_nor_the_input_order_changes_a_bit() {
    for (layout, count) in every_crowd() {
        let mut locations = locations(layout, count);
        let best = tree_of(layout, &locations, Tree::default().simd);
        let order: Vec<_> = best.packets.sources.iter().map(|&source| u64::from(source)).collect();
        Rng::with_seed(1).shuffle(&mut locations);
        let baseline = tree_of(layout, &locations, Level::baseline());
        let case = (layout, count);
        let ids = baseline.packets.sources.iter().map(|&source| locations[source as usize].0);
        assert_eq!(order, ids.collect::<Vec<_>>(), "{case:?}");
        assert_eq!(best.halves, baseline.halves, "{case:?}");
        assert_eq!(sums(&best, 3.0), sums(&baseline, 3.0), "{case:?}");
        assert_eq!(nearest(&best, 10, 15.0), nearest(&baseline, 10, 15.0), "{case:?}");
    }
}
