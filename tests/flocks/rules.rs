//! The rules of a flock, one at a time and against the pure functions.

use crate::game::*;
use drove::behaviour::{alignment, cohesion, separation};
use drove::{FlockParams, SteeringParams};
use glam::{Vec3, vec3};
use std::f32::consts::{PI, TAU};

const HAWK: u32 = 1 << 1;
/// Distances that differ by less than this share rank as equal.
const TIE: f32 = 1.0 / 8192.0;

/// Tuning under which a step returns the sum of the rules as it is.
fn instant() -> SteeringParams {
    let mut params = ghost();
    params.motion.max_acceleration = None;
    let flock = &mut params.flock;
    (flock.noise, flock.response_time, flock.scan_interval) = (0.0, 0.0, 0.0);
    params
}

/// `None` if the last of the nearest ties with the next, so that either may be heeded.
fn by_pure_functions(
    flock: &FlockParams,
    own: usize,
    at: &[Vec3],
    velocities: &[Vec3],
) -> Option<Vec3> {
    let distance = |other: usize| at[other].distance(at[own]);
    let in_view = |&other: &usize| {
        other != own && velocities[own].angle_between(at[other] - at[own]) <= flock.view_angle / 2.0
    };
    let mut seen: Vec<_> = (0..at.len()).filter(in_view).collect();
    seen.sort_by_key(|&other| distance(other).to_bits());
    let k = flock.nearest.map_or(usize::MAX, |k| k as usize);
    if k < seen.len() && distance(seen[k]) < (1.0 + TIE) * distance(seen[k - 1]) {
        return None;
    }
    seen.truncate(k);
    let within = |radius: f32| seen.iter().filter(move |&&other| distance(other) < radius);

    let radius = flock.separation_radius;
    let apart = separation(at[own], within(radius).map(|&i| at[i]), radius, 1.0 / radius);
    let along = within(flock.alignment_radius).map(|&i| velocities[i]);
    let towards = within(flock.cohesion_radius).map(|&i| at[i]);
    Some(
        apart.clamp_length_max(1.0) * flock.separation_weight
            + alignment(velocities[own], along) * flock.alignment_weight
            + cohesion(at[own], towards) * flock.cohesion_weight,
    )
}

fn assert_step_matches_pure_functions<const N: usize>(nearest: Option<u32>, view_angle: f32)
where
    [f32; N]: drove::Vector<N>,
{
    let mut params = instant();
    (params.flock.nearest, params.flock.view_angle) = (nearest, view_angle);
    for count in [1, 2, 9, 17, 200] {
        let mut game = Flock::<N>::scattered(params, count, 14.0, count as u64);
        let (at, velocities) = (game.positions.clone(), game.velocities.clone());
        game.step(|agent| agent.flock());
        for own in 0..count {
            let Some(expected) = by_pure_functions(&params.flock, own, &at, &velocities) else {
                continue;
            };
            let found = game.velocities[own].normalize() * expected.length();
            assert!(
                found.distance(expected) < 1e-3,
                "{N}D, {nearest:?}, view {view_angle}, {own} of {count}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn a_step_heads_along_the_weighted_sum_of_the_pure_functions() {
    for nearest in [None, Some(1), Some(7), Some(32)] {
        for view_angle in [TAU, 0.75 * TAU, 0.5 * PI] {
            assert_step_matches_pure_functions::<2>(nearest, view_angle);
            assert_step_matches_pure_functions::<3>(nearest, view_angle);
        }
    }
}

#[test]
fn other_groups_and_other_goals_are_no_flockmates() {
    let heading_beside = |group: u32, flocks: bool| {
        let mut game = Flock::<2>::at_rest(instant(), []);
        game.add(Vec3::ZERO, Vec3::X);
        game.add(vec3(0.0, 3.0, 0.0), Vec3::Y);
        game.step(|agent| match index(&agent) {
            0 => agent.flock(),
            _ if flocks => agent.with_group(group).flock(),
            _ => agent.wander(),
        });
        game.velocities[0].normalize()
    };
    assert!(heading_beside(0, true).y > 0.5);
    assert_eq!(heading_beside(1, true).y, 0.0);
    assert_eq!(heading_beside(0, false).y, 0.0);
}

#[test]
fn a_flock_keeps_between_its_least_and_top_speeds() {
    for min_speed in [2.0, 4.0] {
        let mut params = ghost();
        params.flock.min_speed = min_speed;
        let mut game = Flock::<3>::scattered(params, 80, 5.0, 1);
        game.velocities[..40].fill(Vec3::ZERO);
        game.watch(
            10.0,
            |agent| agent.flock(),
            |game| {
                for speed in game.velocities.iter().map(|velocity| velocity.length()) {
                    assert!((min_speed - 1e-3..4.001).contains(&speed), "{speed}");
                }
            },
        );
    }
}

#[test]
fn a_flock_spawned_on_one_point_spreads_out() {
    for params in [bird(), ghost(), SteeringParams::flock_school(0.5, 3.0)] {
        let mut game = Flock::<3>::at_rest(params, [Vec3::ZERO; 40]);
        game.flock(8.0);
        assert!(game.closest() > 0.3, "{}", game.closest());
    }
}

#[test]
fn noise_scatters_headings_as_much_at_any_frame_rate() {
    let scatter = |dt: f32| {
        let loners = (0..1000).map(|i| vec3(0.0, 50.0 * i as f32, 0.0));
        let mut game = Flock::<2>::at_rest(ghost(), loners);
        game.dt = dt;
        game.velocities.fill(3.0 * Vec3::X);
        game.flock(2.0);
        1.0 - game.polarisation()
    };
    let usual = scatter(1.0 / 60.0);
    assert!(usual > 0.002, "{usual}");
    for dt in [1.0 / 30.0, 1.0 / 144.0, 1.0 / 240.0] {
        let ratio = (scatter(dt) / usual).sqrt();
        assert!((0.85..1.15).contains(&ratio), "{ratio} at {dt}");
    }
}

#[test]
fn a_flocker_turns_for_a_point_dead_astern() {
    let mut params = ghost();
    params.flock.noise = 0.0;
    let mut game = Flock::<2>::at_rest(params, []);
    game.add(Vec3::ZERO, 3.0 * Vec3::X);
    game.run(5.0, |agent| agent.flock_to([-100.0, 0.0]));
    assert!(game.mean_heading().x < -0.9, "{}", game.mean_heading());
}

#[test]
fn wind_carries_a_flocker_without_turning_it() {
    let mut params = ghost();
    params.flock.noise = 0.0;
    let mut game = Flock::<2>::at_rest(params, []);
    game.add(Vec3::ZERO, 3.0 * Vec3::X);
    game.run(3.0, |agent| agent.flock().with_push([0.0, 1.0]));
    let end = game.positions[0];
    assert!(end.distance(vec3(9.0, 3.0, 0.0)) < 0.1, "{end}");
}

/// A flock bound for a point beyond a hawk: how near any came to the hawk, and its end.
fn past_a_hawk(layers: u32, dt: f32, count: usize) -> (f32, Vec3) {
    let mut params = bird();
    (params.fear.layers, params.flock.noise) = (layers, 0.0);
    let mut game = Flock::<3>::scattered(params, count, (count - 1) as f32 / 8.0, 2);
    game.dt = dt;
    game.velocities.fill(3.0 * Vec3::X);
    let hawk = game.add(vec3(25.0, 0.0, 2.0), Vec3::ZERO);
    let mut nearest = f32::INFINITY;
    game.watch(
        35.0,
        |agent| match index(&agent) == hawk {
            true => agent.with_layers(HAWK).scripted(),
            false => agent.flock_to([70.0, 0.0, 0.0]),
        },
        |game| {
            let distances = game.positions[..hawk].iter();
            let distances = distances.map(|at| at.distance(game.positions[hawk]));
            nearest = distances.fold(nearest, f32::min);
        },
    );
    game.positions.pop();
    (nearest, game.centre())
}

#[test]
fn a_flock_heads_for_a_point_and_shuns_a_threat_at_once() {
    let (fearless, _) = past_a_hawk(0, 1.0 / 30.0, 40);
    let (fearful, end) = past_a_hawk(HAWK, 1.0 / 30.0, 40);
    assert!(fearless < 2.0 && fearful > 5.0, "{fearless} and {fearful}");
    assert!(end.distance(widen([70.0, 0.0, 0.0])) < 10.0, "{end}");
}

#[test]
fn a_flocker_gives_a_threat_the_same_berth_at_any_frame_rate() {
    let [slow, fast] = [30.0, 240.0].map(|rate| past_a_hawk(HAWK, 1.0 / rate, 1).0);
    assert!((slow - fast).abs() < 0.3, "{slow} and {fast}");
}
