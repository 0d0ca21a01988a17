//! Plays the same game without a window, and checks how it ends.

use crate::steering::Body;
use crate::{DEER, PASTURE, RADIUS, Role, STEPS_A_SECOND, STONES, Wounds, ZOMBIES, lap};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use std::time::Duration;

const FRAMES: u32 = 2160;
/// No multiple of the steps a second, so that frames fall everywhere between two steps.
const FRAME_RATE: u32 = 72;
/// A horde of this size, packed round the player or trailing it, fits well inside this distance.
const HORDE_REACH: f32 = 15.0;
/// The herd's home radius, and room for a fright.
const HERD_REACH: f32 = 25.0;
/// Bodies in a crush may overlap by a little.
const LEAST_GAP: f32 = 1.8 * RADIUS;

pub fn run(mut app: App) -> AppExit {
    let frame = Duration::from_secs(1) / FRAME_RATE;
    app.add_plugins(MinimalPlugins).insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    for _ in 0..FRAMES {
        app.update();
        check_interpolation(app.world_mut());
    }
    check(app.world_mut());
    AppExit::Success
}

/// The player is drawn where he was one step ago, whenever the frame falls.
fn check_interpolation(world: &mut World) {
    let a_step_ago = world.resource::<Time>().elapsed_secs() - 1.0 / STEPS_A_SECOND as f32;
    let mut player = world.query_filtered::<&Transform, With<Wounds>>();
    let drawn = player.single(world).expect("there is one player").translation;
    assert!(drawn.distance(lap(a_step_ago.max(0.0))) < 1e-3, "the player jerks");
}

fn check(world: &mut World) {
    let (mut player, mut horde, mut herd) = (Vec3::NAN, Vec::new(), Vec::new());
    for (role, body) in world.query::<(&Role, &Body)>().iter(world) {
        match role {
            Role::Player => player = body.position,
            Role::Zombie => horde.push(body.position),
            Role::Deer => herd.push(body.position),
        }
    }
    let mut wounds = world.query::<&Wounds>();
    let blows: usize = wounds.iter(world).map(|wounds| wounds.0.len()).sum();
    let walkers = [&horde[..], &herd[..]].concat();
    let (hunting, grazing) =
        (count_within(&horde, player, HORDE_REACH), count_within(&herd, PASTURE, HERD_REACH));
    println!(
        "after {FRAMES} frames, {hunting} zombies are on the player and have struck {blows} times"
    );
    println!("{grazing} deer are at their pasture");

    assert_eq!(hunting, ZOMBIES, "some of the horde never arrived");
    assert!(blows > 0, "the horde never attacked");
    assert_eq!(grazing, DEER, "the herd scattered");
    for &at in &walkers {
        assert_eq!(at.y, 0.0, "a walker left the ground");
        assert_eq!(count_within(&walkers, at, LEAST_GAP), 1, "bodies overlap");
    }
    for (centre, radius) in STONES {
        let inside = count_within(&walkers, centre, radius + LEAST_GAP / 2.0);
        assert_eq!(inside, 0, "a walker is inside a stone");
    }
}

fn count_within(places: &[Vec3], centre: Vec3, reach: f32) -> usize {
    let near = |at: &&Vec3| at.distance(centre) < reach;
    places.iter().filter(near).count()
}
