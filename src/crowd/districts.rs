//! A step's contacts, divided so that threads can sweep them at once.
//!
//! A district is a fixed run of ordinals, and so a patch of the crowd. The division is the same for any
//! number of threads, and so are the results.

use super::colouring::{BODIES, Colouring, Pair};
use super::contact::ContactLanes;
use super::outcome::Outcome;
use crate::math::threads;
use alloc::vec::Vec;

/// Ordinals in a district: enough that few contacts cross a border, where one thread sweeps them.
const DISTRICT: usize = BODIES;

#[derive(Default)]
pub(crate) struct Contacts {
    /// Those within each district in turn, and then those that cross a border.
    pub(super) list: Vec<ContactLanes>,
    /// Where in the list each district's contacts end.
    ends: Vec<usize>,
    colouring: Colouring,
    border: Vec<Pair>,
}

impl Contacts {
    pub fn clear(&mut self) {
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
    }

    fn end_district(&mut self) {
        self.colouring.drain_into(&mut self.list);
        self.ends.push(self.list.len());
    }

    /// Visits the contacts of each district with its outcomes and its first ordinal, and then those
    /// on the borders with all outcomes. Returns the most that any visit gave.
    #[inline(always)]
    pub(super) fn sweep<R: Copy + Ord + Default + Send>(
        &self,
        outcomes: &mut [Outcome],
        visit: impl Fn(&[ContactLanes], &mut [Outcome], usize) -> R + Sync,
    ) -> R {
        let (mut start, mut most) = (0, R::default());
        let districts = outcomes.chunks_mut(DISTRICT).zip(&self.ends).enumerate();
        let districts = districts.map(|(index, (outcomes, &end))| {
            (&self.list[core::mem::replace(&mut start, end)..end], outcomes, index * DISTRICT)
        });
        threads::relay(
            districts,
            &mut Vec::new(),
            |(contacts, outcomes, first), ()| visit(contacts, outcomes, first),
            |result, ()| most = most.max(result),
        );
        most.max(visit(&self.list[start..], outcomes, 0))
    }
}
