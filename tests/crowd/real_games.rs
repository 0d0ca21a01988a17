//! What real games do and tidy scenes do not: uneven frames, jerky targets, spawns and deaths.

use crate::game::*;
use drove::{Status, SteeringParams};
use glam::Vec2;

#[test]
fn a_siege_and_a_group_stay_apart_and_settle_under_uneven_frames() {
    for order in [horde, |u: Unit| u.move_to(Vec2::ZERO)] {
        let random = &mut fastrand::Rng::with_seed(1);
        let mut game = siege(usual(), 40);
        while game.time < 20.0 {
            game.dt = if random.u8(..50) == 0 { 0.25 } else { 0.004 + 0.03 * random.f32() };
            game.step(order);
            assert_in!(game.closest(), 0.76..);
        }
        game.assert_still(2.0, order);
    }
}

#[test]
fn a_hitch_of_seconds_sends_nobody_past_its_goal_or_into_another() {
    let mut game = siege(usual(), 20);
    game.run(2.0, horde);
    game.dt = 3.0;
    game.step(horde);
    assert_in!(game.closest(), 0.76..);
    assert_in!(farthest(&game.positions, Vec2::ZERO), 0.0..10.0);
}

#[test]
fn giving_back_the_last_velocity_and_facing_is_the_same_as_leaving_them_out() {
    let (mut game, mut twin) = (siege(usual(), 20), siege(usual(), 20));
    let mut last = game.step(horde).to_vec();
    twin.step(horde);
    for _ in 0..300 {
        game.step(|u| {
            let step = last[u.id() as usize];
            horde(u).with_velocity(step.velocity).with_facing(step.facing)
        });
        last = twin.step(horde).to_vec();
        for (given, left_out) in game.moves().iter().zip(&last) {
            assert_eq!(given.velocity, left_out.velocity);
            assert_near!(given.facing, left_out.facing, 1e-5);
        }
    }
}

#[test]
fn a_target_moved_on_a_slower_tick_does_not_make_destinations_flicker() {
    let calls = |tick: usize| {
        let mut game = Game::with_player(usual(), [Vec2::new(-10.0, 12.0)]);
        let mut calls = 0;
        for frame in 0..240 {
            game.positions[0].x = (frame / tick * tick) as f32 * 3.5 * DT;
            calls += usize::from(game.step(horde)[1].destination_changed);
        }
        calls
    };
    let smooth = calls(1);
    assert_in!(calls(3), 0..2 * smooth);
}

#[test]
fn a_horde_does_not_bulldoze_a_target_that_is_not_scripted() {
    for target in [idle, |u: Unit| u.move_to(Vec2::ZERO), |u: Unit| u.move_at(Vec2::ZERO)] {
        let mut game = siege(usual(), 50);
        let order = |u: Unit| if u.id() == 0 { target(u) } else { horde(u) };
        game.run(20.0, order);
        assert_near!(game.positions[0], Vec2::ZERO, 1.5);
        game.assert_still(2.0, order);
    }
}

#[test]
fn a_siege_stays_solid_and_keeps_attacking_while_its_members_die_and_respawn() {
    let mut game = siege(usual(), 60);
    game.run(10.0, horde);
    let mut attacks = 0;
    for wave in 0..40 {
        let victim = game.steering.neighbours().nearest(Vec2::ZERO, 2)[1].0;
        game.steering.forget(victim);
        game.positions[victim as usize] = Vec2::from_angle(2.4 * wave as f32) * 15.0;
        game.watch(0.5, horde, |game| {
            attacks += game.attackers().count();
            assert_in!(game.closest(), 0.76..);
        });
    }
    assert_in!(attacks / 20, 12..);
}

#[test]
fn a_group_keeps_up_with_a_point_that_moves_in_every_frame() {
    let mut game = Game::new(usual(), block(25, Vec2::ZERO, 1.0, 1));
    let mut backward = 0;
    for _ in 0..game.frames(15.0) {
        let (point, started) = (Vec2::X * 2.0 * game.time, game.time > 5.0);
        let moves = game.step(|u| u.move_to(point));
        backward += moves.iter().filter(|step| started && step.facing.x < 0.0).count();
        assert_in!(farthest(&game.positions, point), 0.0..6.5);
    }
    assert_in!(backward as f32 / (25 * game.frames(10.0)) as f32, 0.0..0.05);
}

#[test]
fn a_tight_formation_finds_its_own_places() {
    for spacing in [1.0, 1.3] {
        let place = |id: u64| Vec2::new((id % 6) as f32, (id / 6) as f32) * spacing;
        let mut game = Game::new(usual(), block(36, Vec2::new(2.0, -12.0), 1.2, 2));
        // Mirrored, so that paths cross and early arrivals are in the way of later ones.
        let order = |u: Unit| u.move_to(place(35 - u.id()));
        game.run(25.0, order);
        for id in 0..36 {
            assert_near!(game.positions[id as usize], place(35 - id), 0.4);
        }
        game.assert_still(2.0, order);
    }
}

#[test]
fn a_runner_overtakes_a_slow_walker_on_the_same_line() {
    let mut game = Game::new(usual(), [Vec2::ZERO, Vec2::X * 3.0]);
    game.run(5.0, |u| u.move_to(Vec2::X * 100.0).with_max_speed([4.0, 1.0][u.id() as usize]));
    assert_in!(game.positions[0].x, 17.0..);
    assert_in!(game.positions[1].x, 7.5..8.01);
}

#[test]
fn a_siege_and_a_walker_come_to_rest_where_floats_are_coarse() {
    let far = Vec2::new(9000.0, -9000.0);
    for (count, dt) in [(30, DT), (12, 1.0 / 240.0)] {
        let mut game = siege(usual(), count).with_dt(dt);
        game.positions.iter_mut().for_each(|at| *at += far);
        game.run(18.0, horde);
        game.assert_still(1.0, horde);

        let mut game = Game::new(usual(), [far + 5.0]).with_dt(dt);
        game.run(3.0, |u| u.move_to(far));
        assert_eq!(game.of(0).status, Status::Arrived);
    }
}

#[test]
fn very_slow_and_very_fast_kinds_lay_siege_with_no_tuning() {
    for (speed, seconds, dt) in [(0.5, 90.0, 0.05), (15.0, 10.0, DT), (40.0, 10.0, DT)] {
        let mut game = siege(SteeringParams::new(0.4, speed), 30).with_dt(dt);
        game.watch(seconds, horde, |game| assert_in!(game.closest(), 0.76..));
        assert_in!(game.positions[1..].iter().filter(|at| at.length() < 2.5).count(), 12..);
        assert_in!(widest_gap(&game.positions[1..], Vec2::ZERO), 0.0..60.0);
        game.assert_still(1.0, horde);
    }
}

#[test]
fn a_slow_kind_on_an_open_road_never_reports_blocked() {
    let mut game = Game::new(SteeringParams::new(2.0, 0.1), [Vec2::ZERO]);
    game.watch(
        30.0,
        |u| u.move_to(Vec2::X * 2.0),
        |game| assert_ne!(game.of(0).status, Status::Blocked),
    );
    assert_eq!(game.of(0).status, Status::Arrived);
}

#[test]
fn a_crowd_seldom_needs_more_than_its_acceleration() {
    let mut game = siege(usual(), 60);
    let (mut last, mut jolts) = (game.step(horde).to_vec(), 0);
    game.watch(10.0, horde, |game| {
        let changes =
            game.moves().iter().zip(&last).map(|(now, last)| now.velocity.distance(last.velocity));
        jolts += changes.filter(|&change| change > 3.0 * 20.0 * DT).count();
        last = game.moves().to_vec();
    });
    assert_in!(jolts as f32 / (60 * game.frames(10.0)) as f32, 0.0..0.02);
}
