//! What the fuzzer has found, each cut down to the calls that matter.

use crate::drivers::step::assert_safe;
use crate::patience::in_time;
use drove::{Agent, Kind, Steering, SteeringParams, Tiles, Up};

#[test]
fn a_step_of_negative_zero_gives_a_slow_turner_no_nan_facing() {
    let mut steering = Steering::new(SteeringParams::flock_mill(2.0, 2.0)).unwrap();
    let prey = Agent::new(0, [2.0, 0.0, -2.0]);
    let chaser = Agent::new(1, [13.0, 13.75, 12.5]).chase(0);
    steering.step([prey, chaser], -0.0).unwrap().iter().for_each(assert_safe);
}

#[test]
fn a_step_of_negative_zero_gives_a_frightened_chaser_no_nan_acceptance_radius() {
    let mut params = SteeringParams::new(0.4, 0.4);
    (params.motion.max_acceleration, params.motion.max_turn_rate) = (Some(2.0), Some(1.0));
    (params.crowd.avoidance, params.crowd.contacts, params.fear.layers) = (false, false, 2);
    params.height = 1e15;
    let mut steering = Steering::new(params).unwrap().with_up(Up::X);
    let prey = Agent::new(0, [-4.25, 12.25, 12.5]).herd();
    let threat = Agent::new(1, [-13.0, 18.25, 1.25]).with_layers(2);
    let chaser = Agent::new(2, [-6.0, 18.75, -4.5]).chase(0);
    steering.step([prey, threat, chaser], -0.0).unwrap().iter().for_each(assert_safe);
}

/// A grid of small tiles, solid in diagonal stripes.
fn stripes() -> (Tiles, fn(usize, usize) -> bool) {
    let solid = |column, row| 0x14_1414 >> ((column + 7 * row) % 32) & 1 == 1;
    (Tiles::new(44, 44, 0.5).with_origin([-9.0, -9.0]), solid)
}

#[test]
fn a_body_wider_than_the_bounds_is_soon_known_to_fit_nowhere() {
    in_time(|| {
        let mut steering = Steering::new(SteeringParams::new(12.0, 4.0)).unwrap();
        let (tiles, solid) = stripes();
        steering.level_mut().add_tiles(tiles.with_open_outside(), solid).unwrap();
        steering.level_mut().add_bounds([-10.0, -1e6], [10.0, 1e6]).unwrap();
        let giants: Vec<_> = (0..40).map(|id| Agent::new(id, [0.0, id as f32]).wander()).collect();
        for _ in 0..100 {
            steering.step(&giants, 0.1).unwrap().iter().for_each(assert_safe);
        }
    });
}

/// The far wall once made the search for room go over the same tiles again and again.
#[test]
fn a_body_that_fits_nowhere_among_tiles_is_not_slowed_by_a_wall_that_runs_far_off() {
    in_time(|| {
        let mut steering = Steering::new(SteeringParams::new(0.4, 0.1)).unwrap();
        let (tiles, solid) = stripes();
        steering.level_mut().add_tiles(tiles, solid).unwrap();
        steering.level_mut().add_segment([-10.0, 1e15], [-2.5, -15.25]).unwrap();
        let outsiders = [(0, [13.75, 12.5]), (1, [-10.0, -10.0]), (2, [-15.25, -15.25])];
        let agents = outsiders.map(|(id, at)| Agent::new(id, at).flee(0));
        for _ in 0..20 {
            steering.step(agents, 0.001).unwrap().iter().for_each(assert_safe);
        }
    });
}

#[test]
fn a_climbing_flier_that_is_grounded_in_any_way_faces_level() {
    let (walker, mut flier) = (SteeringParams::default(), SteeringParams::default());
    flier.flight.enabled = true;
    let ways = ["new kind, invalid", "new kind", "new tuning"];
    let steps = [(0.0, 0), (0.01, 0), (0.0, 1), (0.01, 1)];
    for (way, (dt, budget)) in ways.into_iter().flat_map(|way| steps.map(|step| (way, step))) {
        let mut steering = Steering::new(flier).unwrap();
        steering.set_think_budget(budget);
        let walks = steering.add_kind(walker).unwrap();
        let climber = Agent::new(0, [0.0; 3]).move_at([1.0, 1.0, 0.0]);
        for _ in 0..60 {
            steering.step([climber], 0.01).unwrap();
        }
        assert!(steering.moves()[0].facing[1] > 0.5);
        let grounded = match way {
            "new kind, invalid" => climber.with_kind(walks).with_radius(f32::NAN),
            "new kind" => climber.with_kind(walks),
            _ => steering.set_params(Kind::DEFAULT, walker).map(|()| climber).unwrap(),
        };
        let step = &steering.step([grounded], dt).unwrap()[0];
        assert_safe(step);
        assert_eq!(step.facing[1], 0.0, "{way}, dt {dt}, budget {budget}");
    }
}
