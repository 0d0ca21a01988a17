//! The limit on turning.

use crate::game::*;
use drove::{Agent, Status, SteeringParams};
use glam::{Vec2, Vec3, vec3};
use std::f32::consts::TAU;

fn vehicle(rate: f32) -> SteeringParams {
    let mut params = bird();
    params.motion.max_turn_rate = Some(rate);
    params
}

/// Runs, and returns the fastest that any velocity turned, in radians a second.
fn fastest_turn<const N: usize>(
    game: &mut Flock<N>,
    seconds: f32,
    goal: impl Fn(Agent<[f32; N]>) -> Agent<[f32; N]>,
) -> f32
where
    [f32; N]: drove::Vector<N>,
{
    let (mut before, mut fastest) = (game.velocities.clone(), 0f32);
    game.watch(seconds, goal, |game| {
        for (before, &now) in before.iter_mut().zip(&game.velocities) {
            if let (Some(a), Some(b)) = (before.try_normalize(), now.try_normalize()) {
                fastest = fastest.max(a.distance(b) / game.dt);
            }
            *before = now;
        }
    });
    fastest
}

#[test]
fn a_goal_inside_the_turning_circle_is_reached_and_not_orbited() {
    for rate in [0.5, 1.0, 2.0, 6.0] {
        for goal in [[0.0, 2.0], [0.0, -0.7], [-2.0, 0.0], [1.0, 1.0], [0.0, 8.0]] {
            let mut game = Flock::<2>::at_rest(vehicle(rate), []);
            game.add(Vec3::ZERO, 4.0 * Vec3::X);
            let turn = fastest_turn(&mut game, 4.0 + TAU / rate, |agent| agent.move_to(goal));
            let end = game.positions[0].truncate();
            assert!(turn < 1.01 * rate, "{turn} of {rate}, to {goal:?}");
            assert!(end.distance(goal.into()) < 0.15, "{rate}, to {goal:?}: {end}");
            assert_eq!(game.moves()[0].status, Status::Arrived);
        }
    }
}

#[test]
fn a_flier_with_a_turn_limit_reaches_a_point_just_above_it() {
    let mut game = Flock::<3>::at_rest(vehicle(1.0), []);
    game.add(Vec3::ZERO, 4.0 * Vec3::X);
    let turn = fastest_turn(&mut game, 10.0, |agent| agent.move_to([0.0, 2.0, 0.0]));
    assert!(turn < 1.01 && game.positions[0].distance(2.0 * Vec3::Y) < 0.15);
}

#[test]
fn a_limited_turn_ends_in_the_same_place_at_any_frame_rate() {
    let ends = [30.0, 60.0, 240.0].map(|rate| {
        let mut game = Flock::<2>::at_rest(vehicle(1.5), []);
        game.dt = 1.0 / rate;
        game.add(Vec3::ZERO, 4.0 * Vec3::X);
        game.run(2.0, |agent| agent.move_to([0.0, 30.0]));
        game.positions[0]
    });
    assert!(ends.iter().all(|end| end.distance(ends[2]) < 0.15), "{ends:?}");
}

#[test]
fn vehicles_avoid_each_other_within_their_turn_limit() {
    for (count, contacts) in [(2, true), (4, true), (8, false)] {
        let mut params = vehicle(1.5);
        params.crowd.contacts = contacts;
        let start = |i: usize| (15.0 * Vec2::from_angle(TAU * i as f32 / count as f32)).extend(0.0);
        let mut game = Flock::<2>::at_rest(params, (0..count).map(start));
        let goal = |agent: Agent<_>| agent.move_to((-start(index(&agent))).truncate().into());
        let (mut turn, mut closest) = (0f32, f32::INFINITY);
        for _ in 0..25 * 60 {
            turn = turn.max(fastest_turn(&mut game, 1.0 / 60.0, goal));
            closest = closest.min(game.closest());
        }
        assert!(turn < 1.52 && closest > 0.95, "{count}: {turn}, {closest}");
        assert!((0..count).all(|i| game.positions[i].distance(-start(i)) < 0.2));
    }
}

#[test]
fn a_flock_that_avoids_and_flees_keeps_to_its_turn_limit() {
    let mut params = vehicle(2.0);
    (params.crowd.contacts, params.fear.layers) = (false, 2);
    for climb in [None, Some(1.0)] {
        params.flight.max_climb_rate = climb;
        let mut game = Flock::<3>::scattered(params, 60, 8.0, 4);
        game.flock(3.0);
        let hawk = game.add(game.centre() + vec3(9.0, 0.0, 0.0), -5.0 * Vec3::X);
        let turn = fastest_turn(&mut game, 8.0, |agent| match index(&agent) == hawk {
            true => agent.with_layers(2).scripted(),
            false => agent.flock(),
        });
        assert!((1.0..2.03).contains(&turn), "{turn} with climb {climb:?}");
    }
}

#[test]
fn a_solid_flock_keeps_to_its_turn_limit_once_it_has_formed() {
    let mut game = Flock::<2>::scattered(vehicle(2.0), 50, 14.0, 5);
    game.steering.set_soft_bounds([-40.0; 2], [40.0; 2]).unwrap();
    game.flock(10.0);
    let turn = fastest_turn(&mut game, 30.0, |agent| agent.flock());
    assert!(turn < 2.03, "{turn}");
}
