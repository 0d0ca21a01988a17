//! What must make no difference in a level: order, clones, pauses, units and the up axis.

use crate::yard::*;
use drove::{Agent, Level, Status, Steering, SteeringParams, Tiles, Up};
use glam::{Vec2, Vec3, vec2, vec3};

fn furnish(level: &mut Level, scale: f32) {
    let tiles = Tiles::new(40, 40, scale).with_origin([-20.0 * scale; 2]);
    level.add_tiles(tiles, |x, y| x == 20 && !(24..27).contains(&y)).unwrap();
    level.add_circle([5.0 * scale, 2.0 * scale], 1.5 * scale).unwrap();
    level.add_polygon(rectangle([-5.0, -2.0], [-4.0, 4.0]).map(|corner| corner * scale)).unwrap();
}

fn mixed<V>(agent: Agent<V>, point: impl Fn(Vec2) -> V) -> Agent<V> {
    match agent.id() {
        0..20 => agent.chase(TARGET),
        20..32 => agent.move_to(point(vec2(10.0, 10.0))),
        id @ 32..40 => agent.move_to(point(vec2(15.0, 2.0 * id as f32 - 80.0))),
        _ => agent.herd(),
    }
}

fn target(frame: usize) -> Vec2 {
    vec2(10.0, -0.03 * frame as f32)
}

/// Plays twins, one of which `step` drives in its own way, and compares them at every step.
fn twins(mut step: impl FnMut(&mut Steering<Vec2>, Vec<Agent<Vec2>>, f32)) {
    let mut yard = Yard::new(crowd(46, [-12.0, 0.0]));
    furnish(yard.steering.level_mut(), 1.0);
    // A small budget keeps searches under way from one step to the next.
    yard.steering.set_route_budget(3000);
    yard.dt = 1.0 / 30.0;
    let mut twin = yard.steering.clone();
    for frame in 0..360 {
        if frame == 100 {
            for steering in [&mut yard.steering, &mut twin] {
                steering.level_mut().add_segment([3.0, 4.0], [9.0, 6.0]).unwrap();
            }
        }
        yard.target = Some(target(frame));
        step(&mut twin, yard.agents(|agent| mixed(agent, |p| p)), yard.dt);
        yard.step(|agent| mixed(agent, |p| p));
        for step in yard.moves() {
            assert_eq!(Some(step), twin.move_of(step.id), "frame {frame}");
        }
    }
    assert!(yard.positions.iter().filter(|at| at.x > 1.0).count() > 10);
}

#[test]
fn the_order_of_the_input_changes_no_bit() {
    let mut random = fastrand::Rng::with_seed(1);
    twins(|twin, mut agents, dt| {
        random.shuffle(&mut agents);
        twin.step(agents, dt).unwrap();
    });
}

#[test]
fn a_clone_goes_on_exactly_as_its_original() {
    twins(|twin, agents, dt| {
        let mut original = std::mem::replace(twin, twin.clone());
        original.step(&agents[5..], 0.1).unwrap();
        twin.step(agents, dt).unwrap();
    });
}

#[test]
fn paused_frames_change_no_bit() {
    twins(|twin, agents, dt| {
        twin.step(&agents, 0.0).unwrap();
        twin.step(&agents[10..], 0.0).unwrap();
        twin.step(agents, dt).unwrap();
    });
}

/// The end of a mixed crowd's walk in lengths times `scale`, in a space that `lift` leads into.
fn play<V: drove::Vector<N>, const N: usize>(
    scale: f32,
    up: Up,
    lift: impl Fn(Vec2) -> V,
) -> Vec<[f32; N]> {
    let params = SteeringParams::new(RADIUS * scale, SPEED * scale);
    let mut steering = Steering::new(params).unwrap().with_up(up);
    furnish(steering.level_mut(), scale);
    let place = |point: Vec2| lift(point * scale);
    let mut positions: Vec<[f32; N]> =
        crowd(46, [-12.0, 0.0]).into_iter().map(|at| place(at).into()).collect();
    for frame in 0..360 {
        let agents =
            (0..).zip(&positions).map(|(id, &at)| mixed(Agent::new(id, V::from(at)), place));
        let agents = agents.chain([Agent::new(TARGET, place(target(frame))).scripted()]);
        let moves = steering.step(agents, 1.0 / 30.0).unwrap();
        for (at, step) in positions.iter_mut().zip(moves) {
            let velocity: [f32; N] = step.velocity.into();
            (0..N).for_each(|axis| at[axis] += velocity[axis] / 30.0);
        }
    }
    positions.into_iter().map(|at| at.map(|x| x / scale)).collect()
}

#[test]
fn other_units_give_the_same_paths_scaled() {
    let metres = play(1.0, Up::Y, |point| point);
    for scale in [128.0, 1.0 / 128.0] {
        assert_eq!(play(scale, Up::Y, |point| point), metres, "times {scale}");
    }
}

#[test]
fn walkers_in_3d_follow_the_ground_plan_whichever_axis_is_up() {
    let flat = play(1.0, Up::Y, |point| point);
    type Lift = fn(Vec2) -> Vec3;
    let lifts: [(Up, Lift); 3] = [
        (Up::X, |p| vec3(0.0, p.x, p.y)),
        (Up::Y, |p| vec3(p.x, 0.0, p.y)),
        (Up::Z, |p| vec3(p.x, p.y, 0.0)),
    ];
    for (up, lift) in lifts {
        let lifted: Vec<_> = flat.iter().map(|&at| lift(at.into()).to_array()).collect();
        assert_eq!(play(1.0, up, lift), lifted, "{up:?}");
    }
}

#[test]
fn a_walker_keeps_its_height_and_its_destination_has_its_goals() {
    let mut steering = Steering::new(SteeringParams::default()).unwrap();
    steering.level_mut().add_circle([0.0, 0.0], 2.0).unwrap();
    let (mut at, goal) = (vec3(-6.0, 7.0, 0.0), vec3(6.0, 7.5, 0.0));
    for _ in 0..300 {
        let step = steering.step([Agent::new(0, at).move_to(goal)], 0.02).unwrap()[0];
        at += step.velocity * 0.02;
        assert!(step.destination == goal && at.y == 7.0 && at.with_y(0.0).length() > 2.39);
    }
    assert_eq!(steering.moves()[0].status, Status::Arrived);
}
