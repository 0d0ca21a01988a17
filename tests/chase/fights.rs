//! Targets that fight back, run, or charge.

use crate::game::*;
use crate::stage::{STAGES, attackers};
use drove::{Status, SteeringParams, Wait};
use glam::Vec2;

/// Even ids fight odd ones.
fn army(unit: Unit) -> Unit {
    let team = (unit.id() % 2) as u8;
    unit.with_team(team).with_layers(1 << team).chase_nearest(2 >> team)
}

fn interleave(a: Vec<Vec2>, b: Vec<Vec2>) -> Vec<Vec2> {
    a.into_iter().zip(b).flat_map(|(a, b)| [a, b]).collect()
}

#[test]
fn any_number_that_chase_each_other_in_a_ring_all_strike_and_stay_where_they_met() {
    for (stage, count) in STAGES.into_iter().flat_map(|stage| [2, 3, 7].map(|count| (stage, count)))
    {
        let short = tuned(stage.usual(), |p| p.chase.attack_range = 1.2 * stage.metre);
        for params in [stage.melee(), stage.rifleman(4.0), stage.usual(), short] {
            let ring = (0..count)
                .map(|i| Vec2::from_angle(i as f32 * 6.0 / count as f32) * 7.0 * stage.metre);
            let (mut game, order) =
                (stage.game(params, ring), |u: Unit| u.chase((u.id() + 1) % count));
            game.run(15.0, order);
            assert_eq!(attackers(&mut game, order).len(), count as usize, "{stage:?} {params:?}");
            assert_in!(farthest(&game.positions, Vec2::ZERO) / stage.metre, 0.0..7.5);
            game.assert_still(1.0, order);
        }
    }
}

#[test]
fn two_archers_that_keep_different_distances_do_not_leave_the_field() {
    let stage = STAGES[1];
    let mut game = stage.game(stage.archer(), [stage.at(-9.0, 0.0), stage.at(9.0, 1.0)]);
    let close = tuned(stage.archer(), |p| {
        (p.chase.attack_range, p.chase.keep_distance) = (6.0 * stage.metre, 5.0 * stage.metre)
    });
    let kinds = [drove::Kind::DEFAULT, game.steering.add_kind(close).unwrap()];
    let order = |u: Unit| u.with_kind(kinds[index(&u)]).chase(1 - u.id());
    game.run(15.0, order);
    assert_eq!(attackers(&mut game, order), [0, 1]);
    assert_in!(farthest(&game.positions, Vec2::ZERO) / stage.metre, 0.0..9.0);
}

#[test]
fn armies_meet_in_a_front_and_strike_standing() {
    for stage in STAGES {
        for (params, least_gap) in [(stage.melee(), -1.0), (stage.rifleman(5.0), 3.0)] {
            let mut game = stage
                .game(params, interleave(stage.crowd(36, -12.0, 0.0), stage.crowd(36, 12.0, 1.0)));
            let (mut blows, mut standing) = (0, 0);
            game.watch(12.0, army, |game| {
                for step in game.moves().iter().filter(|step| step.attack) {
                    assert_ne!(step.target.unwrap() % 2, step.id % 2);
                    (blows, standing) = (
                        blows + 1,
                        standing + i32::from(step.velocity.length() < 0.3 * stage.metre),
                    );
                }
            });
            assert!(blows > 150 && standing * 5 >= blows * 4, "{standing} of {blows}, {stage:?}");
            let middle = |team: usize| {
                centre(&game.positions.iter().copied().skip(team).step_by(2).collect::<Vec<_>>())
            };
            assert_in!((middle(1).x - middle(0).x) / stage.metre, least_gap..9.0);
            assert_in!(centre(&game.positions).length() / stage.metre, 0.0..2.5);
        }
    }
}

#[test]
fn a_chaser_keeps_its_nearest_target_until_another_is_clearly_nearer_or_it_dies() {
    let mut game = Game::new(usual(), [Vec2::ZERO, Vec2::X * 10.0, Vec2::X * -10.1]);
    let order = |u: Unit| {
        if u.id() == 0 {
            u.with_max_speed(0.0).with_layers(3).chase_nearest(2)
        } else {
            u.with_layers(2).scripted()
        }
    };
    for frame in 0..120 {
        game.positions[2].x = -10.1 + 0.5 * (frame as f32 * 0.3).sin();
        assert_eq!(game.step(order)[0].target, Some(1));
    }
    game.positions[2].x = -5.0;
    game.run(0.25, order);
    assert_eq!(game.of(0).target, Some(2));
    assert_eq!(game.step_some(|u| (u.id() != 2).then(|| order(u)))[0].target, Some(1));
    let alone = game.step_some(|u| (u.id() == 0).then(|| order(u)))[0];
    assert_eq!((alone.target, alone.status), (None, Status::NoTarget));
}

#[test]
fn a_ring_holds_a_solid_player_who_tries_to_run_out() {
    for stage in STAGES {
        for params in [stage.melee(), stage.usual()] {
            let ring = (0..60).map(|i| {
                Vec2::from_angle(i as f32 * 2.4) * (9.0 + 0.5 * i as f32).sqrt() * stage.metre
            });
            let mut game = stage.hunt(params, [0.0; 2], ring.collect());
            let order = |stick: Vec2| {
                move |u: Unit| {
                    if u.id() == 0 {
                        u.with_max_speed(5.0 * stage.metre).move_at(stick)
                    } else {
                        u.chase(0)
                    }
                }
            };
            game.run(6.0, order(Vec2::ZERO));
            game.run(4.0, order(stage.at(5.0, 0.0)));
            assert_in!(game.positions[0].length() / stage.metre, 0.0..2.0);
        }
    }
}

#[test]
fn nobody_backs_away_from_a_charge_while_out_of_range() {
    for stage in STAGES {
        let mut game = stage.hunt(stage.melee(), [0.0; 2], stage.crowd(6, 15.0, 0.3));
        while game.positions[1..]
            .iter()
            .all(|at| at.distance(game.positions[0]) > 1.1 * stage.metre)
        {
            game.step(horde);
            assert!(
                game.moves().iter().all(|step| step.velocity.x < 0.3 * stage.metre),
                "{:?}",
                game.moves()
            );
            game.positions[0].x += 5.0 * stage.metre * stage.dt;
        }
    }
}

#[test]
fn a_faster_chaser_catches_up_and_keeps_striking_whatever_its_lead() {
    for (stage, lead_time) in
        STAGES.into_iter().flat_map(|stage| [0.0, 0.01, 1.0, 9.0].map(|lead| (stage, lead)))
    {
        let params = tuned(stage.melee(), |p| p.chase.lead_time = lead_time);
        let mut game = stage.hunt(params, [0.0; 2], vec![stage.at(-3.0, 1.0)]);
        game.watch(25.0, horde, |game| game.positions[0].x += 2.7 * stage.metre * stage.dt);
        assert!(game.attacks >= 12, "{} blows with a lead of {lead_time}, {stage:?}", game.attacks);
    }
}

#[test]
fn reach_runs_between_surfaces_whatever_the_sizes() {
    for (own, other) in [(0.4, 0.4), (2.0, 0.1), (0.1, 3.0)] {
        for (gap, attacks) in [(0.49, true), (0.51, false)] {
            let mut game = Game::with_player(
                tuned(usual(), |p| p.chase.reach = Some(0.5)),
                [Vec2::X * (own + other + gap)],
            );
            assert_eq!(
                game.step(|u| horde(u).with_radius([other, own][index(&u)]))[1].attack,
                attacks
            );
        }
    }
}

#[test]
fn a_bad_reach_is_refused_by_name() {
    let error = SteeringParams::ranged(0.4, 4.0, -1.0).validate().unwrap_err();
    assert_eq!(error.to_string(), "chase.reach is -1.0, but must be from 0 to 1e15");
}

#[test]
fn riflemen_spread_until_all_can_fire_and_then_stand() {
    for (stage, count) in STAGES.into_iter().zip([7, 30, 70]) {
        let mut game = stage.hunt(stage.rifleman(5.0), [0.0; 2], stage.crowd(count, 20.0, 0.0));
        game.run(35.0, horde);
        assert_eq!(attackers(&mut game, horde).len(), count, "{stage:?}");
        assert!((1..=count).all(|id| game.distance(0, id) > 3.5 * stage.metre));
        game.assert_still(1.0, horde);
    }
}

#[test]
fn the_rate_of_attacks_does_not_depend_on_the_frame_rate() {
    for dt in [1.0 / 144.0, 1.0 / 30.0, 0.07, 0.2] {
        let mut game =
            Game::with_player(tuned(usual(), |p| p.chase.attack_cooldown = 0.23), [Vec2::X * 1.3])
                .with_dt(dt);
        game.run(46.0, horde);
        assert_in!(game.attacks, 199..=201);
    }
}

#[test]
fn a_stunned_chaser_does_not_attack_and_passes_its_turn_on() {
    let mut game = Game::with_player(
        tuned(usual(), |p| p.chase.max_attackers = Some(1)),
        [Vec2::X * 1.3, Vec2::X * -2.0],
    );
    assert!(game.step(horde)[1].attack);
    assert_eq!(
        attackers(&mut game, |u| if u.id() == 1 { horde(u).stunned() } else { horde(u) }),
        [2]
    );
}

#[test]
fn a_waiting_agent_says_what_it_waits_for() {
    let reasons = |game: &Game| -> std::collections::HashSet<_> {
        game.moves().iter().map(|step| (step.status, step.waiting_for)).collect()
    };
    let mut game = siege(usual(), 50);
    game.run(20.0, horde);
    assert_eq!(
        reasons(&game),
        [(Status::Scripted, None), (Status::Arrived, None), (Status::Waiting, Some(Wait::Place))]
            .into()
    );

    let mut game = siege(tuned(usual(), |p| p.chase.max_attackers = Some(0)), 5);
    game.run(12.0, horde);
    assert_eq!(
        reasons(&game),
        [(Status::Scripted, None), (Status::Waiting, Some(Wait::Turn))].into()
    );

    let mut game = Game::with_player(usual(), [Vec2::X * 4.0]);
    game.enclose(10.0);
    game.segment([1.0, -10.0], [1.0, 10.0]);
    game.steering.watch(Some(1));
    game.run(4.0, horde);
    assert_eq!(
        (game.of(1).status, game.of(1).waiting_for),
        (Status::Unreachable, Some(Wait::Shot))
    );
    let why = game.steering.explanation().unwrap();
    assert_eq!((why.target, why.waiting_for), (Some(0), Some(Wait::Shot)));

    let (mut game, mut grazed) = (Game::new(usual(), [Vec2::ZERO]), false);
    game.watch(60.0, Unit::herd, |game| {
        let grazes = game.of(0).waiting_for == Some(Wait::Grazing);
        assert_eq!(grazes, game.of(0).status == Status::Waiting);
        grazed |= grazes;
    });
    assert!(grazed);
}
