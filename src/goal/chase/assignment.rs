//! What a chaser keeps of the last sharing out of slots, in twelve bytes.

use super::outline::{Foot, Outline};
use super::rounds::Round;

/// A widening is kept in this share of a radius.
const WIDENING_UNIT: f32 = 0.125;

/// A place in a ring. Points are offsets from the target's centre.
#[derive(Clone, Copy)]
pub(super) struct AttackSlot {
    pub foot: Foot,
    pub distance: f32,
    /// How strongly it draws its chaser, from above 0 to 1.
    pub nearness: f32,
    pub innermost: bool,
    /// Whether it moves with the target, to make room for the first ring as that is shoved.
    pub gives_way: bool,
}

/// It is relative to the target, so it stays good as that moves.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Assignment {
    /// The length along the ring at `distance`.
    position: f32,
    distance: f32,
    /// How far to the left of the target's course it aims, to keep the pack wide.
    widening: i16,
    /// In 255ths. At zero it has no slot.
    nearness: u8,
    /// The round in which it was made, under the flags.
    marks: u8,
}

impl Assignment {
    pub const INNERMOST: u8 = 1 << 7;
    /// The way to the slot leads through the shadow of a wall.
    pub const CROSSES: u8 = 1 << 6;
    /// Its ring is not full yet, and the round goes on from there in the next step.
    pub const PROVISIONAL: u8 = 1 << 5;
    const ROUND: u8 = Self::PROVISIONAL - 1;

    #[inline(always)]
    pub fn new(position: f32, distance: f32, nearness: f32, flags: u8) -> Self {
        let nearness = (nearness * 255.0) as u8 | u8::from(nearness > 0.0);
        Self { position, distance, widening: 0, nearness, marks: flags }
    }

    #[inline(always)]
    pub fn is(&self, flag: u8) -> bool {
        self.marks & flag != 0
    }

    #[inline(always)]
    pub(super) fn round(&self) -> Round {
        Round(self.marks & Self::ROUND)
    }

    #[inline(always)]
    pub(super) fn in_round(self, round: Round) -> Self {
        Self { marks: self.marks & !Self::ROUND | round.0, ..self }
    }

    /// The distance of the ring from which this `round` goes on, unless that is the first.
    #[inline(always)]
    pub(super) fn resumes(&self, round: Round) -> Option<f32> {
        (self.round() == round && self.is(Self::PROVISIONAL) && !self.is(Self::INNERMOST))
            .then_some(self.distance)
    }

    /// Whether it has a slot nearer than `range`.
    pub fn is_within(&self, range: f32) -> bool {
        self.nearness > 0 && self.distance < range
    }

    /// Whether its slot alone settles where it heads.
    #[inline(always)]
    pub fn is_fully_drawn(&self) -> bool {
        self.nearness == u8::MAX
    }

    #[inline(always)]
    pub(super) fn slot(&self, outline: &Outline, target_rams: bool) -> Option<AttackSlot> {
        (self.nearness > 0).then(|| AttackSlot {
            foot: outline.at(self.position, self.distance).1,
            distance: self.distance,
            nearness: f32::from(self.nearness) / 255.0,
            innermost: self.is(Self::INNERMOST),
            gives_way: target_rams && !self.is(Self::INNERMOST),
        })
    }

    #[inline(always)]
    pub fn widening(&self, radius: f32) -> f32 {
        f32::from(self.widening) * WIDENING_UNIT * radius
    }

    #[inline(always)]
    pub fn set_widening(&mut self, length: f32, radius: f32) {
        self.widening = (length / (WIDENING_UNIT * radius)) as i16;
    }
}
