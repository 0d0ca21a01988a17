//! Fleeing and wandering.

use crate::game::*;
use drove::{Status, SteeringParams};
use glam::{Vec2, vec2};

fn run_from_0(unit: Unit) -> Unit {
    if unit.id() == 0 { unit.scripted() } else { unit.flee(0) }
}

#[test]
fn those_who_flee_run_straight_off_and_stop_at_the_safe_distance() {
    for dt in [1.0 / 144.0, DT, 0.25] {
        let mut game = Game::with_player(usual(), [vec2(3.0, 4.0), Vec2::ZERO]).with_dt(dt);
        game.run(2.0, run_from_0);
        assert_near!(game.of(1).velocity, vec2(2.4, 3.2), 0.05);
        game.run(10.0, run_from_0);
        for id in [1, 2] {
            assert_in!(game.distance(0, id), 30.0..31.0);
            assert_eq!(game.of(id).status, Status::Arrived);
        }
        game.assert_still(1.0, run_from_0);
    }
}

#[test]
fn one_that_flees_runs_along_a_wall_and_not_into_it() {
    let mut game = Game::with_player(usual(), [vec2(4.0, 0.0)]);
    add_box(&mut game, [10.0, -80.0], [11.0, 80.0]);
    game.run(14.0, run_from_0);
    assert_in!(game.distance(0, 1), 29.0..);
}

#[test]
fn wanderers_stroll_at_their_pace_turn_smoothly_and_each_go_their_own_way() {
    let starts = block(8, Vec2::ZERO, 300.0, 1);
    let mut game = Game::new(usual(), starts.clone());
    game.run(1.0, Unit::wander);
    let (mut last, mut turned) = (game.moves().to_vec(), [0.0; 8]);
    game.watch(30.0, Unit::wander, |game| {
        for ((now, last), turned) in game.moves().iter().zip(&mut last).zip(&mut turned) {
            let turn = last.velocity.angle_to(now.velocity).abs();
            assert_in!(now.velocity.length(), 1.95..2.05);
            assert_in!(turn, ..DT);
            (*last, *turned) = (*now, *turned + turn);
        }
    });
    assert!(turned.iter().all(|&turned| turned > 5.0));
    let ways: Vec<Vec2> = game.positions.iter().zip(starts).map(|(at, start)| at - start).collect();
    assert_in!(spread(&ways), 20.0..);
}

#[test]
fn a_wanderers_way_depends_on_the_seed_and_not_on_the_frame_rate_or_the_unit() {
    let end = |seed: u64, dt: f32, metre: f32| {
        let mut game =
            seeded(SteeringParams::new(0.4 * metre, 4.0 * metre), [Vec2::ZERO], seed, dt);
        game.run(6.0, Unit::wander);
        game.positions[0] / metre
    };
    for seed in 0..8 {
        assert_near!(end(seed, 1.0 / 30.0, 1.0), end(seed, 1.0 / 240.0, 1.0), 0.3);
        assert_near!(end(seed, DT, 128.0), end(seed, DT, 1.0), 1e-3);
        assert_in!(end(seed, DT, 1.0).distance(end(seed + 1, DT, 1.0)), 0.5..);
    }
}

#[test]
fn wanderers_roam_all_over_their_bounds_and_cling_to_no_edge() {
    for (walls, dt) in [(false, DT), (true, 1.0 / 30.0), (false, 0.2), (true, 0.2)] {
        let mut game = Game::new(usual(), block(8, Vec2::ZERO, 3.0, 1)).with_dt(dt);
        let corner = Vec2::splat(12.0);
        if walls {
            game.steering.level_mut().add_bounds(-corner, corner).unwrap();
        } else {
            game.steering.set_soft_bounds(-corner, corner).unwrap();
        }
        let (mut tracks, mut at_edge) = (vec![Vec::new(); 8], 0.0);
        game.watch(120.0, Unit::wander, |game| {
            for (track, &at) in tracks.iter_mut().zip(&game.positions) {
                assert_in!(at.abs().max_element(), ..12.0);
                at_edge += dt * f32::from(at.abs().max_element() > 11.0);
                track.push(at);
            }
        });
        assert_in!(at_edge / (8.0 * 120.0), ..0.1);
        assert!(tracks.iter().all(|track| spread(track) > 9.0));
    }
}

#[test]
fn fear_interrupts_a_path_which_is_then_taken_up_again() {
    let params = tuned(usual(), |p| p.fear.layers = PREDATOR);
    let mut game = Game::new(params, [vec2(20.0, 1.0), Vec2::ZERO]);
    let path = game.steering.add_path([vec2(20.0, 0.0), vec2(20.0, 20.0)]).unwrap();
    let order = |unit: Unit| match unit.id() {
        0 => unit.with_layers(PREDATOR).scripted(),
        _ => unit.follow_path(path),
    };
    game.watch(8.0, order, |game| assert_in!(game.distance(0, 1), 5.0..));
    game.positions[0].x = 500.0;
    game.run(12.0, order);
    assert_near!(game.positions[1], vec2(20.0, 20.0), 0.1);
}
