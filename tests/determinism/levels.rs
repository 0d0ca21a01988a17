//! What must make no difference in a level: order, clones, pauses, units and the up axis.

use crate::game::*;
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
    let mut game = Game::walkers(crowd(46, [-12.0, 0.0]));
    furnish(game.steering.level_mut(), 1.0);
    // A small budget keeps searches under way from one step to the next.
    game.steering.set_route_budget(3000);
    game.dt = 1.0 / 30.0;
    let mut twin = game.steering.clone();
    for frame in 0..360 {
        if frame == 100 {
            for steering in [&mut game.steering, &mut twin] {
                steering.level_mut().add_segment([3.0, 4.0], [9.0, 6.0]).unwrap();
            }
        }
        game.target = Some(target(frame));
        step(&mut twin, game.agents(|agent| mixed(agent, |p| p)), game.dt);
        game.step(|agent| mixed(agent, |p| p));
        for step in game.moves() {
            assert_eq!(Some(step), twin.move_of(step.id), "frame {frame}");
        }
    }
    assert!(game.positions.iter().filter(|at| at.x > 1.0).count() > 10);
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
fn play<V: Point>(scale: f32, up: Up, lift: impl Fn(Vec2) -> V) -> Vec<Vec3> {
    let params = SteeringParams::new(RADIUS * scale, SPEED * scale);
    let place = |point: Vec2| lift(point * scale);
    let mut game = Game::new(params, crowd(46, [-12.0, 0.0]).into_iter().map(place));
    (game.steering, game.dt) = (game.steering.with_up(up), 1.0 / 30.0);
    furnish(game.steering.level_mut(), scale);
    for frame in 0..360 {
        game.target = Some(place(target(frame)));
        game.step(|agent| mixed(agent, place));
    }
    game.positions.iter().map(|at| at.widen() / scale).collect()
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
        let lifted: Vec<_> = flat.iter().map(|&at| lift(at.truncate())).collect();
        assert_eq!(play(1.0, up, lift), lifted, "{up:?}");
    }
}

#[test]
fn a_walker_keeps_its_height_and_its_destination_has_its_goals() {
    let mut game = Game::new(usual(), [vec3(-6.0, 7.0, 0.0)]).with_dt(0.02);
    game.steering.level_mut().add_circle([0.0, 0.0], 2.0).unwrap();
    let goal = vec3(6.0, 7.5, 0.0);
    for _ in 0..300 {
        let (step, at) = (game.step(|agent| agent.move_to(goal))[0], game.positions[0]);
        assert!(step.destination == goal && at.y == 7.0 && at.with_y(0.0).length() > 2.39);
    }
    assert_eq!(game.of(0).status, Status::Arrived);
}
