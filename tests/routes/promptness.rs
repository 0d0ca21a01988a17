//! Routes come soon after an order or an edit, at any frame rate, and edits elsewhere starve nobody.

use crate::game::*;
use drove::{Agent, PieceId, Status, SteeringParams, Tiles, Wait};
use glam::{Vec2, vec2};

const RATES: [f32; 4] = [10.0, 30.0, 60.0, 144.0];

/// Rooms of 16 tiles, with a door 3 wide in each wall.
pub fn rooms(column: usize, row: usize) -> bool {
    let is_shut = |at: usize, a: usize, b: usize| {
        let door = 2 + (a * 5 + b * 11 + a * b) % 10;
        !(door..door + 3).contains(&(at % 16))
    };
    (column.is_multiple_of(16) && is_shut(row, column / 16, row / 16))
        || (row.is_multiple_of(16) && is_shut(column, row / 16 + 3, column / 16))
}

/// A map of 256 tiles a side, parted by a wall that is open at its far end and has a gate near the
/// group. The group stands in a clearing, where the way to the gate is east and the other way north.
fn parted(count: usize, rate: f32) -> (Game, PieceId) {
    let mut game = Game::new(SteeringParams::default(), block(count, vec2(100.0, 24.0), 1.1, 1));
    let is_cleared =
        |x: usize, y: usize| (64..160).contains(&x) && y < 48 || (112..140).contains(&x);
    let solid = |x, y| {
        if x == 130 { !(20..28).contains(&y) && y < 240 } else { rooms(x, y) && !is_cleared(x, y) }
    };
    let level = game.steering.level_mut();
    level.add_tiles(Tiles::new(256, 256, 1.0), solid).unwrap();
    let gate = level.add_segment(GATE[0], GATE[1]).unwrap();
    (game.with_dt(1.0 / rate), gate)
}

const GATE: [Vec2; 2] = [vec2(130.5, 19.0), vec2(130.5, 29.0)];
const BEYOND: Vec2 = vec2(232.0, 24.0);

/// Orders for a group: to one point, and to a place each.
const ORDERS: [fn(Agent<Vec2>) -> Agent<Vec2>; 2] = [
    |agent| agent.move_to(BEYOND),
    |agent| agent.move_to(BEYOND + vec2((agent.id() % 8) as f32, (agent.id() / 8) as f32) - 4.0),
];

/// The seconds until nine in ten know of the way through the gate, or of the long way round.
fn seconds_until(game: &mut Game, order: fn(Agent<Vec2>) -> Agent<Vec2>, by_gate: bool) -> f32 {
    let start = game.time;
    while game.time < start + 5.0 {
        let moves = game.step(order);
        let knows = |step: &&drove::Move<Vec2>| {
            step.waiting_for.is_none() && (step.distance_left < 300.0) == by_gate
        };
        if 10 * moves.iter().filter(knows).count() >= 9 * moves.len() {
            break;
        }
    }
    game.time - start
}

#[test]
fn a_group_sets_off_within_half_a_second_and_reacts_to_a_gate_within_one() {
    for (rate, count) in RATES.into_iter().zip([40, 1, 60, 20]) {
        for (number, order) in ORDERS.into_iter().enumerate() {
            let (mut game, gate) = parted(count, rate);
            let set_off = seconds_until(&mut game, order, false);
            game.run(1.0, order);
            assert!(
                game.moves().iter().all(|step| step.velocity.y > 0.0),
                "not north at {rate} Hz"
            );
            game.steering.level_mut().remove(gate);
            let opened = seconds_until(&mut game, order, true);
            game.run(0.5, order);
            game.steering.level_mut().add_segment(GATE[0], GATE[1]).unwrap();
            let shut = seconds_until(&mut game, order, false);
            assert!(
                set_off <= 0.5 && opened <= 1.0 && shut <= 1.0,
                "{count} at {rate} Hz, order {number}: {set_off}, {opened} and {shut} s"
            );
        }
    }
}

#[test]
fn a_cart_that_moves_in_every_frame_keeps_nobody_from_seeing_the_gate_open() {
    for (count, cart_at) in [(3, vec2(4.0, 250.0)), (30, vec2(140.0, 40.0)), (30, BEYOND + 6.0)] {
        let (mut game, gate) = parted(count, 30.0);
        game.steering.level_mut().add_segment([130.5, 230.0], [130.5, 256.0]).unwrap();
        for frame in 0..120 {
            let level = game.steering.level_mut();
            let cart = level.add_circle(cart_at + Vec2::X * (0.01 * frame as f32), 0.5).unwrap();
            if frame == 90 {
                level.remove(gate);
                game.assert_all(Status::Unreachable);
            }
            game.step(ORDERS[1]);
            game.steering.level_mut().remove(cart);
        }
        game.assert_all(Status::Moving);
        assert!(game.moves().iter().all(|step| step.distance_left < 200.0));
    }
}

#[test]
fn an_edit_far_from_every_route_changes_no_move() {
    let (mut quiet, gate) = parted(12, 30.0);
    quiet.steering.level_mut().remove(gate);
    quiet.run(1.0, ORDERS[1]);
    let mut busy = quiet.clone();
    for frame in 0..150 {
        let stone =
            busy.steering.level_mut().add_circle([8.0, 200.0 + 0.1 * frame as f32], 1.0).unwrap();
        assert_eq!(quiet.step(ORDERS[1]), busy.step(ORDERS[1]));
        busy.steering.level_mut().remove(stone);
    }
}

#[test]
fn an_agent_says_that_its_route_is_pending_and_is_still_moving() {
    let (mut game, _) = parted(1, 60.0);
    game.steering.set_route_budget(200);
    let step = game.step(ORDERS[0])[0];
    assert_eq!((step.status, step.waiting_for), (Status::Moving, Some(Wait::Route)));
    game.steering.set_route_budget(u32::MAX);
    game.run(0.2, ORDERS[0]);
    assert_eq!((game.of(0).status, game.of(0).waiting_for), (Status::Moving, None));
}

#[test]
fn the_distance_left_is_what_is_then_walked() {
    let (mut game, _) = parted(1, 20.0);
    game.run(1.0, ORDERS[0]);
    let (promised, before) = (game.of(0).distance_left, game.walked[0]);
    game.run(170.0, ORDERS[0]);
    assert_eq!((game.of(0).status, game.of(0).distance_left), (Status::Arrived, 0.0));
    assert_in!(promised / (game.walked[0] - before), 0.99..1.04);
}
