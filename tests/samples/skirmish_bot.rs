//! Skirmish, played by a bot that has only the player's two controls.

use crate::RUNS;
use crate::skirmish::{BLUE, Class, MUD, Order, RED, Skirmish, Unit};
use drove::Status;
use glam::{Vec2, vec2};

const ROAD: u8 = 1;
/// The army fits in a disc of this radius, with room to spare.
const GATHERED: f32 = 9.0;

fn blue(game: &Skirmish) -> impl Iterator<Item = &Unit> {
    game.units.values().filter(|unit| unit.team == BLUE)
}

fn order_all(game: &mut Skirmish, point: Vec2, fight_on_the_way: bool) {
    game.select(Vec2::ZERO, Vec2::splat(100.0));
    game.command(point, fight_on_the_way);
}

/// Whether every blue unit is free of orders, or has arrived and has nobody to fight.
fn is_at_ease(game: &Skirmish) -> bool {
    game.steering.moves().iter().all(|step| {
        let unit = game.units.get(&step.id).filter(|unit| unit.team == BLUE);
        unit.is_none_or(|unit| unit.order == Order::Guard)
            || step.status == Status::Arrived && step.target.is_none() && step.piece.is_none()
    })
}

/// Steps the game until it is over, `seconds` have passed or `done` says so. It checks what must hold
/// however the game is played.
fn play(game: &mut Skirmish, seconds: f32, rate: f32, mut done: impl FnMut(&mut Skirmish) -> bool) {
    let end = game.clock + seconds;
    while game.won.is_none() && game.clock < end {
        game.step(1.0 / rate).unwrap();
        for step in game.steering.moves() {
            assert!(!matches!(step.status, Status::Invalid(_)), "{step:?}");
        }
        let level = game.steering.level();
        for (id, unit) in &game.units {
            let (at, tuning) = (unit.position, unit.class.tuning());
            let speed = tuning.route.terrain_speed[usize::from(level.terrain_at(at))];
            assert!(
                speed > 0.0 && level.line_of_sight(at, at, 0.95 * tuning.radius),
                "{id} at {at}"
            );
        }
        if done(game) {
            break;
        }
    }
}

#[test]
fn an_army_that_gathers_and_attacks_razes_every_building() {
    for (seed, rate) in RUNS {
        let mut game = Skirmish::new(seed).unwrap();
        let army = blue(&game).count();
        for rally in [vec2(46.0, 36.0), vec2(66.0, 34.0)] {
            order_all(&mut game, rally, true);
            play(&mut game, 25.0, rate, |game| is_at_ease(game));
        }
        let targets = game.buildings.iter().filter(|building| building.team == RED);
        for centre in targets.map(|building| building.centre).collect::<Vec<_>>() {
            order_all(&mut game, centre, true);
            play(&mut game, 60.0, rate, |game| is_at_ease(game));
        }
        let left = blue(&game).count();
        assert_eq!(game.won, Some(true), "seed {seed}");
        assert!(left < army, "seed {seed}");
    }
}

#[test]
fn red_comes_down_and_razes_a_building_that_nobody_guards() {
    for (seed, rate) in RUNS {
        let mut game = Skirmish::new(seed).unwrap();
        game.units.retain(|_, unit| unit.team == RED);
        play(&mut game, 80.0, rate, |_| false);
        assert_eq!(game.won, Some(false), "seed {seed}");
    }
}

#[test]
fn a_mixed_army_takes_the_road_and_the_ramp_and_all_of_it_gathers() {
    for (seed, rate) in RUNS {
        let (mut game, goal) = (Skirmish::new(seed).unwrap(), vec2(68.0, 13.0));
        let (mut steps, mut on_road, mut in_mud, mut arrived) = (0, 0, 0, 0);
        order_all(&mut game, goal, false);
        play(&mut game, 45.0, rate, |game| {
            game.units.retain(|_, unit| unit.team == BLUE);
            for unit in blue(game).filter(|unit| unit.position.distance(goal) > GATHERED) {
                let terrain = game.steering.level().terrain_at(unit.position);
                steps += 1;
                on_road += u32::from(terrain == ROAD);
                in_mud += u32::from(terrain == MUD);
            }
            let moves = game.steering.moves().iter();
            arrived = moves.filter(|step| step.status == Status::Arrived).count().max(arrived);
            is_at_ease(game)
        });
        assert!(arrived > blue(&game).count() * 9 / 10, "seed {seed}: {arrived}");
        assert!(blue(&game).all(|unit| unit.position.distance(goal) < GATHERED), "seed {seed}");
        assert!(
            on_road > steps / 3 && in_mud < steps / 20,
            "seed {seed}: {on_road}, {in_mud} of {steps}"
        );
    }
}

#[test]
fn a_box_selects_only_the_blue_units_in_it_and_only_they_obey() {
    let mut game = Skirmish::new(1).unwrap();
    game.select(vec2(79.0, 47.0), vec2(19.0, 38.0));
    game.command(vec2(30.0, 44.0), false);
    for unit in game.units.values() {
        let chosen = unit.team == BLUE && unit.class == Class::Knight;
        assert_eq!((unit.selected, unit.order != Order::Guard), (chosen, chosen));
    }
}
