//! Hordes above the think budget, which get their slots by rounds.

use crate::game::*;
use crate::stage::attackers;
use drove::SteeringParams;
use glam::Vec2;

fn by_rounds(params: SteeringParams, count: usize) -> Game {
    let mut game = Game::with_player(params, block(count, Vec2::X * -18.0, 1.1, 1));
    game.steering.set_think_budget(0);
    game.with_dt(1.0 / 30.0)
}

#[test]
fn a_siege_seated_by_rounds_is_as_tight_and_as_still_as_one_seated_in_every_step() {
    let [rounds, steps] = [0, u32::MAX].map(|budget| {
        let mut game = by_rounds(usual(), 500);
        game.steering.set_think_budget(budget);
        game.run(30.0, horde);
        game.assert_still(1.0, horde);
        let distances = game.positions.iter().map(|at| at.length());
        (attackers(&mut game.clone(), horde).len(), distances.sum::<f32>())
    });
    assert_in!(rounds.0, steps.0 - 1..);
    assert_in!(rounds.1 / steps.1, 0.98..1.02);
}

#[test]
fn a_latecomer_of_higher_priority_claims_a_place_and_archers_keep_their_own_ring() {
    let mut game = by_rounds(usual(), 300);
    let archer = tuned(usual(), |p| (p.chase.attack_range, p.chase.keep_distance) = (16.0, 13.0));
    let archer = game.steering.add_kind(archer).unwrap();
    game.positions[1] = Vec2::X * 70.0;
    let order = |u: Unit| match u.id() {
        1 => horde(u).with_priority(1),
        2..12 => horde(u).with_kind(archer),
        _ => horde(u),
    };
    game.run(35.0, order);
    let attacking = attackers(&mut game, order);
    assert!((1..12).all(|id| attacking.contains(&id)), "{attacking:?}");
    (2..12).for_each(|id| assert_in!(game.distance(0, id), 12.0..16.0));
}

#[test]
fn rounds_give_the_same_bits_in_any_order_and_from_a_clone() {
    let mut game = by_rounds(usual(), 400);
    game.block(Vec2::new(-4.0, 1.0), Vec2::new(-2.0, 3.0));
    game.run(3.1, horde);
    let mut copy = Game { shuffled: true, ..game.clone() };
    for game in [&mut game, &mut copy] {
        game.watch(2.0, horde, |game| game.positions[0].x -= game.dt);
    }
    assert_eq!(game.positions, copy.positions);
}
