//! Spheres and boxes are never entered, and are got round.

use crate::game::*;
use drove::{Agent, ObstacleId, SteeringParams};
use fastrand::Rng;
use glam::{Vec3, vec3};

/// A centre keeps its radius of 0.5 from a solid, but for a hundredth of that.
const LEAST_ROOM: f32 = 0.495;

#[derive(Clone, Copy, Debug)]
enum Solid {
    Sphere(Vec3, f32),
    /// Its centre and half its size.
    Box(Vec3, Vec3),
}

impl Solid {
    fn add_to(self, game: &mut Flock<3>) -> ObstacleId {
        let steering = &mut game.steering;
        match self {
            Self::Sphere(centre, radius) => steering.add_sphere(centre.into(), radius),
            Self::Box(at, half) => steering.add_box((at - half).into(), (at + half).into()),
        }
        .unwrap()
    }

    fn distance(self, point: Vec3) -> f32 {
        match self {
            Self::Sphere(centre, radius) => point.distance(centre) - radius,
            Self::Box(centre, half) => ((point - centre).abs() - half).max(Vec3::ZERO).length(),
        }
    }
}

const BALL: Solid = Solid::Sphere(Vec3::ZERO, 4.0);
const CUBE: Solid = Solid::Box(Vec3::ZERO, Vec3::splat(3.0));
const SHEET: Solid = Solid::Box(Vec3::ZERO, vec3(0.05, 6.0, 8.0));

fn run_clear(
    game: &mut Flock<3>,
    solids: &[Solid],
    seconds: f32,
    goal: impl Fn(Agent<[f32; 3]>) -> Agent<[f32; 3]>,
) {
    for solid in solids {
        solid.add_to(game);
    }
    game.watch(seconds, goal, |game| {
        for (solid, &at) in solids.iter().flat_map(|s| game.positions.iter().map(move |at| (s, at)))
        {
            assert!(solid.distance(at) > LEAST_ROOM, "{at} is in {solid:?}");
        }
    });
}

fn assert_gets_round(params: SteeringParams, solids: &[Solid], start: Vec3, seconds: f32) {
    let mut game = Flock::<3>::at_rest(params, [start]);
    run_clear(&mut game, solids, seconds, |agent| agent.move_to((-start).into()));
    let end = game.positions[0];
    assert!(end.distance(-start) < 0.2, "{solids:?}, from {start}: {end}");
}

#[test]
fn a_flier_gets_round_a_solid_from_any_side() {
    let mut random = Rng::with_seed(1);
    let slants = (0..20).map(|_| in_ball::<3>(&mut random).normalize());
    let mut turning = bird();
    turning.motion.max_turn_rate = Some(1.5);
    for way in slants.chain(Vec3::AXES).chain([Vec3::ONE.normalize()]) {
        for solid in [BALL, CUBE, SHEET] {
            assert_gets_round(bird(), &[solid], 12.0 * way, 11.0);
            assert_gets_round(turning, &[solid], 12.0 * way, 16.0);
        }
    }
}

#[test]
fn a_flier_gets_round_solids_that_overlap() {
    let balls = [-2.5, 2.5].map(|z| Solid::Sphere(z * Vec3::Z, 3.0));
    let boxes = [-3.0, 3.0].map(|z| Solid::Box(z * Vec3::Z, vec3(1.0, 5.0, 3.0)));
    let tower = [Solid::Box(vec3(0.0, -3.0, 0.0), vec3(50.0, 1.0, 50.0)), CUBE];
    for solids in [balls, boxes, tower] {
        for start in [vec3(12.0, 0.0, 0.0), vec3(12.0, -0.5, 1.0)] {
            assert_gets_round(bird(), &solids, start, 20.0);
        }
    }
}

#[test]
fn a_flier_gets_round_a_wall_of_boxes_and_through_a_field_of_spheres() {
    let tile = |i: i32| {
        Solid::Box(4.0 * vec3(0.0, (i / 3 - 1) as f32, (i % 3 - 1) as f32), vec3(1.0, 2.0, 2.0))
    };
    let wall: Vec<_> = (0..9).map(tile).collect();
    let mut random = Rng::with_seed(3);
    for _ in 0..10 {
        let start = vec3(16.0, 0.0, 0.0) + 3.0 * in_ball::<3>(&mut random);
        let rocks = (0..25).map(|_| Solid::Sphere(10.0 * in_ball::<3>(&mut random), 2.0));
        assert_gets_round(bird(), &rocks.collect::<Vec<_>>(), start, 20.0);
        assert_gets_round(bird(), &wall, start, 20.0);
    }
}

#[test]
fn a_flock_streams_past_a_solid_to_its_point() {
    for (params, solid) in [(bird(), BALL), (ghost(), CUBE), (bird(), SHEET)] {
        let mut game = Flock::<3>::scattered(params, 50, 5.0, 2);
        game.dt = 1.0 / 30.0;
        game.positions.iter_mut().for_each(|at| at.x -= 20.0);
        run_clear(&mut game, &[solid], 30.0, |agent| agent.flock_to([30.0, 0.0, 0.0]));
        assert!(game.positions.iter().all(|at| at.x > 10.0), "{solid:?}");
    }
}

#[test]
fn no_speed_or_crush_drives_a_flier_into_a_solid() {
    for (speed, solid) in [(4.0, BALL), (4.0, CUBE), (200.0, SHEET)] {
        let starts = (0..36).map(|i| vec3(-12.0, (i / 6) as f32 - 2.5, (i % 6) as f32 - 2.5));
        let mut game = Flock::<3>::at_rest(bird(), starts);
        run_clear(&mut game, &[solid], 6.0, |agent| match index(&agent) % 2 {
            0 => agent.with_max_speed(speed).move_to([0.0; 3]),
            _ => agent.with_max_speed(speed).move_at([speed, 0.0, 0.0]),
        });
    }
}

#[test]
fn a_flier_spawned_inside_a_solid_comes_out() {
    for solid in [BALL, CUBE] {
        let mut game = Flock::<3>::at_rest(bird(), [Vec3::ZERO, vec3(1.0, 2.0, 0.5)]);
        solid.add_to(&mut game);
        game.run(2.0, |agent| agent);
        assert!(game.positions.iter().all(|&at| solid.distance(at) > 0.45));
    }
}

#[test]
fn a_solid_that_was_removed_leaves_no_trace() {
    let mut game = Flock::<3>::at_rest(bird(), [-10.0 * Vec3::X]);
    let ball = BALL.add_to(&mut game);
    assert!(game.steering.remove_obstacle(ball));
    assert!(!game.steering.remove_obstacle(ball));
    game.run(2.75, |agent| agent.move_to([10.0, 0.0, 0.0]));
    assert!(game.positions[0].length() < 1.0);
}

#[test]
fn solids_with_bad_sizes_are_refused() {
    let mut steering = Flock::<3>::at_rest(bird(), []).steering;
    assert!(steering.add_sphere([0.0; 3], 0.0).is_err());
    assert!(steering.add_sphere([f32::NAN; 3], 1.0).is_err());
    assert!(steering.add_box([0.0; 3], [1.0, 1.0, -1.0]).is_err());
}
