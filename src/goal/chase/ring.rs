//! One ring: its open arcs, who gets into each, and where they stand.
//!
//! Members keep their order round the ring, so no two need to cross, and move as little as parts them.

use super::outline::{shortest, wrap};
use super::slots::MOST_SLOTS;
use crate::math::{clamp, max, ordered};
use alloc::vec::Vec;
use core::ops::Range;

/// A chaser in a ring.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub agent: u32,
    pub radius: f32,
    /// The length of the ring that it takes up.
    pub width: f32,
    /// How strongly its slot draws it, from 0 to 1.
    pub nearness: f32,
    /// How much it minds being moved along the ring.
    pub weight: f32,
    /// Where it is, and after [`Ring::spread`] where it should be.
    pub position: f32,
    pub arc: u32,
    /// Whether it has to go round a wall to get there.
    pub crosses: bool,
}

/// Where the centres of bodies may be.
struct Arc {
    span: Range<f32>,
    /// The width that is not yet taken.
    room: f32,
    /// Arcs share a wedge if only bodies lie between them, and no wall's shadow.
    wedge: u32,
}

/// A stretch where they may not be.
struct Closed {
    span: Range<f32>,
    by_wall: bool,
}

/// A run of members that would crowd each other, and so move as one.
#[derive(Clone, Copy)]
struct Bunch {
    /// The weighted mean of their positions, less each one's offset in a tight row.
    start: f32,
    weight: f32,
    end: usize,
}

#[derive(Default)]
pub(super) struct Ring {
    pub members: Vec<Member>,
    circumference: f32,
    closed: Vec<Closed>,
    arcs: Vec<Arc>,
    bunches: Vec<Bunch>,
    /// For sorting the members.
    keys: Vec<u64>,
    unsorted: Vec<Member>,
}

impl Ring {
    /// Starts an empty ring, for bodies of about this `width`. Returns how many it has room for.
    pub fn open(
        &mut self,
        circumference: f32,
        width: f32,
        hidden: impl Iterator<Item = Range<f32>>,
        taken: impl Iterator<Item = Range<f32>>,
    ) -> usize {
        self.circumference = circumference;
        self.members.clear();
        self.closed.clear();
        self.arcs.clear();
        let closed = hidden.map(|span| (span, true)).chain(taken.map(|span| (span, false)));
        self.closed.extend(closed.map(|(span, by_wall)| {
            let start = wrap(span.start, circumference);
            Closed { span: start..start + (span.end - span.start), by_wall }
        }));
        self.closed.sort_unstable_by_key(|closed| (ordered(closed.span.start), closed.by_wall));
        let mut from =
            self.closed.iter().map(|closed| closed.span.end).fold(0.0, max) - circumference;
        let (mut wedge, shadows) =
            (0, self.closed.iter().filter(|closed| closed.by_wall).count() as u32);
        for Closed { span, by_wall } in &self.closed {
            if span.start > from {
                // The two at its ends hang half over.
                let room = span.start - from + width;
                self.arcs.push(Arc { span: from..span.start, room, wedge: wedge % shadows.max(1) });
            }
            (from, wedge) = (max(from, span.end), wedge + u32::from(*by_wall));
        }
        if self.closed.is_empty() {
            self.arcs.push(Arc { span: 0.0..circumference, room: circumference, wedge: 0 });
        }
        self.arcs
            .iter()
            .map(|arc| ((arc.room / width) as usize).clamp(1, crate::types::MAX_AGENTS))
            .sum()
    }

    /// Whether walls cut it into more than one wedge.
    pub fn is_divided(&self) -> bool {
        self.arcs.iter().any(|arc| arc.wedge != self.arcs[0].wedge)
    }

    /// Puts `member` in the nearest arc that has room for it, if there is one. That must be in its own
    /// wedge, unless it `crosses`.
    #[inline(always)]
    pub fn admit(&mut self, mut member: Member) -> bool {
        let has_room = |arc: &Arc| arc.room >= member.width || self.members.is_empty();
        let mut index = 0;
        if !self.closed.is_empty() {
            let beside = |arc: &Arc| {
                let middle = 0.5 * (arc.span.start + arc.span.end);
                middle + shortest(member.position - middle, self.circumference)
            };
            let away = |&(_, arc): &(usize, &Arc)| {
                ordered(max(arc.span.start - beside(arc), beside(arc) - arc.span.end))
            };
            let arcs = self.arcs.iter().enumerate();
            let own = arcs.clone().min_by_key(away).map(|(_, arc)| arc.wedge);
            let open =
                arcs.filter(|(_, arc)| has_room(arc) && (member.crosses || Some(arc.wedge) == own));
            let Some((nearest, arc)) = open.min_by_key(away) else {
                return false;
            };
            (index, member.position) = (nearest, beside(arc));
        } else if !has_room(&self.arcs[0]) {
            return false;
        }
        self.arcs[index].room -= member.width;
        self.members.push(Member { arc: index as u32, ..member });
        true
    }

    /// Keeps the members that the ring draws, by arc and then by position. Ties stay in order of rank.
    fn sort(&mut self) {
        const INDEX_BITS: u32 = MOST_SLOTS.ilog2();
        core::mem::swap(&mut self.members, &mut self.unsorted);
        let drawn = (0..).zip(&self.unsorted).filter(|(_, member)| member.nearness > 0.0);
        self.keys.clear();
        self.keys.extend(drawn.map(|(index, member)| {
            (u64::from(member.arc) << 32 | u64::from(ordered(member.position))) << INDEX_BITS
                | index
        }));
        self.keys.sort_unstable();
        self.members.clear();
        self.members.extend(self.keys.iter().map(|&key| self.unsorted[key as usize % MOST_SLOTS]));
    }

    /// Moves the members that the ring draws to their slots, and drops the rest. If they
    /// `surround`, they also share out the room that is left.
    pub fn spread(&mut self, surround: bool) {
        self.sort();
        for row in self.members.chunk_by_mut(|a, b| a.arc == b.arc) {
            let span = self.arcs[row[0].arc as usize].span.clone();
            let whole = self.closed.is_empty();
            if whole {
                open_at_widest_gap(row, self.circumference);
            }
            let overhang =
                if whole { 0.0 } else { 0.5 * (row[0].width + row[row.len() - 1].width) };
            let first = span.start - 0.5 * row[0].width;
            let mut slack = max(
                span.end - span.start + overhang
                    - row.iter().map(|member| member.width).sum::<f32>(),
                0.0,
            );
            if surround {
                let extra = core::mem::take(&mut slack)
                    / row.iter().map(|member| member.nearness).sum::<f32>();
                row.iter_mut().for_each(|member| member.width += extra * member.nearness);
            }
            let mean = pool(row, &mut self.bunches);
            // In a whole ring the two ends meet round the back, so starts differ by at most the slack.
            let (least, most) = (self.bunches[0].start, self.bunches[self.bunches.len() - 1].start);
            let low = match whole {
                false => first,
                true if most - least > slack => clamp(mean - 0.5 * slack, least, most - slack),
                true => least,
            };
            let (mut offset, mut start) = (0.0, 0);
            for bunch in &self.bunches {
                for member in &mut row[start..bunch.end] {
                    let position =
                        clamp(bunch.start, low, low + slack) + offset + 0.5 * member.width;
                    member.position =
                        if whole { position } else { clamp(position, span.start, span.end) };
                    offset += member.width;
                }
                start = bunch.end;
            }
        }
    }
}

/// Finds the least moves that part a row: an isotonic regression, by pooling adjacent violators.
/// Returns the start that the row would have as one bunch.
fn pool(row: &[Member], bunches: &mut Vec<Bunch>) -> f32 {
    bunches.clear();
    let (mut offset, mut sum, mut total) = (0.0, 0.0, 0.0);
    for (i, member) in row.iter().enumerate() {
        let weight = max(member.weight, f32::EPSILON);
        let mut bunch =
            Bunch { start: member.position - offset - 0.5 * member.width, weight, end: i + 1 };
        (offset, sum, total) = (offset + member.width, sum + bunch.start * weight, total + weight);
        while let Some(before) = bunches.pop_if(|before| before.start > bunch.start) {
            bunch.weight += before.weight;
            bunch.start += (before.start - bunch.start) * (before.weight / bunch.weight);
        }
        bunches.push(bunch);
    }
    sum / total
}

/// Rotates a sorted ring so that it starts after its widest gap, positions still rising.
fn open_at_widest_gap(ring: &mut [Member], circumference: f32) {
    let mut widest = (ring[0].position + circumference - ring[ring.len() - 1].position, 0);
    for (i, pair) in ring.windows(2).enumerate() {
        if pair[1].position - pair[0].position > widest.0 {
            widest = (pair[1].position - pair[0].position, i + 1);
        }
    }
    ring[..widest.1].iter_mut().for_each(|member| member.position += circumference);
    ring.rotate_left(widest.1);
}
