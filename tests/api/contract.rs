//! The shape of the API, and who owns what.

use crate::game::*;
use drove::{Agent, Kind, Move, NeighbourIndex, Status, Steering, SteeringParams, Vector};
use glam::{Vec2, Vec3, Vec3A};

#[test]
fn the_main_types_can_be_cloned_and_shared_between_threads() {
    fn shareable<T: Clone + Send + Sync>() {}
    fn plain<T: Copy + Send + Sync>() {}
    shareable::<(Steering<Vec2>, NeighbourIndex<Vec3>, drove::Error)>();
    plain::<(Agent<Vec2>, Move<Vec3>, Kind, Status)>();
}

#[test]
fn any_vector_type_gives_the_same_move() {
    fn velocity<V: Vector<N>, const N: usize>(goal: [f32; N]) -> [f32; N] {
        let mut steering = Steering::<V>::new(usual()).unwrap();
        let agent = Agent::new(1, V::from([0.0; N])).move_to(V::from(goal));
        steering.step([agent], DT).unwrap()[0].velocity.into()
    }
    let [x, y] = velocity::<Vec2, 2>([3.0, 4.0]);
    assert!(x > 0.0 && y > x);
    assert_eq!(velocity::<[f32; 2], 2>([3.0, 4.0]), [x, y]);
    assert_eq!(velocity::<(f32, f32), 2>([3.0, 4.0]), [x, y]);
    assert_eq!(velocity::<Vec3A, 3>([3.0, 0.0, 4.0]), [x, 0.0, y]);
    assert_eq!(velocity::<(f32, f32, f32), 3>([3.0, 0.0, 4.0]), [x, 0.0, y]);
}

#[test]
fn default_tuning_is_a_person_in_metres_and_every_length_follows_the_radius() {
    assert_eq!(usual(), SteeringParams::new(0.4, 4.0));
    for (params, metre) in
        [(usual(), 1.0), (classic(), 1.0), (SteeringParams::new(12.8, 9.0), 32.0)]
    {
        let (chase, herd) = (params.chase, params.herd);
        let lengths = [
            chase.acceptance_radius,
            chase.separation_radius,
            chase.attack_range,
            herd.radius,
            herd.patrol_radius,
        ];
        assert_eq!(lengths.map(|length| length / metre), [1.3, 3.0, 2.5, 40.0, 20.0]);
        assert_eq!(
            [
                chase.separation_strength,
                chase.scan_interval,
                chase.attack_cooldown,
                herd.scan_interval
            ],
            [1.5, 0.2, 1.0, 1.0]
        );
    }
}

#[test]
fn moves_come_in_the_order_given_and_can_be_read_again_by_id() {
    let mut steering = Steering::new(usual()).unwrap();
    assert!(steering.moves().is_empty() && steering.move_of(0).is_none());
    for ids in [&[u64::MAX, 0, 9, 1 << 40][..], &[9, 3, u64::MAX], &[]] {
        let agents = ids.iter().map(|&id| Agent::new(id, Vec2::X * (id % 11) as f32).herd());
        let moves = steering.step(agents, DT).unwrap().to_vec();
        assert!(moves.iter().map(|step| &step.id).eq(ids));
        assert_eq!(steering.moves(), moves);
        for id in [0, 3, 9, 1 << 40, u64::MAX] {
            assert_eq!(steering.move_of(id), moves.iter().find(|step| step.id == id));
        }
    }
}

#[test]
fn idle_and_scripted_agents_stand_with_their_own_position_as_destination() {
    let mut game = Game::new(usual(), [Vec2::ONE, Vec2::X * 9.0]);
    game.step(
        |u| {
            if u.id() == 0 { u } else { u.scripted().with_velocity(Vec2::Y).with_push(Vec2::X) }
        },
    );
    for (id, status) in [Status::Idle, Status::Scripted].into_iter().enumerate() {
        let step = game.of(id);
        assert_eq!(
            (step.status, step.velocity, step.destination),
            (status, Vec2::ZERO, game.positions[id])
        );
        assert!(step.facing.is_normalized() && !step.attack);
    }
}

#[test]
fn the_last_goal_set_is_the_one_followed() {
    let mut game = Game::new(usual(), [Vec2::ZERO]);
    let step = game.step(|u| u.herd().scripted().chase(4).move_to(Vec2::Y * 5.0))[0];
    assert_eq!((step.status, step.destination), (Status::Moving, Vec2::Y * 5.0));
}

#[test]
fn each_kind_and_each_body_has_its_own_top_speed() {
    let mut game = Game::new(usual(), (0..3).map(|i| Vec2::Y * 20.0 * i as f32));
    let rat = game.steering.add_kind(SteeringParams::new(0.1, 6.0)).unwrap();
    let order = |u: Unit| {
        [u, u.with_kind(rat), u.with_kind(rat).with_max_speed(1.0)][u.id() as usize]
            .move_at(Vec2::X * 50.0)
    };
    game.run(1.0, order);
    for (id, speed) in [4.0, 6.0, 1.0].into_iter().enumerate() {
        assert_near!(game.of(id).velocity, Vec2::X * speed, 1e-4);
    }
    game.steering.set_params(Kind::DEFAULT, SteeringParams::new(0.4, 7.0)).unwrap();
    game.run(1.0, order);
    assert_near!(game.of(0).velocity, Vec2::X * 7.0, 1e-4);
}

#[test]
fn an_agents_own_acceptance_radius_is_reported_and_obeyed() {
    for params in [usual(), classic()] {
        let mut game = Game::new(params, [Vec2::ZERO]);
        game.run(4.0, |u| u.move_to(Vec2::X * 10.0).with_acceptance_radius(3.0));
        assert_eq!((game.of(0).status, game.of(0).acceptance_radius), (Status::Arrived, 3.0));
        assert_in!(game.positions[0].x, 7.0..7.5);
    }
}

#[test]
fn a_given_velocity_and_facing_replace_the_ones_last_returned() {
    let mut game = Game::new(usual(), [Vec2::ZERO]);
    let order = |u: Unit| u.move_to(Vec2::X * 99.0);
    game.run(1.0, order);
    assert_near!(game.step(order)[0].velocity, Vec2::X * 4.0, 1e-4);
    let step = game.step(|u| order(u).with_velocity(Vec2::ZERO).with_facing(Vec2::Y * 7.0))[0];
    assert_near!(step.velocity, Vec2::X * 20.0 * DT, 1e-4);
    assert_near!(step.facing, Vec2::Y, 0.25);
}

#[test]
fn a_paused_frame_attacks_nobody_and_leaves_no_trace_even_if_agents_miss_it() {
    let order = |u: Unit| if u.id() > 8 { u.herd() } else { horde(u) };
    let mut game = Game::with_player(usual(), block(16, Vec2::X * 3.0, 1.0, 2));
    let mut twin = game.clone();
    for frame in 0..300 {
        let present: Vec<Unit> =
            game.units().map(order).filter(|u| frame % 2 == 0 || u.id() % 3 != 1).collect();
        let paused = game.steering.step(&present, 0.0).unwrap();
        assert_eq!(paused.len(), present.len());
        assert!(paused.iter().all(|step| !step.attack && step.velocity.is_finite()));
        assert_eq!(game.step(order), twin.step(order));
    }
}

#[test]
fn a_pooled_id_that_is_forgotten_or_misses_a_step_behaves_as_a_new_agent() {
    for (params, forget) in [(usual(), true), (usual(), false), (classic(), true)] {
        let mut game = Game::with_player(params, [Vec2::X * 2.0]);
        assert!(game.step(horde)[1].attack);
        game.run(0.1, horde);
        if forget {
            assert_eq!([1, 1, 404].map(|id| game.steering.forget(id)), [true, false, false]);
        } else {
            game.step_some(|u| (u.id() == 0).then(|| horde(u)));
        }
        game.positions[1] = Vec2::new(-1.0, 2.0);
        let mut fresh = Game::new(params, game.positions.clone());
        for _ in 0..90 {
            assert_eq!(game.step(horde)[1], fresh.step(horde)[1]);
        }
    }
}

#[test]
fn a_teleported_walker_keeps_its_goal_sees_its_new_neighbours_and_does_not_jolt() {
    let goal = Vec2::new(20.0, 70.0);
    let mut game = Game::new(unit_wide(), [Vec2::new(0.0, 0.0), Vec2::new(8.0, 70.0)]);
    let order = |u: Unit| {
        if u.id() == 0 { u.move_to(goal) } else { u.scripted() }
    };
    game.run(1.0, order);
    game.positions[0] = Vec2::new(0.0, 70.0);
    let mut last = game.of(0).velocity;
    game.watch(8.0, order, |game| {
        let step = game.of(0);
        assert_near!(step.velocity, last, 20.2 * DT);
        assert_ne!(step.status, Status::Blocked);
        assert_in!(game.closest(), 0.99..);
        last = step.velocity;
    });
    assert_near!(game.positions[0], goal, 0.2);
}
