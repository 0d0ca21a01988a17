//! "Why did it do that?", and thinking less often.

use crate::game::*;
use drove::{Stroke, Subject, Term};
use glam::Vec2;

#[test]
fn the_terms_add_up_to_the_move_and_watching_changes_no_move() {
    let siege = || Game::with_player(usual(), block(40, Vec2::X * -8.0, 1.0, 1));
    let windy = |unit: Unit| horde(unit).with_push(Vec2::Y * 0.3);
    let (mut watched, mut twin, mut seen) = (siege(), siege(), Vec::new());
    watched.steering.watch(Some(20));
    for _ in 0..240 {
        assert_eq!(watched.step(windy), twin.step(windy));
        let why = watched.steering.explanation().unwrap();
        let sum: Vec2 = why.terms.iter().map(|(_, term)| term).sum();
        assert!(sum.distance(watched.of(20).velocity) < 1e-4);
        assert_eq!((why.id, why.neighbours.len()), (20, 10));
        seen.extend(why.terms.iter().map(|&(term, _)| term));
    }
    for term in [Term::Goal, Term::Push, Term::Avoidance, Term::Limits] {
        assert!(seen.contains(&term), "{term:?}");
    }
    assert_eq!(twin.steering.explanation(), None);
    watched.steering.watch(Some(999));
    watched.step(windy);
    assert_eq!(watched.steering.explanation(), None);
}

#[test]
fn a_paused_step_blames_no_term_for_what_it_did_not_work_out() {
    let mut game = Game::with_player(usual(), block(40, Vec2::X * -8.0, 1.0, 1));
    game.steering.watch(Some(20));
    let mut held = 0;
    for _ in 0..120 {
        game.step(horde);
        held += usize::from(game.steering.explanation().unwrap().held_back_by.is_some());
        let agents = game.agents(horde);
        game.steering.step(agents, 0.0).unwrap();
        let why = game.steering.explanation().unwrap();
        assert_eq!(why.held_back_by, why.blocked_by.map(|_| Term::Contacts));
    }
    assert!(held > 10, "{held}");
}

#[test]
fn an_agent_that_thinks_by_turns_says_how_old_its_goal_and_avoidance_are() {
    let mut game = Game::with_player(usual(), block(40, Vec2::X * -20.0, 1.0, 1));
    game.steering.set_think_budget(0);
    game.steering.watch(Some(20));
    let (mut goal, mut course, mut coasted) = (None, None, 0);
    for _ in 0..120 {
        game.step(horde);
        let why = game.steering.explanation().unwrap();
        let term = |wanted| why.terms.iter().find(|each| each.0 == wanted).copied();
        if why.since_thought == 0.0 {
            (goal, course) = (term(Term::Goal), None);
        } else {
            assert_eq!(term(Term::Goal), goal);
            assert_eq!(term(Term::Avoidance), *course.get_or_insert(term(Term::Avoidance)));
            assert_in!(why.since_thought, ..1.0 / 15.0);
            coasted += 1;
        }
        let sum: Vec2 = why.terms.iter().map(|(_, term)| term).sum();
        assert!(sum.distance(game.of(20).velocity) < 1e-4);
    }
    assert!(coasted > 60, "{coasted}");
}

#[test]
fn it_names_the_wall_or_the_body_that_holds_an_agent_back() {
    let bumper = tuned(usual(), |params| {
        params.crowd.avoidance = false;
        params.motion.max_acceleration = None;
    });
    let ram = |unit: Unit| match unit.id() {
        0 => unit.move_at(Vec2::X * 4.0),
        _ => unit.scripted(),
    };
    let mut walled = Game::new(bumper, [Vec2::ZERO]);
    let level = walled.steering.level_mut();
    level.add_segment([0.4, -5.0], [0.4, 5.0]).unwrap();
    let crowded = Game::new(bumper, [Vec2::ZERO, Vec2::X * 0.8]);
    for (mut game, cause) in [(walled, Term::Walls), (crowded, Term::Contacts)] {
        game.steering.watch(Some(0));
        game.step(ram);
        let why = game.steering.explanation().unwrap();
        assert_eq!(why.held_back_by, Some(cause));
        assert!(why.neighbours.iter().all(|other| other.touching));
    }
}

#[test]
fn it_names_the_body_that_blocks_a_corridor() {
    let mut game = Game::new(usual(), [Vec2::X * -5.0, Vec2::ZERO]);
    game.steering.level_mut().add_bounds([-10.0, -0.5], [10.0, 0.5]).unwrap();
    game.steering.watch(Some(0));
    let order = |unit: Unit| {
        if unit.id() == 0 { unit.move_to(Vec2::X * 8.0) } else { unit.with_max_speed(0.0) }
    };
    let (mut blocked, mut named) = (0, 0);
    game.watch(15.0, order, |game| {
        let why = game.steering.explanation().unwrap();
        blocked += usize::from(why.status == drove::Status::Blocked);
        named += usize::from((why.blocked_by, why.held_back_by) == (Some(1), Some(Term::Contacts)));
    });
    assert!(blocked > 600 && named > blocked * 3 / 4, "{named} of {blocked}");
}

#[test]
fn the_route_is_drawn_round_a_wall_from_the_agent_to_its_destination() {
    let (mut game, goal) = (Game::new(usual(), [Vec2::ZERO]), Vec2::X * 10.0);
    let wall = [[4.0, -5.0], [6.0, -5.0], [6.0, 3.0], [4.0, 3.0]];
    game.steering.level_mut().add_polygon(wall).unwrap();
    game.steering.watch(Some(0));
    game.run(0.2, |unit| unit.move_to(goal));
    let why = game.steering.explanation().unwrap();
    let (mut at, mut lines) = (why.position, 0);
    for mark in why.marks() {
        if let (Subject::Route, Stroke::Line(from, to)) = mark {
            assert_eq!(from, at);
            assert!(game.steering.level().line_of_sight(from, to, 0.0));
            (at, lines) = (to, lines + 1);
        }
    }
    assert!(at == goal && lines >= 3, "{:?}", why.route);
}

#[test]
fn a_kind_that_thinks_seldom_looks_ahead_less_stays_solid_and_arrives() {
    let starts = ring(40, 12.0);
    let cross = |unit: Unit| unit.move_to(-starts[unit.id() as usize]);
    let looks = [0.0, 0.15].map(|interval| {
        let params = tuned(usual(), |params| params.crowd.think_interval = interval);
        let (mut game, mut looks) = (Game::new(params, starts.clone()), 0);
        game.watch(5.0, cross, |game| {
            looks += game.steering.counters().avoiding;
            assert!(game.closest() > 0.76);
        });
        game.run(20.0, cross);
        assert!((game.positions.iter().zip(&starts)).all(|(at, start)| at.distance(-start) < 0.4));
        looks
    });
    assert!(looks[1] * 6 < looks[0], "{looks:?}");
}

#[test]
fn only_the_neighbours_that_it_minds_are_shown() {
    let mut steering = drove::Steering::new(drove::SteeringParams::default()).unwrap();
    steering.watch(Some(0));
    let at = |id, x: f32, height: f32| drove::Agent::new(id, [x, height, 0.0]);
    let ghosts = (10..30).map(|id| at(id, 0.03 * id as f32, 0.0).with_layers(2));
    let others =
        [at(0, 0.0, 0.0).with_mask(1), at(1, 1.5, 0.0), at(2, 0.5, 4.0), at(3, 500.0, 0.0)];
    steering.step(ghosts.chain(others), 0.016).unwrap();
    let shown: Vec<_> =
        steering.explanation().unwrap().neighbours.iter().map(|one| one.id).collect();
    assert_eq!(shown, [1]);
}
