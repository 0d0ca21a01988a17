//! Prey between and among predators, and a companion's gap.

use crate::game::*;
use crate::stage::STAGES;
use glam::Vec2;
use std::f32::consts::TAU;

#[test]
fn prey_among_predators_that_stand_breaks_out_through_the_widest_gap() {
    for (stage, wolves) in STAGES.into_iter().flat_map(|stage| {
        [&[0.0, 180.0][..], &[0.0, 120.0, 240.0], &[0.0, 70.0, 140.0, 210.0]]
            .map(|wolves| (stage, wolves))
    }) {
        for goal in [idle, Unit::herd] {
            let pack = wolves
                .iter()
                .map(|degrees: &f32| Vec2::from_angle(degrees.to_radians()) * 3.0 * stage.metre);
            let mut game = stage.game(
                tuned(stage.usual(), |p| p.fear.layers = PREDATOR),
                [Vec2::ZERO].into_iter().chain(pack),
            );
            let order = |u: Unit| {
                if u.id() == 0 { goal(u) } else { u.with_layers(1 | PREDATOR).scripted() }
            };
            let nearest = |game: &Game| {
                (1..=wolves.len()).map(|id| game.distance(0, id)).fold(f32::MAX, f32::min)
                    / stage.metre
            };
            game.watch(4.0, order, |game| assert_in!(nearest(game), 2.2..));
            assert!(nearest(&game) > 5.0, "{wolves:?}, {stage:?}");
        }
    }
}

#[test]
fn prey_that_a_pack_has_ringed_does_not_spin() {
    for (stage, count) in STAGES.into_iter().zip([5, 7, 3]) {
        let mut game = stage.hunt(
            tuned(stage.usual(), |p| p.fear.layers = PREDATOR),
            [0.0; 2],
            stage.crowd(count, -8.0, 0.0),
        );
        let wolf = game.steering.add_kind(tuned(stage.melee(), |p| p.max_speed *= 1.3)).unwrap();
        let order = |u: Unit| {
            if u.id() == 0 {
                u.herd()
            } else {
                u.with_kind(wolf).with_layers(1 | PREDATOR).chase(0)
            }
        };
        game.run(20.0, order);
        let (mut facing, mut turned) = (game.of(0).facing, 0.0);
        game.watch(10.0, order, |game| {
            turned += std::mem::replace(&mut facing, game.of(0).facing).angle_to(facing).abs()
        });
        assert_in!(turned / TAU, 0.0..3.0);
    }
}

#[test]
fn a_leader_that_shuffles_to_and_fro_does_not_ratchet_its_companion_in() {
    for stage in STAGES {
        let mut game = stage.hunt(stage.usual(), [0.0; 2], vec![stage.at(-2.0, 0.5)]);
        game.watch(
            30.0,
            |u| if u.id() == 0 { u.scripted() } else { u.follow(0) },
            |game| {
                game.positions[0].x = 0.2 * stage.metre * (3.0 * game.time).sin();
                assert_in!(game.distance(0, 1) / stage.metre - 0.8, 0.5..);
            },
        );
    }
}
