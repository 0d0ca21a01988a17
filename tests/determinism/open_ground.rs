//! What must not matter: order, copies, place, unit and frame rate.

use crate::game::scene::{Goal, Scene};
use crate::game::*;
use drove::{Move, Steering, SteeringParams};
use glam::Vec2;

/// A world with every goal, three kinds, mixed bodies, a pile, and agents that come and go.
fn medley() -> (Game, impl Fn(Unit, usize) -> Option<Unit>) {
    let random = &mut fastrand::Rng::with_seed(1);
    let at = (0..160).map(|i| if i % 10 == 7 { Vec2::ONE } else { scatter(random, 14.0) });
    let mut game = Game::new(usual(), at).with_dt(1.0 / 30.0);
    let capped =
        game.steering.add_kind(tuned(usual(), |p| p.chase.max_attackers = Some(3))).unwrap();
    let plain = game.steering.add_kind(classic()).unwrap();
    let order = move |unit: Unit, frame: usize| {
        let id = unit.id();
        let unit = unit.with_radius(0.3 + 0.1 * (id % 4) as f32).with_priority((id % 3) as i16);
        let present = !(frame / 50 + id as usize).is_multiple_of(23);
        present.then(|| match (id + (frame / 300) as u64) % 9 {
            _ if id < 2 => unit.scripted(),
            0 | 1 => unit.chase(0),
            2 => unit.with_kind(capped).chase(1),
            3 => unit.with_kind(plain).chase(id - 1),
            4 => unit.with_group(id as u32 % 2).herd(),
            5 | 6 => unit.move_to(Vec2::new(6.0, 0.1 * (id % 5) as f32)),
            7 => unit.move_at(-unit.position().perp()).with_push(Vec2::Y * 0.5),
            _ => unit,
        })
    };
    (game, order)
}

/// Unlike `==`, this tells the two zeros apart.
fn bits(step: &Move<Vec2>) -> impl PartialEq + std::fmt::Debug + use<> {
    let vectors =
        [step.destination, step.velocity, step.facing].map(|v| v.to_array().map(f32::to_bits));
    (vectors, step.acceptance_radius.to_bits(), step.status, step.attack, step.destination_changed)
}

#[test]
fn the_order_of_the_agents_changes_no_bit_over_a_long_mixed_run() {
    let (mut game, order) = medley();
    let mut shuffled = game.steering.clone();
    let random = &mut fastrand::Rng::with_seed(2);
    for frame in 0..900 {
        game.positions[0] += Vec2::from_angle(frame as f32 * 0.01) * 0.08;
        let mut units: Vec<Unit> = game.units().filter_map(|u| order(u, frame)).collect();
        random.shuffle(&mut units);
        shuffled.step(&units, game.dt).unwrap();
        for step in game.step_some(|u| order(u, frame)) {
            assert_eq!(
                bits(step),
                bits(shuffled.move_of(step.id).unwrap()),
                "agent {} in frame {frame}",
                step.id
            );
        }
    }
}

#[test]
fn a_copy_made_by_clone_or_clone_from_is_a_twin_from_then_on() {
    let (mut game, order) = medley();
    let mut used = Game::new(classic(), block(300, Vec2::ZERO, 0.5, 3)).with_dt(game.dt);
    used.run(0.2, horde);
    let mut cloned = game.clone();
    for frame in 0..400 {
        if frame % 37 == 0 {
            cloned = game.clone();
            used.steering.clone_from(&game.steering);
            used.positions.clone_from(&game.positions);
            for twin in [&cloned, &used] {
                assert_eq!(twin.moves(), game.moves());
                assert_eq!(twin.steering.move_of(5), game.steering.move_of(5));
                let near = |game: &Game| game.steering.neighbours().within(Vec2::ZERO, 6.0);
                assert_eq!(near(twin), near(&game));
            }
        }
        let moves = game.step_some(|u| order(u, frame));
        for twin in [&mut cloned, &mut used] {
            assert!(twin.step_some(|u| order(u, frame)) == moves, "frame {frame}");
        }
    }
}

#[test]
fn the_seed_decides_where_a_herd_goes() {
    let end = |seed| {
        let mut game = Game::new(usual(), block(6, Vec2::ZERO, 2.0, 1));
        game.steering = Steering::new(usual()).unwrap().with_seed(seed);
        game.run(3.0, Unit::herd);
        game.positions
    };
    assert_eq!(end(1), end(1));
    assert!(end(1).iter().zip(end(2)).all(|(&a, b)| a != b));
}

#[test]
fn a_herd_far_from_the_origin_has_the_same_centroids_shifted() {
    let (params, shift) = (tuned(unit_wide(), |p| p.herd.patrol_radius = 0.0), Vec2::splat(1000.0));
    let mut here = Game::new(params, block(200, Vec2::ZERO, 5.0, 4));
    let mut there = Game::new(params, here.positions.iter().map(|&at| at + shift));
    for (here, there) in here.step(Unit::herd).iter().zip(there.step(Unit::herd)) {
        assert_near!(there.destination - shift, here.destination, 0.001);
    }
}

#[test]
fn another_unit_of_length_gives_the_same_paths_scaled() {
    let scene = Scene::new(1.0 / 60.0, 8.0)
        .with_agents(block(20, Vec2::X * -9.0, 1.3, 1), 0.5, 4.0, |_| Goal::Chase)
        .with_agents(block(20, Vec2::Y * 9.0, 1.3, 2), 0.5, 4.0, |_| Goal::Point(Vec2::Y * -6.0))
        .with_agents(block(10, Vec2::X * 9.0, 1.3, 3), 0.5, 2.0, |_| Goal::Herd)
        .with_agents([Vec2::Y * 3.0; 5], 0.3, 4.0, |_| Goal::Idle)
        .with_target([[0.0, 0.0, 0.0], [3.0, 6.0, 1.0]]);
    let play = |scene| ScenePlayer::new(scene).unwrap().record().unwrap().positions;
    let metres = play(scene.clone());
    for factor in [128.0, 1.0 / 128.0] {
        for (&scaled, &at) in
            play(scene.clone().scaled(factor)).iter().flatten().zip(metres.iter().flatten())
        {
            assert_near!(scaled / factor, at, 1e-4);
        }
    }
}

#[test]
fn turning_towards_a_goal_ends_in_the_same_place_at_any_frame_rate() {
    let end = |dt| {
        let mut game = Game::new(unit_wide(), [Vec2::ZERO]).with_dt(dt);
        let order = |u: Unit| u.move_to(Vec2::new(-5.0, 20.0));
        game.step(|u| order(u).with_velocity(Vec2::X * 4.0));
        game.run(2.0 - dt, order);
        game.positions[0]
    };
    assert_in!(end(DT).y, 6.0..8.0);
    for (a, b) in [(30.0, 60.0), (60.0, 240.0), (30.0, 240.0)] {
        assert_near!(end(1.0 / a), end(1.0 / b), 0.15);
    }
}

#[test]
fn a_stacked_pair_parts_finitely_and_repeatably_within_top_speed() {
    let orders: [Order; 4] = [idle, Unit::herd, |u| u.chase(404), |u| u.move_to(Vec2::ZERO)];
    for (gap, order) in [0.0, 1e-25].into_iter().flat_map(|gap| orders.map(|order| (gap, order))) {
        let end = || {
            let mut game = Game::new(SteeringParams::new(0.5, 4.0), [Vec2::ZERO, Vec2::X * gap]);
            game.watch(2.0, order, |game| {
                assert!(game.moves().iter().all(|step| step.velocity.length() <= 4.001));
            });
            assert_in!(game.closest(), 0.95..);
            game.positions
        };
        assert_eq!(end(), end());
    }
}
