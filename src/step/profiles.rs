//! Finds each agent's [`Profile`], so that a crowd of like agents is checked once.

use super::census::Census;
use crate::math::{MAX_LENGTH, all_in_range, clamp, is_zero, make_room, min};
use crate::params::{Rule, SteeringParams};
use crate::types::{Agent, BadField, Error, Goal, NOBODY, Profile, Settings};
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use glam::Vec3;

/// Entries in the cache of recent profiles. A profile that has been evicted is simply made again.
const RECENT: usize = u64::BITS as usize;

/// Everything that determines a profile.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    settings: Settings,
    push: Option<Vec3>,
    velocity_given: bool,
    /// The first of its own vectors that is bad.
    fault: Option<BadField>,
}

#[derive(Default)]
pub(super) struct Profiles {
    pub list: Vec<Profile>,
    pub census: Census,
    last: Option<(Key, u32)>,
    /// The cache, indexed by hash. Only entries with a bit set in `current` are from this step.
    recent: Vec<(Key, u32)>,
    current: u64,
}

impl Profiles {
    pub fn clear(&mut self) {
        self.list.clear();
        (self.census, self.last, self.current) = (Census::default(), None, 0);
    }

    /// The index of the agent's profile. `is_3d` is whether the game is in 3D.
    #[inline(always)]
    pub fn find(
        &mut self,
        agent: &Agent<Vec3>,
        kinds: &[SteeringParams],
        is_3d: bool,
    ) -> Result<u32, Error> {
        let (velocity_given, fault) = (agent.velocity.is_some(), bad_vector(agent));
        match &self.last {
            Some((last, index))
                if last.settings.matches(&agent.settings)
                    && last.push == agent.push
                    && (last.velocity_given, last.fault) == (velocity_given, fault) =>
            {
                Ok(*index)
            }
            _ => {
                let key = Key { settings: agent.settings, push: agent.push, velocity_given, fault };
                let index = self.look_up(&key, kinds, is_3d);
                index.ok_or(Error::UnknownKind { kind: key.settings.kind, id: Some(agent.id) })
            }
        }
    }

    #[inline(never)]
    fn look_up(&mut self, key: &Key, kinds: &[SteeringParams], is_3d: bool) -> Option<u32> {
        let place = (key.digest() >> (u32::BITS - RECENT.ilog2())) as usize;
        if self.current >> place & 1 == 0 || self.recent[place].0 != *key {
            let params = kinds.get(key.settings.kind.index())?;
            let (profile, index) = (key.profile(params, is_3d), self.list.len());
            self.census.count(&profile, params);
            make_room(&mut self.list, index + 1);
            self.list.push(profile);
            self.recent.resize(RECENT, (*key, 0));
            self.recent[place] = (*key, index as u32);
            self.current |= 1 << place;
        }
        self.last = Some(self.recent[place]);
        Some(self.recent[place].1)
    }
}

impl Key {
    fn digest(&self) -> u32 {
        let mut hasher = Mixer(0);
        self.settings.hash(&mut hasher);
        (hasher.finish() >> u32::BITS) as u32
    }

    fn profile(&self, params: &SteeringParams, is_3d: bool) -> Profile {
        let fault = self.fault.or_else(|| bad_setting(&self.settings));
        let Settings { group, layers, mask, priority, kind, team, stunned, .. } = self.settings;
        let (given, push) = match fault {
            None => (self.settings, self.push.unwrap_or_default()),
            Some(_) => (Settings::DEFAULT, Vec3::ZERO),
        };

        let (radius, max_speed) = (
            given.radius.get().unwrap_or(params.radius),
            if stunned { 0.0 } else { given.max_speed.get().unwrap_or(params.max_speed).abs() },
        );
        let flies = is_3d && params.flight.enabled;
        let ignores_walls = flies || params.route.ignores_walls;
        // Keys treat 0.0 and -0.0 as equal. Adding zero turns -0.0 into 0.0, so that a shared
        // profile does not depend on which agent came first.
        let push =
            if flies || given.goal == Goal::Scripted { push } else { push.with_z(0.0) } + 0.0;
        let min_speed =
            if given.goal.flocks() { min(params.flock.min_speed, max_speed) } else { 0.0 };
        Profile {
            goal: given.goal,
            push,
            radius,
            max_speed,
            min_speed,
            pushed_speed: max_speed + push.length(),
            acceleration: params.acceleration_at(max_speed),
            time_scale: clamp(radius / max_speed, 1.0 / MAX_LENGTH, MAX_LENGTH),
            acceptance: given.acceptance_radius.get().unwrap_or(-1.0),
            squeeze: params.crowd.squeeze,
            named: NOBODY,
            group,
            layers,
            mask,
            priority,
            kind,
            team,
            stunned,
            fault,
            flies,
            ignores_walls,
            ground_height: given.ground_height.get().filter(|_| flies),
            barred: params.route.barred(),
            slowed_by_terrain: !ignores_walls
                && fault.is_none()
                && given.goal != Goal::Scripted
                && params.route.is_ever_slowed(),
            pushed: !is_zero(push),
            holonomic: params.motion.max_turn_rate.is_none()
                && min_speed == 0.0
                && !(flies && params.flight.max_climb_rate.is_some()),
            walks_plainly: fault.is_none()
                && given.goal != Goal::Scripted
                && is_zero(push)
                && !(flies || stunned)
                && params.motion.max_turn_rate.is_none(),
            velocity_given: self.velocity_given,
            digest: self.digest(),
        }
    }
}

/// A quick hash of whole numbers. It goes by their values, and so is the same on every machine.
struct Mixer(u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        let append = |word: u64, byte: &u8| word << 8 | u64::from(*byte);
        let word = if cfg!(target_endian = "big") {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        };
        self.0 = (self.0.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

#[inline(always)]
fn bad_vector(agent: &Agent<Vec3>) -> Option<BadField> {
    Some(if !all_in_range(agent.position) {
        BadField::Position
    } else if !agent.velocity.is_none_or(all_in_range) {
        BadField::Velocity
    } else if !agent.facing.is_none_or(all_in_range) {
        BadField::Facing
    } else if !agent.push.is_none_or(all_in_range) {
        BadField::Push
    } else if !agent.point.is_none_or(all_in_range) {
        BadField::Goal
    } else {
        return None;
    })
}

fn bad_setting(settings: &Settings) -> Option<BadField> {
    Some(if !settings.radius.get().is_none_or(|radius| Rule::Size.allows(radius)) {
        BadField::Radius
    } else if !settings.max_speed.get().is_none_or(|speed| Rule::Amount.allows(speed)) {
        BadField::MaxSpeed
    } else if !settings.acceptance_radius.get().is_none_or(|radius| Rule::Amount.allows(radius)) {
        BadField::AcceptanceRadius
    } else if !settings.ground_height.get().is_none_or(|height| Rule::Coordinate.allows(height)) {
        BadField::GroundHeight
    } else {
        return None;
    })
}
