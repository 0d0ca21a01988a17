//! Herds: grazing and travelling, home, leaders, and fright.

use crate::game::scene::{Goal, Scene};
use crate::game::*;
use drove::{Kind, Status, SteeringParams};
use glam::{Vec2, vec2};

fn sheep(metre: f32) -> SteeringParams {
    tuned(SteeringParams::new(0.4 * metre, 4.0 * metre), |p| p.fear.layers = PREDATOR)
}

/// Agent 0 is a dog that the test moves.
fn with_dog(unit: Unit) -> Unit {
    if unit.id() == 0 { unit.with_layers(PREDATOR).scripted() } else { unit.herd() }
}

fn grazing(game: &Game) -> usize {
    game.moves().iter().filter(|step| step.status == Status::Waiting).count()
}

/// 1 if all go the same way, and near 0 if each goes its own.
fn agreement(game: &Game) -> f32 {
    let ways = game.moves().iter().map(|step| step.velocity.normalize_or_zero());
    ways.sum::<Vec2>().length() / game.positions.len() as f32
}

/// The dog only keeps behind the herd, and never fetches a stray: keeping together is up to them.
fn drive(game: &mut Game, pen: Vec2, metre: f32) {
    let (mut widest, mut closest, start) = (0.0f32, f32::INFINITY, game.time);
    while centre(&game.positions[1..]).distance(pen) > 3.0 * metre {
        let middle = centre(&game.positions[1..]);
        let post =
            middle + (middle - pen).normalize() * (spread(&game.positions[1..]) + 5.0 * metre);
        game.positions[0] = game.positions[0].move_towards(post, 6.0 * metre * game.dt);
        game.step(with_dog);
        widest = widest.max(spread(&game.positions[1..]) / metre);
        closest = closest.min(game.closest() / metre);
        assert!(game.time - start < 60.0, "stuck at {:.1?}", game.positions);
    }
    assert_in!(widest, ..8.0);
    assert_in!(closest, 0.76..);
}

#[test]
fn a_dog_drives_fourteen_sheep_100_m_as_one_group_and_they_graze_together_afterwards() {
    let cases = [(DT, 1.0), (1.0 / 144.0, 1.0), (0.1, 1.0), (1.0 / 30.0, 100.0), (0.05, 0.01)];
    for (seed, (dt, metre)) in (0..).zip(cases.repeat(2)) {
        let at = [vec2(-15.0, 4.0)].into_iter().chain(block(14, Vec2::ZERO, 2.5, seed));
        let mut game = seeded(sheep(metre), at.map(|at| at * metre), seed, dt);
        drive(&mut game, Vec2::from_angle(0.1 * seed as f32) * 103.0 * metre, metre);
        game.positions[0] = Vec2::splat(-500.0 * metre);
        let mut most = 0;
        game.watch(50.0, with_dog, |game| {
            most = most.max(grazing(game));
            assert_in!(spread(&game.positions[1..]) / metre, ..12.0);
        });
        assert_in!(most, 10..);
    }
}

#[test]
fn a_dog_drives_sheep_past_a_rock_and_through_the_gate_of_a_pen() {
    for seed in 0..6 {
        let at = [vec2(-15.0, 0.0)].into_iter().chain(block(14, Vec2::ZERO, 2.5, seed));
        let mut game = seeded(sheep(1.0), at, seed, 1.0 / 30.0);
        game.steering.level_mut().add_circle([40.0, 1.0], 1.5).unwrap();
        add_box(&mut game, [92.0, 3.0], [92.5, 12.0]);
        add_box(&mut game, [92.0, -12.0], [92.5, -3.0]);
        add_box(&mut game, [92.0, 12.0], [116.0, 12.5]);
        add_box(&mut game, [92.0, -12.5], [116.0, -12.0]);
        add_box(&mut game, [116.0, -12.5], [116.5, 12.5]);
        drive(&mut game, vec2(75.0, 0.0), 1.0);
        drive(&mut game, vec2(104.0, 0.0), 1.0);
        assert!(game.positions[1..].iter().all(|at| at.x > 92.5 && at.y.abs() < 12.0));
    }
}

#[test]
fn a_herd_grazes_together_and_travels_together_by_turns() {
    for (seed, count, dt) in [(1, 6, DT), (2, 20, 0.05), (3, 60, 0.1), (4, 14, 0.25)] {
        let mut game = seeded(usual(), block(count, Vec2::ZERO, 2.5, seed), seed, dt);
        let (mut travelling, mut resting) = (0.0, 0.0);
        game.watch(150.0, Unit::herd, |game| {
            travelling += dt * f32::from(agreement(game) > 0.85);
            resting += dt * f32::from(2 * grazing(game) >= count);
            assert_in!(spread(&game.positions), ..20.0);
        });
        // Three journeys of 15 s.
        assert_in!(travelling, 36.0..54.0);
        assert_in!(resting, 60.0..105.0);
    }
}

#[test]
fn herds_keep_together_keep_moving_and_do_not_run_away_whatever_the_seed() {
    for (seed, (count, speed)) in (0..).zip([(1, 2.0), (2, 4.0), (5, 4.0), (20, 2.0)].repeat(4)) {
        let at = block(count, Vec2::ZERO, 2.0, seed);
        let scene = Scene::new(0.1, 300.0).with_agents(at, 0.4, speed, |_| Goal::Herd);
        let mut game = ScenePlayer::new(scene).unwrap();
        game.steering = game.steering.with_seed(seed);
        let run = game.record().unwrap();
        assert_in!(run.stray(), ..12.0);
        assert_in!(run.active(), 0.2..);
        assert_in!(run.roam(), ..250.0);
    }
}

#[test]
fn with_no_travel_time_a_herd_stays_on_its_pasture() {
    let params = tuned(usual(), |p| p.herd.travel_time = 0.0);
    let mut game = seeded(params, block(20, Vec2::ZERO, 2.5, 1), 1, 0.1);
    game.watch(150.0, Unit::herd, |game| assert_near!(centre(&game.positions), Vec2::ZERO, 15.0));
}

#[test]
fn every_patrol_point_lies_within_the_patrol_radius_of_the_centroid() {
    for (seed, radius) in [(1, 0.0), (2, 3.0), (3, 8.0), (4, 20.0)] {
        let params =
            tuned(usual(), |p| (p.herd.patrol_radius, p.herd.scan_interval) = (radius, 0.0));
        let mut game = seeded(params, block(12, vec2(50.0, 9.0), 3.0, seed), seed, 0.1);
        let (mut points, mut picks) = ([Vec2::NAN; 12], 0);
        for _ in 0..game.frames(100.0) {
            let centroid = centre(&game.positions);
            for (step, point) in game.step(Unit::herd).iter().zip(&mut points) {
                if step.status == Status::Moving && step.destination != *point {
                    assert_near!(step.destination, centroid, radius + 1e-3);
                    (*point, picks) = (step.destination, picks + 1);
                }
            }
        }
        assert_in!(picks, 100..);
    }
}

#[test]
fn a_herd_walks_home_and_then_roams_its_range_without_leaving_it() {
    let home = vec2(90.0, -40.0);
    for seed in 0..4 {
        let params = tuned(usual(), |p| (p.herd.home_radius, p.herd.has_leader) = (25.0, seed > 1));
        let mut game = seeded(params, block(12, Vec2::ZERO, 2.5, seed), seed, 0.1);
        game.run(60.0, |unit| unit.herd_around(home));
        let mut track = Vec::new();
        game.watch(
            400.0,
            |unit| unit.herd_around(home),
            |game| {
                assert_in!(farthest(&game.positions, home), ..26.5);
                track.push(centre(&game.positions));
            },
        );
        assert_in!(spread(&track), 10.0..);
    }
}

#[test]
fn a_herd_keeps_inside_soft_bounds() {
    let mut game = seeded(usual(), block(12, Vec2::ZERO, 2.5, 1), 1, 0.1);
    game.steering.set_soft_bounds(Vec2::splat(-15.0), Vec2::splat(15.0)).unwrap();
    game.watch(300.0, Unit::herd, |game| {
        assert!(game.positions.iter().all(|at| at.abs().max_element() < 16.0));
    });
}

fn led() -> SteeringParams {
    tuned(usual(), |p| p.herd.has_leader = true)
}

fn leader(game: &Game) -> Option<u64> {
    game.steering.herd_leader(Kind::DEFAULT, 0)
}

#[test]
fn the_animal_of_highest_priority_leads_and_travels_in_front() {
    for seed in 0..5 {
        let mut game = seeded(led(), block(14, Vec2::ZERO, 2.5, seed), seed, 0.05);
        let order = |unit: Unit| unit.with_priority(i16::from(unit.id() == 5)).herd();
        let (mut under_way, mut checks) = (0.0, 0);
        game.watch(150.0, order, |game| {
            assert_eq!(leader(game), Some(5));
            assert_in!(farthest(&game.positions, game.positions[5]), ..20.0);
            under_way = if agreement(game) > 0.85 { under_way + game.dt } else { 0.0 };
            // Once the journey is over the leader slows to a stroll, and the others gather round it.
            if under_way > 9.0 && game.of(5).velocity.length() > 2.5 {
                let way = game.moves().iter().map(|step| step.velocity).sum::<Vec2>();
                let ahead =
                    game.positions.iter().filter(|&&at| (at - game.positions[5]).dot(way) > 0.0);
                assert_in!(ahead.count(), ..2);
                checks += 1;
            }
        });
        assert_in!(checks, 100..);
    }
}

#[test]
fn a_herd_follows_a_leader_that_alone_knows_the_way_home() {
    let home = vec2(-150.0, 60.0);
    for seed in 0..3 {
        let mut game = seeded(led(), block(14, Vec2::ZERO, 2.5, seed), seed, 0.1);
        let order = |unit: Unit| {
            if unit.id() == 0 { unit.herd_around(home) } else { unit.herd() }
        };
        game.watch(150.0, order, |game| assert_in!(spread(&game.positions), ..25.0));
        assert_near!(centre(&game.positions), home, 60.0);
    }
}

#[test]
fn a_herd_whose_leader_is_removed_has_a_new_one_at_once_and_stays_whole() {
    for seed in 0..4 {
        let mut game = seeded(led(), block(14, Vec2::ZERO, 2.5, seed), seed, 0.05);
        for first in 0..4 {
            for _ in 0..game.frames(35.0) {
                game.step_some(|unit| (unit.id() >= first).then(|| unit.herd()));
                assert_eq!(leader(&game), Some(first));
                assert_in!(spread(&game.positions[first as usize..]), ..14.0);
            }
        }
    }
}

#[test]
fn a_leader_keeps_its_place_against_an_equal_and_each_group_has_its_own() {
    let mut game = seeded(led(), block(6, Vec2::ZERO, 2.5, 1), 1, DT);
    let order = |unit: Unit| unit.with_group(unit.id() as u32 / 3).herd();
    game.step_some(|unit| (unit.id() > 0).then(|| order(unit)));
    game.step(order);
    let leaders = [0, 1, 2].map(|group| game.steering.herd_leader(Kind::DEFAULT, group));
    assert_eq!(leaders, [Some(1), Some(3), None]);
    game.steering.set_params(Kind::DEFAULT, usual()).unwrap();
    game.step(order);
    assert_eq!(leader(&game), None);
}

#[test]
fn a_herd_scatters_from_a_wolf_that_runs_through_it_and_regroups() {
    for (seed, count, dt) in [(1, 14, DT), (2, 30, 0.05), (3, 8, 0.1), (4, 20, 1.0 / 144.0)] {
        let params = tuned(sheep(1.0), |p| p.herd.travel_time = 0.0);
        let at = [vec2(-25.0, 0.0)].into_iter().chain(block(count, Vec2::ZERO, 2.0, seed));
        let mut game = seeded(params, at, seed, dt);
        let (before, mut widest) = (spread(&game.positions[1..]), 0.0f32);
        game.watch(12.0, with_dog, |game| {
            game.positions[0].x += 7.0 * dt;
            widest = widest.max(spread(&game.positions[1..]));
            // The wolf is faster than they can get out of its way, so only the sheep count.
            let pairs = (1..=count).flat_map(|a| (1..a).map(move |b| (a, b)));
            pairs.for_each(|(a, b)| assert_in!(game.distance(a, b), 0.76..));
        });
        assert_in!(widest, before + 2.0..);
        game.positions[0].x = 500.0;
        game.run(20.0, with_dog);
        assert_in!(spread(&game.positions[1..]), ..2.5 * (count as f32).sqrt());
        assert_in!(grazing(&game), 1..);
    }
}

#[test]
fn alarm_spreads_to_those_of_the_herd_that_cannot_see_the_wolf_and_to_no_other_herd() {
    let at = [-4.0, 0.0, 9.0, 12.0].map(|x| vec2(x, 0.0));
    let params = tuned(sheep(1.0), |p| p.herd.pace = 0.0);
    let mut game = Game::new(tuned(params, |p| p.herd.travel_time = 0.0), at);
    game.run(0.3, |unit| with_dog(unit).with_group(u32::from(unit.id() == 3)));
    assert_in!(game.of(2).velocity.length(), 0.5..);
    assert_in!(game.of(3).velocity.length(), ..0.5);
}
