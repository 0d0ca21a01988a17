//! Targets that are walls themselves.

use crate::game::*;
use crate::stage::{STAGES, Stage, attackers as attackers_of};
use drove::{PieceId, Status, SteeringParams, Tiles};
use glam::Vec2;

const HALF_WIDTH: f32 = 2.0;

/// How many of the chasers attack in twenty seconds.
fn attackers(game: &mut Game) -> usize {
    let mut attacked = vec![false; game.positions.len()];
    (game.target, game.target_radius) = (Some(Vec2::ZERO), Some(HALF_WIDTH));
    for _ in 0..1200 {
        game.step(chasing);
        attacked.iter_mut().zip(game.moves()).for_each(|(has, step)| *has |= step.attack);
    }
    attacked.into_iter().filter(|&has| has).count()
}

#[test]
fn a_round_or_square_building_is_attacked_from_any_side() {
    for start in [[-12.0, 0.0], [9.0, 9.0], [3.0, -11.0], [12.0, 1.0]] {
        let (mut round, mut square) =
            (Game::walkers(crowd(6, start)), Game::walkers(crowd(6, start)));
        round.disc(Vec2::ZERO, HALF_WIDTH);
        square.block([-HALF_WIDTH; 2], [HALF_WIDTH; 2]);
        for mut game in [round, square] {
            assert_eq!(attackers(&mut game), 6, "from {start:?}: {:?}", game.moves());
            assert!(game.moves().iter().all(|step| step.status != Status::Unreachable));
        }
    }
}

#[test]
fn a_building_behind_a_wall_is_reached_round_it_and_never_hit_through_it() {
    let mut open = Game::walkers(crowd(4, [-12.0, 0.0]));
    open.disc(Vec2::ZERO, HALF_WIDTH);
    let mut fenced = open.clone();
    open.segment([-3.4, -6.0], [-3.4, 6.0]);
    fenced.enclose(20.0);
    fenced.segment([-3.4, -20.0], [-3.4, 20.0]);
    assert_eq!((attackers(&mut open), attackers(&mut fenced)), (4, 0));
}

/// The attackers of a building at the origin after a while, and the widest gap from which they strike.
fn storm(game: &mut Game, order: impl Fn(Unit) -> Unit) -> (usize, f32) {
    game.run(28.0, &order);
    let (mut found, mut widest) = (std::collections::BTreeSet::new(), 0f32);
    game.watch(2.0, order, |game| {
        for id in game.attackers() {
            found.insert(id);
            widest = widest.max(
                game.clearance(game.positions[id] - game.of(id).velocity * game.dt) - game.radius(),
            );
        }
    });
    (found.len(), widest)
}

#[test]
fn melee_units_line_a_piece_of_any_shape_and_strike_only_from_within_reach() {
    type Build = fn(Stage, &mut Game) -> PieceId;
    let shapes: [(Build, usize); 3] = [
        (|stage, game| stage.block(game, [-1.0, -4.0], [1.0, 4.0]), 22),
        (|stage, game| game.disc(Vec2::ZERO, 2.0 * stage.metre), 14),
        (|stage, game| game.segment(stage.at(-2.0, -1.0), stage.at(2.0, 1.0)), 11),
    ];
    for (stage, (build, least)) in
        STAGES.into_iter().flat_map(|stage| shapes.map(|shape| (stage, shape)))
    {
        let mut game = stage.game(stage.melee(), stage.crowd(30, -12.0, 3.0));
        let piece = build(stage, &mut game);
        let (count, gap) = storm(&mut game, |u| u.chase_piece(piece));
        assert!(count >= least && gap <= 0.201 * stage.metre, "{count} from {gap}, {stage:?}");
        assert!(game.moves().iter().all(|step| (step.piece, step.target) == (Some(piece), None)));
        game.remove(piece);
        game.step(|u| u.chase_piece(piece));
        game.assert_all(Status::NoTarget);
    }
}

#[test]
fn an_agent_that_stands_for_a_building_is_struck_from_within_a_short_reach_of_the_real_wall() {
    for (stage, tiled) in STAGES.into_iter().zip([false, true, false]) {
        let mut game = stage.game(stage.melee(), stage.crowd(30, -12.0, 3.0));
        if tiled {
            let hut =
                Tiles::new(4, 4, stage.metre).with_origin(stage.at(-2.0, -2.0)).with_open_outside();
            game.steering.level_mut().add_tiles(hut, |_, _| true).unwrap();
        } else {
            stage.block(&mut game, [-2.0; 2], [2.0; 2]);
        }
        (game.target, game.target_radius) = (Some(Vec2::ZERO), Some(2.0 * stage.metre));
        assert_in!(storm(&mut game, chasing).0, 18..);
        for id in attackers_of(&mut game, chasing) {
            let beyond = (game.positions[id].abs() / stage.metre - 2.0).max(Vec2::ZERO);
            assert_in!(beyond.length() - 0.4, -0.01..0.21);
        }
    }
}

#[test]
fn a_tile_grid_can_be_attacked_as_a_piece() {
    let mut game =
        Game::new(SteeringParams::melee(0.4, 4.0), block(5, Vec2::new(-15.0, 9.0), 1.1, 1));
    let hut = game
        .steering
        .level_mut()
        .add_tiles(Tiles::new(4, 4, 1.0).with_open_outside(), |column, row| column + row < 5)
        .unwrap();
    game.run(10.0, |u| u.chase_piece(hut));
    assert_in!(attackers_of(&mut game, |u| u.chase_piece(hut)).len(), 3..);
}
