//! Bounds turn a flock back, and nothing clings to them.

use crate::game::*;
use drove::{Agent, SteeringParams};
use glam::{Vec3, vec3};

const HALF: f32 = 20.0;
/// An agent within two radii of an edge is at it.
const EDGE: f32 = 1.0;
const COMING_IN: f32 = 15.0;
const LONGEST_AT_EDGE: f32 = 2.0;

/// Fifty agents in a box, the first of which starts outside it.
fn boxed<const N: usize>(params: SteeringParams) -> Flock<N>
where
    [f32; N]: drove::Vector<N>,
{
    let mut game = Flock::<N>::scattered(params, 50, 12.0, 3);
    game.dt = 1.0 / 30.0;
    (game.positions[0], game.velocities[0]) = (vec3(HALF + 10.0, 0.0, 0.0), 4.0 * Vec3::X);
    game
}

fn assert_none_clings<const N: usize>(
    mut game: Flock<N>,
    goal: fn(Agent<[f32; N]>) -> Agent<[f32; N]>,
) where
    [f32; N]: drove::Vector<N>,
{
    game.run(COMING_IN, goal);
    let (mut at_edge, mut travelled) = ([0.0; 50], [0.0; 50]);
    let seconds = 120.0 - COMING_IN;
    game.watch(seconds, goal, |game| {
        for (i, at) in game.positions.iter().enumerate() {
            let room = HALF - at.abs().max_element();
            at_edge[i] = if room < EDGE { at_edge[i] + game.dt } else { 0.0 };
            travelled[i] += game.velocities[i].length() * game.dt;
            assert!(room > -EDGE, "{i} is outside, at {at}");
            assert!(at_edge[i] < LONGEST_AT_EDGE, "{i} clings at {at}");
        }
    });
    assert!(travelled.iter().all(|&way| way > seconds), "{travelled:?}");
}

fn softly<const N: usize>(params: SteeringParams) -> Flock<N>
where
    [f32; N]: drove::Vector<N>,
{
    let mut game = boxed::<N>(params);
    game.steering.set_soft_bounds([-HALF; N], [HALF; N]).unwrap();
    game
}

#[test]
fn a_flock_comes_into_soft_bounds_and_none_clings_to_an_edge() {
    for params in [bird(), ghost()] {
        assert_none_clings(softly::<2>(params), Agent::flock);
        assert_none_clings(softly::<3>(params), Agent::flock);
    }
}

#[test]
fn a_school_that_turns_slowly_turns_in_time() {
    let params = SteeringParams::flock_school(0.5, 3.0);
    let near =
        |positions: &[Vec3]| assert!(positions.iter().all(|at| at.abs().max_element() < HALF));
    let (mut flat, mut deep) = (softly::<2>(params), softly::<3>(params));
    flat.flock(COMING_IN);
    deep.flock(COMING_IN);
    flat.watch(105.0, |agent| agent.flock(), |game| near(&game.positions));
    deep.watch(105.0, |agent| agent.flock(), |game| near(&game.positions));
}

#[test]
fn wanderers_come_into_soft_bounds_and_none_clings_to_an_edge() {
    assert_none_clings(softly::<2>(bird()), Agent::wander);
    assert_none_clings(softly::<3>(bird()), Agent::wander);
}

#[test]
fn a_flock_comes_into_the_bounds_of_a_level_and_none_clings_to_a_wall() {
    let mut game = boxed::<2>(bird());
    let level = game.steering.level_mut();
    level.add_bounds([-HALF; 2], [HALF; 2]).unwrap();
    assert_none_clings(game, Agent::flock);
}

#[test]
fn a_flier_heading_squarely_at_any_face_turns_back_without_noise() {
    let mut params = ghost();
    params.flock.noise = 0.0;
    for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let mut game = Flock::<3>::at_rest(params, []);
        game.add(Vec3::ZERO, 4.0 * way);
        game.steering.set_soft_bounds([-HALF; 3], [HALF; 3]).unwrap();
        game.watch(
            20.0,
            |agent| agent.flock(),
            |game| assert!(game.positions[0].abs().max_element() < HALF, "along {way}"),
        );
    }
}

#[test]
fn soft_bounds_do_not_stop_an_errand_and_can_be_cleared() {
    let mut game = Flock::<2>::at_rest(bird(), [Vec3::ZERO]);
    game.steering.set_soft_bounds([-5.0; 2], [5.0; 2]).unwrap();
    game.run(5.0, |agent| agent.move_to([12.0, 0.0]));
    assert!(game.positions[0].distance(widen([12.0, 0.0])) < 0.2);
    game.steering.clear_soft_bounds();
    game.velocities[0] = 3.0 * Vec3::X;
    game.flock(3.0);
    assert!(game.positions[0].x > 17.0);
}

#[test]
fn bounds_that_are_inside_out_or_not_finite_are_refused() {
    let mut steering = Flock::<2>::at_rest(bird(), []).steering;
    for max in [[1.0, -1.0], [1.0, 0.0], [f32::NAN, 1.0], [1.0, f32::INFINITY]] {
        assert!(steering.set_soft_bounds([0.0; 2], max).is_err(), "{max:?}");
    }
}
