//! A game's own navigator answers in place of the level.

use crate::game::*;
use drove::{Agent, Level, Navigator, Status, SteeringParams};
use glam::{Vec2, Vec3, vec2, vec3};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Takes the yard's level out of its steering, to be lent. The yard still judges by its walls.
fn take_level(game: &mut Game) -> Level {
    std::mem::take(game.steering.level_mut())
}

#[track_caller]
fn run(
    game: &mut Game,
    navigator: &(impl Navigator<Vec2> + Sync),
    seconds: f32,
    order: impl Fn(Agent<Vec2>) -> Agent<Vec2>,
) {
    game.dt = 1.0 / 30.0;
    for _ in 0..(seconds * 30.0) as usize {
        game.step_with(navigator, &order);
    }
}

fn cup(count: usize) -> Game {
    let mut game = Game::walkers(crowd(count, [-5.0, 0.0]));
    game.block([0.0, -7.0], [1.0, 7.0]);
    game.block([-5.0, 6.0], [1.0, 7.0]);
    game.block([-5.0, -7.0], [1.0, -6.0]);
    game
}

#[test]
fn a_lent_level_leads_a_horde_out_of_a_cup() {
    let mut game = cup(20);
    let level = take_level(&mut game);
    game.target = Some(vec2(8.0, 0.0));
    run(&mut game, &level, 18.0, chasing);
    assert!(game.farthest_from([8.0, 0.0]) < 5.0 && game.attacks > 0);
}

#[test]
fn a_lent_level_moves_a_goal_out_of_its_walls() {
    let mut game = cup(1);
    let level = take_level(&mut game);
    run(&mut game, &level, 9.0, going_to([0.8, 0.0]));
    game.assert_all(Status::Arrived);
    assert!(game.farthest_from([1.5, 0.0]) < 0.6);
}

#[test]
fn a_target_that_enters_a_lent_wall_draws_no_destination_in() {
    let mut game = cup(4);
    let level = take_level(&mut game);
    for frame in 0..90 {
        game.target = Some(vec2(2.0 - 0.1 * (frame % 18) as f32, 0.0));
        run(&mut game, &level, 0.04, chasing);
    }
}

#[test]
fn a_lent_wall_stops_attacks_and_a_crowd_until_it_is_gone() {
    let mut game = Game::walkers(crowd(12, [-4.0, 0.0]));
    game.enclose(10.0);
    game.block([0.0, -10.0], [0.3, 10.0]);
    let level = take_level(&mut game);
    game.target = Some(vec2(0.9, 0.0));
    run(&mut game, &level, 8.0, chasing);
    game.assert_all(Status::Unreachable);
    assert_eq!(game.attacks, 0);
    let moves = game.steering.step(game.agents(chasing), game.dt).unwrap();
    assert!(moves.iter().any(|step| step.attack));
}

#[test]
fn a_lent_level_keeps_patrols_on_their_own_bank() {
    let mut game = Game::walkers([crowd(2, [-6.0, 0.0]), crowd(6, [6.0, 0.0])].concat());
    game.enclose(30.0);
    game.block([-1.0, -30.0], [1.0, 30.0]);
    let level = take_level(&mut game);
    for _ in 0..60 {
        run(&mut game, &level, 0.5, Agent::herd);
        assert!(
            game.positions
                .iter()
                .zip(game.moves())
                .all(|(at, step)| at.x * step.destination.x > 0.0)
        );
    }
    assert!(game.walked.iter().all(|&way| way > 3.0));
}

/// Gives one answer to every question, sees nothing, and counts the routes asked of it.
struct Broken(Option<Vec2>, AtomicUsize);

impl Navigator<Vec2> for Broken {
    fn line_of_sight(&self, from: Vec2, to: Vec2, _: f32) -> bool {
        assert!(from.is_finite() && to.is_finite());
        false
    }

    fn nearest_walkable(&self, _: Vec2, _: f32) -> Option<Vec2> {
        self.0
    }

    fn next_waypoint(&self, _: Vec2, _: Vec2, _: f32) -> Option<Vec2> {
        self.1.fetch_add(1, Relaxed);
        self.0
    }

    fn random_reachable(&self, _: Vec2, _: Vec2, _: f32, _: f32, _: u64) -> Option<Vec2> {
        self.0
    }
}

#[test]
fn an_answer_that_is_not_finite_counts_as_none() {
    let orders: [fn(Agent<Vec2>) -> Agent<Vec2>; 3] =
        [Agent::herd, chasing, |agent| agent.move_to(Vec2::ONE)];
    for answer in [None, Some(Vec2::NAN), Some(vec2(0.0, f32::INFINITY))] {
        for order in orders {
            let mut game = Game::walkers(crowd(5, [-9.0, 0.0]));
            game.target = Some(Vec2::ZERO);
            run(&mut game, &Broken(answer, 0.into()), 2.0, order);
            game.assert_all(Status::Unreachable);
            assert!(game.walked.iter().all(|&way| way < 0.1));
        }
    }
}

#[test]
fn a_navigator_is_asked_for_a_route_a_few_times_a_second() {
    let (mut game, navigator) = (Game::walkers(crowd(10, [-9.0, 0.0])), Broken(None, 0.into()));
    run(&mut game, &navigator, 5.0, going_to([9.0, 0.0]));
    assert!((10..=10 * 5 * 5).contains(&navigator.1.into_inner()));
}

/// A level as a 3D game with Y up would offer it, its floor at a height of 3.
struct Floor(Level);

fn plan(point: Vec3) -> Vec2 {
    assert_eq!(point.y, 3.0, "the question is not in the game's own axes");
    vec2(point.x, point.z)
}

impl Navigator<Vec3> for Floor {
    fn line_of_sight(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.0.line_of_sight(plan(from), plan(to), radius)
    }

    fn nearest_walkable(&self, point: Vec3, radius: f32) -> Option<Vec3> {
        self.0.nearest_walkable(plan(point), radius).map(|p| vec3(p.x, 3.0, p.y))
    }

    fn next_waypoint(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Vec3> {
        self.0.next_waypoint(plan(from), plan(to), radius).map(|p| vec3(p.x, 3.0, p.y))
    }
}

#[test]
fn a_navigator_in_3d_is_asked_in_the_games_own_axes() {
    let floor = Floor(take_level(&mut cup(0)));
    let (start, goal) = (vec3(-3.0, 3.0, 1.0), vec3(6.0, 3.0, 0.0));
    let mut game = Game::new(SteeringParams::new(RADIUS, SPEED), [start]).with_dt(0.05);
    for _ in 0..200 {
        game.step_with(&floor, |agent| agent.move_to(goal));
    }
    assert!(game.positions[0].distance(goal) <= RADIUS);
}
