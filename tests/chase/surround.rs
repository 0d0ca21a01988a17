//! Hordes at their target: sieges that are disturbed, and ranged kinds.

use crate::game::*;
use drove::{Status, SteeringParams};
use glam::Vec2;

fn in_range(game: &Game) -> Vec<Vec2> {
    game.positions[1..].iter().copied().filter(|at| at.distance(game.positions[0]) < 2.5).collect()
}

fn archer() -> SteeringParams {
    tuned(usual(), |p| (p.chase.attack_range, p.chase.keep_distance) = (10.0, 7.0))
}

#[test]
fn every_chaser_that_has_room_gets_to_attack() {
    for count in 1..=16 {
        let mut game = siege(usual(), count);
        game.run(14.0, horde);
        let mut attacks = 0;
        game.watch(1.0, horde, |game| attacks += game.attackers().count());
        assert_eq!(attacks, count);
        game.assert_still(1.0, horde);
    }
}

#[test]
fn a_settled_siege_faces_its_target_and_nobody_reports_moving_or_blocked() {
    let mut game = siege(usual(), 60);
    game.run(20.0, horde);
    for (step, at) in game.moves().iter().zip(&game.positions).skip(1) {
        assert_near!(step.facing, -at.normalize(), 0.01);
        assert!(matches!(step.status, Status::Arrived | Status::Waiting), "{step:?}");
    }
    game.assert_still(3.0, horde);
}

#[test]
fn a_target_can_walk_out_through_a_packed_siege_which_then_forms_again() {
    break_out(&[(1.5, DT), (1.5, 1.0 / 30.0)]);
}

#[test]
fn a_target_can_run_out_through_a_packed_siege() {
    break_out(&[(3.0, 1.0 / 30.0)]);
}

fn break_out(paces: &[(f32, f32)]) {
    for &(speed, dt) in paces {
        let mut game = siege(usual(), 70).with_dt(dt);
        game.run(16.0, horde);
        let mut closest = f32::MAX;
        for _ in 0..game.frames(12.0 / speed) {
            game.step(horde);
            game.positions[0] += Vec2::new(0.8, 0.6) * speed * dt;
            // Nobody can know of the first step before it is taken.
            if game.time > 16.5 {
                closest = closest.min(game.closest());
            }
        }
        assert_in!(closest, 0.76..);
        game.run(16.0, horde);
        assert_in!(in_range(&game).len(), 12..);
        assert_in!(widest_gap(&in_range(&game), game.positions[0]), 0.0..60.0);
        game.assert_still(2.0, horde);
    }
}

#[test]
fn a_siege_closes_up_when_its_front_rank_dies() {
    let mut game = siege(usual(), 50);
    game.run(16.0, horde);
    let dead: Vec<bool> =
        game.positions.iter().map(|at| (0.1..2.5).contains(&at.length())).collect();
    let mut attackers = std::collections::BTreeSet::new();
    for _ in 0..game.frames(4.0) {
        game.step_some(|u| (!dead[u.id() as usize]).then(|| horde(u)));
        attackers.extend(game.attackers());
    }
    assert_in!(attackers.len(), 12..);
}

#[test]
fn a_target_that_fidgets_does_not_stir_its_siege() {
    let mut game = siege(usual(), 40);
    game.run(16.0, horde);
    let mut travelled = 0.0;
    game.watch(5.0, horde, |game| {
        // As a physics engine's rounding would.
        game.positions[0] = Vec2::from_angle(40.0 * game.time) * 1e-4;
        travelled += game.moves().iter().map(|step| step.velocity.length() * DT).sum::<f32>();
    });
    assert_in!(travelled / 40.0, 0.0..0.2);
}

#[test]
fn ranged_chasers_stand_round_their_target_at_their_distance_and_shoot() {
    let mut game = siege(archer(), 14);
    game.watch(20.0, horde, |game| {
        assert!(
            game.positions[1..].iter().all(|at| at.length() > 6.0),
            "too near at {} s",
            game.time
        );
    });
    let mut attacks = 0;
    game.watch(1.0, horde, |game| attacks += game.attackers().count());
    assert_eq!(attacks, 14);
    for at in &game.positions[1..] {
        assert_in!(at.length(), 6.8..7.5);
    }
    game.assert_still(2.0, horde);
}

#[test]
fn a_ranged_chaser_backs_off_from_a_target_that_advances_and_keeps_facing_it() {
    let mut game = Game::with_player(archer(), [Vec2::X * 7.0]);
    game.watch(10.0, horde, |game| {
        game.positions[0].x += 2.0 * DT;
        assert_in!(game.distance(0, 1), 4.5..10.0);
        assert_in!(
            game.of(1).facing.dot((game.positions[0] - game.positions[1]).normalize()),
            0.95..
        );
    });
}

#[test]
fn melee_chasers_get_through_a_line_of_archers() {
    let mut game = siege(usual(), 30);
    let archer = game.steering.add_kind(archer()).unwrap();
    let order = |u: Unit| {
        if u.id() > 10 { horde(u).with_kind(archer) } else { horde(u) }
    };
    game.run(22.0, order);
    for id in 1..=30 {
        assert_in!(game.distance(0, id), if id > 10 { 6.8..10.0 } else { 0.8..2.5 });
    }
    game.assert_still(2.0, order);
}
