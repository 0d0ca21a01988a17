//! Ground that is slow, dear or barred to a kind.

use crate::game::*;
use drove::{Agent, Status, Steering, SteeringParams, Tiles};
use glam::{Vec2, Vec3, vec2, vec3};

fn kind(scale: f32, speeds: &[f32]) -> SteeringParams {
    let mut params = SteeringParams::new(0.4 * scale, 4.0 * scale);
    params.route.terrain_speed[..speeds.len()].copy_from_slice(speeds);
    params
}

#[test]
fn across_the_edge_of_slow_ground_a_route_bends_as_light_does() {
    for (scale, dt, share, turn) in
        [(1.0, 0.1, 0.5, 0.0), (128.0, 0.02, 0.25, 0.7), (0.01, 0.05, 0.7, 2.0)]
    {
        let place = |x: f32, y: f32| Vec2::from_angle(turn).rotate(vec2(x, y)) * scale;
        let (from, to) = (place(-15.0, -35.0), place(25.0, 20.0));
        let mut game = Game::new(kind(scale, &[1.0, share]), [from]).with_dt(dt);
        let mud =
            [place(0.0, -150.0), place(150.0, -150.0), place(150.0, 150.0), place(0.0, 150.0)];
        game.steering.level_mut().add_area(mud, 1).unwrap();
        let time_by = |y: i16| {
            let crossing = place(0.0, 0.1 * f32::from(y));
            (from.distance(crossing) + to.distance(crossing) / share) / (4.0 * scale)
        };
        let best = (-400..400).map(time_by).fold(f32::INFINITY, f32::min);
        while game.step(|agent| agent.move_to(to))[0].status != Status::Arrived && game.time < 99.0
        {
        }
        assert_in!(game.time / best, 0.98..1.03);
    }
}

/// A field of tiles with a road that swings out to y = 12 on its way from x = 3 to x = 57.
fn with_road(params: SteeringParams, count: usize) -> Game {
    let mut game = Game::new(params, block(count, vec2(4.0, 4.0), 1.0, 1)).with_dt(0.05);
    let level = game.steering.level_mut();
    let grid = level.add_tiles(Tiles::new(60, 30, 1.0), |_, _| false).unwrap();
    for (x, y) in (2..58).flat_map(|x| (2..14).map(move |y| (x, y))) {
        level.set_terrain(grid, x, y, u8::from(y >= 11 || !(5..55).contains(&x))).unwrap();
    }
    game
}

#[test]
fn a_road_is_taken_though_the_goal_is_in_sight_whether_the_grass_is_slow_or_only_dear() {
    let mut dear = kind(1.0, &[]);
    dear.route.terrain_cost[0] = 2.0;
    for (params, takes_road) in
        [(kind(1.0, &[0.5]), true), (dear, true), (kind(1.0, &[0.95]), false)]
    {
        for count in [1, 9] {
            let mut game = with_road(params, count);
            game.run(9.0, |agent| agent.move_to(vec2(56.0, 4.0)));
            assert!(
                game.positions.iter().all(|at| (at.y > 9.0) == takes_road),
                "{:?}",
                game.positions
            );
            game.run(22.0, |agent| agent.move_to(vec2(56.0, 4.0)));
            game.assert_all(Status::Arrived);
        }
    }
}

#[test]
fn a_walker_leaves_a_road_that_floods_and_takes_it_again_once_it_is_dry() {
    let mut game = with_road(kind(1.0, &[0.5, 1.0, 0.1]), 1);
    let order = |agent: Agent<Vec2>| agent.move_to(vec2(56.0, 4.0));
    game.run(0.5, order);
    let flood =
        game.steering.level_mut().add_area(rectangle([6.0, 10.0], [54.0, 15.0]), 2).unwrap();
    game.run(1.0, order);
    assert!(game.of(0).distance_left < 54.0);
    game.steering.level_mut().remove(flood);
    game.run(1.0, order);
    assert!(game.of(0).distance_left > 56.0);
}

#[test]
fn no_goal_and_no_crowd_takes_a_body_over_its_speed_there() {
    let orders: [fn(Agent<Vec2>) -> Agent<Vec2>; 4] = [
        |agent| agent.chase(TARGET),
        |agent| agent.flee(TARGET),
        Agent::flock,
        |agent| agent.move_at(Vec2::X * 9.0),
    ];
    for order in orders {
        let mut game = Game::new(kind(1.0, &[0.25]), block(30, Vec2::ZERO, 0.9, 1));
        game.target = Some(vec2(6.0, 0.0));
        game.run(2.0, order);
        assert!(
            game.walked.iter().all(|&way| way <= 2.001) && game.walked.iter().any(|&way| way > 1.5)
        );
    }
}

/// A river along x = 0 with a bridge at y = 10, made of areas or of tiles.
fn river(game: &mut Game, of_tiles: bool) {
    let level = game.steering.level_mut();
    let grid =
        level.add_tiles(Tiles::new(60, 60, 1.0).with_origin([-30.0; 2]), |_, _| false).unwrap();
    if of_tiles {
        (0..240).for_each(|tile| level.set_terrain(grid, 28 + tile % 4, tile / 4, 1).unwrap());
    } else {
        // In two stretches, whose seam must not show.
        level.add_area(rectangle([-2.0, -31.0], [2.0, 10.3]), 1).unwrap();
        level.add_area(rectangle([-2.0, 10.3], [2.0, 31.0]), 1).unwrap();
    }
    level.add_area(rectangle([-3.0, 9.0], [3.0, 11.5]), 0).unwrap();
}

fn is_wet(at: Vec2) -> bool {
    at.x.abs() < 2.39 && (at.y < 9.0 || at.y > 11.5)
        || at.x.abs() < 2.0 && !(9.39..11.11).contains(&at.y)
}

#[test]
fn a_crowd_crosses_barred_ground_only_by_the_bridge_however_it_is_pushed() {
    for of_tiles in [false, true] {
        let mut game =
            Game::new(kind(1.0, &[1.0, 0.0]), block(25, vec2(-8.0, 0.0), 1.0, 1)).with_dt(0.05);
        river(&mut game, of_tiles);
        for frame in 0..700 {
            let push = Vec2::X * if frame < 60 { 9.0 } else { 0.0 };
            game.step(|agent| agent.move_to(vec2(9.0, 0.0)).with_push(push));
            assert!(!game.positions.iter().any(|&at| is_wet(at)), "{:?}", game.positions);
        }
        assert!(game.positions.iter().all(|at| at.x > 4.0));
    }
}

#[test]
fn an_archer_shoots_across_a_river_and_a_boat_keeps_to_it() {
    let mut archer = kind(1.0, &[1.0, 0.0]);
    archer.chase.attack_range = 9.0;
    let mut game = Game::new(archer, [vec2(-3.0, -20.0), vec2(0.0, -25.0)]);
    let boat = game.steering.add_kind(kind(1.0, &[0.0, 1.0])).unwrap();
    river(&mut game, false);
    game.target = Some(vec2(3.0, -20.0));
    let order = |agent: Agent<Vec2>| match agent.id() {
        0 => agent.chase(TARGET),
        _ => agent.with_kind(boat).move_to(vec2(0.0, 25.0)),
    };
    game.run(0.5, order);
    assert!(game.attacks > 0);
    game.run(12.0, order);
    assert!(
        game.of(1).status == Status::Unreachable
            && game.positions[1].distance(vec2(0.0, 8.6)) < 0.7
    );
}

#[test]
fn herds_and_wanderers_keep_off_ground_that_they_may_not_enter() {
    for (order, of_tiles) in
        [(Agent::herd as fn(_) -> _, true), (Agent::herd, false), (Agent::wander, true)]
    {
        let mut game =
            Game::new(kind(1.0, &[1.0, 0.0]), block(12, vec2(-6.0, 0.0), 1.5, 1)).with_dt(0.1);
        river(&mut game, of_tiles);
        for _ in 0..900 {
            let moves = game.step(order);
            assert!(!moves.iter().any(|step| is_wet(step.destination)), "{moves:?}");
            assert!(!game.positions.iter().any(|&at| is_wet(at)));
        }
        assert!(game.walked.iter().all(|&way| way > 20.0));
    }
}

#[test]
fn a_kind_that_ignores_walls_goes_straight_and_at_full_speed_beside_one_that_does_not() {
    let walker = kind(1.0, &[0.5, 0.0]);
    let mut ghost = walker;
    ghost.route.ignores_walls = true;
    let mut steering = Steering::<Vec3>::new(walker).unwrap();
    let ghost = steering.add_kind(ghost).unwrap();
    steering.level_mut().add_polygon(rectangle([-1.0, -9.0], [1.0, 9.0])).unwrap();
    steering.level_mut().add_area(rectangle([2.0, -9.0], [4.0, 9.0]), 1).unwrap();
    let mut game = Game::on(steering, vec![vec3(-6.0, 0.0, 0.0), vec3(-6.0, 0.0, 3.0)]);
    game.run(3.5, |agent| {
        if agent.id() == 0 { agent.with_kind(ghost) } else { agent }.move_to(vec3(6.0, 0.0, 0.0))
    });
    assert!(game.of(0).status == Status::Arrived && game.positions[1].x < 0.0);
}
