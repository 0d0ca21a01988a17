//! Every goal for a flier, with avoidance and contacts; climbing and banking.

use crate::game::*;
use drove::{Agent, FormationShape, Status, SteeringParams, Up};
use fastrand::Rng;
use glam::{Vec3, vec3};

/// Bodies of radius 0.5 may overlap by a twentieth.
const LEAST_GAP: f32 = 0.95;

type Flier = Agent<[f32; 3]>;

fn run_apart(game: &mut Flock<3>, seconds: f32, goal: impl Fn(Flier) -> Flier) {
    let apart = |game: &mut Flock<3>| assert!(game.closest() > LEAST_GAP, "{}", game.closest());
    game.watch(seconds, goal, apart);
}

/// Points 2 apart in a block three wide and three high.
fn block(count: usize, corner: Vec3) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |i| corner + 2.0 * vec3((i / 9) as f32, (i % 3) as f32, (i / 3 % 3) as f32))
}

fn assert_swap(starts: &[Vec3], seconds: f32) {
    let mut game = Flock::<3>::at_rest(bird(), starts.iter().copied());
    run_apart(&mut game, seconds, |agent| agent.move_to((-starts[index(&agent)]).into()));
    for (start, end) in starts.iter().zip(&game.positions) {
        assert!(end.distance(-*start) < 0.2, "from {start} to {end}");
    }
}

#[test]
fn two_fliers_swap_places_head_on_along_any_line() {
    for way in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE.normalize()] {
        assert_swap(&[8.0 * way, -8.0 * way], 6.0);
    }
}

#[test]
fn a_shell_of_fliers_swaps_through_its_centre() {
    let ways = block(27, Vec3::splat(-2.0)).filter_map(Vec3::try_normalize);
    assert_swap(&ways.map(|way| 10.0 * way).collect::<Vec<_>>(), 15.0);
}

#[test]
fn fliers_sent_to_one_point_pack_round_it_and_rest() {
    let mut game = Flock::<3>::at_rest(bird(), block(45, Vec3::ZERO));
    let point = vec3(20.0, 15.0, 0.0);
    run_apart(&mut game, 20.0, |agent| agent.move_to(point.into()));
    assert!(game.positions.iter().all(|at| at.distance(point) < 4.5));
    assert!(game.moves().iter().all(|step| step.status == Status::Arrived));
    assert!(game.velocities.iter().all(|velocity| velocity.length() < 0.05));
}

#[test]
fn flying_chasers_surround_a_target_attack_it_and_settle() {
    for (count, from) in
        [(12, vec3(12.0, -9.0, 0.0)), (12, vec3(-1.0, 15.0, -2.0)), (60, 12.0 * Vec3::X)]
    {
        let mut game = Flock::<3>::at_rest(bird(), block(count, from));
        let target = game.add(Vec3::ZERO, Vec3::ZERO);
        let goal = |agent: Flier| match index(&agent) == target {
            true => agent.scripted(),
            false => agent.chase(target as u64),
        };
        run_apart(&mut game, 20.0, goal);
        let mut attacked = vec![false; count];
        game.watch(2.0, goal, |game| {
            for (attacked, step) in attacked.iter_mut().zip(game.moves()) {
                *attacked |= step.attack;
                assert!(widen(step.velocity).length() < 0.4, "{count} from {from}: {step:?}");
            }
        });
        let attackers = attacked.iter().filter(|&&attacked| attacked).count();
        assert!(attackers >= 12, "{attackers} of {count} from {from}");
        assert!(game.centre().length() < 1.5, "{count} from {from}: {}", game.centre());
    }
}

#[test]
fn a_flying_herd_roams_in_height_and_stays_together() {
    let mut game = Flock::<3>::at_rest(bird(), block(18, Vec3::ZERO));
    game.dt = 1.0 / 30.0;
    let mut reach = Vec3::ZERO;
    for _ in 0..60 {
        run_apart(&mut game, 1.0, |agent| agent.herd());
        assert!(game.spread() < bird().herd.radius, "{}", game.spread());
        let offsets = game.positions.iter().map(|at| (*at - 2.0).abs());
        reach = offsets.fold(reach, Vec3::max);
    }
    assert!(reach.y > 6.0, "{reach}");
}

#[test]
fn flocking_and_wandering_fliers_use_their_height_and_never_overlap() {
    for goal in [Agent::flock, Agent::wander] {
        let mut game = Flock::<3>::at_rest(bird(), block(45, Vec3::ZERO));
        run_apart(&mut game, 15.0, goal);
        assert!(game.positions.iter().any(|at| (at.y - 2.0).abs() > 4.0));
    }
}

#[test]
fn a_flier_flees_straight_up_from_a_threat_below() {
    let mut game = Flock::<3>::at_rest(bird(), [2.0 * Vec3::Y, Vec3::ZERO]);
    game.run(15.0, |agent| [agent.flee(1), agent.scripted()][index(&agent)]);
    assert!(game.positions[0].y >= bird().fear.safe_distance);
    assert_eq!(game.moves()[0].status, Status::Arrived);
}

#[test]
fn followers_and_formations_climb_with_their_leader() {
    for in_formation in [false, true] {
        let mut game = Flock::<3>::at_rest(bird(), block(6, -6.0 * Vec3::X));
        let wedge = game.steering.add_formation(FormationShape::wedge(2.0)).unwrap();
        let leader = game.add(Vec3::ZERO, vec3(1.5, 1.0, 0.0));
        run_apart(&mut game, 20.0, |agent| match index(&agent) == leader {
            true => agent.scripted(),
            false if in_formation => agent.in_formation(leader as u64, wedge),
            false => agent.follow(leader as u64),
        });
        assert!(game.spread() < 6.0, "{}", game.spread());
    }
}

#[test]
fn a_flier_follows_a_path_through_each_height() {
    let waypoints = [[0.0, 10.0, 0.0], [10.0, 10.0, 0.0], [10.0, -5.0, 5.0]];
    let mut game = Flock::<3>::at_rest(bird(), [Vec3::ZERO]);
    let path = game.steering.add_path(waypoints).unwrap();
    let mut misses = [f32::INFINITY; 3];
    game.watch(
        14.0,
        |agent| agent.follow_path(path),
        |game| {
            for (miss, point) in misses.iter_mut().zip(waypoints) {
                *miss = miss.min(game.positions[0].distance(point.into()));
            }
        },
    );
    assert!(misses.iter().all(|&miss| miss < 1.5), "{misses:?}");
    assert_eq!(game.moves()[0].status, Status::Arrived);
}

#[test]
fn no_goal_climbs_or_dives_faster_than_the_limit() {
    let mut params = bird();
    params.flight.max_climb_rate = Some(1.0);
    let mut random = Rng::with_seed(1);
    let mut game = Flock::<3>::at_rest(params, (0..40).map(|_| 30.0 * in_ball::<3>(&mut random)));
    game.positions[0] = vec3(60.0, 0.0, 0.0);
    game.watch(
        15.0,
        |agent| match index(&agent) % 4 {
            _ if index(&agent) == 0 => agent.move_to([62.0, 12.0, 0.0]),
            0 => agent.move_at([0.0, -4.0, 0.0]),
            1 => agent.wander(),
            2 => agent.herd(),
            _ => agent.flock_to([0.0, 500.0, 0.0]),
        },
        |game| {
            for (i, velocity) in game.velocities.iter().enumerate() {
                assert!(velocity.y.abs() < 1.001, "{i}: {velocity}");
            }
            assert_ne!(game.moves()[0].status, Status::Blocked);
        },
    );
    assert!(game.positions[0].distance(vec3(62.0, 12.0, 0.0)) < 0.2);
}

#[test]
fn bank_is_positive_in_a_left_turn_for_every_up_axis_and_then_levels_out() {
    for (up, above, ahead) in
        [(Up::X, Vec3::X, Vec3::Y), (Up::Y, Vec3::Y, Vec3::Z), (Up::Z, Vec3::Z, Vec3::X)]
    {
        for side in [1.0, -1.0] {
            let mut params = bird();
            (params.motion.max_turn_rate, params.flight.max_bank) = (Some(1.5), 0.3);
            let mut game = Flock::<3>::at_rest(params, []);
            game.steering = game.steering.with_up(up);
            game.add(Vec3::ZERO, 4.0 * ahead);
            let wanted = 4.0 * side * above.cross(ahead);
            game.run(0.8, |agent| agent.move_at(wanted.into()));
            let bank = game.moves()[0].bank * side;
            assert!((0.2..=0.3).contains(&bank), "{up:?}: {bank}");
            game.run(3.0, |agent| agent.move_at(wanted.into()));
            assert!(game.moves()[0].bank.abs() < 0.01);
        }
    }
}

#[test]
fn walkers_keep_to_the_ground_while_fliers_cross_a_wall_above_them() {
    let mut game = Flock::<3>::at_rest(SteeringParams::new(0.5, 4.0), [Vec3::ZERO, 5.0 * Vec3::Y]);
    let flier = game.steering.add_kind(bird()).unwrap();
    let level = game.steering.level_mut();
    level.add_segment([5.0, -4.0], [5.0, 4.0]).unwrap();
    let mut detour = 0f32;
    game.watch(
        8.0,
        |agent| [agent, agent.with_kind(flier)][index(&agent)].move_to([10.0, 8.0, 0.0]),
        |game| {
            assert_eq!((game.positions[0].y, game.moves()[0].bank), (0.0, 0.0));
            assert_eq!(game.positions[1].z, 0.0);
            detour = detour.max(game.positions[0].z.abs());
        },
    );
    assert!(detour > 4.0);
    assert!(game.positions[0].distance(vec3(10.0, 0.0, 0.0)) < 0.2);
    assert!(game.positions[1].distance(vec3(10.0, 8.0, 0.0)) < 0.2);
}

#[test]
fn a_low_flier_and_a_walker_pass_without_overlap() {
    let starts = [vec3(-6.0, 0.0, 0.0), vec3(6.0, 0.3, 0.0)];
    let mut game = Flock::<3>::at_rest(SteeringParams::new(0.5, 4.0), starts);
    let flier = game.steering.add_kind(bird()).unwrap();
    run_apart(&mut game, 6.0, |agent| {
        [agent, agent.with_kind(flier)][index(&agent)].move_to(starts[1 - index(&agent)].into())
    });
    assert_eq!(game.positions[0].y, 0.0);
    assert!(game.positions[0].x > 5.8 && game.positions[1].x < -5.8);
}
