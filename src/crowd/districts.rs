//! A step's contacts, divided so that threads can sweep them at once.
//!
//! A district is a fixed run of ordinals, and so a patch of the crowd. The division is the same for any
//! number of threads, and so are the results.

use super::contact::Contact;
use super::outcome::Outcome;
use crate::math::{make_room, threads};
use alloc::vec::Vec;

/// Ordinals in a district: enough that few contacts cross a border, where one thread sweeps them.
const DISTRICT: usize = 4096;

#[derive(Default)]
pub(crate) struct Contacts {
    /// Those within one district, in the order of the districts.
    inland: Vec<Contact>,
    border: Vec<Contact>,
}

fn district(contact: &Contact) -> usize {
    contact.a.ordinal() / DISTRICT
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.inland.len() + self.border.len()
    }

    pub fn clear(&mut self) {
        self.inland.clear();
        self.border.clear();
    }

    /// `found` should go roughly by ordinal: one that comes after its district counts as on a border.
    pub fn extend(&mut self, found: &[Contact]) {
        let Self { inland, border } = self;
        make_room(inland, inland.len() + found.len());
        let mut latest = inland.last().map_or(0, district);
        for contact in found {
            let own = district(contact);
            if own >= latest && own == contact.b.ordinal() / DISTRICT {
                latest = own;
                inland.push(*contact);
            } else {
                border.push(*contact);
            }
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Contact) -> bool) {
        self.inland.retain(&keep);
        self.border.retain(&keep);
    }

    /// Visits every contact with the outcomes of its two bodies, and returns the most that any
    /// visit gave.
    #[inline(always)]
    pub(super) fn sweep<R: Copy + Ord + Default + Send>(
        &self,
        outcomes: &mut [Outcome],
        forward: bool,
        visit: impl Fn(&Contact, [&mut Outcome; 2]) -> R + Sync,
    ) -> R {
        let walk = |contacts: &[Contact], first: usize, outcomes: &mut [Outcome]| {
            let (mut next, stride) =
                if forward { (0, 1) } else { (contacts.len().wrapping_sub(1), -1) };
            let mut most = R::default();
            while let Some(contact) = contacts.get(next) {
                let pair = [contact.a.ordinal() - first, contact.b.ordinal() - first];
                if let Ok(pair) = outcomes.get_disjoint_mut(pair) {
                    most = most.max(visit(contact, pair));
                }
                next = next.wrapping_add_signed(stride);
            }
            most
        };
        let (mut rest, mut most) = (&self.inland[..], R::default());
        let districts = outcomes.chunks_mut(DISTRICT).enumerate().map(|(index, outcomes)| {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|contact| district(contact) <= index));
            (own, index * DISTRICT, outcomes)
        });
        threads::relay(
            districts,
            &mut Vec::new(),
            |(contacts, first, outcomes), ()| walk(contacts, first, outcomes),
            |result, ()| most = most.max(result),
        );
        most.max(walk(&self.border, 0, outcomes))
    }
}
