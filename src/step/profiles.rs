//! Finds each agent's [`Profile`], so that a crowd of like agents is checked once.

use super::census::Census;
use crate::goal::TELEPORT;
use crate::math::{MAX_LENGTH, all_in_range, clamp, is_zero, make_room, min};
use crate::params::{Rule, SteeringParams};
use crate::types::{Agent, BadField, Error, Goal, NOBODY, Profile, Settings};
use alloc::vec::Vec;
use glam::Vec3;

/// Entries in the cache of recent profiles. A profile that has been evicted is simply made again.
const RECENT: usize = u64::BITS as usize;

/// Everything that determines a profile.
#[derive(Clone, Copy)]
struct Key {
    settings: Settings,
    push: Option<Vec3>,
    velocity_given: bool,
    /// The first of its own vectors that is bad.
    fault: Option<BadField>,
}

/// A [`Key`] as whole words.
#[derive(Clone, Copy, Default)]
struct Signature([u64; 8]);

impl Signature {
    #[inline(always)]
    fn matches(&self, other: &Self) -> bool {
        let ([a, b, c, d, e, f, g, h], other) = (self.0, &other.0);
        // One by one, so that those which a game's loop never changes are compared as constants.
        (a == other[0] && b == other[1] && c == other[2] && d == other[3])
            && (e == other[4] && f == other[5] && g == other[6] && h == other[7])
    }
}

#[derive(Default)]
pub(super) struct Profiles {
    pub list: Vec<Profile>,
    pub census: Census,
    /// The last valid profile. The default signature is that of no key.
    last: (Signature, u32),
    /// The cache, indexed by hash. Only entries with a bit set in `current` are from this step.
    recent: Vec<(Signature, u32)>,
    current: u64,
}

impl Profiles {
    pub fn clear(&mut self) {
        self.list.clear();
        (self.census, self.last, self.current) = Default::default();
    }

    /// The index of the agent's profile, and whether that is valid. `is_3d` is whether the game is
    /// in 3D.
    #[inline(always)]
    pub fn find(
        &mut self,
        agent: &Agent<Vec3>,
        kinds: &[SteeringParams],
        is_3d: bool,
    ) -> Result<(u32, bool), Error> {
        let (settings, push) = (agent.settings, agent.push);
        let key = Key { settings, push, velocity_given: agent.velocity.is_some(), fault: None };
        let fault = bad_vector(agent);
        if fault.is_none() && key.signature().matches(&self.last.0) {
            return Ok((self.last.1, true));
        }
        let found = self.look_up(&Key { fault, ..key }, kinds, is_3d);
        found.ok_or(Error::UnknownKind { kind: settings.kind, id: Some(agent.id) })
    }

    #[inline(never)]
    fn look_up(&mut self, key: &Key, kinds: &[SteeringParams], is_3d: bool) -> Option<(u32, bool)> {
        let (signature, place) =
            (key.signature(), (key.digest() >> (32 - RECENT.ilog2())) as usize);
        if self.current >> place & 1 == 0 || !self.recent[place].0.matches(&signature) {
            let params = kinds.get(key.settings.kind.index())?;
            let (profile, index) = (key.profile(params, is_3d), self.list.len());
            self.census.count(&profile, params);
            make_room(&mut self.list, index + 1);
            self.list.push(profile);
            self.recent.resize(RECENT, Default::default());
            self.recent[place] = (signature, index as u32);
            self.current |= 1 << place;
        }
        let index = self.recent[place].1;
        let is_valid = self.list[index as usize].fault.is_none();
        if is_valid {
            self.last = (signature, index);
        }
        Some((index, is_valid))
    }
}

impl Key {
    #[inline(always)]
    fn signature(&self) -> Signature {
        let [a, b, c, d, e, f] = self.settings.words();
        let Vec3 { x, y, z } = if let Some(push) = self.push { push } else { Vec3::ZERO };
        let fault = if let Some(field) = self.fault { 1 + field as u64 } else { 0 };
        let flags = 1 | u64::from(self.velocity_given) << 1 | fault << 2;
        let (x, y, z) = (u64::from(x.to_bits()), u64::from(y.to_bits()), u64::from(z.to_bits()));
        Signature([a, b, c, d, e, f, x << 32 | y, z << 32 | flags])
    }

    /// A hash of its settings, which is the same on every machine.
    fn digest(&self) -> u32 {
        let stir = |hash: u64, word: u64| {
            (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (self.settings.words().into_iter().fold(0, stir) >> u32::BITS) as u32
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
        let push = if flies || given.goal == Goal::Scripted { push } else { push.with_z(0.0) };
        let min_speed =
            if given.goal.flocks() { min(params.flock.min_speed, max_speed) } else { 0.0 };
        let may_coast = fault.is_none() && is_zero(push);
        let moves_plainly = may_coast
            && given.goal != Goal::Scripted
            && !stunned
            && params.motion.max_turn_rate.is_none();
        let leeway = if may_coast { TELEPORT * TELEPORT * radius * radius } else { -1.0 };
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
            steers_freely: params.motion.max_turn_rate.is_none()
                && !(flies && params.flight.max_climb_rate.is_some()),
            moves_plainly,
            cruises: moves_plainly && max_speed > 0.0 && !given.goal.flocks(),
            may_lie_dormant: may_coast
                && matches!(given.goal, Goal::Idle | Goal::MoveTo)
                && params.crowd.avoidance
                && params.fear.layers == 0
                && !flies,
            velocity_given: self.velocity_given,
            coasting: [f32::from_bits(self.digest()), leeway, self.velocity_given.into(), 0.0],
        }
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
