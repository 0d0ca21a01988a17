//! Slows the agents that stand on slow terrain, by giving them a profile with a lower top speed.
//! Every later phase then keeps to that speed without knowing why.

use crate::goal::World;
use crate::level::digest::Map;
use crate::math::{MAX_LENGTH, min};
use crate::route::Ground;
use crate::types::{Location, Profile};
use alloc::vec::Vec;

pub(super) fn slow_down(
    world: &World<'_>,
    locations: &mut [Location],
    profiles: &mut Vec<Profile>,
) {
    let mut slowed = Map::<(u32, u8), u32>::default();
    for location in locations {
        let (index, position) = (location.profile(), location.position);
        let profile = &profiles[index as usize];
        if !profile.slowed_by_terrain {
            continue;
        }
        let lent = match world.ground {
            Ground::Lent(navigator) => navigator.terrain_at(position),
            Ground::Open | Ground::Level(_) => None,
        };
        let own = || world.level.map(|level| level.terrain_at(position.truncate()));
        let terrain = lent.or_else(own).unwrap_or(0);
        let share = world.params(profile).route.terrain_speed[usize::from(terrain)];
        // Ground that it may not enter is left at full speed, as a wall is.
        if share > 0.0 && share < 1.0 {
            location.set_profile(*slowed.entry((index, terrain)).or_insert_with(|| {
                profiles.push(at_share_of_speed(&profiles[index as usize], share));
                profiles.len() as u32 - 1
            }));
        }
    }
}

fn at_share_of_speed(profile: &Profile, share: f32) -> Profile {
    let max_speed = share * profile.max_speed;
    Profile {
        max_speed,
        min_speed: min(profile.min_speed, max_speed),
        pushed_speed: max_speed + profile.push.length(),
        time_scale: min(profile.time_scale / share, MAX_LENGTH),
        ..*profile
    }
}
