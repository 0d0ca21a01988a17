//! Walking on the ground in 3D.

use crate::game::*;
use drove::{Agent, Status, Steering, Up};
use glam::{Vec2, Vec3};

fn lift(up: Up, plan: Vec2, height: f32) -> Vec3 {
    match up {
        Up::X => Vec3::new(height, plan.x, plan.y),
        Up::Y => Vec3::new(plan.x, height, plan.y),
        _ => plan.extend(height),
    }
}

fn mixed<V>(agent: Agent<V>, point: V) -> Agent<V> {
    match agent.id() {
        0 => agent.scripted(),
        id if id % 3 == 0 => agent.chase(0),
        id if id % 3 == 1 => agent.move_to(point),
        _ => agent.herd(),
    }
}

#[test]
fn each_up_axis_gives_the_moves_of_the_same_game_in_2d() {
    for up in [Up::X, Up::Y, Up::Z] {
        let mut flat = Game::with_player(usual(), block(30, Vec2::X * 7.0, 1.2, 1));
        let mut deep = Steering::new(usual()).unwrap().with_up(up);
        let point = Vec2::new(-4.0, 3.0);
        for _ in 0..240 {
            let agents = flat.units().map(|u| {
                mixed(Agent::new(u.id(), lift(up, u.position(), 5.0)), lift(up, point, 5.0))
            });
            let moves = deep.step(agents, DT).unwrap();
            for (deep, flat) in moves.iter().zip(flat.step(|u| mixed(u, point))) {
                assert_near!(deep.velocity, lift(up, flat.velocity, 0.0), 1e-3);
                assert_near!(deep.facing, lift(up, flat.facing, 0.0), 1e-3);
                assert_near!(deep.destination, lift(up, flat.destination, 5.0), 1e-3);
                assert_eq!((deep.status, deep.attack), (flat.status, flat.attack));
            }
        }
        let found = deep.neighbours().nearest(lift(up, Vec2::ZERO, 4.0), 1);
        assert_eq!(found[..], [(0, 1.0)]);
    }
}

#[test]
fn a_walker_stays_in_the_plane_and_its_destination_has_its_goals_height() {
    for params in [usual(), classic()] {
        let mut steering = Steering::new(params).unwrap();
        let agents = [
            Agent::new(0, Vec3::new(20.0, 7.0, 0.0)).scripted(),
            Agent::new(1, Vec3::new(0.0, 0.0, 0.0)).chase(0),
            Agent::new(2, Vec3::new(1.0, 1.0, 1.0)).chase(0).with_facing(Vec3::ONE),
            Agent::new(3, Vec3::new(0.0, 0.0, 9.0))
                .move_to(Vec3::new(9.0, -3.0, 9.0))
                .with_velocity(Vec3::NEG_Y),
            Agent::new(4, Vec3::new(0.0, 2.0, 19.0)).move_at(Vec3::ONE).with_push(Vec3::Y),
        ];
        for _ in 0..20 {
            let moves = steering.step(agents, DT).unwrap();
            for (step, height) in moves[1..].iter().zip([7.0, 7.0, -3.0, 2.0]) {
                assert_eq!(
                    (step.velocity.y, step.facing.y, step.destination.y),
                    (0.0, 0.0, height)
                );
                assert!(step.velocity.x > 0.0 && step.facing.is_normalized());
            }
        }
    }
}

#[test]
fn a_walker_arrives_by_distance_in_the_plane() {
    let mut steering = Steering::new(usual()).unwrap();
    let step = steering.step([Agent::new(1, Vec3::Y * 0.9).move_to(Vec3::ZERO)], DT).unwrap()[0];
    assert_eq!((step.status, step.velocity), (Status::Arrived, Vec3::ZERO));
}

#[test]
fn separation_on_a_slope_is_measured_in_the_plane() {
    let mut steering = Steering::new(classic()).unwrap();
    let target = Vec3::Z * 30.0;
    let agents = [
        Agent::new(1, Vec3::ZERO).chase(0),
        Agent::new(2, Vec3::new(1.0, 1.5, 0.0)).chase(0),
        Agent::new(0, target).scripted(),
    ];
    assert_near!(steering.step(agents, DT).unwrap()[0].destination, target - Vec3::X * 3.0, 1e-4);
}

#[test]
fn nobody_attacks_through_a_floor() {
    for (height, attacks) in [(1.5, true), (4.0, false), (-4.0, false)] {
        let mut steering = Steering::new(usual()).unwrap();
        let agents = [Agent::new(1, Vec3::X).chase(0), Agent::new(0, Vec3::Y * height).scripted()];
        assert_eq!(steering.step(agents, DT).unwrap()[0].attack, attacks);
    }
}

/// Where a crowd ends, with or without a second one `above` it that has the same sort of goal.
fn ground_floor_ends(above: Option<f32>, order: fn(Agent<Vec3>, u64) -> Agent<Vec3>) -> Vec<Vec3> {
    let floor = |height, seed| {
        let crowd = [Vec2::ZERO].into_iter().chain(block(19, Vec2::X * 6.0, 1.4, seed));
        crowd.map(move |at| lift(Up::Y, at, height))
    };
    let floors = floor(0.0, 1).chain(above.into_iter().flat_map(|height| floor(height, 2)));
    let mut game = Game::new(unit_wide(), floors);
    game.run(10.0, |agent| match agent.id() {
        id if id % 20 == 0 => agent.scripted(),
        id => order(agent, id / 20 * 20),
    });
    game.positions[..20].to_vec()
}

fn assert_floors_are_apart(order: fn(Agent<Vec3>, u64) -> Agent<Vec3>) {
    let alone = ground_floor_ends(None, order);
    // Packets differ with company, and so does the rounding of sums; the crowd's outline must not.
    let spread = |at: &[Vec3]| {
        let middle = at[1..].iter().sum::<Vec3>() / 19.0;
        middle.with_y(at[1..].iter().map(|at| at.distance(middle)).sum::<f32>() / 19.0)
    };
    assert_near!(spread(&ground_floor_ends(Some(4.0), order)), spread(&alone), 0.15);
    assert!(spread(&ground_floor_ends(Some(1.0), order)).distance(spread(&alone)) > 0.15);
}

#[test]
fn hordes_on_other_floors_ignore_each_other() {
    assert_floors_are_apart(Agent::chase);
}

#[test]
fn groups_on_other_floors_ignore_each_other() {
    assert_floors_are_apart(|agent, _| agent.move_to(Vec3::new(-9.0, agent.position().y, 9.0)));
}

#[test]
fn herds_on_other_floors_ignore_each_other() {
    assert_floors_are_apart(|agent, _| agent.herd());
}

#[test]
fn points_go_to_the_ground_plan_and_back_for_every_up_axis() {
    let plan = Vec2::new(3.0, 5.0);
    for up in [Up::X, Up::Y, Up::Z] {
        let deep = Steering::<Vec3>::new(usual()).unwrap().with_up(up);
        assert_eq!(deep.up(), up);
        assert_eq!(deep.to_ground(lift(up, plan, 7.0)), plan.to_array());
        assert_eq!(deep.to_world(plan, 7.0), lift(up, plan, 7.0));

        let flat = Steering::<Vec2>::new(usual()).unwrap().with_up(up);
        assert_eq!((flat.to_ground(plan), flat.to_world(plan, 7.0)), (plan.to_array(), plan));
    }
}
