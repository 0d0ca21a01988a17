//! What a game can ask of a level, and what a level refuses.

use crate::game::*;
use drove::{Agent, Level, LevelError, Steering, SteeringParams, Tiles};
use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

fn spot(random: &mut Rng) -> Vec2 {
    vec2(random.f32(), random.f32()) * 30.0
}

#[test]
fn a_cast_stops_where_the_disc_first_touches_and_names_what_it_touches() {
    let (random, mut hits) = (&mut Rng::with_seed(1), [0; 2]);
    let mut game = Game::new(SteeringParams::default(), []);
    let solid: Vec<bool> = (0..900).map(|_| random.f32() < 0.04).collect();
    let grid = game.tiles(30, Vec2::ZERO, |x, y| solid[30 * y + x]);
    for _ in 0..6 {
        game.disc(spot(random), 1.0);
        game.segment(spot(random), spot(random));
    }
    for _ in 0..1500 {
        let (from, to, radius) = (spot(random), spot(random), [0.0, 0.2, 0.6][random.usize(..3)]);
        let level = game.steering.level();
        if game.clearance(from) <= radius {
            continue;
        }
        let Some(hit) = level.cast(from, to, radius) else {
            assert!(game.gap(from, to) >= 0.99 * radius && level.line_of_sight(from, to, radius));
            continue;
        };
        assert_in!(game.clearance(hit.position) - radius, -0.005..0.005);
        assert_in!(from.distance(hit.position) - hit.distance, -0.001..0.001);
        assert!(game.gap(from, from.lerp(hit.position, 0.99)) > 0.99 * radius);
        let contact = hit.position - hit.normal * radius;
        assert!(
            hit.normal.is_normalized()
                && hit.normal.dot(to - from) <= 0.0
                && game.clearance(contact) < 0.005
        );
        if let Some((column, row)) = hit.tile {
            assert!(hit.piece == grid && level.tile(grid, column, row).unwrap().solid);
            assert!((contact - 0.5 - vec2(column as f32, row as f32)).abs().max_element() < 0.51);
        }
        hits[usize::from(hit.tile.is_some())] += 1;
    }
    assert!(hits.iter().all(|&count| count > 100), "{hits:?}");
}

#[test]
fn a_route_is_clear_all_along_and_the_same_whatever_was_asked_or_edited_before() {
    let random = &mut Rng::with_seed(2);
    let mut game = Game::new(SteeringParams::default(), []);
    game.tiles(30, Vec2::ZERO, |x, y| (x * 7 + y * 13 + x * y) % 11 == 0);
    let (mut walls, mut found) = (Vec::new(), [0; 2]);
    for _ in 0..150 {
        walls.push(game.segment(spot(random), spot(random)));
        if walls.len() > 5 {
            game.remove(walls.remove(0));
        }
        let (from, to, radius) = (spot(random), spot(random), [0.0, 0.3, 0.45][random.usize(..3)]);
        let from = game.steering.level().nearest_walkable(from, radius).unwrap();
        let route = game.steering.level().route(from, to, radius);
        // Moving the origin there and back leaves a level with nothing kept.
        let mut fresh = game.steering.clone();
        fresh.shift_origin(Vec2::X * 1e-30).unwrap();
        assert_eq!(route, fresh.level().route(from, to, radius));
        found[usize::from(route.is_some())] += 1;
        if let Some(route) = route {
            let legs = || route.points.windows(2);
            assert!(legs().all(|leg| game.gap(leg[0], leg[1]) >= 0.99 * radius), "{route:?}");
            assert_in!(
                legs().map(|leg| leg[0].distance(leg[1])).sum::<f32>() - route.length,
                -0.01..0.01
            );
        }
    }
    assert!(found.iter().all(|&count| count > 10), "{found:?}");
}

#[test]
fn a_trial_tower_cuts_the_route_exactly_when_the_real_one_does() {
    let (random, mut level, mut refused) = (&mut Rng::with_seed(3), Level::new(), 0);
    let grid = level.add_tiles(Tiles::new(40, 8, 1.0), |_, _| false).unwrap();
    let (gates, exits) = ([vec2(0.5, 0.5), vec2(0.5, 7.5)], [vec2(39.5, 0.5), vec2(39.5, 7.5)]);
    let creep = tuned(usual(), |p| p.route.terrain_speed[1] = 0.0);
    // A river with one ford.
    (1..8).for_each(|row| level.set_terrain(grid, 20, row, 1).unwrap());
    for _ in 0..300 {
        let (column, row) = (random.u32(1..39) as usize, random.u32(..8) as usize);
        let build = |level: &mut Level| level.set_tile(grid, column, row, true);
        let cuts = level.would_cut_route(gates, exits, &creep, build);
        build(&mut level).unwrap();
        let is_shut = |gate| exits.iter().all(|&to| level.route_for(gate, to, &creep).is_none());
        assert_eq!(cuts, Ok(gates.into_iter().any(is_shut)));
        if cuts == Ok(true) {
            level.set_tile(grid, column, row, false).unwrap();
            refused += 1;
        }
    }
    assert!(refused > 10);
    let bat = tuned(creep, |p| p.route.ignores_walls = true);
    for (kind, cuts) in [(creep, true), (bat, false)] {
        let dam = |trial: &mut Level| trial.set_tile(grid, 20, 0, true);
        assert_eq!(level.would_cut_route(gates, exits, &kind, dam), Ok(cuts));
        let bury = |trial: &mut Level| trial.add_circle(gates[1], 0.2);
        assert_eq!(level.would_cut_route(gates, exits, &kind, bury), Ok(cuts));
    }
}

#[test]
fn a_level_can_be_asked_from_several_threads_at_once() {
    let mut level = Level::new();
    level.add_tiles(Tiles::new(60, 60, 1.0), |x, y| x % 6 == 3 && (y + x) % 20 > 2).unwrap();
    let ask = || level.route_length([0.5, 0.5], [59.5, 59.5], 0.4).unwrap();
    let answers = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(ask)).map(|one| one.join().unwrap())
    });
    assert_eq!(answers, [std::panic::catch_unwind(ask).unwrap(); 4]);
}

#[test]
fn a_malformed_area_link_or_terrain_is_named_and_changes_nothing() {
    let mut level = Level::new();
    let grid = level.add_tiles(Tiles::new(2, 2, 1.0), |_, _| false).unwrap();
    let square = rectangle([0.0, 0.0], [2.0, 2.0]);
    let complaints = [
        level.add_area(square, 16).unwrap_err(),
        level.add_area([[0.0, 0.0], [1.0, 0.0], [f32::NAN, 1.0]], 1).unwrap_err(),
        level.add_area(&square[..2], 1).unwrap_err(),
        level.add_link([0.0, 0.0], [f32::INFINITY, 0.0], 1.0, 0).unwrap_err(),
        level.add_link([0.0, 0.0], [1.0, 0.0], -1.0, 0).unwrap_err(),
        level.add_link([0.0, 0.0], [1.0, 0.0], 1.0, 200).unwrap_err(),
        level.set_terrain(grid, 0, 0, 16).unwrap_err(),
        level.set_terrain(grid, 2, 0, 1).unwrap_err(),
    ];
    assert_eq!(
        complaints.map(|error| error.to_string()),
        [
            "area: terrain is 16, but must be from 0 to 15",
            "area: corners[2] is NaN, but must be from -1e15 to 1e15",
            "area: the number of distinct corners is 2, but must be at least 3",
            "link: to is inf, but must be from -1e15 to 1e15",
            "link: length is -1, but must be from 0 to 1e15",
            "link: terrain is 200, but must be from 0 to 15",
            "tiles: terrain is 16, but must be from 0 to 15",
            "tiles: column 2, row 0 is outside the grid",
        ]
    );
    assert!(level.terrain_at([0.5, 0.5]) == 0 && level.remove(grid) && level.is_empty());
    assert_eq!(level.tile(grid, 0, 0), Err(LevelError::NoSuchPiece));
    let mut params = SteeringParams::default();
    params.route.terrain_cost[9] = 0.5;
    let complaint = params.validate().unwrap_err().to_string();
    assert_eq!(complaint, "route.terrain_cost[9] is 0.5, but must be from 1 to 1e15");
}

#[test]
fn casts_and_overlaps_against_bodies_agree_with_brute_force_after_a_restore_too() {
    let random = &mut Rng::with_seed(4);
    let mut point = || vec3(random.f32(), 0.2 * random.f32(), random.f32()) * 40.0;
    let bodies: Vec<(Vec3, f32, u32)> =
        (0..300u16).map(|i| (point(), 0.2 + f32::from(i % 7) * 0.2, 1 << (i % 3))).collect();
    let mut steering = Steering::new(SteeringParams::default()).unwrap();
    let agents = (0..)
        .zip(&bodies)
        .map(|(id, body)| Agent::new(id, body.0).with_radius(body.1).with_layers(body.2));
    steering.step(agents, DT).unwrap();
    let mut restored = Steering::new(SteeringParams::default()).unwrap();
    restored.restore(&steering.snapshot()).unwrap();
    let mut hits = 0;
    for round in 0..300u16 {
        let (from, to, radius, layers) =
            (point(), point(), 0.3 * f32::from(round % 3), u32::from(round % 8));
        let touched = |at: Vec3, more: f32| -> Vec<u64> {
            let touches = |body: &(Vec3, f32, u32)| {
                body.2 & layers != 0 && body.0.distance(at) <= body.1 + radius + more
            };
            (0..).zip(&bodies).filter(|(_, body)| touches(body)).map(|(id, _)| id).collect()
        };
        let mut overlapping = restored.overlapping_bodies(from, radius + 2.0, layers).to_vec();
        overlapping.sort_unstable();
        assert_eq!(overlapping, touched(from, 2.0));
        let hit = steering.cast_bodies(from, to, radius, layers);
        assert_eq!(hit, restored.cast_bodies(from, to, radius, layers));
        let end = hit.map_or(to, |hit| hit.position);
        assert!(
            end == from
                || (0..=100u8)
                    .all(|i| touched(from.lerp(end, f32::from(i) / 100.0), -1e-3).is_empty())
        );
        assert!(hit.is_none_or(|hit| touched(end, 1e-3).contains(&hit.id)));
        hits += usize::from(hit.is_some());
    }
    assert!((50..250).contains(&hits), "{hits}");
}
