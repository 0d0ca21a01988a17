//! The part of an agent that holds no vector.

use super::{Goal, Kind};
use core::fmt;

/// Each agent's settings are compared with the previous agent's, so floats are held as bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub goal: Goal,
    pub radius: Given,
    pub max_speed: Given,
    pub acceptance_radius: Given,
    pub ground_height: Given,
    pub group: u32,
    pub layers: u32,
    pub mask: u32,
    pub priority: i16,
    pub kind: Kind,
    pub team: u8,
    pub stunned: bool,
}

impl Settings {
    pub const DEFAULT: Self = Self {
        goal: Goal::Idle,
        radius: Given::NONE,
        max_speed: Given::NONE,
        acceptance_radius: Given::NONE,
        ground_height: Given::NONE,
        group: 0,
        layers: 1,
        mask: u32::MAX,
        priority: 0,
        kind: Kind::DEFAULT,
        team: 0,
        stunned: false,
    };

    /// All of it as whole words, which are compared with no branch.
    #[inline(always)]
    pub fn words(&self) -> [u64; 6] {
        let Self {
            goal,
            radius,
            max_speed,
            acceptance_radius,
            ground_height,
            group,
            layers,
            mask,
            priority,
            kind,
            team,
            stunned,
        } = *self;
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let (variant, id, detail) = goal.as_numbers();
        [
            id,
            pair(detail, u32::from_le_bytes([variant, team, stunned.into(), 0])),
            pair(radius.0, max_speed.0),
            pair(acceptance_radius.0, ground_height.0),
            pair(group, layers),
            pair(mask, u32::from(priority as u16) | u32::from(kind.0) << 16),
        ]
    }
}

/// An optional number in one word.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Given(u32);

impl Given {
    /// A NaN that `new` never stores, since it turns every NaN into `f32::NAN`.
    const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn new(number: f32) -> Self {
        Self(if number.is_nan() { f32::NAN } else { number }.to_bits())
    }

    pub fn get(self) -> Option<f32> {
        (self != Self::NONE).then(|| f32::from_bits(self.0))
    }
}

impl fmt::Debug for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
