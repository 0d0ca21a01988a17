//! What a chaser remembers.

use crate::goal::{Luck, World};
use crate::math::{limit, shifted, shifted_on_plan};
use crate::types::Body;
use glam::{Vec2, Vec3};

/// In company, each chaser aims this many radii to a side of its own, which breaks an exact file.
const FLANK: f32 = 1.5;

/// The result of a chaser's separation scan.
#[derive(Clone, Copy, Default)]
pub(crate) struct Separation {
    pub push: Vec3,
    /// The chasers within reach, itself included.
    pub count: u32,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed)]
pub(crate) struct AttackToken {
    /// Seconds spent waiting for a turn or, in one, since it could last attack.
    pub waited: f32,
    pub attacks_left: u16,
    pub held: bool,
}

impl AttackToken {
    pub fn may_attack(&self) -> bool {
        self.held && self.attacks_left > 0
    }

    pub fn attacked(&mut self) {
        self.attacks_left = self.attacks_left.saturating_sub(1);
    }
}

/// A place that it goes to by a route of its own.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed)]
pub(super) struct Post {
    pub spot: Vec2,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Purpose {
    /// It has a shot from there, though it cannot walk straight to its target.
    Vantage,
    /// That is its slot, and a wall is in the way.
    Slot,
    /// It stands there to let others by.
    MakeWay,
    /// It is a free place to attack from, which no ring has filled.
    Vacancy,
    /// It is the end of one straight leg of the way to such a place.
    Leg,
}

/// A point that needs no padding beside it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed)]
pub(super) struct Unaligned(pub Vec3);

/// How far a chaser had got in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Stage {
    /// It has not decided yet, so any assignment that it has is for an earlier order.
    New,
    EnRoute,
    /// At its slot, which has no shot.
    InReserve,
    HasShot,
}

/// A destination that a chaser keeps from step to step.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Hold {
    Free,
    /// The one that it had when it attacked, until the cooldown has passed.
    Committed(Unaligned),
    Post(Post),
}

/// What sort of order a chaser has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Order {
    Agent,
    Piece,
    /// `chase_nearest`, before and after it has chosen a target.
    Anyone,
    Chosen,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed(4))]
pub(crate) struct ChaseMemory {
    /// The id of an agent, or the serial number of a piece.
    pub(super) target: u64,
    pub(super) order: Order,
    /// The push from other chasers, as last scanned.
    pub separation: Vec3,
    pub(super) hold: Hold,
    pub token: AttackToken,
    /// Seconds until it may look for a post again.
    pub search_in: f32,
    /// Whether no route led to its target when it last asked for one.
    pub cut_off: bool,
    pub(super) stage: Stage,
    /// Whether it is in a passage that another needs, and so may not stop.
    pub passing: bool,
}

impl ChaseMemory {
    pub fn new(order: Order, target: u64) -> Self {
        Self {
            target,
            order,
            separation: Vec3::ZERO,
            hold: Hold::Free,
            token: AttackToken::default(),
            search_in: 0.0,
            cut_off: false,
            stage: Stage::New,
            passing: false,
        }
    }

    /// Whether it was made for this order.
    #[inline(always)]
    pub fn is_for(&self, order: Order, target: u64) -> bool {
        self.order == order && self.target == target
            || (self.order, order) == (Order::Chosen, Order::Anyone)
    }

    /// The id of the agent that a `chase_nearest` has chosen.
    pub fn chosen(&self) -> Option<u64> {
        (self.order == Order::Chosen).then_some(self.target)
    }

    pub fn choose(&mut self, id: u64) {
        *self = Self { separation: self.separation, ..Self::new(Order::Chosen, id) };
    }

    #[inline(always)]
    pub(super) fn post(&self) -> Option<Post> {
        if let Hold::Post(post) = self.hold { Some(post) } else { None }
    }

    /// Whether it holds a vacancy, or is on its way to one.
    #[inline(always)]
    pub(super) fn seeks_vacancy(&self) -> bool {
        self.post().is_some_and(|post| matches!(post.purpose, Purpose::Vacancy | Purpose::Leg))
    }

    /// Gives up its post, and the destination of its last attack.
    pub fn release(&mut self) {
        (self.hold, self.passing) = (Hold::Free, false);
    }

    /// Takes in a scan, whose count includes the chaser itself.
    #[inline(always)]
    pub(super) fn scanned(
        &mut self,
        world: &World<'_>,
        body: &Body,
        Separation { push: separation, count }: Separation,
    ) {
        let params = &world.params(body).chase;
        self.separation = limit(separation, crate::math::MAX_LENGTH) * params.separation_strength;
        if params.surround && count > 1 && params.separation_strength > 0.0 {
            self.separation += world.luck(body.agent, Luck::Temperament).within_unit(body.flies)
                * (FLANK * body.radius);
        }
    }

    /// Follows the origin to `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        match &mut self.hold {
            Hold::Free => {}
            Hold::Committed(kept) => kept.0 = shifted(kept.0, offset),
            Hold::Post(post) => post.spot = shifted_on_plan(post.spot, offset.truncate()),
        }
    }
}
