//! A step's contacts, divided so that threads can sweep them at once.
//!
//! A district is a fixed run of ordinals, and so a patch of the crowd. The division is the same for any
//! number of threads, and so are the results.

use super::blocks::{Changes, DISTRICT};
use super::colouring::{Colouring, Pair};
use super::contact::{ContactLanes, Rises};
use super::outcome::Outcome;
use crate::math::{refill, threads};
use alloc::vec::Vec;

/// The room that a crush took is given back as it eases, but for this many sets of contacts.
const SPARE: usize = 256;

/// The contacts within one district, or all that cross a border, and what they act on.
pub(super) struct Part<'a> {
    pub contacts: &'a [ContactLanes],
    /// One for each of those, or none.
    pub rises: &'a [Rises],
    /// These two start at the ordinal `first`, and at its district.
    pub bodies: &'a mut [Outcome],
    pub changes: &'a mut [Changes],
    pub first: usize,
}

#[derive(Default)]
pub(crate) struct Contacts {
    /// Those within each district in turn, and then those that cross a border.
    pub(super) list: Vec<ContactLanes>,
    pub(super) rises: Vec<Rises>,
    /// Where in the list each district's contacts end.
    ends: Vec<usize>,
    /// By district.
    pub(super) changes: Vec<Changes>,
    colouring: Colouring,
    border: Vec<Pair>,
}

impl Contacts {
    /// Makes ready for the contacts among `count` bodies.
    pub fn reset(&mut self, count: usize) {
        refill(&mut self.changes, (0..count.div_ceil(DISTRICT)).map(|_| Changes::ALL));
        self.list.clear();
        self.ends.clear();
    }

    /// `pairs` should go roughly by their first ordinals: one that comes after its district counts
    /// as on a border. Call [`Self::close`] after the last.
    pub fn extend(&mut self, pairs: impl Iterator<Item = Pair>) {
        for pair in pairs {
            let [own, other] = pair.map(|ordinal| ordinal as usize / DISTRICT);
            if own != other || own < self.ends.len() {
                self.border.push(pair);
                continue;
            }
            while own > self.ends.len() {
                self.end_district();
            }
            self.colouring.add(pair, &mut self.list);
        }
    }

    pub fn close(&mut self) {
        self.end_district();
        self.border.drain(..).for_each(|pair| self.colouring.add(pair, &mut self.list));
        self.colouring.drain_into(&mut self.list);
        if self.list.capacity() > self.list.len() + self.list.len() / 4 + SPARE {
            self.list.shrink_to(self.list.len() + self.list.len() / 8 + SPARE / 2);
        }
    }

    fn end_district(&mut self) {
        self.colouring.drain_into(&mut self.list);
        self.ends.push(self.list.len());
    }

    /// Visits each district, and then the borders. Returns the most that any visit gave.
    #[inline(always)]
    pub(super) fn sweep<R: Copy + Ord + Default + Send>(
        &mut self,
        bodies: &mut [Outcome],
        visit: impl Fn(Part<'_>) -> R + Sync,
    ) -> R {
        let Self { list, rises, ends, changes, .. } = self;
        let (mut start, mut most) = (0, R::default());
        let districts = bodies.chunks_mut(DISTRICT).zip(changes.chunks_mut(1)).zip(&*ends);
        let districts = districts.enumerate().map(|(index, ((bodies, changes), &end))| {
            let own = core::mem::replace(&mut start, end)..end;
            Part {
                contacts: &list[own.clone()],
                rises: rises.get(own).unwrap_or_default(),
                bodies,
                changes,
                first: index * DISTRICT,
            }
        });
        threads::relay(
            districts,
            &mut Vec::new(),
            |part, ()| visit(part),
            |it, ()| most = most.max(it),
        );
        let rises = rises.get(start..).unwrap_or_default();
        match &list[start..] {
            [] => most,
            contacts => most.max(visit(Part { contacts, rises, bodies, changes, first: 0 })),
        }
    }
}
