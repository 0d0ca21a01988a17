//! Routes that mind bodies that cannot move, and jams.

use crate::game::*;
use drove::{Agent, Status, SteeringParams};
use glam::{Vec2, vec2};

/// A wall along x = 0 with a door at y = 0, and a wider one at y = 11.
fn two_doors(minds_crowd: bool, scale: f32, positions: Vec<Vec2>) -> Game {
    let mut params = SteeringParams::new(0.4 * scale, 4.0 * scale);
    params.route.minds_crowd = minds_crowd;
    let mut game = Game::new(params, positions.into_iter().map(|at| at * scale)).with_dt(0.05);
    for [low, high] in [[-90.0, -0.8], [0.8, 9.0], [13.0, 90.0]] {
        game.block(vec2(0.0, low) * scale, vec2(0.5, high) * scale);
    }
    game
}

#[test]
fn a_door_plugged_by_bodies_that_cannot_move_is_gone_round_unless_the_kind_minds_no_crowd() {
    for (minds_crowd, scale, scripted) in
        [(true, 1.0, true), (true, 64.0, false), (false, 1.0, true)]
    {
        let plug = [vec2(0.25, -0.4), vec2(0.25, 0.4)];
        let mut game =
            two_doors(minds_crowd, scale, [&plug[..], &block(9, vec2(-8.0, 0.0), 1.0, 1)].concat());
        game.run(15.0, |agent| match agent.id() {
            0 | 1 if scripted => agent.scripted(),
            0 | 1 => agent.with_max_speed(0.0),
            _ => agent.move_to(vec2(9.0, 0.0) * scale),
        });
        assert!(
            game.positions[2..].iter().all(|at| (at.x > scale) == minds_crowd),
            "{:?}",
            game.positions
        );
    }
    assert!(!SteeringParams::classic(0.4, 4.0).route.minds_crowd);
}

#[test]
fn a_walker_turns_back_for_a_door_that_is_unplugged_and_is_never_cut_off_by_bodies() {
    let plug = [vec2(0.25, -0.4), vec2(0.25, 0.4), vec2(-12.0, 0.0)];
    let mut game = two_doors(true, 1.0, plug.into());
    let mut sealed = game.clone();
    let order = |agent: Agent<Vec2>| {
        if agent.id() < 2 { agent.scripted() } else { agent.move_to(vec2(9.0, 0.0)) }
    };
    game.run(0.5, order);
    assert!(game.of(2).distance_left > 24.0);
    game.positions[..2].iter_mut().for_each(|at| at.x += 30.0);
    game.run(1.0, order);
    assert!(game.of(2).distance_left < 18.0);

    sealed.enclose(15.0);
    sealed.block([0.0, 9.0], [0.5, 13.0]);
    sealed.run(9.0, order);
    assert!(
        sealed.of(2).status == Status::Blocked && sealed.positions[2].x > -3.0,
        "{:?}",
        sealed.of(2)
    );
}

#[test]
fn a_jam_sends_part_of_a_crowd_to_the_other_door_and_all_are_through_sooner() {
    let cross = |minds_crowd: bool| {
        let mut game = two_doors(minds_crowd, 1.0, block(200, vec2(-14.0, -3.0), 1.1, 1));
        let mut by_wide_door = [false; 200];
        while game.positions.iter().any(|at| at.x < 0.5) && game.time < 90.0 {
            game.step(|agent| agent.move_to(vec2(40.0, 0.0)));
            for (wide, at) in by_wide_door.iter_mut().zip(&game.positions) {
                *wide |= at.distance(vec2(0.25, 11.0)) < 2.0;
            }
        }
        (game.time, by_wide_door.iter().filter(|&&wide| wide).count())
    };
    let (minding, queueing) = (cross(true), cross(false));
    assert!(
        minding.0 < 0.8 * queueing.0 && (50..170).contains(&minding.1) && queueing.1 < 10,
        "{minding:?}, {queueing:?}"
    );
}
