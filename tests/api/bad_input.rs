//! Errors that leave the state alone, and bad agents that harm nobody else.

use crate::game::*;
use drove::{
    Agent, BadField, Error, Kind, MAX_AGENTS, NeighbourIndex, Status, Steering, SteeringParams,
};
use glam::Vec2;

fn busy_world() -> Game {
    let mut game = Game::with_player(usual(), block(9, Vec2::new(-4.0, 0.0), 1.1, 1));
    game.run(0.5, horde);
    game
}

fn foreign_kind() -> Kind {
    Steering::<Vec2>::new(usual()).unwrap().add_kind(usual()).unwrap()
}

/// Makes a call that must fail, and checks that it names the fault and leaves no trace.
#[track_caller]
fn refused(words: &str, call: impl FnOnce(&mut Steering<Vec2>) -> Option<Error>) -> Error {
    let (mut game, mut twin) = (busy_world(), busy_world());
    let error = call(&mut game.steering).expect("the call was accepted");
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(game.moves(), twin.moves());
    assert_eq!(game.of(3), twin.of(3));
    assert_eq!(game.steering.counters(), twin.steering.counters());
    let everyone = |game: &Game| game.steering.neighbours().nearest(Vec2::ZERO, 99);
    assert_eq!(everyone(&game), everyone(&twin));
    for _ in 0..90 {
        assert_eq!(game.step(horde), twin.step(horde));
    }
    error
}

#[test]
fn a_negative_or_non_finite_time_step_is_refused() {
    for dt in [-0.01, f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let error = refused("dt", |steering| steering.step([Agent::new(1, Vec2::ONE)], dt).err());
        assert!(matches!(error, Error::InvalidTimeStep { .. }));
    }
}

#[test]
fn a_duplicate_id_is_refused_even_on_a_paused_frame_or_an_invalid_agent() {
    for (dt, position) in [(DT, Vec2::ONE), (0.0, Vec2::ONE), (DT, Vec2::NAN)] {
        let agents = [77, 2, 77].map(|id| Agent::new(id, position).with_facing(Vec2::Y));
        let error = refused("77", |steering| steering.step(agents, dt).err());
        assert!(matches!(error, Error::DuplicateId { id: 77, .. }));
    }
}

#[test]
fn an_unknown_kind_is_refused() {
    let kind = foreign_kind();
    let agents = [Agent::new(1, Vec2::ONE), Agent::new(55, Vec2::X).with_kind(kind)];
    let error = refused("55", |steering| steering.step(agents, DT).err());
    assert!(matches!(error, Error::UnknownKind { kind: named, id: Some(55), .. } if named == kind));
    let error = refused("unknown kind", |steering| steering.set_params(kind, usual()).err());
    assert!(matches!(error, Error::UnknownKind { kind: named, id: None, .. } if named == kind));
    assert_eq!(busy_world().steering.params(kind), Err(error));
}

#[test]
fn more_agents_than_the_limit_are_refused() {
    const { assert!(MAX_AGENTS >= 4_000_000) };
    let agents = (0..=MAX_AGENTS as u64).map(|id| Agent::new(id, Vec2::ZERO));
    let too_many = refused(&MAX_AGENTS.to_string(), |steering| steering.step(agents, DT).err());
    assert!(matches!(too_many, Error::TooManyAgents { limit: MAX_AGENTS, .. }));

    let mut index = NeighbourIndex::new();
    index.rebuild([(7, Vec2::X)]).unwrap();
    assert_eq!(index.rebuild((0..=MAX_AGENTS as u64).map(|id| (id, Vec2::ZERO))), Err(too_many));
    assert_eq!(index.nearest(Vec2::ZERO, 2)[..], [(7, 1.0)]);
}

#[test]
fn more_kinds_than_the_limit_are_refused() {
    let error =
        refused("kinds", |steering| (0..70_000).find_map(|_| steering.add_kind(usual()).err()));
    assert!(matches!(error, Error::TooManyKinds { limit: 65_536, .. }));
}

#[track_caller]
fn assert_bad_param(params: SteeringParams, name: &str) {
    let names_it = |error| matches!(error, Error::InvalidParam { field, .. } if field == name);
    assert!(Steering::<Vec2>::new(params).is_err_and(names_it), "{name}");
}

#[test]
fn every_bad_setting_is_named() {
    macro_rules! check {
        ($bad:ident: $($($path:ident).+ = $value:expr),+) => {
            for $bad in [-1.0, f32::NAN, f32::INFINITY] {
                $(assert_bad_param(tuned(usual(), |p| p.$($path).+ = $value), &[$(stringify!($path)),+].join("."));)+
            }
        };
    }
    check!(bad: radius = bad, max_speed = bad, height = bad, crowd.look_ahead = bad);
    check!(bad: crowd.squeeze = bad);
    check!(bad: motion.max_acceleration = Some(bad), motion.facing_rate = Some(bad));
    check!(bad: motion.acceptance_radius = bad, chase.acceptance_radius = bad);
    check!(bad: chase.separation_radius = bad, chase.separation_strength = bad);
    check!(bad: chase.scan_interval = bad, chase.attack_range = bad, chase.attack_cooldown = bad);
    check!(bad: chase.lead_time = bad, chase.keep_distance = bad);
    check!(bad: herd.radius = bad, herd.scan_interval = bad, herd.patrol_radius = bad);
    check!(bad: herd.acceptance_radius = bad, herd.graze_time = bad, herd.rejoin_radius = bad);
    assert_bad_param(SteeringParams::new(0.0, 4.0), "radius");
    assert_bad_param(tuned(usual(), |p| p.crowd.max_neighbours = 0), "crowd.max_neighbours");
    assert_bad_param(tuned(usual(), |p| p.chase.keep_distance = 9.0), "chase.keep_distance");
    assert_bad_param(tuned(usual(), |p| p.chase.attacks_per_turn = 0), "chase.attacks_per_turn");
}

#[test]
fn bad_tuning_is_refused_in_a_running_game() {
    let bad = tuned(usual(), |p| p.chase.attack_range = -1.0);
    refused("chase.attack_range", |steering| steering.add_kind(bad).err());
    refused("chase.attack_range", |steering| steering.set_params(Kind::DEFAULT, bad).err());
}

const SPOILERS: [(BadField, Order); 13] = [
    (BadField::Position, |u| Agent::new(u.id(), Vec2::NAN).chase(0)),
    (BadField::Position, |u| Agent::new(u.id(), Vec2::X * 1e30).chase(0)),
    (BadField::Velocity, |u| u.with_velocity(Vec2::INFINITY)),
    (BadField::Facing, |u| u.with_facing(Vec2::NAN)),
    (BadField::Radius, |u| u.with_radius(0.0)),
    (BadField::Radius, |u| u.with_radius(f32::NAN)),
    (BadField::MaxSpeed, |u| u.with_max_speed(-1.0)),
    (BadField::MaxSpeed, |u| u.with_max_speed(f32::INFINITY)),
    (BadField::AcceptanceRadius, |u| u.with_acceptance_radius(-1.0)),
    (BadField::Goal, |u| u.move_to(Vec2::INFINITY)),
    (BadField::Goal, |u| u.move_at(Vec2::NAN)),
    (BadField::Push, |u| u.with_push(Vec2::NAN)),
    (BadField::Velocity, |u| u.scripted().with_velocity(Vec2::NAN)),
];

#[test]
fn one_bad_value_is_reported_and_the_rest_move_as_if_that_agent_were_absent() {
    for (field, spoil) in SPOILERS {
        let (mut game, mut twin) = (busy_world(), busy_world());
        for _ in 0..90 {
            game.step(|u| if u.id() == 5 { spoil(horde(u)) } else { horde(u) });
            let bad = game.of(5);
            assert_eq!(
                (bad.status, bad.velocity, bad.attack),
                (Status::Invalid(field), Vec2::ZERO, false)
            );
            assert!(
                bad.destination.is_finite()
                    && bad.facing.is_normalized()
                    && bad.acceptance_radius >= 0.0
            );
            for step in twin.step_some(|u| (u.id() != 5).then(|| horde(u))) {
                assert_eq!(game.of(step.id as usize), *step, "{field}");
            }
        }
        assert_eq!(game.steering.counters().invalid, 1);
        assert_eq!(game.steering.neighbours().skipped(), [5]);
        game.step(horde);
        assert!(!matches!(game.of(5).status, Status::Invalid(_)));
    }
}

#[test]
fn chasers_of_an_invalid_target_have_no_target() {
    let mut game = busy_world();
    game.step(|u| if u.id() == 0 { Agent::new(0, Vec2::NAN).scripted() } else { horde(u) });
    assert!(game.moves()[1..].iter().all(|step| step.status == Status::NoTarget && !step.attack));
}

#[test]
fn extreme_but_legal_values_always_give_moves_that_are_safe_to_apply() {
    let random = &mut fastrand::Rng::with_seed(9);
    let size = |random: &mut fastrand::Rng| {
        random.choice([1e-14, 1e-4, 0.4, 0.4, 3.0, 1e6, 9e14]).unwrap()
    };
    let vector = |random: &mut fastrand::Rng| scatter(random, 1.0) * size(random);
    for params in [usual(), classic()] {
        let mut steering = Steering::new(params).unwrap();
        for _ in 0..400 {
            let agent = |id| {
                let unit = Agent::new(id, vector(random));
                let unit = match random.u8(..6) {
                    0 => unit.chase(random.u64(..14)),
                    1 => unit.herd(),
                    2 => unit.move_to(vector(random)),
                    3 => unit.move_at(vector(random)),
                    4 => unit.scripted(),
                    _ => unit,
                };
                match random.u8(..8) {
                    0 => unit.with_radius(size(random)),
                    1 => unit.with_max_speed(size(random)),
                    2 => unit.with_velocity(vector(random)),
                    3 => unit.with_push(vector(random)),
                    4 => unit.with_facing(vector(random)),
                    _ => unit,
                }
            };
            let agents: Vec<Unit> = (0..12).map(agent).collect();
            let dt = random.choice([0.0, 1e-30, 1e-6, DT, DT, 10.0, 1e30]).unwrap();
            for step in steering.step(agents, dt).unwrap() {
                let finite = step.destination.is_finite()
                    && step.velocity.is_finite()
                    && step.acceptance_radius.is_finite();
                assert!(finite && step.facing.is_normalized(), "dt {dt}: {step:?}");
            }
        }
    }
}
