//! Slows the agents that stand on slow terrain, by giving them a profile with a lower top speed.
//! Every later phase then keeps to that speed without knowing why.

use crate::goal::World;
use crate::level::digest::Map;
use crate::math::{MAX_LENGTH, min};
use crate::route::Ground;
use crate::types::{Location, NOBODY, Profile, TERRAINS};
use alloc::vec::Vec;

/// Agents whose terrain is looked up in one loop, so that their cache misses overlap.
const RUN: usize = 32;

pub(super) fn slow_down(
    world: &World<'_>,
    locations: &mut [Location],
    profiles: &mut Vec<Profile>,
) {
    // By profile and terrain. A crowd mostly has one profile, so the row of the last is kept to hand.
    let mut slowed = Map::<u32, [u32; TERRAINS]>::default();
    let (mut last, mut row) = (NOBODY, [NOBODY; TERRAINS]);
    let own = world.level.map(|level| &level.view().store.terrain);
    for run in locations.chunks_mut(RUN) {
        let mut points = [[0.0; RUN]; 2];
        for (i, location) in (0..RUN).zip(&*run) {
            [points[0][i], points[1][i], _] = location.position.to_array();
        }
        let terrains = own.map_or([0; RUN], |own| own.at_each(&points));
        for (location, terrain) in run.iter_mut().zip(terrains) {
            let (index, position) = (location.profile(), location.position);
            if !profiles[index as usize].slowed_by_terrain {
                continue;
            }
            if index != last {
                slowed.insert(last, row);
                (last, row) = (index, slowed.get(&index).copied().unwrap_or([NOBODY; TERRAINS]));
            }
            let lent = match world.ground {
                Ground::Lent(navigator) => navigator.terrain_at(position),
                Ground::Open | Ground::Level(_) => None,
            };
            let terrain = usize::from(lent.unwrap_or(terrain));
            if row[terrain] == NOBODY {
                let profile = &profiles[index as usize];
                let share = world.params(profile).route.terrain_speed[terrain];
                // Ground that it may not enter is left at full speed, as a wall is.
                row[terrain] = if share > 0.0 && share < 1.0 {
                    profiles.push(at_share_of_speed(profile, share));
                    profiles.len() as u32 - 1
                } else {
                    index
                };
            }
            location.tag.set_profile(row[terrain]);
        }
    }
}

pub(super) fn at_share_of_speed(profile: &Profile, share: f32) -> Profile {
    let max_speed = share * profile.max_speed;
    Profile {
        max_speed,
        min_speed: min(profile.min_speed, max_speed),
        pushed_speed: max_speed + profile.push.length(),
        time_scale: min(profile.time_scale / share, MAX_LENGTH),
        ..*profile
    }
}
