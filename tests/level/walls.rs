//! Walls are hard, and smooth.

use crate::game::*;
use drove::{Status, SteeringParams};
use glam::{Vec2, vec2};

#[test]
fn a_crowd_pressed_against_a_closed_wall_stays_out_says_so_and_rests() {
    let mut game = Game::walkers(crowd(100, [-10.0, 0.0]));
    game.enclose(25.0);
    game.block([0.0, -25.0], [0.2, 25.0]);
    game.run(20.0, going_to([5.0, 0.0]));
    game.assert_all(Status::Unreachable);
    // A disc that holds them all, and touches the wall, is this wide.
    assert!(game.farthest_from([0.0, 0.0]) < 13.0);
    game.assert_rests(going_to([5.0, 0.0]));
}

#[test]
fn a_crowd_driven_into_a_wedge_never_enters_its_sides() {
    for params in both_tunings() {
        let mut game = Game::walkers_with(crowd(60, [-14.0, 0.0]), params);
        game.segment([-30.0, 15.0], [5.0, 0.0]);
        game.segment([-30.0, -15.0], [5.0, 0.0]);
        game.run(8.0, |agent| agent.move_at(vec2(SPEED, 0.0)));
        // Two bodies abreast stick at 3.05, so this much shows that they were pressed in.
        assert!(game.positions.iter().any(|at| at.x > 2.9));
    }
}

#[test]
fn no_push_or_long_frame_takes_a_body_through_a_wall() {
    for (push, dt) in [(30.0, 0.25), (1e3, 1.0 / 60.0), (1e3, 0.25), (1e5, 0.25)] {
        let mut game = Game::walkers(crowd(16, [0.0, 0.0]));
        let corners = ring(7, 8.0);
        for side in 0..7 {
            game.segment(corners[side], corners[(side + 1) % 7]);
        }
        game.disc([4.5, 0.0], 0.5);
        game.dt = dt;
        for frame in 0..80 {
            game.step(|agent| {
                agent.with_push(push * Vec2::from_angle((frame / 4 * 2 + agent.id() / 8) as f32))
            });
        }
        assert!(game.farthest_from([0.0, 0.0]) < 8.0);
        assert!(game.walked.iter().all(|&way| way > 10.0), "{push} for {dt} s: {:?}", game.walked);
    }
}

#[test]
fn a_sprinter_on_long_frames_goes_round_a_wall_of_no_thickness() {
    let mut game = Game::walkers_with([[-3.0, 0.0]], SteeringParams::new(RADIUS, 60.0));
    game.segment([0.0, -20.0], [0.0, 20.0]);
    game.dt = 0.25;
    game.run(5.0, going_to([3.0, 0.0]));
    assert!(game.farthest_from([3.0, 0.0]) <= RADIUS);
}

#[test]
fn a_scripted_body_cannot_crush_another_into_a_wall() {
    let mut game = Game::walkers([[-0.6, 0.0]]);
    game.block([0.0, -5.0], [0.1, 5.0]);
    for frame in 0..180 {
        game.target = Some(vec2(-3.0 + frame as f32 / 60.0, 0.0));
        game.step(|agent| agent);
    }
    assert!(game.positions[0].x < 0.0 && game.walked[0] > 0.0);
}

#[test]
fn an_agent_spawned_in_a_box_is_out_by_the_nearest_side_within_a_second_in_either_winding() {
    for (start, exit) in
        [([1.0, 0.3], Vec2::X), ([-0.2, -0.9], Vec2::NEG_Y), ([-2.0, 1.0], Vec2::NEG_X)]
    {
        let ends = [false, true].map(|clockwise| {
            let mut corners = rectangle([-2.0, -2.0], [2.0, 2.0]).to_vec();
            if clockwise {
                corners.reverse();
            }
            let mut game = Game::walkers([start]);
            game.add_solid(Solid::Polygon(corners));
            game.run(1.0, |agent| agent);
            assert!(game.fits(game.positions[0]), "{}", game.positions[0]);
            game.positions[0]
        });
        assert_eq!(ends[0], ends[1]);
        assert!((ends[0] - Vec2::from(start)).normalize().dot(exit) > 0.99);
    }
}

#[test]
fn a_crowd_spawned_in_solid_tiles_gets_out_and_goes_on() {
    let mut game = Game::walkers(crowd(16, [10.0, 15.0]));
    game.tiles(30, Vec2::ZERO, |x, y| (6..14).contains(&x) && (11..19).contains(&y));
    game.run(15.0, going_to([24.0, 15.0]));
    assert!(game.positions.iter().all(|&at| game.fits(at)));
    game.assert_all(Status::Arrived);
}

#[test]
fn an_agent_outside_the_bounds_comes_in() {
    let mut game = Game::walkers([[14.0, 3.0]]);
    game.enclose(10.0);
    game.run(2.0, |agent| agent);
    assert!(game.farthest_from([9.5, 3.0]) < 0.5);
}

#[test]
fn an_agent_slides_past_the_seams_of_tiles_and_of_boxes_without_catching() {
    for boxes in [false, true] {
        let mut game = Game::walkers([[2.0, 1.5]]);
        if boxes {
            for x in 0..80 {
                game.block([x as f32, 0.0], [x as f32 + 1.0, 1.0]);
            }
        } else {
            game.tiles(80, Vec2::ZERO, |_, row| row == 0);
        }
        let slanting = |agent: drove::Agent<Vec2>| agent.move_at(vec2(3.0, -2.0));
        game.run(1.0, slanting);
        while game.positions[0].x < 75.0 {
            game.step(slanting);
            let velocity = game.moves()[0].velocity;
            assert!(
                velocity.x > 2.9 && velocity.y.abs() < 0.05,
                "{velocity} at {}",
                game.positions[0]
            );
        }
    }
}

#[test]
fn an_agent_driven_straight_at_a_wall_reports_blocked() {
    let mut game = Game::walkers([[-1.0, 0.0]]);
    game.segment([0.0, -50.0], [0.0, 50.0]);
    game.run(2.5, |agent| agent.move_at(vec2(SPEED, 0.0)));
    game.assert_all(Status::Blocked);
}
