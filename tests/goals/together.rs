//! All of these goals in one world, and bad input to them.

use crate::game::*;
use drove::{
    Agent, Error, FormationShape, Kind, Move, Status, Steering, SteeringParams, Up, Vector,
};
use glam::{Vec2, Vec3, vec2, vec3};

/// Plays a busy meadow. `lift` turns a point of the ground plan into the game's vector.
fn meadow<V: Point + Vector<N>, const N: usize>(
    up: Up,
    lift: fn(Vec2) -> V,
    shuffle: Option<u64>,
) -> Vec<Move<V>> {
    let params = tuned(usual(), |p| (p.fear.layers, p.herd.has_leader) = (PREDATOR, true));
    let mut steering = Steering::new(params).unwrap().with_up(up).with_seed(7);
    steering.level_mut().add_circle([18.0, 3.0], 2.0).unwrap();
    let beat = [vec2(25.0, 0.0), vec2(-20.0, 5.0), vec2(0.0, -20.0)];
    let beat = steering.add_loop(beat.map(lift)).unwrap();
    let column = steering.add_formation(FormationShape::column(1.5)).unwrap();
    let starts = block(48, Vec2::ZERO, 2.0, 1).into_iter().map(lift).collect();
    let mut game: Game<V> = Game::on(steering, starts).with_dt(0.05);
    // The order of the input follows from the game's clock, which steering never sees.
    (game.shuffled, game.time) = (shuffle.is_some(), shuffle.unwrap_or(0) as f32);
    for frame in 0..600 {
        game.step_some(|agent| {
            Some(match agent.id() {
                // The herd's leader and a member of the column go half way through.
                5 | 24 if frame >= 300 => return None,
                0 => agent.with_layers(PREDATOR).chase(30),
                1 => agent.with_max_speed(2.0).follow_path(beat),
                2..10 => agent.in_formation(1, column),
                10..14 => agent.follow(1),
                14..18 => agent.flee(0),
                18..24 => agent.wander(),
                _ => agent.herd(),
            })
        });
    }
    let mut moves = game.moves().to_vec();
    moves.sort_by_key(|step| step.id);
    moves
}

#[test]
fn the_order_of_the_input_changes_no_bit() {
    let plain = meadow(Up::Y, |at| at, None);
    assert_eq!(plain, meadow(Up::Y, |at| at, Some(1)));
    assert_eq!(plain, meadow(Up::Y, |at| at, Some(2)));
}

#[test]
fn walkers_in_3d_do_just_as_they_do_in_2d() {
    let flat = meadow(Up::Y, |at| at, None);
    type Lift = fn(Vec2) -> Vec3;
    let lifts: [(Up, Lift); 3] = [
        (Up::X, |at| vec3(0.0, at.x, at.y)),
        (Up::Y, |at| vec3(at.x, 0.0, at.y)),
        (Up::Z, |at| vec3(at.x, at.y, 0.0)),
    ];
    for (up, lift) in lifts {
        for (deep, flat) in meadow(up, lift, None).iter().zip(&flat) {
            assert_near!(deep.velocity, lift(flat.velocity), 1e-3);
        }
    }
}

#[test]
fn a_flying_herd_keeps_together_in_the_air() {
    let starts = block(12, Vec2::ZERO, 2.5, 1).into_iter().map(|at| at.extend(0.0));
    let mut game = Game::new(tuned(usual(), |p| p.flight.enabled = true), starts).with_dt(0.1);
    game.run(150.0, Agent::herd);
    let at: Vec<Vec3> = game.positions;
    assert!(at.iter().all(|one| one.distance(at[0]) < 20.0));
    assert!(at.iter().any(|one| (one.y - at[0].y).abs() > 0.5));
}

#[test]
fn bad_paths_shapes_and_settings_are_refused_by_name() {
    fn refused<T: std::fmt::Debug>(result: Result<T, Error>, name: &str) {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
    let mut steering = Steering::<Vec2>::new(usual()).unwrap();
    refused(steering.add_path([Vec2::ZERO; 0]), "waypoints");
    refused(steering.add_loop([Vec2::ZERO, Vec2::NAN]), "waypoint");
    refused(steering.add_formation(FormationShape::custom([Vec2::ZERO; 0])), "offsets");
    refused(steering.add_formation(FormationShape::custom([Vec2::INFINITY])), "offset");
    type Field = fn(&mut SteeringParams) -> &mut f32;
    let fields: [(&str, Field); 9] = [
        ("herd.spacing", |p| &mut p.herd.spacing),
        ("herd.pace", |p| &mut p.herd.pace),
        ("herd.travel_time", |p| &mut p.herd.travel_time),
        ("herd.travel_interval", |p| &mut p.herd.travel_interval),
        ("herd.home_radius", |p| &mut p.herd.home_radius),
        ("herd.rejoin_radius", |p| &mut p.herd.rejoin_radius),
        ("wander.interval", |p| &mut p.wander.interval),
        ("follow.gap", |p| &mut p.follow.gap),
        ("fear.safe_distance", |p| &mut p.fear.safe_distance),
    ];
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        refused(steering.add_formation(FormationShape::ring(bad)), "spacing");
        for (name, field) in fields {
            refused(tuned(usual(), |p| *field(p) = bad).validate(), name);
        }
    }
}

#[test]
fn a_removed_handle_or_a_missing_leader_leaves_an_agent_standing_with_no_target() {
    let mut game = Game::new(usual(), block(6, Vec2::ZERO, 3.0, 1));
    let path = game.steering.add_path([vec2(50.0, 0.0)]).unwrap();
    let [gone, kept] =
        [(); 2].map(|()| game.steering.add_formation(FormationShape::line(9.0)).unwrap());
    let order = |unit: Unit| match unit.id() {
        0 => unit.follow_path(path),
        1 => unit.in_formation(0, gone),
        2 => unit.in_formation(99, kept),
        3 => unit.follow(99),
        4 => unit.flee(99),
        _ => unit.in_formation(5, kept),
    };
    game.run(0.5, order);
    assert!(game.steering.remove_path(path) && !game.steering.remove_path(path));
    assert!(game.steering.remove_formation(gone) && !game.steering.remove_formation(gone));
    // A handle is never reused.
    assert_ne!(game.steering.add_path([Vec2::ONE]).unwrap(), path);
    game.run(1.0, order);
    for step in game.moves() {
        assert_eq!((step.id, step.status, step.velocity), (step.id, Status::NoTarget, Vec2::ZERO));
    }
}

#[test]
fn an_invalid_animal_neither_leads_nor_holds_a_place() {
    let params = tuned(usual(), |p| p.herd.has_leader = true);
    let mut game = Game::new(params, block(9, Vec2::ZERO, 3.0, 1)).with_dt(0.05);
    let column = game.steering.add_formation(FormationShape::column(2.0)).unwrap();
    let order = |unit: Unit| match unit.id() {
        0..6 => unit.herd(),
        6 => unit.move_to(vec2(30.0, 0.0)),
        _ => unit.in_formation(6, column),
    };
    game.run(12.0, order);
    let (front, back) = if game.distance(6, 7) < game.distance(6, 8) { (7, 8) } else { (8, 7) };
    (game.positions[0], game.positions[front]) = (Vec2::NAN, Vec2::NAN);
    game.run(3.0, order);
    assert_eq!(game.steering.herd_leader(Kind::DEFAULT, 0), Some(1));
    assert_in!(spread(&game.positions[1..6]), ..10.0);
    assert_in!(game.distance(6, back), 1.8..2.2);
}

#[test]
fn degenerate_plans_and_settings_give_finite_moves() {
    let params = tuned(usual(), |p| {
        (p.herd.radius, p.herd.patrol_radius, p.herd.home_radius) = (0.0, 0.0, 0.0);
        (p.follow.gap, p.follow.waypoint_radius, p.fear.safe_distance) = (0.0, 0.0, 0.0);
        (p.herd.has_leader, p.fear.layers) = (true, PREDATOR);
    });
    for (speed, dt) in [(4.0, DT), (0.0, DT), (4.0, 0.0), (4.0, 100.0)] {
        let mut game = Game::new(params, [Vec2::ZERO; 16]).with_dt(dt);
        let knot = game.steering.add_loop([Vec2::ZERO; 3]).unwrap();
        let heap = game.steering.add_formation(FormationShape::custom([Vec2::ZERO])).unwrap();
        for _ in 0..60 {
            let moves = game.step(|unit| {
                let unit = unit.with_max_speed(speed);
                match unit.id() / 2 {
                    0 => unit.with_layers(PREDATOR).wander(),
                    1 => unit.follow_path(knot),
                    2 => unit.in_formation(0, heap),
                    3 => unit.follow(unit.id() ^ 1),
                    4 => unit.with_acceptance_radius(0.0).follow(0),
                    5 => unit.flee(0),
                    6 => unit.herd_around(Vec2::ZERO),
                    _ => unit.herd(),
                }
            });
            for step in moves {
                assert!((step.velocity + step.destination + step.facing).is_finite(), "{step:?}");
            }
        }
    }
}
