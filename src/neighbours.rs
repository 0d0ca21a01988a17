//! The neighbour index, as a game sees it.

use crate::behaviour::{Sums, SumsKernel};
use crate::index::{Columns, Filter, Reach, Scanner, Search, Sorter, Tree};
use crate::math::{MAX_LENGTH, all_in_range, clamp, refill};
use crate::types::{Error, Location, MAX_AGENTS, Up, Vector};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::marker::PhantomData;
use glam::Vec3;
use smallvec::SmallVec;

/// Finds points near other points: an R*-tree, fast enough to rebuild in every frame.
///
/// Use your own, or read the last step's through [`Steering::neighbours`](crate::Steering::neighbours).
/// Queries are exact, use every axis, and do not depend on the order of the input.
///
/// ```
/// let mut index = drove::NeighbourIndex::new();
/// index.rebuild([(1, [0.0, 0.0]), (2, [3.0, 4.0]), (3, [30.0, 0.0])])?;
/// assert_eq!(index.within([0.0, 0.0], 10.0)[..], [(1, 0.0), (2, 5.0)]);
/// assert_eq!(index.nearest([28.0, 0.0], 1)[..], [(3, 2.0)]);
/// # Ok::<(), drove::Error>(())
/// ```
#[doc(alias("NeighborIndex", "spatial_hash", "proximity_grid", "KdTree"))]
pub struct NeighbourIndex<V> {
    pub(crate) points: Points,
    /// Converts queries to the axes of the stored points. For a game's own index it is `Up::Z`,
    /// which changes nothing; the index of a `Steering` holds ground coordinates.
    pub(crate) up: Up,
    scratch: Scratch,
    vector: PhantomData<fn() -> V>,
}

/// What one point's neighbours add up to, from [`NeighbourIndex::scan`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbourhood<V> {
    /// How many other points are nearer than the radius.
    pub count: u32,
    /// [`behaviour::separation`](crate::behaviour::separation) from them, at strength 1.
    pub separation: V,
    /// The mean of the offsets to them; zero if there are none.
    pub mean_offset: V,
    /// The mean of their velocities; zero if there are none.
    pub mean_velocity: V,
}

#[derive(Debug, Default)]
pub(crate) struct Points {
    pub tree: Tree,
    /// In the order given, those left out of the tree included.
    pub ids: Arc<Vec<u64>>,
    pub skipped: Vec<u64>,
    /// Working memory, for a world that wraps.
    folded: Vec<Location>,
}

impl Clone for Points {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.tree.clone_from(&source.tree);
        self.ids.clone_from(&source.ids);
        self.skipped.clone_from(&source.skipped);
    }
}

#[derive(Default)]
struct Scratch {
    ids: Vec<u64>,
    locations: Vec<Location>,
    sorter: Sorter,
    scanner: Scanner<Sums>,
    given: Vec<Vec3>,
    velocities: Columns,
}

impl<V> NeighbourIndex<V> {
    /// Moves the origin to `offset`, which is in ground coordinates.
    pub(crate) fn shift(&mut self, offset: Vec3) {
        let Scratch { locations, sorter, .. } = &mut self.scratch;
        let packets = &self.points.tree.packets;
        refill(locations, self.points.ids.iter().map(|_| Location::new(Vec3::NAN, 0)));
        for (ordinal, &source) in packets.sources.iter().enumerate() {
            locations[source as usize].position =
                crate::math::shifted(packets.positions.at(ordinal), offset);
        }
        self.points.rebuild_bare(locations, sorter);
    }

    /// An empty index.
    ///
    /// See [`rebuild`](Self::rebuild) for an example.
    #[must_use]
    pub fn new() -> Self {
        Self {
            points: Points::default(),
            up: Up::Z,
            scratch: Scratch::default(),
            vector: PhantomData,
        }
    }

    /// How many points it holds.
    #[must_use]
    pub fn len(&self) -> usize {
        self.points.tree.packets.len()
    }

    /// Whether it holds none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The ids that were left out: a position that is not finite or is beyond 1e15, or in a step
    /// any [invalid](crate::Status::Invalid) agent.
    ///
    /// See [`rebuild`](Self::rebuild) for an example.
    #[must_use]
    pub fn skipped(&self) -> &[u64] {
        &self.points.skipped
    }

    /// Replaces the contents with these ids and positions, in O(n log n). A bad position is
    /// [`skipped`](Self::skipped). Ids need not be unique, but they break ties.
    ///
    /// ```
    /// # use drove::NeighbourIndex;
    /// let mut coins = NeighbourIndex::new();
    /// coins.rebuild([(1, [0.0, 0.0]), (2, [5.0, 0.0]), (3, [f32::NAN, 0.0])])?;
    /// assert_eq!((coins.len(), coins.skipped()), (2, &[3][..]));
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooManyAgents`] past [`MAX_AGENTS`]; the index is then as it was.
    pub fn rebuild<const N: usize>(
        &mut self,
        points: impl IntoIterator<Item = impl Borrow<(u64, V)>>,
    ) -> Result<(), Error>
    where
        V: Vector<N>,
    {
        let Scratch { ids, locations, sorter, .. } = &mut self.scratch;
        ids.clear();
        locations.clear();
        for point in points {
            let &(id, position) = point.borrow();
            if ids.len() == MAX_AGENTS {
                return Err(Error::TooManyAgents { limit: MAX_AGENTS });
            }
            locations.push(Location::new(self.up.inward(position), 0));
            ids.push(id);
        }
        core::mem::swap(ids, Arc::make_mut(&mut self.points.ids));
        self.points.rebuild_bare(locations, sorter);
        Ok(())
    }

    /// The id and distance of every point no farther than `radius` from `point`: nearest first,
    /// ties by id. A point that is not finite has no neighbours.
    ///
    /// ```
    /// # use drove::NeighbourIndex;
    /// let mut enemies = NeighbourIndex::new();
    /// enemies.rebuild([(1, [3.0, 0.0]), (2, [0.0, 1.0]), (3, [9.0, 9.0])])?;
    /// let blast = enemies.within([0.0, 0.0], 4.0);
    /// let damage: Vec<_> = blast.iter().map(|&(id, distance)| (id, 4.0 - distance)).collect();
    /// assert_eq!(damage, [(2, 3.0), (1, 1.0)]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    #[doc(alias("query_radius", "neighbors"))]
    pub fn within<const N: usize>(&self, point: V, radius: f32) -> SmallVec<[(u64, f32); 16]>
    where
        V: Vector<N>,
    {
        self.points.tree.within(&self.points.ids, self.up.inward(point), radius)
    }

    /// The id and distance of the `k` points nearest to `point`, or of all if there are fewer:
    /// nearest first, ties by id.
    ///
    /// ```
    /// # use drove::NeighbourIndex;
    /// let mut enemies = NeighbourIndex::new();
    /// enemies.rebuild([(1, [3.0, 0.0]), (2, [0.0, 1.0]), (3, [9.0, 9.0])])?;
    /// let struck_by_lightning = enemies.nearest([0.0, 0.0], 2);
    /// assert_eq!(struck_by_lightning[..], [(2, 1.0), (1, 3.0)]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "knn")]
    pub fn nearest<const N: usize>(&self, point: V, k: usize) -> SmallVec<[(u64, f32); 16]>
    where
        V: Vector<N>,
    {
        self.points.tree.nearest(&self.points.ids, self.up.inward(point), k)
    }

    /// Sums up the neighbours of every point at once, with SIMD: many times faster than calling
    /// [`within`](Self::within) for each.
    ///
    /// `velocities` go with the points in the order given to [`rebuild`](Self::rebuild); missing or
    /// bad ones count as zero. `each` is called once for every point that the index holds, with
    /// that point's place in the same order.
    ///
    /// ```
    /// let mut index = drove::NeighbourIndex::new();
    /// index.rebuild([(10, [0.0, 0.0]), (11, [1.0, 0.0])])?;
    /// let mut pushes = [[0.0; 2]; 2];
    /// index.scan(3.0, [[0.0, 1.0], [0.0, 2.0]], |i, around| pushes[i] = around.separation);
    /// assert_eq!(pushes, [[-2.0, 0.0], [2.0, 0.0]]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn scan<const N: usize>(
        &mut self,
        radius: f32,
        velocities: impl IntoIterator<Item = impl Borrow<V>>,
        mut each: impl FnMut(usize, Neighbourhood<V>),
    ) where
        V: Vector<N>,
    {
        let (up, scratch) = (self.up, &mut self.scratch);
        let velocities = velocities.into_iter().take(self.points.ids.len());
        scratch.given.clear();
        scratch.given.extend(velocities.map(|velocity| up.inward(*velocity.borrow())));
        scratch.given.resize(self.points.ids.len(), Vec3::ZERO);
        scratch.scan(&mut self.points.tree, radius, &mut |sources, sums| {
            for (&source, sums) in sources.iter().zip(sums) {
                let around = Neighbourhood {
                    count: sums.count.saturating_sub(1),
                    separation: up.outward(sums.separation),
                    mean_offset: up.outward(sums.offset),
                    mean_velocity: up.outward(sums.velocity),
                };
                each(source as usize, around);
            }
        });
    }
}

impl Points {
    /// Indexes those `locations` whose positions are in range. There is one for each id.
    pub fn rebuild<'a>(
        &'a mut self,
        mut locations: &'a [Location],
        extent: impl Fn(usize, &Location) -> f32 + Copy + Sync,
        walkers_only: bool,
        sorter: &mut Sorter,
    ) {
        let (space, usable) =
            (self.tree.space, |location: &Location| all_in_range(location.position));
        if space.wraps() {
            let fold = |location: &Location| {
                if usable(location) {
                    Location { position: space.fold(location.position), ..*location }
                } else {
                    *location
                }
            };
            refill(&mut self.folded, locations.iter().map(fold));
            locations = &self.folded;
        }
        self.tree.rebuild((locations, &self.ids), extent, walkers_only, sorter);
        self.skipped.clear();
        if self.tree.packets.len() < locations.len() {
            let bad =
                locations.iter().zip(self.ids.iter()).filter(|(location, _)| !usable(location));
            self.skipped.extend(bad.map(|(_, &id)| id));
        }
    }

    pub fn rebuild_bare(&mut self, locations: &[Location], sorter: &mut Sorter) {
        self.rebuild(locations, |_, _| 0.0, false, sorter);
    }
}

impl Scratch {
    /// Calls `take` on one batch of points at a time, with their sources and their sums.
    fn scan(&mut self, tree: &mut Tree, radius: f32, take: &mut dyn FnMut(&[u32], &[Sums])) {
        let sources = &tree.packets.sources;
        // A loop of nothing but scattered reads lets their cache misses overlap.
        let given = &self.given[..];
        self.velocities.fill(sources.len(), |ordinal| given[sources[ordinal] as usize]);
        tree.is_3d |= self.velocities.mend(sources.len());
        let reach = Reach::ball(clamp(radius, 0.0, 4.0 * MAX_LENGTH));
        let kernel = SumsKernel {
            search: &|_| Search { reach, cap: usize::MAX, filter: Filter::All },
            velocities: Some(&self.velocities),
            excluded: &[],
        };
        self.scanner
            .scan(tree, &tree.packets, &kernel, |first, sums, ()| take(&sources[first..], sums));
    }
}

impl<V> Default for NeighbourIndex<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V> Clone for NeighbourIndex<V> {
    fn clone(&self) -> Self {
        Self { points: self.points.clone(), up: self.up, ..Self::new() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.points.clone_from(&source.points);
        self.up = source.up;
    }
}

impl<V> fmt::Debug for NeighbourIndex<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NeighbourIndex").field("len", &self.len()).finish_non_exhaustive()
    }
}
