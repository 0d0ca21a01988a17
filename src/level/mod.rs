//! Walls, tiles, terrain and links: their geometry, and queries about it.

mod airspace;
mod body;
mod breakable;
mod cast;
pub(crate) mod digest;
mod exit;
mod floor;
mod grid;
mod journal;
mod link;
mod nearest;
mod outline;
mod piece;
pub(crate) mod plane;
mod polygon;
mod pool;
mod query;
#[cfg(feature = "serde")]
mod saved;
mod shape;
mod shift;
mod store;
mod terrain;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;
mod tolls;
mod tree;
mod view;
mod wall;

pub(crate) use airspace::{Airspace, Solid};
pub(crate) use body::CollisionPlane;
pub(crate) use breakable::Breakable;
pub use cast::Hit;
pub(crate) use floor::{Floor, RUN};
pub(crate) use journal::{Edit, Effect, MOST_EDITS, net_edits};
pub(crate) use link::Link;
pub(crate) use piece::{Footprint, PieceKey};
pub use query::Tile;
#[cfg(feature = "serde")]
pub(crate) use saved::{SavedLevel, SavedShape};
pub(crate) use terrain::LocalTerrain;
pub use tiles::Tiles;
pub(crate) use tolls::{Toll, Tolls};
pub(crate) use view::LevelView;
pub(crate) use wall::{Sweep, Wall};

pub use crate::types::PieceId;

use crate::{BorrowPoint, LevelError, Vector};
use alloc::{sync::Arc, vec::Vec};
use core::fmt;
use glam::Vec2;
use grid::Grid;
use pool::CachePool;
use shape::{Shape, check_length, check_terrain};
use store::Store;

/// A ground plan of solid things that walkers cannot enter and find their way round.
///
/// Pieces may overlap, and may come and go between any two steps. Behaviour depends only on what
/// is in the level, not on the order it came in. A clone costs the same however large the level;
/// the first edit after it copies what the two share.
///
/// ```
/// use drove::Level;
///
/// let mut level = Level::new();
/// level.add_bounds([-20.0, -20.0], [20.0, 20.0])?;
/// let gate = level.add_segment([0.0, -20.0], [0.0, 20.0])?;
/// assert_eq!(level.next_waypoint([-5.0, 0.0], [5.0, 0.0], 0.4), None);
///
/// level.remove(gate);
/// assert_eq!(level.next_waypoint([-5.0, 0.0], [5.0, 0.0], 0.4), Some([5.0, 0.0]));
/// # Ok::<(), drove::LevelError>(())
/// ```
#[derive(Clone, Default)]
pub struct Level {
    store: Arc<Store>,
    caches: Arc<CachePool>,
    /// Only the copy that a steering plans its routes in has any.
    tolls: Option<Arc<Tolls>>,
}

pub(crate) fn point(given: impl Vector<2>) -> Vec2 {
    Vec2::from_array(given.into())
}

impl Level {
    /// The most columns, and the most rows, in one tile grid.
    pub const MAX_TILES: usize = crate::types::MAX_TILES;

    /// The most corners in one polygon.
    pub const MAX_CORNERS: usize = crate::types::MAX_CORNERS;

    /// Open ground without end.
    ///
    /// ```
    /// # use drove::{Level, Steering, SteeringParams};
    /// # let mut steering = Steering::<[f32; 2]>::new(SteeringParams::default())?;
    /// let mut next_floor = Level::new();
    /// next_floor.add_bounds([0.0, 0.0], [40.0, 30.0])?;
    /// *steering.level_mut() = next_floor;
    /// assert!(!steering.level().is_empty());
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has no pieces.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.store.pieces.is_empty()
    }

    /// Adds a wall of no thickness, solid from both sides.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_segment([0.0, -1.0], [0.0, 1.0])?;
    /// assert!(!level.line_of_sight([-1.0, 0.0], [1.0, 0.0], 0.0));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate is NaN or beyond ±1e15.
    pub fn add_segment(
        &mut self,
        a: impl Vector<2>,
        b: impl Vector<2>,
    ) -> Result<PieceId, LevelError> {
        Ok(self.add(Shape::segment(point(a), point(b))?))
    }

    /// Adds a solid polygon, convex or not, in either winding. The first corner may be repeated
    /// at the end. Where a polygon crosses itself, the even-odd rule says what is solid.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_polygon([[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]])?;
    /// assert!(!level.line_of_sight([-1.0, 1.0], [5.0, 1.0], 0.0));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate is NaN or beyond ±1e15, or there are fewer than three distinct corners or
    /// more than [`MAX_CORNERS`](Self::MAX_CORNERS).
    pub fn add_polygon<P: Vector<2>>(
        &mut self,
        corners: impl IntoIterator<Item = impl BorrowPoint<P>>,
    ) -> Result<PieceId, LevelError> {
        Ok(self
            .add(Shape::polygon(&mut corners.into_iter().map(|corner| point(*corner.borrow())))?))
    }

    /// Adds a solid circle.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_circle([0.0, 0.0], 2.0)?;
    /// assert!(!level.line_of_sight([-5.0, 2.2], [5.0, 2.2], 0.4));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a number is NaN or beyond ±1e15, or the radius is negative.
    pub fn add_circle(
        &mut self,
        centre: impl Vector<2>,
        radius: f32,
    ) -> Result<PieceId, LevelError> {
        Ok(self.add(Shape::circle(point(centre), radius)?))
    }

    /// Adds a tile grid, asking `solid(column, row)` once about each tile. It takes a bit a tile.
    ///
    /// ```
    /// use drove::{Level, Tiles};
    ///
    /// let map = [b"..#..", b"..#..", b"....."];
    /// let mut level = Level::new();
    /// level.add_tiles(Tiles::new(5, 3, 1.0), |column, row| map[row][column] == b'#')?;
    /// assert!(level.next_waypoint([0.5, 0.5], [4.5, 0.5], 0.4).is_some());
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a side is 0 or more than [`MAX_TILES`](Self::MAX_TILES), the tile size is not positive,
    /// or the grid reaches beyond ±1e15. Then `solid` is never called.
    pub fn add_tiles(
        &mut self,
        tiles: Tiles,
        mut solid: impl FnMut(usize, usize) -> bool,
    ) -> Result<PieceId, LevelError> {
        let grid = Grid::fill(Shape::check_tiles(tiles)?, &mut solid);
        Ok(self.add(Shape::Tiles(Arc::new(grid))))
    }

    /// Makes everything outside a rectangle solid.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_bounds([0.0, 0.0], [10.0, 10.0])?;
    /// let [x, _] = level.nearest_walkable([50.0, 5.0], 1.0).unwrap();
    /// assert!((x - 9.0).abs() < 0.01);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate is NaN or beyond ±1e15, or `max` is not above `min` on both axes.
    pub fn add_bounds(
        &mut self,
        min: impl Vector<2>,
        max: impl Vector<2>,
    ) -> Result<PieceId, LevelError> {
        Ok(self.add(Shape::bounds(point(min), point(max))?))
    }

    /// Makes one tile of a grid solid or open.
    ///
    /// ```
    /// use drove::{Level, Tiles};
    ///
    /// let mut level = Level::new();
    /// let hall = level.add_tiles(Tiles::new(3, 1, 1.0), |column, _| column == 1)?;
    /// level.set_tile(hall, 1, 0, false)?;
    /// assert!(level.line_of_sight([0.5, 0.5], [2.5, 0.5], 0.4));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If the piece is not a tile grid of this level, or the tile is outside it.
    pub fn set_tile(
        &mut self,
        piece: PieceId,
        column: usize,
        row: usize,
        solid: bool,
    ) -> Result<(), LevelError> {
        if self.tile(piece, column, row)?.solid != solid {
            Arc::make_mut(&mut self.store).edit_grid(piece, |grid| grid.flip(column, row));
        }
        Ok(())
    }

    /// Sets the terrain of one tile of a grid, from 0 to 15.
    ///
    /// What a terrain means is up to each kind: see [`RouteParams`](crate::RouteParams). The first
    /// call adds four bits a tile to the grid. Where grids with terrain overlap, the later wins.
    ///
    /// ```
    /// use drove::{Level, Tiles};
    ///
    /// const ROAD: u8 = 1;
    /// let mut level = Level::new();
    /// let map = level.add_tiles(Tiles::new(20, 20, 1.0), |_, _| false)?;
    /// (0..20).try_for_each(|column| level.set_terrain(map, column, 7, ROAD))?;
    /// assert_eq!(level.terrain_at([3.5, 7.5]), ROAD);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If the piece is not a tile grid of this level, the tile is outside it, or `terrain` is over 15.
    #[doc(alias = "set_cost", alias = "paint")]
    pub fn set_terrain(
        &mut self,
        grid: PieceId,
        column: usize,
        row: usize,
        terrain: u8,
    ) -> Result<(), LevelError> {
        check_terrain("tiles", terrain)?;
        if self.tile(grid, column, row)?.terrain != terrain {
            let store = Arc::make_mut(&mut self.store);
            store.edit_grid(grid, |grid| grid.set_terrain(column, row, terrain));
        }
        Ok(())
    }

    /// Adds a polygon of ground of one terrain, from 0 to 15.
    ///
    /// Its corners are as for [`add_polygon`](Self::add_polygon). It lies over the terrain of tiles
    /// and over earlier areas, so an area of terrain 0 can bridge a river.
    ///
    /// ```
    /// use drove::{Agent, Steering, SteeringParams};
    ///
    /// let mut params = SteeringParams::new(0.4, 4.0);
    /// params.route.terrain_speed[1] = 0.25;
    /// let mut steering = Steering::new(params)?;
    /// steering.level_mut().add_area([[-9.0, -9.0], [9.0, -9.0], [0.0, 9.0]], 1)?; // a bog
    /// let moves = steering.step([Agent::new(1, [0.0, 0.0]).move_at([4.0, 0.0])], 1.0)?;
    /// assert_eq!(moves[0].velocity, [1.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`add_polygon`](Self::add_polygon), and if `terrain` is over 15.
    #[doc(alias = "region", alias = "NavMeshModifier", alias = "area type")]
    pub fn add_area<P: Vector<2>>(
        &mut self,
        corners: impl IntoIterator<Item = impl BorrowPoint<P>>,
        terrain: u8,
    ) -> Result<PieceId, LevelError> {
        let corners = &mut corners.into_iter().map(|corner| point(*corner.borrow()));
        Ok(self.add(Shape::area(corners, terrain)?))
    }

    /// Adds a one-way jump, ladder or teleporter, which routes count as `length` of `terrain`.
    ///
    /// An agent whose route takes it stops at `from` and reports
    /// [`Status::AtLink`](crate::Status::AtLink). The game moves it to `to`, at once or as a
    /// [scripted](crate::Agent::scripted) agent, and it carries on. A kind that may not enter
    /// `terrain` never takes the link, and nor does a body that fits nowhere within two radii of an end.
    ///
    /// ```
    /// use drove::{Agent, Status, Steering, SteeringParams};
    ///
    /// let mut steering = Steering::new(SteeringParams::default())?;
    /// let teleporter = steering.level_mut().add_link([0.0, 0.0], [90.0, 0.0], 1.0, 0)?;
    /// let step = steering.step([Agent::new(1, [0.0, 0.2]).move_to([99.0, 0.0])], 0.016)?[0];
    /// assert_eq!((step.status, step.piece), (Status::AtLink, Some(teleporter)));
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is NaN or beyond ±1e15, `length` is negative, or `terrain` is over 15.
    #[doc(alias = "off-mesh connection", alias = "OffMeshLink", alias = "NavigationLink")]
    pub fn add_link(
        &mut self,
        from: impl Vector<2>,
        to: impl Vector<2>,
        length: f32,
        terrain: u8,
    ) -> Result<PieceId, LevelError> {
        Ok(self.add(Shape::link(point(from), point(to), length, terrain)?))
    }

    /// Lets chasers route through a segment, polygon or circle for `extra` length, or with `None`
    /// makes it a plain wall again.
    ///
    /// A chaser whose route meets the piece attacks it in place of its target, and names it in
    /// [`Move::piece`](crate::Move::piece). The game counts the blows and [removes](Self::remove)
    /// it. Until then it is a wall to all.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// let door = level.add_segment([0.0, -1.0], [0.0, 1.0])?;
    /// level.set_breakable(door, Some(20.0))?; // worth a detour of up to 20
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If the piece is not a segment, polygon or circle of this level, or `extra` is NaN, negative
    /// or beyond 1e15.
    #[doc(alias = "destructible")]
    pub fn set_breakable(&mut self, piece: PieceId, extra: Option<f32>) -> Result<(), LevelError> {
        let shape = self.store.pieces.get(&piece).ok_or(LevelError::NoSuchPiece)?;
        if !matches!(shape, Shape::Segment(..) | Shape::Polygon(_) | Shape::Circle(..)) {
            return Err(LevelError::NotBreakable);
        }
        let extra = extra.map(|extra| check_length("breakable", "extra", extra)).transpose()?;
        if self.store.breakable.get(&piece).copied() != extra {
            Arc::make_mut(&mut self.store).set_breakable(piece, extra);
        }
        Ok(())
    }

    /// Takes a piece out, leaving the level as if it had never been there. Returns whether it
    /// was there.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// let rock = level.add_circle([0.0, 0.0], 2.0)?;
    /// assert!(level.remove(rock));
    /// assert!(level.is_empty() && !level.remove(rock));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    pub fn remove(&mut self, piece: PieceId) -> bool {
        // Asked first, so that a stale handle does not copy a level that a clone shares.
        let is_there = self.store.pieces.contains_key(&piece);
        if is_there {
            Arc::make_mut(&mut self.store).remove(piece);
        }
        is_there
    }

    fn add(&mut self, shape: Shape) -> PieceId {
        Arc::make_mut(&mut self.store).add(shape)
    }

    fn from_store(store: Store) -> Self {
        Self { store: Arc::new(store), caches: Arc::default(), tolls: None }
    }

    /// The level as it is to a body that may enter any terrain.
    #[inline]
    pub(crate) fn view(&self) -> LevelView<'_> {
        LevelView::new(&self.store)
    }

    pub(crate) fn with_tolls(&self, tolls: Option<Arc<Tolls>>) -> Self {
        Self { store: self.store.clone(), caches: self.caches.clone(), tolls }
    }

    #[inline]
    pub(crate) fn tolls(&self) -> Option<&Arc<Tolls>> {
        self.tolls.as_ref()
    }

    pub(crate) fn caches(&self) -> &CachePool {
        &self.caches
    }

    /// The edits made since it last had `digest`, if that is remembered.
    pub(crate) fn edits_since(&self, digest: u64) -> Option<Vec<Edit>> {
        if digest == self.digest() { Some(Vec::new()) } else { self.store.journal.since(digest) }
    }

    /// A hash of what is in the level.
    pub(crate) fn digest(&self) -> u64 {
        self.store.digest
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level").field("pieces", &self.store.pieces.len()).finish_non_exhaustive()
    }
}
