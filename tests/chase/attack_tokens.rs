//! The cap on attackers.

use crate::game::*;
use drove::SteeringParams;
use glam::Vec2;
use std::collections::BTreeSet;

fn capped(most: u32) -> SteeringParams {
    tuned(usual(), |p| p.chase.max_attackers = Some(most))
}

#[test]
fn no_more_than_the_cap_attack_within_a_cooldown_and_all_get_fair_turns() {
    for (count, most, dt) in [(6, 1, DT), (12, 3, 1.0 / 30.0), (30, 4, 1.0 / 30.0), (10, 2, 0.2)] {
        let mut game = siege(capped(most), count).with_dt(dt);
        let mut log: Vec<(f32, usize)> = Vec::new();
        game.watch(120.0, horde, |game| log.extend(game.attackers().map(|id| (game.time, id))));
        for run in log.windows(most as usize + 1) {
            assert_in!(run[most as usize].0 - run[0].0, 0.98..);
        }
        // Changing places may take some of the time, but not most of it.
        assert_in!(log.len(), 50 * most as usize..);
        let shares: Vec<usize> =
            (1..=count).map(|id| log.iter().filter(|attack| attack.1 == id).count()).collect();
        let (least, greatest) = (*shares.iter().min().unwrap(), *shares.iter().max().unwrap());
        assert!(least > 0 && greatest - least <= 4, "{shares:?}");
    }
}

#[test]
fn those_without_a_turn_wait_out_of_range() {
    let mut game = siege(capped(3), 16);
    game.run(12.0, horde);
    let mut inside = 0;
    game.watch(20.0, horde, |game| {
        inside += game.positions[1..].iter().filter(|at| at.length() < 2.5).count();
        assert_in!(farthest(&game.positions, Vec2::ZERO), 2.5..7.0);
        assert_in!(game.closest(), 0.76..);
    });
    assert_in!(inside as f32 / game.frames(20.0) as f32, 2.0..5.0);
}

#[test]
fn a_place_frees_when_its_holder_dies_or_leaves() {
    let fates: [fn(Unit) -> Option<Unit>; 4] = [
        |_| None,
        |u| Some(u.move_to(Vec2::X * 50.0)),
        |u| Some(u.chase(404)),
        |u| Some(u.chase(0).with_radius(f32::NAN)),
    ];
    for fate in fates {
        // A turn this long would never pass on by itself.
        let mut game = siege(tuned(capped(1), |p| p.chase.attacks_per_turn = 1000), 6);
        let mut attackers = BTreeSet::new();
        game.watch(10.0, horde, |game| attackers.extend(game.attackers()));
        let holder = attackers.pop_first().unwrap() as u64;
        for _ in 0..game.frames(2.0) {
            game.step_some(|u| if u.id() == holder { fate(u) } else { Some(horde(u)) });
            attackers.extend(game.attackers());
        }
        assert!(attackers.len() == 1 && !attackers.contains(&(holder as usize)), "{attackers:?}");
    }
}

#[test]
fn each_target_has_a_cap_of_its_own() {
    let mut game = siege(tuned(capped(2), |p| p.chase.attacks_per_turn = 1000), 13);
    game.positions[1] = Vec2::new(-14.0, 18.0);
    let mut attackers = BTreeSet::new();
    let order = |u: Unit| {
        if u.id() < 2 { u.scripted() } else { u.chase(u.id() % 2) }
    };
    game.watch(12.0, order, |game| attackers.extend(game.attackers()));
    assert_eq!(
        [0, 1].map(|target| attackers.iter().filter(|&id| id % 2 == target).count()),
        [2, 2]
    );
}

#[test]
fn under_a_cap_of_zero_the_horde_waits_and_nobody_attacks() {
    let mut game = siege(capped(0), 8);
    game.watch(14.0, horde, |game| assert_eq!(game.attackers().count(), 0));
    assert!(
        game.moves()[1..].iter().all(|step| step.status == drove::Status::Waiting),
        "{:?}",
        game.moves()[1]
    );
    game.assert_still(2.0, horde);
}
