//! Agents at rest in a crowd that thinks by turns.

use crate::game::*;
use drove::{Agent, Status, SteeringParams};
use glam::{Vec2, Vec3};

const RATES: [f32; 3] = [30.0, 60.0, 144.0];
/// The last agent of a [`camp`], who stands far from the rest.
const VISITOR: usize = 900;

/// 30 by 30 agents `spacing` apart round the origin, who have been left alone for a second.
fn camp(spacing: f32, rate: f32) -> Game {
    let place = |i: usize| (Vec2::new((i % 30) as f32, (i / 30) as f32) - 15.0) * spacing;
    let places = (0..VISITOR).map(place).chain([Vec2::new(-60.0, 0.1)]);
    let mut game = Game::new(usual(), places).with_dt(1.0 / rate);
    game.steering.set_think_budget(0);
    game.run(1.0, idle);
    game
}

fn only(id: usize, order: impl Fn(Unit) -> Unit + Copy) -> impl Fn(Unit) -> Unit + Copy {
    move |unit| if index(&unit) == id { order(unit) } else { unit }
}

/// The longest time for which an agent goes without thinking, in the next second.
fn longest_rest(game: &mut Game, id: u64, order: impl Fn(Unit) -> Unit) -> f32 {
    let mut longest = 0.0;
    game.steering.watch(Some(id));
    game.watch(1.0, order, |game| {
        longest = game.steering.explanation().unwrap().since_thought.max(longest);
    });
    longest
}

#[test]
fn a_packed_crowd_at_rest_thinks_twice_a_second_and_has_few_contacts() {
    for rate in RATES {
        let mut game = camp(0.85, rate);
        assert_in!(longest_rest(&mut game, 7, idle), 0.4..=0.5);
        let mut contacts = 0;
        game.watch(1.0, idle, |game| contacts += game.steering.counters().contacts);
        // Each has two that are its own.
        assert_in!(contacts / game.frames(1.0), ..VISITOR);
        game.assert_still(1.0, idle);
    }
}

#[test]
fn so_does_a_group_that_has_arrived() {
    let mut game = Game::new(usual(), crowd(80, [-20.0, 0.0]));
    game.steering.set_think_budget(0);
    game.run(20.0, going_to([0.0, 0.0]));
    assert_in!(longest_rest(&mut game, 7, going_to([0.0, 0.0])), 0.4..=0.5);
    game.assert_all(Status::Arrived);
}

#[test]
fn those_near_a_walker_think_as_often_as_it_does() {
    let mut game = camp(1.5, 60.0);
    game.positions[VISITOR] = Vec2::new(-26.0, -22.0);
    let pacing = only(VISITOR, |unit| unit.move_at(Vec2::Y));
    game.run(0.1, pacing);
    assert_in!(longest_rest(&mut game, 0, pacing), ..=1.0 / 15.0);
    assert_in!(longest_rest(&mut game, 899, pacing), 0.4..=0.5);
}

#[test]
fn a_walker_gets_through_a_dormant_crowd_as_through_one_that_is_awake() {
    for rate in RATES {
        let [dormant, awake] = [0, u32::MAX].map(|budget| {
            let (mut game, order) = (camp(1.0, rate), only(VISITOR, going_to([40.0, 0.0])));
            game.steering.set_think_budget(budget);
            game.positions[VISITOR].x = -30.0;
            game.watch(12.0, order, |game| assert_in!(game.closest(), 0.8 * 0.959..));
            game.positions[VISITOR].x + 30.0
        });
        assert_in!(dormant / awake, 0.9..);
    }
}

/// Sizes that differ so much make packets of one, and with no look-ahead only the next is woken.
#[test]
fn a_push_along_a_row_does_not_sink_one_body_into_a_dormant_one() {
    let blind = tuned(usual(), |params| {
        (params.crowd.look_ahead, params.motion.max_acceleration) = (0.0, None);
    });
    for (rate, first) in RATES.into_iter().flat_map(|rate| [(rate, 0), (rate, 1)]) {
        let sized = |unit: Unit| unit.with_radius([1.0, 0.1][(index(&unit) + first) % 2]);
        let row = (0..60).map(|i| Vec2::new(1.1 * i as f32, 0.0));
        let mut game = Game::new(blind, row).with_dt(1.0 / rate);
        game.steering.set_think_budget(0);
        game.run(1.0, sized);
        let ramming = only(0, |unit| unit.scripted().with_velocity(Vec2::X * 3.5));
        game.watch(
            0.5,
            |unit| ramming(sized(unit)),
            |game| {
                game.positions[0].x += 3.5 * game.dt;
                (2..60).for_each(|id| assert_in!(game.distance(id - 1, id), 1.1 * 0.959..));
            },
        );
        assert_in!(game.walked[4], 0.01..);
    }
}

#[test]
fn a_dormant_agent_obeys_an_order_a_facing_and_a_nudge_at_once() {
    let game = camp(1.5, 60.0);
    let [mut ordered, mut turned, mut nudged] = [(); 3].map(|()| {
        let mut game = game.clone();
        game.run(0.1, idle);
        game
    });
    assert_ne!(ordered.step(only(400, going_to([0.0, 90.0])))[400].velocity, Vec2::ZERO);
    assert_eq!(turned.step(only(400, |unit| unit.with_facing(-Vec2::Y)))[400].facing, -Vec2::Y);
    nudged.positions[400].x += 0.01;
    let place = nudged.positions[400];
    assert_eq!(nudged.step(idle)[400].destination, place);
}

#[test]
fn dormant_agents_get_out_of_a_building_or_a_wall_that_is_put_on_them() {
    let [mut built, mut walled] = [(); 2].map(|()| camp(1.5, 60.0));
    let middle = built.positions[465];
    built.positions[VISITOR] = middle + Vec2::X * 0.9;
    let building = only(VISITOR, |unit| unit.scripted().with_radius(1.0));
    assert_ne!(built.step(building)[465].velocity, Vec2::ZERO);
    add_box(
        &mut walled,
        (middle + Vec2::new(0.1, -0.3)).into(),
        (middle + Vec2::new(0.7, 0.3)).into(),
    );
    assert_ne!(walled.step(idle)[465].velocity, Vec2::ZERO);
}

#[test]
fn a_dormant_agent_skids_with_a_velocity_that_the_game_gives_it() {
    let mut game = camp(1.5, 60.0);
    game.owns_velocities = true;
    game.run(1.0, idle);
    for id in [0, 400, 899] {
        game.velocities[id] = Vec2::X * 4.0;
    }
    game.step(idle);
    [0, 400, 899].into_iter().for_each(|id| assert_in!(game.of(id).velocity.x, 3.0..));
}

#[test]
fn an_order_that_comes_with_a_shift_of_origin_is_obeyed_within_a_sweep() {
    let mut game = camp(1.5, 60.0);
    let stay = |unit: Unit| unit.move_to(unit.position());
    game.run(1.0, stay);
    game.steering.shift_origin(Vec2::X * 64.0).unwrap();
    game.positions.iter_mut().for_each(|at| at.x -= 64.0);
    game.step(going_to([0.0, 900.0]));
    game.run(1.0 / 15.0, going_to([0.0, 900.0]));
    game.assert_all(Status::Moving);
}

#[test]
fn nobody_lies_dormant_under_a_lent_navigator() {
    let (mut game, level) = (camp(1.5, 60.0), drove::Level::new());
    game.steering.watch(Some(7));
    for _ in 0..60 {
        game.step_with(&level, idle);
    }
    for _ in 0..30 {
        game.step_with(&level, idle);
        assert_in!(game.steering.explanation().unwrap().since_thought, ..=1.0 / 15.0);
    }
}

#[test]
fn those_who_fear_something_stay_alert() {
    let mut game = camp(1.5, 60.0);
    let wary = tuned(SteeringParams::default(), |params| params.fear.layers = 2);
    game.steering.set_params(drove::Kind::DEFAULT, wary).unwrap();
    assert_in!(longest_rest(&mut game, 7, idle), ..=1.0 / 15.0);
}

#[test]
fn a_walker_wakes_those_across_the_edge_of_a_world_that_wraps() {
    let mut game = camp(1.0, 60.0);
    game.steering = game.steering.with_wrap(Vec2::splat(100.0)).unwrap();
    game.positions.iter_mut().for_each(|at| *at += 15.5);
    game.run(1.0, idle);
    game.positions[VISITOR] = Vec2::new(97.0, 1.0);
    let pacing = only(VISITOR, |unit| unit.move_at(Vec2::Y));
    game.run(0.1, pacing);
    assert_in!(longest_rest(&mut game, 0, pacing), ..=1.0 / 15.0);
}

/// A copy writes every move afresh, and keeps nothing in its working memory.
#[test]
fn the_moves_that_stand_are_those_that_a_copy_makes() {
    let mut steering = drove::Steering::new(usual()).unwrap().with_up(drove::Up::Y);
    steering.set_think_budget(0);
    let mut at: Vec<_> =
        (0..900).map(|i| Vec3::new((i % 30) as f32, 0.0, (i / 30) as f32) * 0.9).collect();
    for frame in 0..400 {
        let agent = |(id, &at): (u64, &Vec3)| match (id, frame) {
            (0, 100..160) => Agent::new(id, at).move_at(Vec3::new(3.0, 0.0, 3.0)),
            (899, 250) => Agent::new(id, at).with_velocity(Vec3::X),
            (500, 300..) => Agent::new(id, at).with_facing(Vec3::Z),
            (600..700, _) => Agent::new(id, at).with_velocity(Vec3::ZERO),
            _ => Agent::new(id, at),
        };
        let mut agents: Vec<_> = (0..).zip(&at).map(agent).collect();
        agents.rotate_left(frame / 70);
        agents.truncate(900 - frame / 330);
        if frame % 90 == 45 {
            steering.step(&agents[100..], 0.0).unwrap();
        }
        let mut copy = steering.clone();
        #[cfg(feature = "serde")]
        if frame % 20 == 0 {
            let saved = postcard::to_allocvec(&steering.snapshot()).unwrap();
            copy.restore(&postcard::from_bytes(&saved).unwrap()).unwrap();
        }
        let moves = steering.step(&agents, 1.0 / 60.0).unwrap();
        assert!(moves == copy.step(&agents, 1.0 / 60.0).unwrap(), "in frame {frame}");
        moves.iter().for_each(|step| at[step.id as usize] += step.velocity / 60.0);
    }
}
