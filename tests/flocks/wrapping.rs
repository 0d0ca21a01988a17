//! Worlds that wrap round.

use crate::game::*;
use drove::{Agent, Error, FormationShape, Steering};
use fastrand::Rng;
use glam::{Vec3, vec3};

const SIZE: f32 = 100.0;

fn shortest(offset: Vec3) -> Vec3 {
    offset - (offset / SIZE).round() * SIZE
}

fn fold<const N: usize>(game: &mut Flock<N>) {
    for at in &mut game.positions {
        *at = at.rem_euclid(Vec3::splat(SIZE));
    }
}

#[test]
fn flockmates_cohere_across_the_corner() {
    let mut params = ghost();
    (params.flock.separation_weight, params.flock.alignment_weight) = (0.0, 0.0);
    let mut game = Flock::<2>::at_rest(params, []).wrapping(SIZE);
    game.add(vec3(99.0, 99.0, 0.0), vec3(2.0, -2.0, 0.0));
    game.add(vec3(1.0, 1.0, 0.0), vec3(-2.0, 2.0, 0.0));
    game.flock(0.3);
    assert!(game.velocities[0].element_sum() > 1.5 && game.velocities[1].element_sum() < -1.5);
}

fn assert_queries_take_the_short_way<const N: usize>()
where
    [f32; N]: drove::Vector<N>,
{
    let mut game = Flock::<N>::scattered(ghost(), 300, 3.0 * SIZE, 1).wrapping(SIZE);
    game.step(|agent| agent.scripted().with_velocity([0.0; N]));
    let points = Flock::<N>::scattered(ghost(), 300, 3.0 * SIZE, 1).positions;
    let mut random = Rng::with_seed(2);
    for radius in [5.0, 20.0, 60.0, 500.0] {
        let from = 10.0 * in_ball::<N>(&mut random);
        let distance = |id: &u64| shortest(points[*id as usize] - from).length();
        let mut ids: Vec<u64> = (0..300).collect();
        ids.sort_by_key(|id| distance(id).to_bits());
        let index = game.steering.neighbours();
        let nearest = index.nearest(narrow(from), 9);
        assert!(nearest.iter().map(|found| &found.0).eq(&ids[..9]));
        let mut within: Vec<_> = index.within(narrow(from), radius).into_vec();
        within.sort_by_key(|found| distance(&found.0).to_bits());
        ids.retain(|id| distance(id) < radius);
        assert!(within.iter().map(|found| &found.0).eq(&ids), "{radius}");
        assert!(within.iter().all(|(id, found)| (distance(id) - found).abs() < 1e-3));
    }
}

#[test]
fn queries_take_the_short_way() {
    assert_queries_take_the_short_way::<2>();
    assert_queries_take_the_short_way::<3>();
}

const GOALS: [&str; 12] = [
    "chase",
    "herd",
    "herd_around",
    "flock",
    "flock_to",
    "flee",
    "wander",
    "follow",
    "path",
    "formation",
    "move_to",
    "fear",
];

/// Where four agents and a scripted fifth end up, from `origin`. Only a world that wraps is
/// given folded coordinates.
fn play<const N: usize>(goal: &str, origin: Vec3, wraps: bool) -> Vec<Vec3>
where
    [f32; N]: drove::Vector<N>,
{
    let mut params = bird();
    params.fear.layers = if goal == "fear" { 2 } else { 0 };
    let place = |x: f32, y: f32, z: f32| widen::<N>(narrow(origin + vec3(x, y, z)));
    let starts = [
        place(-3.1, -2.0, -1.0),
        place(-1.2, 1.3, 0.7),
        place(1.4, -1.1, 2.2),
        place(-4.3, 2.6, -2.5),
    ];
    let mut game = Flock::<N>::at_rest(params, starts);
    game.add(place(4.0, 3.0, 1.0), vec3(-1.0, 0.3, 0.0));
    if wraps {
        game = game.wrapping(SIZE);
    }
    let point = |at: Vec3| narrow::<N>(if wraps { at.rem_euclid(Vec3::splat(SIZE)) } else { at });
    let waypoints =
        [place(-2.0, -4.0, 1.0), place(3.0, -3.0, -1.0), place(5.0, 6.0, 1.0)].map(point);
    let path = game.steering.add_path(waypoints).unwrap();
    let line = game.steering.add_formation(FormationShape::line(2.0)).unwrap();
    for _ in 0..240 {
        if wraps {
            fold(&mut game);
        }
        game.step(|agent| match goal {
            _ if agent.id() == 4 => agent.with_layers(2).scripted(),
            "chase" => agent.chase(4),
            "herd" => agent.herd(),
            "herd_around" => agent.herd_around(waypoints[2]),
            "flock" => agent.flock(),
            "flock_to" => agent.flock_to(waypoints[2]),
            "flee" => agent.flee(4),
            "wander" => agent.wander(),
            "follow" => agent.follow(4),
            "path" => agent.follow_path(path),
            "formation" => agent.in_formation(4, line),
            "move_to" => agent.move_to(waypoints[1]),
            _ => agent,
        });
    }
    game.positions.iter().map(|&at| at - place(0.0, 0.0, 0.0)).collect()
}

#[test]
fn every_goal_plays_out_across_the_seam_as_it_does_in_the_open() {
    let mut astray = Vec::new();
    for goal in GOALS {
        let flat = [false, true].map(|wraps| play::<2>(goal, Vec3::ZERO, wraps));
        let deep = [false, true].map(|wraps| play::<3>(goal, Vec3::ZERO, wraps));
        for (axes, [open, wrapped]) in [(2, flat), (3, deep)] {
            let errors = open.iter().zip(wrapped).map(|(&a, b)| shortest(a - b).length());
            let worst = errors.fold(0.0, f32::max);
            astray.extend((worst > 0.1).then_some((goal, axes, worst)));
        }
    }
    assert_eq!(astray, []);
}

#[test]
fn bodies_avoid_each_other_across_the_seam() {
    let starts = [vec3(95.0, 0.0, 0.0), vec3(5.0, 0.0, 0.0)];
    let mut game = Flock::<2>::at_rest(bird(), starts).wrapping(SIZE);
    for _ in 0..300 {
        game.step(|agent| agent.move_to(narrow(starts[1 - index(&agent)])));
        fold(&mut game);
        assert!(shortest(game.positions[0] - game.positions[1]).length() > 0.95);
    }
    assert!(shortest(game.positions[0] - starts[1]).length() < 0.2);
}

#[test]
fn an_axis_of_size_zero_stays_open() {
    let steering = Steering::new(bird()).unwrap();
    let mut steering = steering.with_wrap([SIZE, 0.0, 0.0]).unwrap();
    let agent = Agent::new(0, [99.0; 3]).move_to([1.0; 3]);
    let moves = steering.step([agent], 0.1).unwrap();
    assert_eq!(moves[0].destination, [101.0, 1.0, 1.0]);
}

#[test]
fn wrapping_with_a_level_is_a_named_error_whichever_comes_first() {
    let mut walled = Steering::<[f32; 2]>::new(bird()).unwrap();
    walled.level_mut().add_circle([0.0; 2], 1.0).unwrap();
    assert!(matches!(walled.with_wrap([SIZE; 2]), Err(Error::WrapWithLevel)));

    let mut wrapped = Flock::<2>::at_rest(bird(), []).wrapping(SIZE).steering;
    let pillar = wrapped.level_mut().add_circle([0.0; 2], 1.0).unwrap();
    let agents = [Agent::new(0, [5.0; 2])];
    assert!(matches!(wrapped.step(agents, 0.1), Err(Error::WrapWithLevel)));
    assert!(wrapped.level_mut().remove(pillar));
    assert!(wrapped.step(agents, 0.1).is_ok());
}

#[test]
fn a_bad_size_is_refused() {
    for size in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(Steering::new(bird()).unwrap().with_wrap([size, SIZE]).is_err());
    }
}
