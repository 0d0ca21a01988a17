//! A classic step against the pure functions, and those against worked examples.

use crate::game::*;
use crate::index::layouts;
use drove::behaviour::{chase_target, cohesion_centroid, separation};
use drove::{Agent, Steering, SteeringParams};
use glam::{Vec2, Vec3};

const TARGET: u64 = u64::MAX;

#[test]
fn the_worked_example_in_centimetres_comes_out_exactly() {
    let params = SteeringParams::classic(40.0, 400.0);
    let others = [[100.0, 0.0], [0.0, -200.0], [0.0, 300.0]];
    assert_eq!(separation([0.0, 0.0], others, 300.0, 1.5), [-300.0, 150.0]);
    assert_eq!(chase_target([0.0, 0.0], [1000.0, 0.0], others, &params.chase), [700.0, 150.0]);

    let chasers = (0..).zip([[0.0, 0.0]].into_iter().chain(others));
    let agents = chasers.map(|(id, at)| Agent::new(id, at).chase(TARGET));
    let mut steering = Steering::new(params).unwrap();
    let moves =
        steering.step(agents.chain([Agent::new(TARGET, [1000.0, 0.0]).scripted()]), DT).unwrap();
    assert_near!(Vec2::from(moves[0].destination), Vec2::new(700.0, 150.0), 1e-3);
    assert!((moves[0].acceptance_radius - 130.0).abs() < 1e-3);
}

#[test]
fn the_pure_functions_use_every_axis_and_leave_out_bad_neighbours() {
    let others = [Vec3::Z, Vec3::NAN, Vec3::INFINITY];
    assert_eq!(separation(Vec3::ZERO, others, 3.0, 1.0), Vec3::Z * -2.0);
    assert_eq!(cohesion_centroid(Vec3::ZERO, others), Vec3::Z * 0.5);
    assert_eq!(separation(Vec3::ONE, [Vec3::ONE], 3.0, 1.0), Vec3::ZERO);
    assert_eq!(cohesion_centroid(Vec3::ONE, [Vec3::ZERO; 0]), Vec3::ONE);
}

#[test]
fn classic_destinations_equal_chase_target_on_awkward_layouts() {
    let (params, target) = (classic(), Vec2::new(-40.0, 7.0));
    // The largest count is past the cap on work that other kinds have.
    for points in [2, 33, 1300].into_iter().flat_map(|count| layouts(count, 7)) {
        let agents = points.iter().map(|&(id, at)| Agent::new(id, at.truncate()).chase(TARGET));
        let mut steering = Steering::new(params).unwrap();
        let moves =
            steering.step(agents.chain([Agent::new(TARGET, target).scripted()]), DT).unwrap();
        for (step, (_, at)) in moves.iter().zip(&points).step_by(1 + points.len() / 200) {
            let others = points.iter().map(|point| point.1.truncate());
            let wanted = chase_target(at.truncate(), target, others, &params.chase);
            assert_near!(step.destination, wanted, 1e-3 + 1e-4 * wanted.length());
        }
        assert_eq!(steering.counters().capped, 0);
    }
}

#[test]
fn classic_centroids_equal_cohesion_centroid_on_awkward_layouts() {
    for (count, radius) in [(1, 40.0), (40, 40.0), (600, 40.0), (600, 5.1)] {
        // With no patrol radius, the point that an animal picks is its centroid.
        let params = tuned(classic(), |p| (p.herd.patrol_radius, p.herd.radius) = (0.0, radius));
        for points in layouts(count, 8) {
            let agents = points
                .iter()
                .map(|&(id, at)| Agent::new(id, at.truncate()).with_group(id as u32 % 2).herd());
            let mut steering = Steering::new(params).unwrap();
            for (step, &(id, at)) in steering.step(agents, DT).unwrap().iter().zip(&points) {
                let mates = points.iter().filter(|other| other.0 != id && other.0 % 2 == id % 2);
                let at = at.truncate();
                let near = mates
                    .map(|other| other.1.truncate())
                    .filter(|other| other.distance(at) < radius);
                assert_near!(
                    step.destination,
                    cohesion_centroid(at, near),
                    2e-3 + 1e-6 * at.length()
                );
            }
        }
    }
}

#[test]
fn every_other_chaser_counts_whatever_its_kind_or_target_and_nobody_else_does() {
    let mut steering = Steering::new(classic()).unwrap();
    let rat = steering.add_kind(SteeringParams::classic(0.1, 6.0)).unwrap();
    let target = Vec2::new(20.0, 0.0);
    let agents = [
        Agent::new(1, Vec2::ZERO).chase(TARGET),
        Agent::new(2, Vec2::X).with_kind(rat).with_group(4).chase(4),
        Agent::new(3, Vec2::Y * 2.0).with_max_speed(0.0).chase(TARGET),
        Agent::new(4, Vec2::NEG_X),
        Agent::new(5, Vec2::NEG_Y).herd(),
        Agent::new(6, Vec2::ONE).move_to(target),
        Agent::new(TARGET, target).scripted(),
    ];
    let moves = steering.step(agents, DT).unwrap();
    assert_near!(moves[0].destination, target + Vec2::new(-3.0, -1.5), 1e-4);
}
