//! Believable motion: acceleration, braking, facing, wanted velocities and pushes.

use crate::game::*;
use drove::Status;
use glam::Vec2;

#[test]
fn a_walker_never_overshoots_stops_and_still_faces_the_way_it_came() {
    for acceleration in [Some(20.0), Some(1.0), None] {
        for dt in [1.0 / 240.0, DT, 0.1, 0.25] {
            let params = tuned(unit_wide(), |p| p.motion.max_acceleration = acceleration);
            let mut game = Game::new(params, [Vec2::ZERO]).with_dt(dt);
            let order = |u: Unit| u.move_to(Vec2::X * 10.0);
            game.watch(8.0, order, |game| assert_in!(game.positions[0].x, 0.0..=10.05));
            assert_near!(game.positions[0], Vec2::X * 10.0, 0.13);
            assert_eq!(game.of(0).status, Status::Arrived);
            assert_near!(game.of(0).facing, Vec2::X, 1e-6);
            game.assert_still(1.0, order);
        }
    }
}

#[test]
fn a_lone_walker_keeps_to_its_acceleration_and_facing_rates_through_any_orders() {
    let random = &mut fastrand::Rng::with_seed(1);
    for dt in [1.0 / 240.0, DT, 0.1] {
        let params = tuned(usual(), |p| {
            (p.motion.max_acceleration, p.motion.facing_rate) = (Some(6.0), Some(3.0))
        });
        let mut game = Game::new(params, [Vec2::ZERO]).with_dt(dt);
        let mut last = game.step(idle)[0];
        for _ in 0..60 {
            let (goal, point) = (random.u8(..4), scatter(random, 5.0));
            let order =
                |u: Unit| [u, u.move_at(point), u.move_to(point), u.move_to(point)][goal as usize];
            game.watch(2.0 * random.f32(), order, |game| {
                let step = game.of(0);
                assert_near!(step.velocity, last.velocity, 6.0 * dt + 1e-3);
                assert_near!(step.facing, last.facing, 3.0 * dt + 1e-4);
                assert!(step.facing.is_normalized() && step.velocity.length() <= 4.0001);
                last = step;
            });
        }
    }
}

#[test]
fn a_goal_just_to_the_side_of_a_runner_is_reached_without_orbiting() {
    for acceleration in [20.0, 2.0] {
        let mut game = Game::new(
            tuned(unit_wide(), |p| p.motion.max_acceleration = Some(acceleration)),
            [Vec2::ZERO],
        );
        let order = |u: Unit| u.move_to(Vec2::Y * 2.0);
        game.step(|u| order(u).with_velocity(Vec2::X * 4.0));
        game.run(7.0, order);
        assert_eq!(game.of(0).status, Status::Arrived);
    }
}

#[test]
fn a_wanted_velocity_is_followed_with_a_destination_a_short_way_along_it() {
    let (mut game, wanted) = (Game::new(usual(), [Vec2::ZERO]), Vec2::new(-1.5, 2.0));
    game.run(1.0, |u| u.move_at(wanted));
    let (step, ahead) = (game.of(0), game.of(0).destination - game.positions[0]);
    assert_near!(step.velocity, wanted, 1e-5);
    assert_near!(step.facing, wanted.normalize(), 1e-4);
    assert_near!(ahead.normalize(), wanted.normalize(), 1e-4);
    assert_in!(ahead.length(), step.acceptance_radius..5.0);
    assert_eq!(step.status, Status::Moving);
    game.run(0.5, |u| u.move_at(Vec2::ZERO));
    game.assert_still(0.5, |u| u.move_at(Vec2::ZERO));
}

#[test]
fn agents_with_only_a_wanted_velocity_pass_each_other() {
    let at = (0..12).map(|i| Vec2::new(if i % 2 == 0 { -6.0 } else { 6.0 }, 1.6 * (i / 2) as f32));
    let mut game = Game::new(usual(), at);
    let wanted = |id: u64| Vec2::X * if id.is_multiple_of(2) { 3.0 } else { -3.0 };
    game.watch(6.0, |u| u.move_at(wanted(u.id())), |game| assert_in!(game.closest(), 0.78..));
    for step in game.moves() {
        assert_near!(step.velocity, wanted(step.id), 0.01);
        assert_in!(game.positions[step.id as usize].dot(wanted(step.id)) / 3.0, 8.0..);
    }
}

#[test]
fn a_push_adds_at_once_to_any_goal_beyond_top_speed_and_ends_with_it() {
    let goals: [(Order, f32); 4] = [
        (idle, 0.0),
        (|u| u.with_max_speed(0.0), 0.0),
        (|u| u.move_at(Vec2::X * 4.0), 4.0),
        (|u| u.move_to(Vec2::X * 1e5), 4.0),
    ];
    for params in [usual(), classic()] {
        for (goal, speed) in goals {
            let mut game = Game::new(params, [Vec2::ZERO]);
            game.run(1.0, goal);
            game.watch(
                0.5,
                |u| goal(u).with_push(Vec2::Y * 12.0),
                |game| {
                    assert_near!(game.of(0).velocity, Vec2::new(speed, 12.0), 0.01);
                    assert_near!(game.of(0).facing, Vec2::X, 0.01);
                },
            );
            assert_near!(game.step(goal)[0].velocity, Vec2::X * speed, 0.01);
        }
    }
}

#[test]
fn a_knockback_takes_nobody_through_another_body() {
    for other in [idle, Unit::scripted] {
        let mut game = Game::new(usual(), [Vec2::ZERO, Vec2::X * 3.0]);
        let order = |u: Unit| {
            if u.id() == 0 { u.with_push(Vec2::X * 60.0) } else { other(u) }
        };
        game.watch(0.3, order, |game| assert_in!(game.closest(), 0.76..));
        assert_in!(game.positions[0].x, 2.0..);
    }
}

#[test]
fn wind_on_a_whole_crowd_carries_it_along_unchanged() {
    let start = block(25, Vec2::ZERO, 1.1, 2);
    let mut game = Game::new(usual(), start.clone());
    game.run(2.0, |u| u.with_push(Vec2::X * 6.0));
    for (&at, start) in game.positions.iter().zip(start) {
        assert_near!(at, start + Vec2::X * 12.0, 0.1);
    }
}

#[test]
fn an_agent_knocked_off_its_point_walks_back() {
    let mut game = Game::new(usual(), [Vec2::ZERO]);
    let order = |u: Unit| u.move_to(Vec2::ZERO);
    game.run(0.5, order);
    game.run(0.3, |u| order(u).with_push(Vec2::X * 15.0));
    assert_in!(game.positions[0].x, 3.0..);
    game.run(2.0, order);
    assert_near!(game.positions[0], Vec2::ZERO, 0.1);
}
