//! Survivors, played by a bot that runs laps and by a player who does nothing.

use crate::RUNS;
use crate::survivors::{BOSS_TIME, Class, Input, PLAYER, Survivors, TILE, centre_of};
use drove::Status;
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};

/// A lap of the outer halls, in tiles.
const LAP: [(usize, usize); 6] = [(22, 11), (22, 17), (4, 17), (6, 8), (4, 3), (22, 3)];
/// No monster takes longer to reach a player who stands still, barricades included.
const LONGEST_APPROACH: f32 = 30.0;

/// Runs round the lap, and dashes when a monster is near.
fn bot(game: &Survivors, stop: &mut usize) -> Input {
    let at = game.player().position;
    if at.distance(centre_of(LAP[*stop])) < TILE {
        *stop = (*stop + 1) % LAP.len();
    }
    let monsters = game.bodies.range(PLAYER + 1..).map(|(_, body)| body);
    let gaps = monsters.map(|body| body.position.distance(at) - body.class.tuning().radius);
    let gap = gaps.fold(f32::MAX, f32::min);
    let corner = game.steering.level().next_waypoint(at, centre_of(LAP[*stop]), 0.45);
    let stick = corner.map_or(Vec2::ZERO, |to| (to - at).normalize_or_zero());
    Input { stick, fire: true, dash: gap < 0.8, build: gap < 2.0 }
}

/// Steps the game, and checks what must hold however it is played.
fn step(game: &mut Survivors, input: Input, dt: f32) {
    game.step(input, dt).unwrap();
    for step in game.steering.moves() {
        assert!(!matches!(step.status, Status::Invalid(_) | Status::NoTarget), "{step:?}");
    }
    let level = game.steering.level();
    for (id, body) in game.bodies.iter().filter(|(_, body)| body.class != Class::Bat) {
        let tile = (body.position / TILE).as_uvec2();
        let letter = crate::survivors::MAP[tile.y as usize][tile.x as usize];
        assert!(
            letter != b'#' && level.terrain_at(body.position) == 0,
            "{id} at {}",
            body.position
        );
    }
}

#[test]
fn a_player_who_keeps_moving_lives_until_dawn() {
    for (seed, rate) in RUNS {
        let (mut game, mut stop) = (Survivors::new(seed).unwrap(), 0);
        let mut least = game.player().health;
        while game.won.is_none() {
            let input = bot(&game, &mut stop);
            step(&mut game, input, 1.0 / rate);
            least = least.min(game.player().health);
        }
        let kills = game.kills;
        assert_eq!(game.won, Some(true), "seed {seed}");
        assert!(
            kills > 200 && least < Class::Player.stats().health,
            "seed {seed}: {kills}, {least}"
        );
    }
}

#[test]
fn a_player_who_does_nothing_is_overrun() {
    for (seed, rate) in RUNS {
        let mut game = Survivors::new(seed).unwrap();
        let barricades = game.barricades.len();
        while game.won.is_none() {
            step(&mut game, Input::default(), 1.0 / rate);
        }
        assert_eq!(game.won, Some(false), "seed {seed}");
        assert!(game.barricades.len() < barricades, "seed {seed}");
    }
}

#[test]
fn monsters_of_every_class_reach_a_player_who_stands_firm() {
    for (seed, rate) in RUNS {
        let mut game = Survivors::new(seed).unwrap();
        let (mut born, mut attackers) = (BTreeMap::new(), BTreeSet::new());
        let player = game.player().clone();
        while game.clock < BOSS_TIME + LONGEST_APPROACH {
            game.bodies.insert(PLAYER, player.clone());
            step(&mut game, Input::default(), 1.0 / rate);
            for step in game.steering.moves().iter().filter(|step| step.id != PLAYER) {
                let age = game.clock - *born.entry(step.id).or_insert(game.clock);
                assert!(age < LONGEST_APPROACH, "seed {seed}: {step:?}");
                // Each leaves once it has struck, so that none has to wait for a place.
                if step.attack && step.piece.is_none() {
                    attackers.extend(game.bodies.remove(&step.id).map(|body| body.class));
                }
            }
        }
        assert!(attackers.iter().eq(&Class::ALL[1..]), "seed {seed}: {attackers:?}");
    }
}
