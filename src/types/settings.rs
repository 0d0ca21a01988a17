//! The part of an agent that holds no vector.

use super::{Goal, Kind};
use core::fmt;

/// Each agent's settings are compared with the previous agent's, so floats are held as bits.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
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

    /// `==`, with few branches and no call.
    #[inline(always)]
    pub fn matches(&self, other: &Self) -> bool {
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
        } = *other;
        let sizes = (self.radius.0 ^ radius.0)
            | (self.max_speed.0 ^ max_speed.0)
            | (self.acceptance_radius.0 ^ acceptance_radius.0)
            | (self.ground_height.0 ^ ground_height.0);
        let sets = (self.group ^ group) | (self.layers ^ layers) | (self.mask ^ mask);
        let state = (self.team == team) & (self.stunned == stunned);
        ((sizes | sets == 0) & state & (self.priority == priority) & (self.kind == kind))
            && self.goal.matches(&goal)
    }
}

/// An optional number in one word.
#[derive(Clone, Copy, PartialEq, Hash)]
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
