//! Goals inside walls, bodies inside walls, and prey inside rooms.

use crate::game::*;
use drove::{Status, SteeringParams, Tiles};
use glam::{Vec2, vec2};

#[test]
fn workers_sent_to_a_building_each_stop_on_their_own_side() {
    for shape in 0..3 {
        let starts = ring(8, 14.0);
        let mut game = Game::new(SteeringParams::default(), starts.clone()).with_dt(0.05);
        match shape {
            0 => game.block([-2.0, -4.0], [2.0, 4.0]),
            1 => game.disc([0.3, 0.0], 3.0),
            _ => game.tiles(40, Vec2::splat(-20.0), |x, y| {
                (17..22).contains(&x) && (18..23).contains(&y)
            }),
        };
        game.run(6.0, |agent| agent.move_to(Vec2::ZERO));
        game.assert_all(Status::Arrived);
        for ((start, end), walked) in starts.iter().zip(&game.positions).zip(&game.walked) {
            assert!(start.dot(*end) > 0.0 && *walked < 13.5, "shape {shape}: {start} to {end}");
        }
    }
}

#[test]
fn where_its_own_side_of_a_goal_is_walled_in_a_worker_takes_the_nearest() {
    let mut game = Game::new(SteeringParams::default(), [vec2(-14.0, 0.0)]).with_dt(0.05);
    game.block([-3.0, -2.0], [2.0, 2.5]);
    for [a, b] in
        [[[-3.0, -2.0], [-7.0, -2.0]], [[-7.0, -2.0], [-7.0, 2.5]], [[-7.0, 2.5], [-3.0, 2.5]]]
    {
        game.segment(a, b);
    }
    game.run(9.0, |agent| agent.move_to(vec2(-0.5, 0.0)));
    game.assert_all(Status::Arrived);
}

#[test]
fn a_body_under_a_new_building_never_leaves_through_the_cliff_behind_it() {
    for (cliff_of_tiles, building_of_tiles) in
        [(true, true), (true, false), (false, false), (false, true)]
    {
        let starts = [vec2(19.5, 20.5), vec2(19.4, 18.8), vec2(18.5, 21.5)];
        let mut game = Game::new(SteeringParams::default(), starts).with_dt(0.05);
        let level = game.steering.level_mut();
        let grid =
            level.add_tiles(Tiles::new(40, 40, 1.0), |x, _| cliff_of_tiles && x == 20).unwrap();
        if !cliff_of_tiles {
            level.add_segment([20.0, 0.0], [20.0, 40.0]).unwrap();
        }
        game.run(0.2, |agent| agent);
        let level = game.steering.level_mut();
        match building_of_tiles {
            true => {
                (0..49).for_each(|i| level.set_tile(grid, 13 + i % 7, 17 + i / 7, true).unwrap())
            }
            false => _ = level.add_polygon(rectangle([13.0, 17.0], [20.0, 24.0])).unwrap(),
        }
        game.run(3.0, |agent| agent);
        for &at in &game.positions {
            assert!(at.x < 20.0 && game.steering.level().line_of_sight(at, at, 0.0), "{at}");
        }
    }
}

#[test]
fn prey_leaves_a_room_by_its_door_and_makes_do_where_there_is_none() {
    for (turn, scale, dt, door) in
        [(0.0, 1.0, 0.1, 2.0), (1.0, 32.0, 0.02, 1.5), (4.0, 0.1, 0.05, 3.0), (2.0, 1.0, 0.05, 0.0)]
    {
        let place = |x: f32, y: f32| Vec2::from_angle(turn).rotate(vec2(x, y)) * scale;
        let starts = [place(1.0, -2.0), place(-1.0, -3.0), place(2.0, 4.0), place(-4.0, -2.0)];
        let mut game = Game::new(SteeringParams::new(0.5 * scale, 4.0 * scale), starts).with_dt(dt);
        let corners = [(6.0, door), (6.0, 6.0), (-6.0, 6.0), (-6.0, -6.0), (6.0, -6.0), (6.0, 0.0)];
        for wall in corners.map(|(x, y)| place(x, y)).windows(2) {
            game.steering.level_mut().add_segment(wall[0], wall[1]).unwrap();
        }
        game.target = Some(place(-2.0, 1.0));
        let (mut lent, level) = (game.clone(), game.steering.level().clone());
        game.run(12.0, |agent| agent.flee(TARGET));
        (0..lent.frames(12.0)).for_each(|_| _ = lent.step_with(&level, |agent| agent.flee(TARGET)));
        game.positions.extend(lent.positions);
        let least = if door > 0.0 { 15.0 } else { 4.0 };
        assert!(
            game.positions.iter().all(|at| at.distance(place(-2.0, 1.0)) > least * scale),
            "{:?}",
            game.positions
        );
    }
}
