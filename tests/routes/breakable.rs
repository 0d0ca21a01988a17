//! Pieces that chasers may break through.

use crate::game::*;
use drove::{Agent, LevelError, PieceId, Status, SteeringParams, Tiles};
use glam::{Vec2, vec2};

/// A wall along x = 0 with a door at y = 6, and a gap at its far end that is some 40 longer.
fn fort(params: SteeringParams, count: usize, shape: u8, extra: f32) -> (Game, PieceId) {
    let mut game = Game::new(params, block(count, vec2(-9.0, 0.0), 1.1, 1)).with_dt(0.05);
    game.enclose(30.0);
    game.block([0.0, -26.0], [1.0, 5.0]);
    game.block([0.0, 7.0], [1.0, 31.0]);
    let door = match shape {
        0 => game.block([0.2, 5.0], [0.8, 7.0]),
        1 => game.segment([0.5, 5.0], [0.5, 7.0]),
        _ => game.disc([0.5, 6.0], 0.9),
    };
    game.steering.level_mut().set_breakable(door, Some(extra)).unwrap();
    game.target = Some(vec2(7.0, 0.0));
    (game, door)
}

fn chasing(agent: Agent<Vec2>) -> Agent<Vec2> {
    agent.chase(TARGET)
}

/// Plays, and takes the door away after ten blows. Gives the blows.
fn storm(
    game: &mut Game,
    door: PieceId,
    seconds: f32,
    order: impl Fn(Agent<Vec2>) -> Agent<Vec2>,
) -> usize {
    let mut blows = 0;
    for _ in 0..game.frames(seconds) {
        let before = blows;
        blows +=
            game.step(&order).iter().filter(|step| step.attack && step.piece == Some(door)).count();
        if before < 10 && blows >= 10 {
            game.remove(door);
        }
    }
    blows
}

#[test]
fn chasers_break_a_door_that_saves_more_than_it_costs_and_otherwise_go_round() {
    let kinds = [
        SteeringParams::melee(0.4, 4.0),
        SteeringParams::default(),
        SteeringParams::ranged(0.4, 4.0, 5.0),
    ];
    for (shape, params) in (0..).zip(kinds) {
        for (count, extra) in [(1, 10.0), (20, 25.0), (1, 60.0), (20, 60.0)] {
            let (mut game, door) = fort(params, count, shape, extra);
            let blows = storm(&mut game, door, 45.0, chasing);
            let story = format!(
                "{count} at shape {shape} for {extra}: {blows} blows, {:?}",
                game.positions
            );
            assert_eq!(blows >= 10, extra < 30.0, "{story}");
            assert!(game.positions.iter().all(|at| at.x > 0.0), "{story}");
            assert!(
                game.moves().iter().all(|step| step.piece.is_none() && step.target == Some(TARGET))
            );
        }
    }
}

#[test]
fn chasers_leave_the_door_when_a_gate_opens_or_their_target_comes_out_or_it_is_reinforced() {
    for (count, change) in
        [1, 12].into_iter().flat_map(|count| (0..3).map(move |change| (count, change)))
    {
        let (mut game, door) = fort(SteeringParams::melee(0.4, 4.0), count, 0, 20.0);
        game.run(6.0, chasing);
        assert!(game.moves().iter().all(|step| step.piece == Some(door)) && game.attacks > 0);
        match change {
            0 => _ = game.steering.level_mut().add_link([-2.0, 9.0], [5.0, 0.0], 1.0, 0).unwrap(),
            1 => game.target = Some(vec2(-12.0, 12.0)),
            _ => game.steering.level_mut().set_breakable(door, None).unwrap(),
        }
        game.run(1.2, chasing);
        assert!(
            game.moves().iter().all(|step| step.piece != Some(door)),
            "{count}, change {change}"
        );
    }
}

#[test]
fn those_that_chase_the_nearest_or_a_building_break_in_too_and_to_all_others_it_is_a_wall() {
    let (mut game, door) = fort(SteeringParams::melee(0.4, 4.0), 6, 0, 5.0);
    game.block([0.0, -31.0], [1.0, -26.0]);
    let keep = game.block([10.0, -2.0], [14.0, 2.0]);
    let mut walkers = game.clone();
    assert_eq!(storm(&mut walkers, door, 6.0, |agent| agent.move_to(vec2(7.0, 0.0))), 0);
    walkers.assert_all(Status::Unreachable);
    let mut sappers = game.clone();
    assert!(storm(&mut sappers, door, 25.0, |agent| agent.chase_piece(keep)) >= 10);
    assert!(storm(&mut game, door, 25.0, |agent| agent.chase_nearest(1).with_layers(2)) >= 10);
    assert!([game, sappers].iter().all(|game| game.positions.iter().all(|at| at.x > 3.0)));
}

#[test]
fn only_a_plain_wall_can_be_made_breakable() {
    let mut level = drove::Level::new();
    let grid = level.add_tiles(Tiles::new(2, 2, 1.0), |_, _| false).unwrap();
    let rock = level.add_circle([0.0, 0.0], 1.0).unwrap();
    assert_eq!(level.set_breakable(grid, Some(1.0)), Err(LevelError::NotBreakable));
    let complaint = level.set_breakable(rock, Some(f32::NAN)).unwrap_err().to_string();
    assert_eq!(complaint, "breakable: extra is NaN, but must be from 0 to 1e15");
    level.remove(rock);
    assert_eq!(level.set_breakable(rock, None), Err(LevelError::NoSuchPiece));
}
