//! Who gives way to whom, and who minds whom at all.

use crate::game::*;
use drove::{Status, SteeringParams};
use glam::Vec2;

/// What came of two agents swapping places.
struct Swap {
    /// How far each left the line.
    swerves: [f32; 2],
    closest: f32,
    /// How far apart they were when one first left the line.
    warning: f32,
}

fn swap(params: SteeringParams, dress: impl Fn(Unit) -> Unit) -> Swap {
    let ends = [Vec2::X * -8.0, Vec2::X * 8.0];
    let mut game = Game::new(params, ends);
    let mut swap = Swap { swerves: [0.0; 2], closest: f32::MAX, warning: 0.0 };
    game.watch(
        8.0,
        |u| dress(u).move_to(ends[1 - u.id() as usize]),
        |game| {
            swap.swerves = [0, 1].map(|i| swap.swerves[i].max(game.positions[i].y.abs()));
            swap.closest = swap.closest.min(game.closest());
            if swap.warning == 0.0 && swap.swerves != [0.0; 2] {
                swap.warning = game.closest();
            }
        },
    );
    assert_near!(game.positions[0], ends[1], 0.2);
    assert_near!(game.positions[1], ends[0], 0.2);
    swap
}

#[test]
fn equals_share_the_dodge_and_start_it_well_ahead() {
    let swap = swap(unit_wide(), idle);
    assert_in!(swap.swerves[0] / swap.swerves[1], 0.7..1.4);
    assert_in!(swap.closest, 0.99..);
    assert_in!(swap.warning, 2.5..);
}

#[test]
fn the_lower_priority_gives_way() {
    for high in [0, 1] {
        let swap =
            swap(unit_wide(), |u| u.with_priority(if u.id() == high as u64 { 3 } else { -3 }));
        assert_in!(swap.swerves[high], 0.0..0.15);
        assert_in!(swap.closest, 0.99..);
    }
}

#[test]
fn agents_that_do_not_mind_each_others_layers_pass_straight_through() {
    let dresses: [Order; 3] = [
        |u| u.with_layers(0),
        |u| u.with_mask(0),
        |u| u.with_layers(1 << (31 * u.id())).with_mask(1 << (31 * u.id())),
    ];
    for dress in dresses {
        assert_eq!(swap(unit_wide(), dress).swerves, [0.0; 2]);
    }
}

#[test]
fn when_only_one_minds_the_other_it_does_all_the_dodging() {
    let swap = swap(unit_wide(), |u| if u.id() == 0 { u.with_layers(2).with_mask(2) } else { u });
    assert_eq!(swap.swerves[0], 0.0);
    assert_in!(swap.closest, 0.95..);
}

#[test]
fn a_kind_can_switch_off_avoidance_or_contacts_and_classic_has_neither() {
    let bumping = swap(tuned(unit_wide(), |p| p.crowd.avoidance = false), idle);
    assert_in!(bumping.closest, 0.95..);
    assert_in!(bumping.warning, 0.9..1.3);

    let soft = tuned(unit_wide(), |p| p.crowd.contacts = false);
    assert_in!(swap(soft, idle).closest, 0.9..);

    for ghost in [tuned(soft, |p| p.crowd.avoidance = false), classic()] {
        assert_eq!(swap(ghost, idle).swerves, [0.0; 2]);
        let mut stacked = Game::new(ghost, [Vec2::ZERO; 2]);
        stacked.run(0.5, idle);
        assert_eq!(stacked.positions, [Vec2::ZERO; 2]);
    }
}

#[test]
fn an_idle_agent_steps_aside_for_a_walker_and_then_stands() {
    let mut game = Game::new(unit_wide(), [Vec2::X * -8.0, Vec2::ZERO]);
    let order = |u: Unit| {
        if u.id() == 0 { u.move_to(Vec2::X * 8.0) } else { u }
    };
    game.watch(5.0, order, |game| assert_in!(game.closest(), 0.97..));
    assert_eq!(game.of(0).status, Status::Arrived);
    assert_in!(game.positions[1].length(), 0.3..2.0);
    game.assert_still(1.0, order);
}

#[test]
fn whoever_stands_in_a_scripted_movers_way_does_all_the_dodging() {
    for (speed, dt) in [(1.0, DT), (4.0, DT), (4.0, 1.0 / 240.0), (3.0, 0.1)] {
        for goal in [idle, |u: Unit| u.move_to(Vec2::ZERO)] {
            let mut game = Game::new(unit_wide(), [Vec2::X * -8.0, Vec2::ZERO]).with_dt(dt);
            for _ in 0..game.frames(16.0 / speed) {
                game.step(
                    |u| {
                        if u.id() == 0 { u.scripted() } else { goal(u).with_priority(i16::MAX) }
                    },
                );
                assert_eq!(game.of(0).velocity, Vec2::ZERO);
                game.positions[0].x += speed * dt;
                assert_in!(game.closest(), 0.95..);
            }
            // Shoved along in front is not a dodge.
            assert_in!(game.positions[1].length(), 0.0..3.0);
        }
    }
}

#[test]
fn the_neighbour_cap_keeps_the_nearest_in_either_order() {
    // The far ones stand behind the walker, where they do not matter, and the near one ahead.
    let far = (0..60).map(|i| Vec2::from_angle(2.0 + 0.038 * i as f32) * (3.0 + (i % 3) as f32));
    let near = Vec2::new(0.9, 0.05);
    let params = tuned(SteeringParams::new(0.4, 4.0), |p| {
        (p.crowd.max_neighbours, p.crowd.contacts) = (6, false)
    });
    let velocity = |others: Vec<Vec2>| {
        let mut game = Game::with_player(params, others);
        game.step(|u| {
            if u.id() == 0 {
                u.move_at(Vec2::X * 4.0).with_velocity(Vec2::X * 0.3)
            } else {
                u.scripted()
            }
        })[0]
            .velocity
    };
    let (alone, heedless) = (velocity(vec![near]), velocity(far.clone().collect()));
    assert_in!(alone.distance(heedless), 0.1..);
    assert_near!(velocity(far.clone().chain([near]).collect()), alone, 0.01);
    assert_near!(velocity([near].into_iter().chain(far).collect()), alone, 0.01);
}

#[test]
fn a_spawn_inside_a_standing_crowd_sends_no_ripple_through_it() {
    for spawn in [Vec2::ZERO, Vec2::new(0.3, 0.1), Vec2::X] {
        let start: Vec<Vec2> =
            (0..49).map(|i| Vec2::new((i % 7 - 3) as f32, (i / 7 - 3) as f32) * 2.0).collect();
        let mut game = Game::new(unit_wide(), start.clone());
        game.run(0.5, idle);
        game.positions.push(spawn);
        game.run(3.0, idle);
        assert_in!(game.closest(), 0.97..);
        for (&at, start) in
            game.positions.iter().zip(start).filter(|(_, start)| start.distance(spawn) > 3.0)
        {
            assert_eq!(at, start);
        }
        game.assert_still(0.5, idle);
    }
}

#[test]
fn a_walker_barred_by_a_scripted_row_goes_round_or_reports_blocked_within_two_seconds() {
    for half in [1, 3, 40] {
        let row = (-half..=half).map(|i| Vec2::new(2.0, i as f32));
        let mut game = Game::with_player(unit_wide(), row);
        let order = |u: Unit| {
            if u.id() == 0 { u.move_to(Vec2::X * 6.0) } else { u.scripted() }
        };
        let (mut best, mut silent, mut longest) = (f32::MAX, 0.0, 0.0);
        game.watch(12.0, order, |game| {
            let left = game.positions[0].distance(Vec2::X * 6.0);
            silent += DT;
            if left < best - 0.25 || game.of(0).status != Status::Moving {
                (best, silent) = (left.min(best), 0.0);
            }
            longest = f32::max(longest, silent);
            assert_in!(game.closest(), 0.95..);
        });
        let status = game.of(0).status;
        assert!(
            status == Status::Arrived || half > 1 && longest <= 2.0,
            "{status:?} after {longest} s of silence by a row of {}",
            2 * half + 1
        );
    }
}

#[test]
fn a_penned_walker_reports_blocked_and_leaves_when_the_pen_opens() {
    let mut game = Game::with_player(unit_wide(), ring(12, 2.0));
    let order = |u: Unit| {
        if u.id() == 0 { u.move_to(Vec2::X * 9.0) } else { u.scripted() }
    };
    game.run(2.5, order);
    game.watch(10.0, order, |game| {
        assert_eq!(game.of(0).status, Status::Blocked, "at {} s", game.time)
    });
    game.positions.truncate(1);
    game.run(3.5, order);
    assert_eq!(game.of(0).status, Status::Arrived);
}

#[test]
fn a_walker_goes_round_a_scripted_giant_exactly_in_its_way() {
    let mut game = Game::new(unit_wide(), [Vec2::X * -8.0, Vec2::ZERO]);
    let order = |u: Unit| {
        if u.id() == 0 { u.move_to(Vec2::X * 8.0) } else { u.scripted().with_radius(2.0) }
    };
    game.watch(6.5, order, |game| assert_in!(game.closest(), 2.45..));
    assert_eq!(game.of(0).status, Status::Arrived);
}

#[test]
fn a_high_priority_walker_gets_through_a_group_that_holds_its_ground() {
    let posts = block(49, Vec2::ZERO, 1.1, 1);
    let mut game = Game::new(usual(), posts.iter().copied().chain([Vec2::X * -9.0]));
    let order = |u: Unit| {
        posts
            .get(u.id() as usize)
            .map_or(u.with_priority(1).move_to(Vec2::X * 9.0), |&post| u.move_to(post))
    };
    game.watch(8.0, order, |game| assert_in!(game.closest(), 0.76..));
    assert_eq!(game.of(49).status, Status::Arrived);
    game.run(6.0, order);
    for (&at, &post) in game.positions.iter().zip(&posts) {
        assert_near!(at, post, 0.4);
    }
}
