//! Of several goals, the nearest is the nearest by route.

use crate::game::*;
use crate::promptness::rooms;
use drove::{Error, Status, Steering, SteeringParams, Tiles};
use fastrand::Rng;
use glam::{Vec2, vec2};

fn spots(random: &mut Rng, count: usize) -> Vec<Vec2> {
    let mut coordinate = || 16.0 * f32::from(random.u8(..5)) + 2.0 + 13.0 * random.f32();
    (0..count).map(|_| vec2(coordinate(), coordinate())).collect()
}

#[test]
fn each_of_a_crowd_goes_to_the_point_nearest_by_route_in_a_level_or_under_a_navigator() {
    let mut not_the_straight_nearest = 0;
    for (seed, count, is_lent) in [(0, 2, false), (1, 5, false), (2, 40, false), (3, 4, true)] {
        let random = &mut Rng::with_seed(seed);
        let (starts, points) = (spots(random, 60), spots(random, count));
        let mut game = Game::new(SteeringParams::default(), starts).with_dt(0.05);
        game.steering.level_mut().add_tiles(Tiles::new(80, 80, 1.0), rooms).unwrap();
        let level = game.steering.level().clone();
        let set = game.steering.add_goals(&points).unwrap();
        for _ in 0..10 {
            let order = |agent: drove::Agent<Vec2>| agent.move_to_any(set).with_mask(0);
            _ = if is_lent { game.step_with(&level, order) } else { game.step(order) };
        }
        for (&at, step) in game.positions.iter().zip(game.moves()) {
            let length = |point: Vec2| level.route_length(at, point, 0.4).unwrap();
            let least = points.iter().map(|&point| length(point)).fold(f32::INFINITY, f32::min);
            assert!(points.contains(&step.destination) || step.status == Status::Arrived);
            assert!(
                length(step.destination) < 1.05 * least + 0.5,
                "seed {seed}, at {at}: {step:?}"
            );
            let is_nearer = |point: &Vec2| point.distance(at) < step.destination.distance(at);
            not_the_straight_nearest += usize::from(points.iter().any(is_nearer));
        }
    }
    assert!(not_the_straight_nearest > 10);
}

#[test]
fn a_creep_changes_exit_when_one_is_walled_off_and_gets_as_near_as_it_can_when_both_are() {
    let mut game = Game::new(SteeringParams::default(), block(6, Vec2::ZERO, 1.2, 1)).with_dt(0.05);
    game.enclose(30.0);
    let exits = game.steering.add_goals([vec2(20.0, 0.0), vec2(-28.0, 0.0)]).unwrap();
    for (wall, x, status) in [
        (40.0, 20.0, Status::Moving),
        (15.0, -28.0, Status::Moving),
        (-15.0, 14.6, Status::Unreachable),
    ] {
        game.segment([wall, -30.0], [wall, 30.0]);
        game.run(0.8, |agent| agent.move_to_any(exits));
        game.assert_all(status);
        assert!(
            game.moves().iter().all(|step| (step.destination.x - x).abs() < 0.1),
            "{:?}",
            game.moves()
        );
    }
}

#[test]
fn in_the_open_the_nearest_is_by_straight_line_round_a_wrapped_edge_too() {
    let steering = Steering::new(SteeringParams::default()).unwrap();
    for (steering, x) in
        [(steering.clone(), 12.0), (steering.with_wrap(vec2(40.0, 40.0)).unwrap(), -2.0)]
    {
        let mut game = Game::on(steering, vec![vec2(2.0, 5.0)]);
        let set = game.steering.add_goals([vec2(12.0, 5.0), vec2(38.0, 5.0)]).unwrap();
        assert_eq!(game.step(|agent| agent.move_to_any(set))[0].destination, vec2(x, 5.0));
        assert!(game.steering.remove_goals(set));
        assert_eq!(game.step(|agent| agent.move_to_any(set))[0].status, Status::NoTarget);
    }
}

#[test]
fn a_creep_that_was_going_round_a_rock_changes_exit_too() {
    for (count, dt) in [(1, 0.1), (6, 0.02)] {
        let mut game = Game::new(usual(), block(count, Vec2::ZERO, 1.2, 1)).with_dt(dt);
        game.enclose(30.0);
        game.disc([9.0, 0.0], 2.0);
        let exits = game.steering.add_goals([vec2(20.0, 0.0), vec2(-28.0, 0.0)]).unwrap();
        game.run(0.5, |agent| agent.move_to_any(exits));
        assert_eq!(game.steering.goal_of(0), Some(0));
        game.segment([15.0, -30.0], [15.0, 30.0]);
        game.run(1.0, |agent| agent.move_to_any(exits));
        game.assert_all(Status::Moving);
        assert!((0..count as u64).all(|id| game.steering.goal_of(id) == Some(1)));
    }
}

#[test]
fn a_malformed_goal_set_is_named() {
    let mut steering = Steering::<Vec2>::new(SteeringParams::default()).unwrap();
    let complaint = |result: Result<_, Error>| result.unwrap_err().to_string();
    assert_eq!(
        complaint(steering.add_goals([Vec2::ZERO, vec2(f32::NAN, 0.0)])),
        "a point of a goal set is NaN, but must be from -1e15 to 1e15"
    );
    let endless = steering.add_goals(std::iter::repeat(Vec2::ZERO));
    assert!(complaint(endless).starts_with("the number of points in a goal set is"));
}

#[test]
fn a_woodcutter_is_told_which_tree_he_has_come_to_until_none_is_left() {
    let mut game = Game::new(SteeringParams::default(), [Vec2::ZERO]);
    let trunks = [vec2(9.0, 0.0), vec2(-7.0, 0.0), vec2(3.0, 0.0)];
    let mut trees =
        trunks.map(|at| (at, game.steering.level_mut().add_circle(at, 0.5).unwrap())).to_vec();
    for expected in [Some(2), Some(0), Some(0), None] {
        let set = game.steering.add_goals(trees.iter().map(|&(at, _)| at)).unwrap();
        game.run(6.0, |agent| agent.move_to_any(set));
        assert_eq!(game.steering.goal_of(0), expected);
        game.assert_all(if expected.is_some() { Status::Arrived } else { Status::NoTarget });
        if let Some((at, trunk)) = expected.map(|tree| trees.remove(tree)) {
            assert_in!(game.positions[0].distance(at), 0.8..1.1);
            game.steering.level_mut().remove(trunk);
        }
        game.steering.remove_goals(set);
        assert_eq!(game.steering.goal_of(0), None);
    }
}

#[test]
fn a_miner_takes_a_rock_at_the_face_and_is_never_told_that_the_quarry_is_out_of_reach() {
    for seed in 0..6 {
        let (random, start) = (&mut Rng::with_seed(seed), vec2(1.5, 1.5 + 2.0 * seed as f32));
        let mut game = Game::new(usual(), [start]).with_dt(0.05);
        game.tiles(16, Vec2::ZERO, |column, _| column >= 10);
        game.segment([3.0, 0.0], [3.0, 14.0]);
        // The nearest rock in a straight line is fenced in.
        let fenced = vec2(5.0, 5.0);
        let fence = rectangle(fenced - 1.0, fenced + 1.0);
        (0..4).for_each(|side| _ = game.segment(fence[side], fence[(side + 1) % 4]));
        let tile = |index: usize| vec2(10.5 + (index % 4) as f32, 2.5 + (index / 4) as f32);
        let mut rocks: Vec<Vec2> = (0..24).map(tile).chain([fenced]).collect();
        game.run(0.5, going_to(fenced));
        random.shuffle(&mut rocks);
        let quarry = game.steering.add_goals(&rocks).unwrap();
        for _ in 0..game.frames(10.0) {
            game.step(|agent| agent.move_to_any(quarry));
            assert_ne!(game.of(0).status, Status::Unreachable, "seed {seed}");
            if game.of(0).waiting_for.is_none() {
                assert_eq!(rocks[game.steering.goal_of(0).unwrap()].x, 10.5, "seed {seed}");
            }
        }
        game.assert_all(Status::Arrived);
    }
}

#[test]
fn a_turret_takes_the_nearest_that_it_can_see_however_long_the_way_there() {
    let gun = tuned(SteeringParams::ranged(0.4, 0.0, 6.0), |p| p.route.terrain_speed[1] = 0.0);
    // Behind a wall, across a river, and out of range on open ground.
    let creeps = [vec2(0.0, 2.0), vec2(5.0, 0.0), vec2(-9.0, 0.0)];
    let mut game = Game::new(gun, [Vec2::ZERO].into_iter().chain(creeps));
    game.segment([-1.0, 1.0], [1.0, 1.0]);
    game.steering.level_mut().add_area(rectangle([2.0, -30.0], [4.0, 30.0]), 1).unwrap();
    game.run(2.5, |agent| match agent.id() {
        0 => agent.chase_nearest(2),
        _ => agent.with_layers(2).scripted(),
    });
    assert_eq!((game.of(0).target, game.attacks), (Some(2), 3));
}

#[test]
fn a_chaser_takes_the_player_nearest_by_route_and_changes_when_a_door_opens() {
    for (dt, count, is_lent) in [(0.1, 1, false), (1.0 / 60.0, 12, false), (0.05, 3, true)] {
        let players = [vec2(3.0, 0.0), vec2(-32.0, 0.0)];
        let mut game = Game::new(
            SteeringParams::default(),
            [&players[..], &block(count, vec2(-4.0, 0.0), 1.0, 1)].concat(),
        );
        game.dt = dt;
        game.segment([0.0, 3.0], [0.0, 30.0]);
        game.segment([0.0, -3.0], [0.0, -30.0]);
        let door = game.segment([0.0, -3.0], [0.0, 3.0]);
        let order = |agent: drove::Agent<Vec2>| match agent.id() {
            0 | 1 => agent.scripted().with_layers(2),
            _ => agent.chase_nearest(2),
        };
        for (seconds, target) in [(0.5, 1), (1.5, 0)] {
            let level = game.steering.level().clone();
            for _ in 0..game.frames(seconds) {
                _ = if is_lent { game.step_with(&level, order) } else { game.step(order) };
            }
            assert!(
                game.moves()[2..].iter().all(|step| step.target == Some(target)),
                "{:?}",
                game.moves()
            );
            if target == 1 {
                game.remove(door);
            }
        }
    }
}

#[test]
fn a_far_chaser_does_not_dither_between_two_players_who_circle_each_other_behind_a_wall() {
    let mut game = Game::new(SteeringParams::default(), [Vec2::ZERO, Vec2::ZERO, vec2(-60.0, 0.0)])
        .with_dt(0.05);
    game.segment([-10.0, -40.0], [-10.0, 30.0]);
    let mut targets = Vec::new();
    while game.time < 12.0 {
        let arm = Vec2::from_angle(game.time) * 2.0;
        (game.positions[0], game.positions[1]) = (arm, -arm);
        game.step(|agent| {
            if agent.id() < 2 { agent.scripted().with_layers(2) } else { agent.chase_nearest(2) }
        });
        targets.extend((game.time > 0.5).then_some(game.of(2).target));
    }
    targets.dedup();
    assert_eq!(targets.len(), 1, "{targets:?}");
}
