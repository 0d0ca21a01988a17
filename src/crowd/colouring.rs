//! Sorts pairs of bodies into colours, as Box2D does. No two pairs of one colour share a body, so
//! eight of them can be solved at once.

use super::blocks::DISTRICT;
use super::contact::ContactLanes;
use crate::math::make_room;
use crate::math::wide::LANES;
use alloc::vec::Vec;

const COLOURS: usize = u32::BITS as usize;

/// The ordinals of two bodies.
pub(crate) type Pair = [u32; 2];

pub(super) struct Colouring {
    /// For each place in a district, a bit for each colour that its body is in. On a border, bodies
    /// of different districts may share a place, which at worst takes more colours.
    used: Vec<u32>,
    colours: [Vec<Pair>; COLOURS],
}

impl Default for Colouring {
    fn default() -> Self {
        Self { used: alloc::vec![0; DISTRICT], colours: Default::default() }
    }
}

impl Colouring {
    /// Gives `pair` the first colour that is free. If none is, all so far go to `contacts` first.
    #[inline(always)]
    pub fn add(&mut self, pair: Pair, contacts: &mut Vec<ContactLanes>) {
        let [a, b] = pair.map(|ordinal| ordinal as usize % DISTRICT);
        if self.used[a] | self.used[b] == u32::MAX {
            self.drain_into(contacts);
        }
        let colour = (self.used[a] | self.used[b]).trailing_ones();
        self.used[a] |= 1 << colour;
        self.used[b] |= 1 << colour;
        self.colours[colour as usize].push(pair);
    }

    /// Appends the pairs, colour by colour, as contacts of which only the bodies are set.
    pub fn drain_into(&mut self, contacts: &mut Vec<ContactLanes>) {
        for pairs in self.colours.iter_mut().take_while(|pairs| !pairs.is_empty()) {
            make_room(contacts, contacts.len() + pairs.len().div_ceil(LANES));
            for some in pairs.chunks(LANES) {
                let mut lanes = ContactLanes::default();
                for lane in 0..LANES {
                    for (side, ordinal) in
                        lanes.sides.iter_mut().zip(some[lane.min(some.len() - 1)])
                    {
                        (side[lane], self.used[ordinal as usize % DISTRICT]) = (ordinal as i32, 0);
                    }
                }
                contacts.push(lanes);
            }
            pairs.clear();
        }
    }
}
