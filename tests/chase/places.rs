//! Places to attack from among walls: doors, pillars, small rooms, and bodies of all sizes.

use crate::game::*;
use crate::stage::{STAGES, attackers};
use drove::{Level, Status};

#[test]
fn a_player_by_a_narrow_door_does_not_switch_the_horde_off() {
    for stage in STAGES {
        for (player, least) in [([1.42, 2.0], 8), ([1.42, -1.3], 7), ([3.0, 0.0], 12)] {
            let mut game = stage.hunt(stage.usual(), player, stage.crowd(30, -8.0, 0.0));
            stage.door(&mut game, 1.0);
            game.run(45.0, horde);
            let found = attackers(&mut game, horde).len();
            assert!(found >= least, "{found} attack a player at {player:?}, {stage:?}");
        }
    }
}

#[test]
fn those_that_can_shoot_from_a_doorway_go_on_through_so_that_all_can() {
    for stage in STAGES {
        for (params, player) in [(stage.rifleman(6.0), 7.0), (stage.archer(), 9.5)] {
            let mut game = stage.hunt(params, [player, 0.0], stage.crowd(20, -8.0, 0.0));
            stage.door(&mut game, 1.0);
            game.run(45.0, horde);
            assert_eq!(attackers(&mut game, horde).len(), 20, "{player}, {stage:?}");
        }
    }
}

#[test]
fn a_boss_too_wide_for_a_door_lets_its_minions_through_and_then_comes_back_to_it() {
    for stage in STAGES {
        let mut game = stage.hunt(
            stage.usual(),
            [10.0, 0.0],
            [vec![stage.at(-4.0, 0.0)], stage.crowd(30, -13.0, 0.0)].concat(),
        );
        stage.door(&mut game, 1.8);
        game.run(50.0, |u| {
            if u.id() == 1 { horde(u).with_radius(1.2 * stage.metre) } else { horde(u) }
        });
        assert_eq!(
            game.positions[2..].iter().filter(|at| at.x > stage.metre).count(),
            30,
            "{stage:?}"
        );
        assert_eq!(game.of(1).status, Status::Unreachable);
        assert_in!(game.positions[1].x / stage.metre, -1.5..0.0);
    }
}

#[test]
fn a_higher_priority_claims_a_place_in_a_full_siege() {
    for (stage, radius) in STAGES.into_iter().zip([1.4, 0.4, 0.9]) {
        for params in [stage.usual(), stage.melee()] {
            let mut game = stage.hunt(
                params,
                [0.0; 2],
                [vec![stage.at(35.0, 0.0)], stage.crowd(45, -7.0, 0.0)].concat(),
            );
            let order = |u: Unit| {
                if u.id() == 1 {
                    horde(u).with_radius(radius * stage.metre).with_priority(1)
                } else {
                    horde(u)
                }
            };
            game.run(25.0, order);
            assert!(attackers(&mut game, order).contains(&1), "{:?}, {stage:?}", game.of(1));
        }
    }
}

#[test]
fn archers_step_aside_for_a_shot_past_a_pillar_and_do_not_walk_up_to_it() {
    for (stage, gap) in STAGES.into_iter().zip([0.5, 1.5, 3.0]) {
        for (params, nearest) in [(stage.archer(), 6.5), (stage.rifleman(8.0), 5.5)] {
            let mut game = stage.hunt(params, [0.0; 2], stage.crowd(3, -15.0, 0.0));
            stage.block(&mut game, [-gap - 2.0, -1.0], [-gap, 1.0]);
            game.watch(15.0, horde, |game| {
                (1..=3).for_each(|id| assert_in!(game.distance(0, id) / stage.metre, nearest..))
            });
            assert_eq!(attackers(&mut game, horde).len(), 3, "{stage:?}");
        }
    }
}

#[test]
fn archers_in_a_small_room_keep_as_far_off_as_it_allows() {
    for stage in STAGES {
        let mut game = stage.hunt(stage.archer(), [0.0; 2], stage.crowd(4, 2.0, 2.0));
        game.enclose(4.0 * stage.metre);
        game.run(15.0, horde);
        assert_eq!(attackers(&mut game, horde).len(), 4);
        (1..=4).for_each(|id| assert_in!(game.distance(0, id) / stage.metre, 3.5..));
        game.assert_still(1.0, horde);
    }
}

#[test]
fn a_rifleman_that_is_shut_out_finds_a_slit_to_shoot_through() {
    for stage in STAGES {
        let mut game = stage.hunt(stage.rifleman(8.0), [3.0, 1.0], vec![stage.at(-6.0, 7.0)]);
        stage.door(&mut game, 0.6);
        game.run(25.0, horde);
        assert_eq!(attackers(&mut game, horde), [1], "{:?}, {stage:?}", game.of(1));
    }
}

#[test]
fn a_chaser_faces_the_way_that_it_walks_while_it_cannot_see_its_target() {
    for stage in STAGES {
        let mut game = stage.hunt(stage.usual(), [3.0, 0.0], vec![stage.at(-2.0, 0.0)]);
        stage.block(&mut game, [0.0, -30.0], [1.0, 12.0]);
        game.run(0.7, horde);
        game.watch(3.0, horde, |game| {
            assert_in!(game.of(1).facing.dot(game.of(1).velocity.normalize()), 0.9..)
        });
    }
}

#[test]
fn the_steerings_own_wall_blocks_a_blow_under_a_lent_navigator() {
    let mut game = Game::with_player(usual(), [glam::Vec2::X * 1.5]);
    let wall = game.steering.level_mut().add_segment([0.7, -50.0], [0.7, 50.0]).unwrap();
    let mut navmesh = Level::new();
    navmesh.add_bounds([-50.0; 2], [50.0; 2]).unwrap();
    assert!((0..120).all(|_| !game.step_with(&navmesh, horde)[1].attack));
    game.steering.level_mut().remove(wall);
    assert!(game.step_with(&navmesh, horde)[1].attack);
}
