//! Where the level has changed, and when, so that an edit outdates only the routes that it touches.

use super::priority::Priority;
use crate::level::plane::Rect;
use crate::level::{Edit, Effect};
use alloc::vec::Vec;
use glam::Vec2;

/// Past this many changes, two old ones are merged into the box round both.
pub(super) const MOST_CHANGES: usize = 48;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Change {
    /// The first version of the level that has it.
    pub version: u64,
    pub area: Rect,
    pub effect: Effect,
}

impl Change {
    /// Whether a route from `from` to `to` that is no longer than `length` could come within
    /// `reach` of the change. If none could, it neither spoils the route nor offers a better one.
    #[inline]
    pub fn is_within(&self, from: Vec2, to: Vec2, length: f32, reach: f32) -> bool {
        let area = self.area.grown(reach);
        self.effect == Effect::Relinks || area.distance(from) + area.distance(to) <= length
    }

    /// How pressing it is to replace a route that it is [within](Self::is_within) reach of.
    pub fn priority(&self) -> Priority {
        if self.effect == Effect::Congests { Priority::Aged } else { Priority::Outdated }
    }

    pub fn merged(self, other: Self) -> Self {
        Self {
            version: self.version.max(other.version),
            area: self.area.union(other.area),
            effect: self.effect.max(other.effect),
        }
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct EditLog {
    /// Counts the times that the level has been found changed.
    pub version: u64,
    /// Oldest first.
    pub changes: Vec<Change>,
}

impl EditLog {
    /// Starts a new version.
    pub fn record(&mut self, edits: &[Edit]) {
        self.version = self.version.wrapping_add(1);
        for &Edit { area, effect, .. } in edits {
            let is_repeat = |old: &Change| old.area == area && old.effect <= effect;
            self.changes.retain(|old| !is_repeat(old));
            self.changes.push(Change { version: self.version, area, effect });
            if self.changes.len() > MOST_CHANGES {
                self.merge_closest();
            }
        }
    }

    fn merge_closest(&mut self) {
        let pairs = (1..MOST_CHANGES / 2).flat_map(|j| (0..j).map(move |i| (i, j)));
        let growth = |&(i, j): &(usize, usize)| {
            let Rect { low, high } = self.changes[i].area.union(self.changes[j].area);
            (high - low).element_sum().to_bits()
        };
        if let Some((i, j)) = pairs.min_by_key(growth) {
            self.changes[j] = self.changes[j].merged(self.changes[i]);
            self.changes.remove(i);
        }
    }

    /// The changes that came after `version`.
    #[inline]
    pub fn since(&self, version: u64) -> impl Iterator<Item = &Change> {
        self.changes.iter().rev().take_while(move |change| change.version > version)
    }

    #[inline]
    pub fn touches(&self, version: u64, area: Rect) -> bool {
        self.since(version).any(|change| change.area.meets(area))
    }
}
