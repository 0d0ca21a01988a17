//! One chaser and its target: attacks, cooldowns, facing, and targets that come and go.

use crate::game::*;
use drove::{Status, SteeringParams};
use glam::Vec2;

/// The times of agent 1's attacks.
fn attack_times(game: &mut Game, seconds: f32, order: impl Fn(Unit) -> Unit) -> Vec<f32> {
    let mut times = Vec::new();
    game.watch(seconds, order, |game| times.extend(game.of(1).attack.then_some(game.time)));
    times
}

#[test]
fn a_classic_chaser_runs_straight_at_top_speed_and_stops_within_the_acceptance_radius() {
    let mut game = Game::with_player(classic(), [Vec2::X * 10.0]);
    assert_near!(game.step(horde)[1].velocity, Vec2::X * -4.0, 1e-5);
    assert_eq!(game.of(1).status, Status::Moving);
    game.run(3.0, horde);
    assert_in!(game.positions[1].x, 1.2..=1.3);
    assert_eq!(game.of(1).status, Status::Arrived);
    game.assert_still(2.0, horde);
}

#[test]
fn the_first_attack_comes_on_the_first_step_inside_attack_range() {
    for params in [usual(), classic()] {
        let mut game = Game::with_player(params, [Vec2::new(6.0, 3.0)]);
        for _ in 0..200 {
            let in_range = game.distance(0, 1) < 2.5;
            assert_eq!(game.step(horde)[1].attack, in_range);
            if in_range {
                break;
            }
        }
        assert!(game.of(1).attack);
    }
}

#[test]
fn attacks_come_once_a_cooldown_at_any_frame_rate() {
    for params in [usual(), classic()] {
        for dt in [1.0 / 240.0, 1.0 / 144.0, DT, 0.1, 0.25] {
            let mut game = Game::with_player(params, [Vec2::X * 2.0]).with_dt(dt);
            let times = attack_times(&mut game, 9.5, horde);
            assert_eq!(times.len(), 10, "dt {dt}");
            for pair in times.windows(2) {
                assert_in!(pair[1] - pair[0], 0.998..1.002);
            }
        }
    }
}

#[test]
fn a_change_of_goal_or_target_does_not_reset_the_cooldown() {
    let mut game = Game::with_player(usual(), [Vec2::X * 1.5, Vec2::X * 3.0]);
    let goals: [Order; 4] = [|u| u.chase(0), idle, |u| u.chase(2), Unit::scripted];
    let mut attacks = 0;
    for frame in 0..110 {
        game.step(|u| if u.id() == 1 { goals[frame % 4](u) } else { u.scripted() });
        attacks += game.attackers().count();
    }
    assert_eq!(attacks, 2);
}

#[test]
fn an_attacker_keeps_its_destination_until_its_cooldown_has_passed() {
    for params in [classic(), usual()] {
        let mut game = Game::with_player(params, [Vec2::X * -2.0]);
        let first = game.step(horde)[1];
        assert!(first.attack);
        game.watch(0.95, horde, |game| {
            assert_eq!(game.of(1).destination, first.destination);
            game.positions[0].x += 4.0 * DT;
        });
        game.run(0.1, horde);
        assert_in!(game.of(1).destination.x - first.destination.x, 3.0..);
    }
}

#[test]
fn an_attacker_that_does_not_commit_sticks_to_a_moving_target() {
    let mut game =
        Game::with_player(tuned(usual(), |p| p.chase.commit_to_attack = false), [Vec2::X * -2.0]);
    game.watch(5.0, horde, |game| {
        assert_in!(game.distance(0, 1), 0.8..2.5);
        game.positions[0].x += 3.0 * DT;
    });
}

#[test]
fn a_classic_chaser_faces_its_target_even_while_it_walks_elsewhere() {
    let mut game = Game::with_player(classic(), [Vec2::new(-8.0, 0.3), Vec2::new(-8.0, -0.3)]);
    for _ in 0..200 {
        let towards = -game.positions[1].normalize();
        assert_near!(game.step(horde)[1].facing, towards, 1e-5);
    }
}

#[test]
fn chasers_stop_when_their_target_vanishes_and_resume_when_it_returns() {
    for params in [usual(), classic()] {
        let mut game = Game::with_player(params, [Vec2::Y * 20.0]);
        game.run(1.0, horde);
        for _ in 0..20 {
            let at = game.positions[1];
            let step = game.step_some(|u| (u.id() != 0).then(|| horde(u)))[0];
            assert_eq!((step.status, step.destination, step.attack), (Status::NoTarget, at, false));
        }
        assert_eq!(game.of(1).velocity, Vec2::ZERO);
        assert_near!(game.of(1).facing, Vec2::NEG_Y, 1e-3);
        assert!(!attack_times(&mut game, 5.0, horde).is_empty());
    }
}

#[test]
fn a_chaser_of_itself_has_no_target() {
    let mut game = Game::new(usual(), [Vec2::ONE]);
    let step = game.step(|u| u.chase(0))[0];
    assert_eq!((step.status, step.attack), (Status::NoTarget, false));
}

#[test]
fn a_mixed_horde_sorts_itself_out_between_several_targets() {
    let targets = [Vec2::new(15.0, 0.0), Vec2::new(-15.0, 4.0), Vec2::new(0.0, -15.0)];
    let mut game = Game::new(usual(), targets.into_iter().chain(block(24, Vec2::ZERO, 1.2, 1)));
    let order = |u: Unit| {
        if u.id() < 3 { u.scripted() } else { u.chase(u.id() % 3) }
    };
    game.run(15.0, order);
    for id in 3..27 {
        assert_in!(game.distance(id, id % 3), 0.79..2.5);
    }
    game.assert_still(1.0, order);
}

#[test]
fn two_that_chase_each_other_meet_fight_and_stand() {
    let mut game = Game::new(usual(), [Vec2::X * -8.0, Vec2::new(8.0, 1.0)]);
    let order = |u: Unit| u.chase(1 - u.id());
    assert_in!(attack_times(&mut game, 8.0, order).len(), 5..);
    assert_in!(game.distance(0, 1), 0.8..2.5);
    game.assert_still(2.0, order);
}

#[test]
fn chasers_turn_towards_a_teleported_target_and_are_not_led_past_it() {
    let mut game = Game::with_player(unit_wide(), block(10, Vec2::X * -6.0, 1.3, 2));
    game.watch(2.0, horde, |game| game.positions[0].x += 2.0 * DT);
    game.positions[0].y += 70.0;
    game.watch(1.5, horde, |game| {
        for id in 1..=10 {
            assert_in!(game.of(id).destination.y, 55.0..85.0);
        }
    });
    for id in 1..=10 {
        assert_in!(game.of(id).velocity.y, 2.0..);
        assert_in!(game.of(id).facing.y, 0.9..);
    }
}

#[test]
fn a_stunned_chaser_stands_stays_solid_and_still_attacks() {
    let stunned = Vec2::X * -2.0;
    let mut game =
        Game::with_player(usual(), [stunned].into_iter().chain(block(20, Vec2::X * -9.0, 1.1, 3)));
    let order = |u: Unit| {
        if u.id() == 1 { horde(u).with_max_speed(0.0) } else { horde(u) }
    };
    game.watch(12.0, order, |game| {
        assert_eq!(game.positions[1], stunned);
        assert_in!(game.closest(), 0.76..);
    });
    assert_eq!(attack_times(&mut game, 3.0, order).len(), 3);
    game.assert_still(1.0, order);
}

#[test]
fn a_siege_settles_as_soon_round_a_rooted_body_in_its_ring() {
    let order = |u: Unit| if u.id() == 1 { u.with_max_speed(0.0) } else { horde(u) };
    let settled = (0..20).filter(|&seed| {
        let chasers = block(20, Vec2::X * -9.0, 1.1, seed);
        let mut game = Game::with_player(usual(), [Vec2::X * -2.0].into_iter().chain(chasers));
        game.run(8.0, order);
        game.moves().iter().all(|step| step.velocity == Vec2::ZERO)
    });
    assert_in!(settled.count(), 17..);
}

#[test]
fn giants_can_reach_and_be_reached() {
    for (chaser, target) in [(3.0, 0.4), (0.4, 5.0), (4.0, 4.0), (0.05, 0.05)] {
        let mut game = Game::with_player(usual(), [Vec2::X * 16.0]);
        let order = |u: Unit| horde(u).with_radius([target, chaser][u.id() as usize]);
        assert_in!(attack_times(&mut game, 8.0, order).len(), 4..);
        assert_in!(game.distance(0, 1) - chaser - target, 0.0..2.4);
    }
}

#[test]
fn a_larger_body_does_not_lengthen_a_classic_attack() {
    let mut game = Game::with_player(classic(), [Vec2::X * 2.6]);
    assert!(!game.step(|u| horde(u).with_radius(3.0))[1].attack);
}

#[test]
fn leading_catches_a_crossing_target_sooner() {
    let caught_after = |params: SteeringParams| {
        let mut game = Game::with_player(params, [Vec2::new(6.0, -14.0)]);
        while !game.step(horde)[1].attack && game.time < 30.0 {
            game.positions[0].x += 3.5 * DT;
        }
        game.time
    };
    let trailing = caught_after(tuned(usual(), |p| p.chase.lead_time = 0.0));
    assert_in!(caught_after(usual()), 0.0..0.9 * trailing);
}

#[test]
fn a_scripted_targets_velocity_is_its_observed_motion_unless_it_is_given() {
    let aim = |given: Option<Vec2>| {
        let mut game = Game::with_player(usual(), [Vec2::Y * -40.0]);
        let order =
            |u: Unit| given.filter(|_| u.id() == 0).map_or(horde(u), |v| horde(u).with_velocity(v));
        game.watch(0.5, order, |game| game.positions[0].x += 3.0 * DT);
        game.of(1).destination.x - game.positions[0].x
    };
    assert_in!(aim(None), 2.5..3.5);
    assert_in!(aim(Some(Vec2::X * -2.0)), -2.5..-1.5);
}
