//! What a chaser remembers.

use crate::goal::{Luck, World};
use crate::math::limit;
use crate::types::Body;
use glam::Vec3;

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
pub(crate) struct AttackToken {
    /// Seconds spent waiting for a turn or, in one, since it could last attack.
    pub waited: f32,
    pub attacks_left: u16,
    pub held: bool,
}

impl AttackToken {
    pub fn is_held(&self) -> bool {
        self.held
    }

    pub fn may_attack(&self) -> bool {
        self.held && self.attacks_left > 0
    }

    pub fn attacked(&mut self) {
        self.attacks_left = self.attacks_left.saturating_sub(1);
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed(4))]
pub(crate) struct ChaseMemory {
    pub target: u64,
    /// The push from other chasers, as last scanned.
    pub separation: Vec3,
    /// The destination kept since its attack, while `committed`.
    pub kept: Vec3,
    pub token: AttackToken,
    pub committed: bool,
}

impl ChaseMemory {
    pub fn new(target: u64) -> Self {
        Self {
            target,
            separation: Vec3::ZERO,
            kept: Vec3::ZERO,
            token: AttackToken::default(),
            committed: false,
        }
    }

    /// Stops keeping the destination of its last attack.
    pub fn release(&mut self) {
        self.committed = false;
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
        self.kept = crate::math::shifted(self.kept, offset);
    }
}
