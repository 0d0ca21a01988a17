//! A claim to the right of way, which is how agents take turns where they cannot pass.

use crate::math::{MAX_LENGTH, limit, min};
use glam::Vec2;

/// A vector no longer than 1, kept in two bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Packed([i8; 2]);

impl Packed {
    #[inline(always)]
    pub fn new(vector: Vec2) -> Self {
        Self::of_short(limit(vector.extend(0.0), 1.0).truncate())
    }

    /// The same, for a vector that is known to be no longer than 1.
    #[inline(always)]
    pub fn of_short(vector: Vec2) -> Self {
        Self((vector * 127.0).to_array().map(|x| x as i8))
    }

    #[inline(always)]
    pub fn get(self) -> Vec2 {
        Vec2::from(self.0.map(f32::from)) * (1.0 / 127.0)
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0 == [0; 2]
    }
}

/// Of two claims the greater wins, field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Strength {
    /// The claimant's rank, times [`Self::SWAPS`], plus the times that the roles have swapped.
    pub level: i32,
    /// Seconds since the claim was made.
    pub age: f32,
}

impl Strength {
    pub const SWAPS: i32 = 1 << 10;

    #[inline(always)]
    pub fn rank(self) -> i32 {
        self.level.div_euclid(Self::SWAPS)
    }
}

/// An agent holds a claim, gives way for another's, or has nothing to do with any.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Claim {
    pub(super) strength: Strength,
    /// Seconds until it lapses, unless it is renewed.
    pub(super) lease: f32,
    /// For one that gives way: away from those who ask it to, and as long as the need is urgent.
    pub(super) away: Packed,
    /// For one that gives way: the shortest way off their path.
    pub(super) aside: Packed,
    /// How many bodies lie between the agent and the holder, plus one. Zero for the holder.
    pub(super) hops: u8,
    /// The percentage of top speed that it holds back for one ahead. Above 100 it backs off.
    pub(super) restraint: u8,
    pub(super) against: Against,
    pub(super) room: Room,
}

/// Whom a claim is made against.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Against {
    /// Those who stand, cross or merge.
    #[default]
    Others,
    /// A stream that comes head on, with which the holder's may form lanes.
    Oncoming,
    /// The holder's own stream, which so may not share it.
    OwnStream,
}

/// How much room the walls leave, from most to least.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Room {
    #[default]
    Open,
    ByWall,
    /// Between walls that leave no room to pass, as in a lane or a corner.
    Tight,
    /// It gives way, and has nowhere to go.
    Cornered,
}

impl Claim {
    #[inline(always)]
    pub fn is_live(&self) -> bool {
        self.lease > 0.0
    }

    #[inline(always)]
    pub fn is_held(&self) -> bool {
        self.is_live() & (self.hops == 0)
    }

    #[inline(always)]
    pub(super) fn is_sole(&self) -> bool {
        self.against == Against::OwnStream
    }

    #[inline(always)]
    pub fn gives_way(&self) -> bool {
        self.hops > 0
    }

    /// An agent's rank, with what it inherits.
    #[inline(always)]
    pub fn raise(&self, rank: i32) -> i32 {
        if self.is_live() { rank.max(self.strength.rank()) } else { rank }
    }

    #[inline(always)]
    pub fn tick(&mut self, dt: f32) {
        if self.is_live() {
            self.strength.age = min(self.strength.age + dt, MAX_LENGTH);
            self.lease -= dt;
            if !self.is_live() {
                *self = Self::default();
            }
        }
    }
}
