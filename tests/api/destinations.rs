//! Games that apply only `destination`, with a move-to call of their own.

use crate::game::*;
use drove::Status;
use glam::Vec2;

/// An engine that walks each agent straight to the destination last flagged.
struct Engine {
    game: Game,
    /// Each agent's point and acceptance radius.
    orders: Vec<(Vec2, f32)>,
    /// Move-to calls and distance walked in the last `run`.
    calls: usize,
    walked: f32,
}

impl Engine {
    fn new(game: Game) -> Self {
        let orders = vec![(Vec2::NAN, 0.0); game.positions.len()];
        Self { game, orders, calls: 0, walked: 0.0 }
    }

    /// Agent 0 is also moved at `player`.
    fn run(&mut self, seconds: f32, player: Vec2, order: impl Fn(Unit) -> Unit) {
        (self.calls, self.walked) = (0, 0.0);
        let game = &mut self.game;
        for _ in 0..game.frames(seconds) {
            let units: Vec<Unit> = game.units().map(&order).collect();
            let moves = game.steering.step(units, game.dt).unwrap();
            for ((at, order), step) in game.positions.iter_mut().zip(&mut self.orders).zip(moves) {
                if step.status == Status::Scripted {
                    continue;
                }
                if step.destination_changed {
                    *order = (step.destination, step.acceptance_radius);
                    self.calls += 1;
                }
                if at.distance(order.0) > order.1 {
                    let stride = (order.0 - *at).clamp_length_max(4.0 * game.dt);
                    *at += stride;
                    self.walked += stride.length();
                }
            }
            game.positions[0] += player * game.dt;
        }
    }
}

#[test]
fn a_horde_moved_only_by_destinations_surrounds_and_stops() {
    for (count, dt) in [(12, DT), (40, 1.0 / 144.0), (100, 1.0 / 30.0), (25, 0.1)] {
        let mut engine = Engine::new(
            Game::with_player(usual(), block(count, Vec2::X * -22.0, 1.2, 1)).with_dt(dt),
        );
        engine.run(20.0, Vec2::ZERO, horde);
        let near: Vec<Vec2> =
            engine.game.positions[1..].iter().copied().filter(|at| at.length() < 2.5).collect();
        assert_in!(near.len(), 12..);
        assert_in!(widest_gap(&near, Vec2::ZERO), 0.0..60.0);
        assert_in!(engine.game.closest(), 0.55..);
        engine.run(5.0, Vec2::ZERO, horde);
        assert_eq!((engine.calls, engine.walked), (0, 0.0), "{count} chasers");
    }
}

#[test]
fn a_horde_closing_on_a_standing_target_needs_few_move_to_calls() {
    for count in [1, 12, 80] {
        let mut engine =
            Engine::new(Game::with_player(usual(), block(count, Vec2::X * -22.0, 1.2, 2)));
        engine.run(15.0, Vec2::ZERO, horde);
        // A chaser is under way for some 400 frames.
        assert_in!(engine.calls / count, 1..40);
    }
}

#[test]
fn a_file_moved_only_by_destinations_spreads_out_behind_a_runner() {
    let mut engine =
        Engine::new(Game::with_player(usual(), (0..12).map(|i| Vec2::X * (-6.0 - 1.2 * i as f32))));
    engine.run(20.0, Vec2::X * 3.8, horde);
    let across = engine.game.positions[1..].iter().map(|at| at.y);
    assert_in!(across.clone().fold(f32::MIN, f32::max) - across.fold(f32::MAX, f32::min), 3.0..);
    assert_in!(farthest(&engine.game.positions, engine.game.positions[0]), 0.0..25.0);
}

#[test]
fn a_herd_moved_only_by_destinations_roams_with_a_call_or_two_for_each_walk() {
    let mut engine = Engine::new(Game::new(usual(), block(15, Vec2::ZERO, 2.0, 3)).with_dt(0.05));
    engine.run(120.0, Vec2::ZERO, Unit::herd);
    assert_in!(engine.walked / 15.0, 120.0..);
    assert_in!(engine.calls / 15, 8..50);
    assert_in!(farthest(&engine.game.positions, centre(&engine.game.positions)), 5.0..35.0);
}

#[test]
fn a_group_moved_only_by_destinations_arrives_and_stops() {
    let mut engine = Engine::new(Game::new(usual(), block(20, Vec2::X * -12.0, 1.2, 4)));
    engine.run(12.0, Vec2::ZERO, |u| u.move_to(Vec2::ZERO));
    assert!(
        engine.game.moves().iter().all(|step| step.status == Status::Arrived),
        "{:?}",
        engine.game.moves().iter().map(|step| step.status).collect::<Vec<_>>()
    );
    engine.run(3.0, Vec2::ZERO, |u| u.move_to(Vec2::ZERO));
    assert_eq!((engine.calls, engine.walked), (0, 0.0));
}

#[test]
fn a_destination_is_flagged_on_first_sight_and_not_again_while_it_stays() {
    for params in [usual(), classic()] {
        let mut game = Game::new(params, [Vec2::ZERO]);
        for point in [Vec2::X * 10.0, Vec2::Y * 5.0] {
            assert!(game.step(|u| u.move_to(point))[0].destination_changed);
            game.watch(5.0, |u| u.move_to(point), |game| assert!(!game.of(0).destination_changed));
        }
    }
}

#[test]
fn a_creeping_destination_is_measured_from_the_one_last_flagged() {
    let mut game = Game::new(usual(), [Vec2::ZERO]);
    let (mut flagged, mut calls) = (Vec2::NAN, 0);
    for frame in 0..1000 {
        let point = Vec2::new(200.0, 0.01 * frame as f32);
        if game.step(|u| u.move_to(point))[0].destination_changed {
            (flagged, calls) = (point, calls + 1);
        }
        assert_near!(flagged, point, 2.0);
    }
    assert_in!(calls, 5..30);
}
