//! Jumps, ladders and teleporters, in a level and in a game's own navigator.

use crate::game::*;
use drove::{Agent, Level, Navigator, PieceId, Status, SteeringParams};
use glam::{Vec2, vec2};

const FOOT: Vec2 = vec2(-2.2, 8.0);
const TOP: Vec2 = vec2(2.2, 8.0);
const GOAL: Vec2 = vec2(12.0, -4.0);

/// A cliff along x = 0, with a ladder whose ends are nearer to it than a body can stand.
fn cliff(count: usize, dt: f32) -> (Game, PieceId) {
    let mut game = Game::new(SteeringParams::default(), block(count, vec2(-12.0, -4.0), 1.2, 1));
    game.enclose(20.0);
    let level = game.steering.level_mut();
    level.add_polygon(rectangle([-2.0, -21.0], [2.0, 21.0])).unwrap();
    let ladder = level.add_link(FOOT, TOP, 6.0, 2).unwrap();
    assert_eq!(level.link_ends(ladder), Some([FOOT, TOP]));
    (game.with_dt(dt), ladder)
}

#[test]
fn a_crowd_queues_at_a_ladder_and_several_climb_it_at_once_as_scripted_agents() {
    for (dt, chases) in [(0.1, false), (1.0 / 60.0, true), (1.0 / 30.0, false)] {
        let (mut game, ladder) = cliff(16, dt);
        game.target = chases.then_some(GOAL);
        let (mut climbed, mut most_at_once) = ([None::<f32>; 16], 0);
        while game.time < 40.0 {
            game.step(|agent| match climbed[agent.id() as usize] {
                Some(_) => agent.scripted().with_layers(0),
                None if chases => agent.chase(TARGET),
                None => agent.move_to(GOAL),
            });
            for (id, climbed) in climbed.iter_mut().enumerate() {
                if game.of(id).status == Status::AtLink {
                    assert!(
                        game.of(id).piece == Some(ladder)
                            && game.positions[id].distance(FOOT) < 1.5
                    );
                    assert_in!(game.of(id).distance_left, 20.0..24.0);
                    *climbed = Some(0.0);
                }
                if let Some(share) = climbed.map(|share| share + dt / 1.5) {
                    game.positions[id] = FOOT.lerp(TOP + Vec2::X, share);
                    *climbed = (share < 1.0).then_some(share);
                }
            }
            most_at_once = most_at_once.max(climbed.iter().flatten().count());
        }
        assert!(most_at_once > 2 && game.positions.iter().all(|at| at.distance(GOAL) < 5.0));
    }
}

#[test]
fn an_agent_waits_at_a_link_for_as_long_as_the_game_likes() {
    let (mut game, _) = cliff(8, 0.05);
    game.run(12.0, |agent| agent.move_to(GOAL));
    let first: Vec<_> = (0..8).filter(|&id| game.of(id).status == Status::AtLink).collect();
    for _ in 0..100 {
        game.step(|agent| agent.move_to(GOAL));
        assert!(first.iter().all(|&id| game.of(id).status == Status::AtLink));
    }
    assert!(!first.is_empty() && game.positions.iter().all(|at| at.distance(FOOT) < 4.0));
}

#[test]
fn a_link_serves_one_way_and_only_kinds_that_may_enter_its_terrain_and_only_while_it_is_there() {
    let (game, ladder) = cliff(1, 0.05);
    let [mut back, mut cart, mut burnt] = [(); 3].map(|()| game.clone());
    back.positions[0] = GOAL;
    back.run(9.0, |agent| agent.move_to(-GOAL));
    let mut wheels = SteeringParams::default();
    wheels.route.terrain_speed[2] = 0.0;
    let wheels = cart.steering.add_kind(wheels).unwrap();
    cart.run(9.0, |agent| agent.move_to(GOAL).with_kind(wheels));
    burnt.run(9.0, |agent| agent.move_to(GOAL));
    burnt.assert_all(Status::AtLink);
    burnt.steering.level_mut().remove(ladder);
    burnt.run(0.5, |agent| agent.move_to(GOAL));
    [back, cart, burnt].iter().for_each(|game| game.assert_all(Status::Unreachable));
}

#[test]
fn teleporters_are_taken_one_after_another_though_they_lead_away_and_the_goal_is_in_sight() {
    for count in [1, 10] {
        let mut game =
            Game::new(SteeringParams::default(), block(count, Vec2::ZERO, 1.2, 1)).with_dt(0.05);
        let hops = [
            (vec2(-9.0, 0.0), vec2(-200.0, 50.0)),
            (vec2(-205.0, 50.0), vec2(105.0, 0.0)),
            (vec2(-9.0, 0.0), vec2(-50.0, 0.0)),
        ];
        let level = game.steering.level_mut();
        let links = hops.map(|(from, to)| level.add_link(from, to, 1.0, 0).unwrap());
        let route = level.route(Vec2::ZERO, vec2(100.0, 0.0), 0.4).unwrap();
        assert_eq!(route.links, [(1, links[0]), (3, links[1])]);
        assert_in!(route.length - 21.0, -0.01..0.01);
        while game.time < 15.0 {
            game.step(|agent| agent.move_to(vec2(100.0, 0.0)));
            for id in 0..count {
                if let Some(hop) = links.iter().position(|&link| game.of(id).piece == Some(link)) {
                    game.positions[id] = hops[hop].1;
                }
            }
        }
        game.assert_all(Status::Arrived);
    }
}

/// Lends a level, under a name of its own for the link.
struct Renamed(Level);

impl Navigator<Vec2> for Renamed {
    fn line_of_sight(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.0.line_of_sight(from, to, radius)
    }

    fn nearest_walkable(&self, point: Vec2, radius: f32) -> Option<Vec2> {
        self.0.nearest_walkable(point, radius)
    }

    fn next_waypoint(&self, from: Vec2, to: Vec2, radius: f32) -> Option<Vec2> {
        self.0.next_waypoint(from, to, radius)
    }

    fn allows_shortcut(&self, _: Vec2, _: Vec2, _: f32) -> bool {
        false
    }

    fn link_at(&self, waypoint: Vec2, to: Vec2, radius: f32) -> Option<PieceId> {
        self.0.link_at(waypoint, to, radius).map(|_| PieceId::from_number(77))
    }

    fn terrain_at(&self, point: Vec2) -> Option<u8> {
        Some(u8::from(point.x > 0.0))
    }
}

#[test]
fn a_navigator_can_refuse_a_clear_line_name_a_link_and_slow_a_body() {
    let mut level = Level::new();
    level.add_link([-15.0, 0.0], [60.0, 0.0], 1.0, 0).unwrap();
    let (navigator, mut params) = (Renamed(level), SteeringParams::default());
    params.route.terrain_speed[1] = 0.5;
    let mut game = Game::new(params, [vec2(-5.0, 0.0)]).with_dt(0.05);
    let order = |agent: Agent<Vec2>| agent.move_to(vec2(70.0, 0.0));
    (0..100).for_each(|_| _ = game.step_with(&navigator, order));
    assert_eq!(
        (game.of(0).status, game.of(0).piece.and_then(PieceId::number)),
        (Status::AtLink, Some(77))
    );
    game.positions[0] = vec2(60.0, 0.0);
    (0..40).for_each(|_| _ = game.step_with(&navigator, order));
    assert_eq!(game.of(0).velocity, vec2(2.0, 0.0));
    (0..80).for_each(|_| _ = game.step_with(&navigator, order));
    game.assert_all(Status::Arrived);
}
