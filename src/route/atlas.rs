//! Patches, built when first needed and kept for as long as the walls near them stay the same.
//!
//! What a search is charged for a patch comes from the ledger, which is saved, and never from
//! whether the patch is in memory. So a restored game spends its budget as the original does.

use super::cell::{Cell, FINE};
use super::patch::{Patch, Workshop};
use crate::level::Level;
use crate::level::digest::{Digest, Map};
use alloc::sync::Arc;
use glam::Vec2;

/// Past this many patches, the stalest are dropped.
const MOST_PATCHES: usize = 1 << 15;

/// A cell with more walls than this, though only a body or two across, is taken to be impassable.
const MOST_WALLS: usize = 1024;

/// Operations to find a patch's neighbours, and for each wall near it.
const SURVEY_PRICE: (u32, u32) = (60, 8);

/// Operations to fetch a patch that is known to be current.
const FETCH_PRICE: u32 = 8;

/// A cell, and the bits of its radius class.
pub(super) type Place = (Cell, u32);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Receipt {
    /// The digest of the level it was last checked against.
    level: u64,
    /// A digest of all that the patch depends on.
    content: u64,
    /// The step on which it was last used.
    used: u32,
    #[cfg_attr(feature = "serde", serde(skip))]
    patch: Option<Arc<Patch>>,
}

#[derive(Debug, Default)]
pub(super) struct Atlas {
    pub ledger: Arc<Map<Place, Receipt>>,
    /// Answers of [`Cell::splits`], by the level's digest. They are free, kept or not.
    splits: Map<(Place, u64), bool>,
    workshop: Workshop,
}

impl Clone for Atlas {
    fn clone(&self) -> Self {
        Self::with_ledger(self.ledger.clone())
    }
}

/// An atlas, and what is left of a budget.
pub(super) struct Work<'a> {
    pub atlas: &'a mut Atlas,
    pub left: i64,
    pub now: u32,
    /// How many patches were new to the ledger, or had to be checked against a changed level.
    pub surveys: u32,
}

impl Atlas {
    pub fn with_ledger(ledger: Arc<Map<Place, Receipt>>) -> Self {
        Self { ledger, ..Self::default() }
    }

    /// An atlas with a saved ledger, and those of this one's patches that match it.
    #[cfg(feature = "serde")]
    pub fn restocking(&self, saved: alloc::vec::Vec<(Place, Receipt)>) -> Self {
        let restock = |(place, receipt): (Place, Receipt)| {
            let built = self.ledger.get(&place).filter(|built| built.content == receipt.content);
            (place, Receipt { patch: built.and_then(|built| built.patch.clone()), ..receipt })
        };
        Self::with_ledger(Arc::new(saved.into_iter().map(restock).collect()))
    }

    pub fn work(&mut self, budget: i64, now: u32) -> Work<'_> {
        Work { atlas: self, left: budget, now, surveys: 0 }
    }

    pub fn trim(&mut self, now: u32) {
        if self.ledger.len() > MOST_PATCHES {
            let age = |receipt: &Receipt| now.wrapping_sub(receipt.used);
            let oldest = self.ledger.values().map(age).max().unwrap_or(0);
            let kept = oldest - oldest / 4;
            Arc::make_mut(&mut self.ledger).retain(|_, receipt| age(receipt) < kept.max(1));
        }
    }

    pub fn splits(&mut self, level: &Level, cell: Cell, radius: f32) -> bool {
        if self.splits.len() >= MOST_PATCHES {
            self.splits.clear();
        }
        let key = ((cell, radius.to_bits()), level.digest());
        *self.splits.entry(key).or_insert_with(|| cell.splits(&level.store, radius))
    }

    /// The undivided cell that holds `point`.
    pub fn locate(&mut self, level: &Level, point: Vec2, radius: f32) -> Cell {
        let mut cell = Cell::at(point, FINE, radius);
        while self.splits(level, cell, radius) {
            cell = Cell::at(point, cell.tier - 1, radius);
        }
        if cell.tier < FINE { cell } else { self.largest_whole(level, cell, radius) }
    }

    fn largest_whole(&mut self, level: &Level, mut cell: Cell, radius: f32) -> Cell {
        while let Some(parent) = cell.parent().filter(|&up| !self.splits(level, up, radius)) {
            cell = parent;
        }
        cell
    }

    /// Lists the undivided cells within `cell` that touch `beside`.
    fn list_facing(
        &mut self,
        level: &Level,
        cell: Cell,
        beside: Cell,
        step: (i32, i32),
        radius: f32,
    ) {
        // Neighbours differ by two tiers at most, unless rounding has the better of the geometry.
        if cell.tier + 3 > beside.tier && self.splits(level, cell, radius) {
            for child in cell.children() {
                let facing = |index: i32, step: i32| step == 0 || (index & 1 == 0) == (step > 0);
                if facing(child.x, step.0) && facing(child.y, step.1) {
                    self.list_facing(level, child, beside, step, radius);
                }
            }
        } else {
            let whole = if cell.tier == beside.tier {
                self.largest_whole(level, cell, radius)
            } else {
                cell
            };
            self.workshop.neighbours.push(whole);
        }
    }

    /// Puts all that a patch depends on in the workshop, and returns a digest of it.
    fn survey(&mut self, level: &Level, cell: Cell, radius: f32) -> u64 {
        self.workshop.neighbours.clear();
        if level.store.gather(cell.catchment(radius), MOST_WALLS, &mut self.workshop.walls) {
            for step in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
                if let Some(next) = cell.beside(step) {
                    self.list_facing(level, next, cell, step, radius);
                }
            }
        }
        // Walls alone do not say which side of them is solid, so each piece that is near says.
        let mut digest = Digest(level.store.cover_digest(cell.catchment(radius)));
        for wall in &self.workshop.walls {
            digest = digest.point(wall.a).point(wall.b).number(wall.bulge);
        }
        let tiers = self.workshop.neighbours.iter();
        tiers.fold(digest, |digest, next| digest.word(next.tier.into())).0
    }
}

impl Work<'_> {
    #[inline]
    pub fn spend(&mut self, operations: u32) {
        self.left -= i64::from(operations);
    }

    pub fn patch(&mut self, level: &Level, cell: Cell, radius: f32) -> Arc<Patch> {
        let (place, atlas) = ((cell, radius.to_bits()), &mut *self.atlas);
        let mut price = FETCH_PRICE;
        let old = atlas.ledger.get(&place).cloned();
        let current = old.as_ref().is_some_and(|old| old.level == level.digest());
        let (content, patch) = match old {
            Some(Receipt { content, patch: Some(patch), .. }) if current => (content, patch),
            old => {
                let content = atlas.survey(level, cell, radius);
                if !current {
                    self.surveys += 1;
                    price += SURVEY_PRICE.0 + SURVEY_PRICE.1 * atlas.workshop.walls.len() as u32;
                }
                let paid = old.filter(|old| old.content == content).map(|old| old.patch);
                let is_paid = paid.is_some();
                let build = || Arc::new(atlas.workshop.build(&level.store, cell, radius));
                let patch = paid.flatten().unwrap_or_else(build);
                price += if is_paid { 0 } else { patch.price };
                (content, patch)
            }
        };
        let receipt =
            Receipt { level: level.digest(), content, used: self.now, patch: Some(patch.clone()) };
        Arc::make_mut(&mut atlas.ledger).insert(place, receipt);
        self.spend(price);
        patch
    }
}
