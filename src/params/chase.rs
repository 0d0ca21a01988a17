//! The tuning of the chase.

use super::{Rule, scaled};
use crate::types::Error;

/// The tuning of [`Agent::chase`](crate::Agent::chase).
///
/// Each chaser heads for its target plus a push away from the other chasers near it, so that a
/// horde fans out: see [`behaviour::chase_target`](crate::behaviour::chase_target).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChaseParams {
    /// It stops this near to its destination. Default 1.3 m. Too small, and chasers press against
    /// their target.
    ///
    /// With [`surround`](Self::surround) it stops at its place in a ring instead, and this only limits
    /// the radius of the first ring. That may be smaller, so that one more ring fits within range, but
    /// it always clears the target's body. [`stop_in_range`](Self::stop_in_range) and
    /// [`keep_distance`](Self::keep_distance) set the ring themselves.
    pub acceptance_radius: f32,
    /// Other chasers nearer than this push its destination away. Default 3 m. Too small, and a
    /// horde runs in single file.
    pub separation_radius: f32,
    /// The weight of that push. Default 1.5. Too high, and chasers take wide detours.
    #[doc(alias = "separationWeight")]
    pub separation_strength: f32,
    /// Seconds between refreshes of the push; 0 is every step. Default 0.2. Too long, and chasers
    /// weave.
    pub scan_interval: f32,
    /// It attacks when nearer than this to the target's centre. Default 2.5 m. Below the sum of the
    /// two radii, solid bodies never attack.
    pub attack_range: f32,
    /// It attacks when its surface is nearer than this to the target's, whatever their two sizes. When
    /// set, it replaces [`attack_range`](Self::attack_range). Less than a twentieth of its radius counts
    /// as that much. Default `None`. Too long, and blows land from thin air.
    #[doc(alias = "weapon_range")]
    pub reach: Option<f32>,
    /// Whether it closes no further once it can attack, and holds its ground. It still shuffles to let
    /// a friend reach a place. Default off, which makes a horde walk on round its target as it attacks.
    #[doc(alias = "hold_position")]
    pub stop_in_range: bool,
    /// Seconds between attacks. Default 1. Shorter than the attack animation, and blows land
    /// unseen.
    pub attack_cooldown: f32,
    /// Whether it keeps its destination from each attack until the cooldown has passed. Default on,
    /// which lets a player dodge away. Off, attackers stick to a moving target.
    pub commit_to_attack: bool,
    /// Whether chasers take places in rings round their target, and attack range grows by as much
    /// as the two bodies exceed the kind's radius. Default on. Without it, a large horde parks out
    /// of range or jostles for ever.
    #[doc(alias = "attack_slots")]
    pub surround: bool,
    /// The most seconds by which it leads a moving target. Default 1. Too long, and a feint fools it.
    #[doc(alias = "prediction")]
    pub lead_time: f32,
    /// The distance from the target's centre at which a ranged kind stands, backing off if it must.
    /// It must be below the attack range, and has no effect without [`surround`](Self::surround).
    /// Default 0 m, for melee. Too near the attack range, and it steps in and out of range.
    pub keep_distance: f32,
    /// The most chasers that attack one target at a time. The others take turns, and with
    /// [`surround`](Self::surround) wait out of range. Default `None`, for no cap. Too
    /// few, and the horde stands and watches.
    #[doc(alias = "attack_tokens")]
    pub max_attackers: Option<u32>,
    /// Attacks in one turn, under [`max_attackers`](Self::max_attackers). Default 2. With few, the
    /// horde spends its time changing places.
    pub attacks_per_turn: u32,
}

impl ChaseParams {
    pub(super) fn new(radius: f32) -> Self {
        Self {
            acceptance_radius: scaled(1.3, radius),
            separation_radius: scaled(3.0, radius),
            separation_strength: 1.5,
            scan_interval: 0.2,
            attack_range: scaled(2.5, radius),
            reach: None,
            stop_in_range: false,
            attack_cooldown: 1.0,
            commit_to_attack: true,
            surround: true,
            lead_time: 1.0,
            keep_distance: 0.0,
            max_attackers: None,
            attacks_per_turn: 2,
        }
    }

    pub(super) fn classic(self) -> Self {
        Self { surround: false, lead_time: 0.0, ..self }
    }

    /// Whether it chases by [`chase_target`](crate::behaviour::chase_target) alone.
    #[inline(always)]
    pub(crate) fn is_classic(&self) -> bool {
        !self.surround && self.lead_time == 0.0 && self.reach.is_none() && !self.stop_in_range
    }

    /// `radius` is that of its kind.
    pub(super) fn validate(&self, radius: f32) -> Result<(), Error> {
        Rule::Amount.check("chase.acceptance_radius", self.acceptance_radius)?;
        Rule::Amount.check("chase.separation_radius", self.separation_radius)?;
        Rule::Amount.check("chase.separation_strength", self.separation_strength)?;
        Rule::Amount.check("chase.scan_interval", self.scan_interval)?;
        Rule::Amount.check("chase.attack_range", self.attack_range)?;
        Rule::Amount.check("chase.attack_cooldown", self.attack_cooldown)?;
        Rule::Amount.check("chase.lead_time", self.lead_time)?;
        Rule::Amount.check_if_set("chase.reach", self.reach)?;
        let (range, words) = match self.reach {
            Some(reach) => (reach + 2.0 * radius, "from 0 to below chase.reach plus two radii"),
            None => (self.attack_range, "from 0 to below chase.attack_range"),
        };
        Rule::Between(0.0, crate::math::max(range.next_down(), 0.0), words)
            .check("chase.keep_distance", self.keep_distance)?;
        Rule::Between(1.0, 1000.0, "from 1 to 1000")
            .check("chase.attacks_per_turn", self.attacks_per_turn as f32)
    }
}
