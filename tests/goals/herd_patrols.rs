//! Herds: patrol points, grazing, company and stragglers.

use crate::game::scene::{Goal, Scene};
use crate::game::*;
use drove::{Status, SteeringParams};
use glam::Vec2;

#[test]
fn herds_of_any_size_keep_together_and_keep_moving_anywhere() {
    let mut verdict = Verdict::default();
    for (count, dt, place, metre) in [
        (3, 0.02, Vec2::new(-3000.0, 800.0), 1.0),
        (30, 0.25, Vec2::ZERO, 50.0),
        (70, 0.1, Vec2::splat(500.0), 1.0),
    ] {
        let scene =
            Scene::new(dt, 240.0)
                .with_agents(block(count, place, 2.2, 1), 0.4, 2.0, |_| Goal::Herd);
        let run = verdict.play("herd", scene.scaled(metre));
        verdict
            .at_most("stray", run.stray(), 25.0)
            .at_least("active", run.active(), 0.1)
            .at_most("roam", run.roam(), 300.0)
            .solid(&run, 0.0);
    }
}

#[test]
fn patrol_points_cover_the_disc_round_the_centroid_evenly() {
    let middle = Vec2::new(300.0, -100.0);
    let mut game = Game::new(classic(), block(900, middle, 0.5, 2));
    let points: Vec<Vec2> = game.step(Unit::herd).iter().map(|step| step.destination).collect();
    assert_in!(farthest(&points, middle), 19.5..20.01);
    assert_near!(centre(&points), middle, 1.5);
    assert_in!(points.iter().filter(|at| at.distance(middle) < 10.0).count(), 180..270);
}

#[test]
fn a_classic_animal_keeps_its_point_until_it_arrives_and_never_grazes() {
    let mut game = Game::new(classic(), [Vec2::ZERO]);
    let (mut point, mut picks) = (game.step(Unit::herd)[0].destination, 0);
    game.watch(60.0, Unit::herd, |game| {
        let step = game.of(0);
        assert_ne!(step.status, Status::Waiting);
        if step.destination != point {
            assert_near!(game.positions[0], point, step.acceptance_radius + 4.0 * DT);
            assert!(step.destination_changed);
            (point, picks) = (step.destination, picks + 1);
        }
    });
    assert_in!(picks, 10..40);
}

#[test]
fn an_animal_that_makes_no_progress_picks_another_point() {
    for params in [classic(), usual()] {
        let mut game = Game::new(params, [Vec2::ZERO]);
        let mut points = Vec::new();
        game.watch(8.0, Unit::herd, |game| {
            game.positions[0] = Vec2::ZERO;
            points.push(game.of(0).destination);
        });
        points.dedup();
        assert_in!(points.len(), 3..8);
    }
}

#[test]
fn an_animal_grazes_at_each_point_for_about_the_graze_time() {
    let mut game = Game::new(tuned(usual(), |p| p.herd.graze_time = 3.0), [Vec2::ZERO]);
    let (mut pauses, mut pause) = (Vec::new(), 0.0);
    game.watch(300.0, Unit::herd, |game| {
        let step = game.of(0);
        if step.status == Status::Waiting {
            pause += DT;
            assert!(pause < 0.25 || step.velocity == Vec2::ZERO);
        } else if pause > 0.0 {
            pauses.push(std::mem::take(&mut pause));
        }
    });
    assert_in!(pauses.len(), 25..);
    assert_in!(pauses.iter().sum::<f32>() / pauses.len() as f32, 2.5..3.5);
    assert!(pauses.iter().any(|pause| (pause - pauses[0]).abs() > 0.5));
}

#[test]
fn a_herd_is_those_of_one_kind_and_group_that_are_herding() {
    let params = tuned(usual(), |p| p.herd.patrol_radius = 0.0);
    let mut game = Game::new(params, (0..7).map(|i| Vec2::X * 4.0 * i as f32));
    let goat = game.steering.add_kind(params).unwrap();
    game.step(|u| match u.id() {
        0 | 1 => u.herd(),
        2 | 3 => u.with_group(9).herd(),
        4 | 5 => u.with_kind(goat).herd(),
        _ => u,
    });
    for (id, x) in [2.0, 2.0, 10.0, 10.0, 18.0, 18.0].into_iter().enumerate() {
        assert_near!(game.of(id).destination, Vec2::X * x, 1e-4);
    }
}

/// How far the farthest of some strays ends from a herd that it began 250 from.
fn strays_end(params: SteeringParams, strays: usize, group: u32) -> f32 {
    let at =
        block(16, Vec2::ZERO, 2.0, 3).into_iter().chain(block(strays, Vec2::X * 250.0, 2.0, 4));
    // With no journeys, only the strays could draw the herd away.
    let params = tuned(params, |p| p.herd.travel_time = 0.0);
    let mut game = Game::new(params, at).with_dt(0.1);
    game.run(90.0, |u| u.with_group(if u.id() < 16 { 0 } else { group }).herd());
    assert_near!(centre(&game.positions[..16]), Vec2::ZERO, 40.0);
    farthest(&game.positions[16..], centre(&game.positions[..16]))
}

#[test]
fn stragglers_come_back_to_their_herd_and_do_not_drag_it_away() {
    for strays in [1, 2, 4] {
        assert_in!(strays_end(usual(), strays, 0), 0.0..35.0);
    }
}

#[test]
fn stragglers_stay_lost_under_classic_and_never_join_another_group() {
    assert_in!(strays_end(classic(), 1, 0), 100.0..);
    assert_in!(strays_end(usual(), 1, 1), 100.0..);
}

#[test]
fn a_herd_that_is_teleported_does_not_walk_back() {
    let mut game = Game::new(usual(), block(10, Vec2::ZERO, 2.0, 5));
    game.run(2.0, Unit::herd);
    game.positions.iter_mut().for_each(|at| at.x += 500.0);
    assert!(game.step(Unit::herd).iter().all(|step| step.destination.x > 460.0));
}
