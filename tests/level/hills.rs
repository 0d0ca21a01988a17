//! Fliers that are told the height of the ground under them.

use crate::game::*;
use drove::{Agent, BadField, Status, SteeringParams};
use glam::{Vec3, vec3};

/// Ridges 12 high, with slopes of up to 50 degrees.
fn height(at: Vec3) -> f32 {
    6.0 + 6.0 * (0.2 * at.x).sin()
}

fn fly(
    count: usize,
    dt: f32,
    seconds: f32,
    order: impl Fn(Agent<Vec3>) -> Agent<Vec3>,
) -> Game<Vec3> {
    let mut params = SteeringParams::new(0.4, 6.0);
    params.flight.enabled = true;
    let mut game =
        Game::new(params, (0..count).map(|i| vec3(-8.0, 2.0, 2.0 * i as f32))).with_dt(dt);
    while game.time < seconds {
        game.step(|agent| order(agent).with_ground_height(height(agent.position())));
        assert!(game.positions.iter().all(|&at| at.y > height(at) + 0.2), "{:?}", game.positions);
    }
    game
}

#[test]
fn a_flier_clears_the_ridges_and_lands_on_a_goal_that_is_under_the_ground() {
    for dt in [0.1, 1.0 / 30.0, 1.0 / 144.0] {
        let game = fly(1, dt, 30.0, |agent| agent.move_to(vec3(65.0, 0.0, 5.0)));
        let at = game.positions[0];
        assert_eq!(game.of(0).status, Status::Arrived);
        assert!((at.x - 65.0).abs() < 0.6 && at.y - height(at) < 1.0, "{at}");
    }
}

#[test]
fn flocks_and_wanderers_keep_above_the_ground_and_a_dive_stops_at_it() {
    for order in [Agent::flock, Agent::wander] {
        assert!(fly(12, 0.05, 40.0, order).walked.iter().all(|&way| way > 30.0));
    }
    let at = fly(1, 0.05, 2.0, |agent| agent.move_at(Vec3::NEG_Y * 6.0)).positions[0];
    assert_in!(at.y - height(at) - 0.4, -0.01..0.01);
}

#[test]
fn a_bad_ground_height_is_named() {
    let mut game = Game::new(SteeringParams::default(), [Vec3::ZERO]);
    let status = game.step(|agent| agent.with_ground_height(f32::NAN))[0].status;
    assert_eq!(status, Status::Invalid(BadField::GroundHeight));
}
