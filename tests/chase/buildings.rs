//! Targets that are walls themselves.

use crate::game::*;
use drove::Status;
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
