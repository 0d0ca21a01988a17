//! The graph of the level: tiles, built when first needed and kept until an edit touches them.
//!
//! A search is charged for building a tile unless the cache has an entry for it. The entries are
//! saved and the tiles are not, so a restored game spends its budget as the original does.

use super::cell::{Cell, FINE, TOP};
use super::class::Class;
use super::edit_log::EditLog;
use super::nav_tile::NavTile;
use super::tile_builder::TileBuilder;
use crate::level::digest::Map;
use crate::level::plane::Rect;
use crate::level::{Edit, Effect, Level, MOST_EDITS, net_edits};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;
use smallvec::SmallVec;

/// A class with more tiles than this starts afresh. A grid of 4,096 tiles a side needs half as many.
const MOST_TILES: usize = 1 << 17;

/// Operations to fetch a tile that is built already.
const FETCH_PRICE: u32 = 8;

/// The level as a search found it at its start. Later edits neither spoil the search nor keep it
/// from ending.
#[derive(Clone, Debug)]
pub(super) struct Pinned {
    pub level: Level,
    /// Its version in the [`EditLog`].
    pub version: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    tile: Option<Arc<NavTile>>,
    /// The version for which the tile's neighbours are known to be right.
    checked: u64,
}

#[derive(Debug)]
pub(super) struct ClassTiles {
    pub class: Class,
    key: u64,
    /// When a body last used the class, in seconds.
    pub used: f64,
    pub entries: Arc<Map<Cell, Entry>>,
    /// Answers of [`Cell::splits`]. They are free, kept or not.
    splits: Map<Cell, bool>,
}

impl ClassTiles {
    pub fn new(class: Class, used: f64, entries: Arc<Map<Cell, Entry>>) -> Self {
        Self { class, key: class.key(), used, entries, splits: Map::default() }
    }

    fn forget(&mut self, area: Rect) {
        let (class, spans) =
            (&self.class, (0..=TOP).map(|tier| Cell::span(area, tier, &self.class)));
        let width = |low: i32, high: i32| u64::from(high.abs_diff(low)) + 1;
        let count = |[low, high]: [Cell; 2]| width(low.x, high.x) * width(low.y, high.y);
        let is_spared = |cell: &Cell| !cell.influence(class).meets(area);
        if spans.clone().map(count).sum::<u64>() > self.entries.len() as u64 {
            self.splits.retain(|cell, _| !cell.surroundings(class).meets(area));
            if !self.entries.keys().all(is_spared) {
                Arc::make_mut(&mut self.entries).retain(|cell, _| is_spared(cell));
            }
            return;
        }
        for [low, high] in spans {
            for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
                let cell = Cell { x, y, ..low };
                self.splits.remove(&cell);
                if !is_spared(&cell) && self.entries.contains_key(&cell) {
                    Arc::make_mut(&mut self.entries).remove(&cell);
                }
            }
        }
    }
}

impl Clone for ClassTiles {
    fn clone(&self) -> Self {
        Self::new(self.class, self.used, self.entries.clone())
    }
}

#[derive(Debug, Default)]
pub(super) struct TileCache {
    /// The digest of the level that it was last brought up to date with.
    pub digest: u64,
    /// Edits that came before that level and have not been taken in. Only a restore leaves any.
    pub backlog: Vec<Edit>,
    pub log: EditLog,
    pub classes: Vec<ClassTiles>,
    builder: TileBuilder,
}

impl Clone for TileCache {
    fn clone(&self) -> Self {
        let (backlog, log, classes) =
            (self.backlog.clone(), self.log.clone(), self.classes.clone());
        Self { digest: self.digest, backlog, log, classes, builder: TileBuilder::default() }
    }
}

impl TileCache {
    /// The edits between the level that it knows and `level`.
    pub fn edits_to(&self, level: &Level) -> Vec<Edit> {
        let everything =
            Edit { item: 0, added: true, area: Rect::EVERYWHERE, effect: Effect::Relinks };
        let edits = level.edits_since(self.digest).map(|new| [&self.backlog[..], &new].concat());
        edits.filter(|edits| edits.len() <= MOST_EDITS).unwrap_or_else(|| [everything].into())
    }

    /// Drops the tiles that have been edited since the last call, and returns the edits.
    pub fn update(&mut self, level: &Level) -> Vec<Edit> {
        let edits = net_edits(self.edits_to(level));
        (self.digest, self.backlog) = (level.digest(), Vec::new());
        for tiles in &mut self.classes {
            if tiles.entries.len().max(tiles.splits.len() / 2) > MOST_TILES {
                tiles.splits.clear();
            }
            if tiles.entries.len() > MOST_TILES {
                tiles.entries = Arc::default();
            }
        }
        self.take_in(&edits, |_| true);
        edits
    }

    /// Starts a new version with `edits`, and drops the tiles that they touch of the classes `affected`.
    pub fn take_in(&mut self, edits: &[Edit], affected: impl Fn(&Class) -> bool) {
        if !edits.is_empty() {
            self.log.record(edits);
        }
        for tiles in self.classes.iter_mut().filter(|tiles| affected(&tiles.class)) {
            edits.iter().for_each(|edit| tiles.forget(edit.area));
        }
    }

    /// `level` must be the one that it is up to date with.
    pub fn pin(&self, level: &Level) -> Pinned {
        Pinned { level: level.clone(), version: self.log.version }
    }

    /// The place of `class` in `classes`, to which it is added if need be.
    pub fn index_of(&mut self, class: &Class, now: f64) -> usize {
        let key = class.key();
        self.classes.iter().position(|tiles| tiles.key == key).unwrap_or_else(|| {
            self.classes.push(ClassTiles::new(*class, now, Arc::default()));
            self.classes.len() - 1
        })
    }
}

/// A cache, and what is left of a budget.
pub(super) struct Work<'a> {
    pub cache: &'a mut TileCache,
    /// Operations.
    pub left: i64,
    /// The time in seconds.
    pub now: f64,
    /// How many tiles have been charged for.
    pub built: u32,
}

impl<'a> Work<'a> {
    pub fn new(cache: &'a mut TileCache, budget: i64, now: f64) -> Self {
        Self { cache, left: budget, now, built: 0 }
    }

    #[inline]
    pub fn spend(&mut self, operations: u32) {
        self.left -= i64::from(operations);
    }

    fn quadtree<'b>(&'b mut self, pinned: &'b Pinned, class: &Class) -> Quadtree<'b> {
        let index = self.cache.index_of(class, self.now);
        let TileCache { classes, log, builder, .. } = &mut *self.cache;
        Quadtree { pinned, log, tiles: &mut classes[index], builder }
    }

    pub fn splits(&mut self, pinned: &Pinned, class: &Class, cell: Cell) -> bool {
        self.quadtree(pinned, class).splits(cell)
    }

    /// The undivided cell that holds `point`.
    pub fn locate(&mut self, pinned: &Pinned, class: &Class, point: Vec2) -> Cell {
        let mut tree = self.quadtree(pinned, class);
        let mut cell = Cell::at(point, FINE, class);
        while tree.splits(cell) {
            cell = Cell::at(point, cell.tier - 1, class);
        }
        if cell.tier < FINE { cell } else { tree.largest_whole(cell) }
    }

    pub fn tile(&mut self, pinned: &Pinned, class: &Class, cell: Cell) -> Arc<NavTile> {
        let (tile, is_paid) = self.quadtree(pinned, class).tile(cell);
        self.built += u32::from(!is_paid);
        self.spend(if is_paid { FETCH_PRICE } else { tile.price });
        tile
    }
}

type Neighbours = SmallVec<[Cell; 16]>;

/// The cells of one class in one version of the level. The cache serves wherever that version
/// agrees with the latest.
struct Quadtree<'a> {
    pinned: &'a Pinned,
    log: &'a EditLog,
    tiles: &'a mut ClassTiles,
    builder: &'a mut TileBuilder,
}

impl Quadtree<'_> {
    fn splits(&mut self, cell: Cell) -> bool {
        let (Pinned { level, version }, class) = (self.pinned, &self.tiles.class);
        if *version != self.log.version && self.log.touches(*version, cell.surroundings(class)) {
            return cell.splits(level, class);
        }
        *self.tiles.splits.entry(cell).or_insert_with(|| cell.splits(level, class))
    }

    fn largest_whole(&mut self, mut cell: Cell) -> Cell {
        while let Some(parent) = cell.parent().filter(|&up| !self.splits(up)) {
            cell = parent;
        }
        cell
    }

    /// Lists the undivided cells within `cell` that touch `beside`, which lies a `step` back.
    fn list_facing(&mut self, cell: Cell, beside: Cell, step: (i32, i32), out: &mut Neighbours) {
        // Neighbours differ by two tiers at most, unless rounding has the better of the geometry.
        if cell.tier + 3 > beside.tier && self.splits(cell) {
            for child in cell.children() {
                let facing = |index: i32, step: i32| step == 0 || (index & 1 == 0) == (step > 0);
                if facing(child.x, step.0) && facing(child.y, step.1) {
                    self.list_facing(child, beside, step, out);
                }
            }
        } else {
            out.push(if cell.tier == beside.tier { self.largest_whole(cell) } else { cell });
        }
    }

    /// The tile, and whether it has been paid for.
    fn tile(&mut self, cell: Cell) -> (Arc<NavTile>, bool) {
        let Pinned { level, version } = self.pinned;
        let is_shared = !self.log.touches(*version, cell.influence(&self.tiles.class));
        let entry = self.tiles.entries.get(&cell).filter(|_| is_shared).cloned();
        let is_paid = entry.is_some();
        let Entry { tile, checked } = entry.unwrap_or_default();
        if let Some(tile) = tile.as_ref().filter(|_| checked == *version) {
            return (tile.clone(), true);
        }
        // An edit further off can divide or unite its neighbours, which moves its portals.
        let mut neighbours = Neighbours::new();
        for step in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            if let Some(next) = cell.beside(step) {
                self.list_facing(next, cell, step, &mut neighbours);
            }
        }
        let tile = tile.filter(|tile| *tile.neighbours == *neighbours).unwrap_or_else(|| {
            Arc::new(self.builder.build(level, &self.tiles.class, cell, &neighbours))
        });
        if is_shared {
            let entry = Entry { tile: Some(tile.clone()), checked: *version };
            Arc::make_mut(&mut self.tiles.entries).insert(cell, entry);
        }
        (tile, is_paid)
    }
}
