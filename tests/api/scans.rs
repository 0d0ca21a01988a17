//! Each agent scans on a timer of its own.

use crate::game::*;
use drove::SteeringParams;
use glam::Vec2;

/// The frames in which each agent took in a change among its neighbours. The game holds them all in
/// place but for a slow swelling, so that every fresh scan gives a new destination.
fn refreshes(params: SteeringParams, frames: usize) -> Vec<Vec<usize>> {
    let start = block(100, Vec2::X * 50.0, 1.0, 1);
    let mut game = Game::with_player(params, start.clone());
    let mut seen = vec![(Vec2::NAN, Vec::new()); start.len()];
    for frame in 0..frames {
        for (at, &start) in game.positions[1..].iter_mut().zip(&start) {
            *at = start * (1.0 + 0.002 * frame as f32);
        }
        for (step, (last, frames)) in game.step(horde)[1..].iter().zip(&mut seen) {
            frames.extend((step.destination != *last).then_some(frame));
            *last = step.destination;
        }
    }
    seen.into_iter().map(|(_, frames)| frames).collect()
}

#[test]
fn a_chaser_scans_at_once_and_then_every_interval_at_a_phase_of_its_own() {
    let mut phases = [0; 12];
    for frames in refreshes(classic(), 100) {
        assert!(frames[0] == 0 && frames[1] <= 12, "{frames:?}");
        assert!(
            frames.len() >= 9 && frames[1..].windows(2).all(|pair| pair[1] - pair[0] == 12),
            "{frames:?}"
        );
        phases[frames[1] % 12] += 1;
    }
    assert!(phases.iter().all(|count| (1..25).contains(count)), "{phases:?}");
}

#[test]
fn an_interval_of_zero_scans_in_every_step() {
    let params = tuned(classic(), |p| p.chase.scan_interval = 0.0);
    assert!(refreshes(params, 30).iter().all(|frames| frames.len() == 30));
}

#[test]
fn the_targets_position_is_read_in_every_step_between_scans() {
    let params = tuned(classic(), |p| p.chase.scan_interval = 1e6);
    let mut game = Game::with_player(params, [Vec2::X * 30.0, Vec2::new(30.0, 1.0)]);
    for _ in 0..60 {
        game.positions[0].y += 0.05;
        game.step(horde);
        assert_near!(game.of(1).destination, game.positions[0] + Vec2::Y * -3.0, 1e-4);
    }
}

#[test]
fn a_wave_spawned_together_costs_extra_only_once() {
    let orders: [(Order, usize); 2] = [(|u| u.chase(0), 12), (Unit::herd, 60)];
    for (order, period) in orders {
        let mut game = Game::new(classic(), block(1200, Vec2::ZERO, 4.0, 2));
        game.step(order);
        assert_eq!(game.steering.counters().scans, 1200);
        let mut total = 0;
        game.watch(2.0, order, |game| {
            assert_in!(game.steering.counters().scans, 1..2 * 1200 / period);
            total += game.steering.counters().scans;
        });
        assert_in!(total * period / 1200, 118..=122);
    }
}

#[test]
fn a_latecomer_scans_in_its_first_step() {
    let mut game = Game::with_player(classic(), [Vec2::X * 30.0]);
    game.run(0.12, horde);
    game.positions.push(game.positions[1] + Vec2::Y);
    assert_near!(game.step(horde)[2].destination, Vec2::Y * 3.0, 1e-4);
}
