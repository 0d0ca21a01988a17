//! Groups that pack round a point, rest, and wake.

use crate::errands::*;
use crate::game::*;
use drove::Status;
use glam::Vec2;

/// The radius of a disc that holds this many usual bodies loosely.
fn disc(count: usize) -> f32 {
    0.7 * (count as f32).sqrt()
}

fn group(count: usize, dt: f32) -> Game {
    Game::new(usual(), block(count, Vec2::new(-16.0, 5.0), 1.2, count as u64)).with_dt(dt)
}

fn gather(unit: Unit) -> Unit {
    unit.move_to(Vec2::ZERO)
}

#[track_caller]
fn assert_packed(game: &Game, point: Vec2) {
    let late: Vec<_> = game.moves().iter().filter(|step| step.status != Status::Arrived).collect();
    assert!(
        late.is_empty(),
        "{} of {} at dt {} have not arrived: {:?}",
        late.len(),
        game.positions.len(),
        game.dt,
        late[0]
    );
    assert_in!(farthest(&game.positions, point), 0.0..disc(game.positions.len()));
    assert_in!(game.closest(), 0.76..);
}

#[test]
fn a_group_sent_to_one_point_packs_round_it_arrives_and_is_exactly_still() {
    for (count, dt) in
        [(2, DT), (3, 0.1), (7, 1.0 / 240.0), (40, DT), (40, 0.25), (150, 1.0 / 30.0)]
    {
        let mut game = group(count, dt);
        game.run(16.0, gather);
        assert_packed(&game, Vec2::ZERO);
        assert_near!(centre(&game.positions), Vec2::ZERO, 0.6 + 0.2 * disc(count));
        game.assert_still(3.0, gather);
    }
}

/// Agents of many sizes and speeds, and of three priorities, that are all sent to the origin.
fn ranked_group(count: usize, setting: (f32, f32), seed: u64) -> Errands {
    let random = &mut fastrand::Rng::with_seed(seed);
    let member = |at| Errand {
        priority: random.i16(0..3),
        ..Errand::new(at, Vec2::ZERO).sized(0.3 + 0.6 * random.f32().powi(2), 3.0 + random.f32())
    };
    Errands::new(setting, block(count, Vec2::new(-25.0, 3.0), 2.0, seed).into_iter().map(member))
}

#[track_caller]
fn assert_comes_to_rest(crowd: &mut Errands, seconds: f32) {
    let rests = |crowd: &Errands| {
        let mut moves = crowd.game.moves().iter();
        moves.all(|step| step.status == Status::Arrived && step.velocity == Vec2::ZERO)
    };
    crowd.time_until(seconds, |_| false);
    assert!(crowd.time_until(5.0, |crowd| !rests(crowd)).is_infinite(), "it does not rest");
}

#[test]
fn a_group_of_mixed_priorities_packs_round_one_point_and_rests() {
    for seed in 0..12 {
        let count = [8, 20, 50, 100][seed % 4];
        let mut crowd = ranked_group(count, SETTINGS[seed % 3], seed as u64);
        assert_comes_to_rest(&mut crowd, 40.0);
        let at: Vec<Vec2> = (0..count).map(|agent| crowd.at(agent)).collect();
        assert_in!(farthest(&at, Vec2::ZERO), ..1.5 * disc(count));
    }
}

#[test]
fn it_rests_too_where_its_point_is_just_beyond_a_door() {
    for seed in 0..6 {
        let mut crowd = ranked_group(50, SETTINGS[seed % 3], seed as u64);
        crowd.block([-9.0, 2.0], [-7.0, 60.0]);
        crowd.block([-9.0, -60.0], [-7.0, -2.0]);
        crowd.block([2.0, -30.0], [3.0, 30.0]);
        assert_comes_to_rest(&mut crowd, 60.0);
    }
}

#[test]
fn a_latecomer_of_a_higher_priority_gets_to_the_middle() {
    let mut game = group(30, DT);
    game.run(14.0, gather);
    game.positions.push(Vec2::new(9.0, 9.0));
    let order = |u: Unit| gather(u).with_priority((u.id() == 30).into());
    game.run(15.0, order);
    assert_in!(game.positions[30].length(), ..1.0);
    game.assert_still(2.0, order);
}

#[test]
fn points_within_a_body_of_each_other_count_as_one() {
    let order = |u: Unit| u.move_to(scatter(&mut fastrand::Rng::with_seed(u.id()), 0.25));
    let mut game = group(50, DT);
    game.run(16.0, order);
    assert_packed(&game, Vec2::ZERO);
    game.assert_still(3.0, order);
}

#[test]
fn a_group_packs_and_rests_when_each_order_is_dropped_on_arrival() {
    for (count, dt) in [(5, DT), (40, DT), (90, 1.0 / 30.0), (30, 0.2)] {
        let mut game = group(count, dt);
        let mut done = vec![false; count];
        for _ in 0..game.frames(20.0) {
            for step in game.step(|u| if done[u.id() as usize] { u } else { gather(u) }) {
                done[step.id as usize] |= step.status == Status::Arrived;
            }
        }
        assert_eq!(done.iter().filter(|&&done| done).count(), count);
        assert_in!(farthest(&game.positions, Vec2::ZERO), 0.0..1.2 * disc(count));
        game.assert_still(2.0, idle);
    }
}

#[test]
fn a_resting_group_wakes_when_its_point_moves() {
    for shift in [2.5, 15.0] {
        let mut game = group(40, DT);
        game.run(14.0, gather);
        let point = Vec2::Y * shift;
        game.run(14.0, |u| u.move_to(point));
        assert_packed(&game, point);
        assert_near!(centre(&game.positions), point, 1.2);
        game.assert_still(2.0, |u| u.move_to(point));
    }
}

#[test]
fn a_resting_group_closes_up_when_room_opens() {
    let mut game = group(80, DT);
    game.run(16.0, gather);
    let mut by_distance: Vec<usize> = (0..80).collect();
    by_distance.sort_by(|&a, &b| game.positions[a].length().total_cmp(&game.positions[b].length()));
    let outer = &by_distance[60..];
    for _ in 0..game.frames(10.0) {
        game.step_some(|u| outer.contains(&(u.id() as usize)).then(|| gather(u)));
    }
    let at: Vec<Vec2> = outer.iter().map(|&id| game.positions[id]).collect();
    assert_in!(farthest(&at, Vec2::ZERO), 0.0..disc(20));
    assert!(
        game.moves()
            .iter()
            .all(|step| step.status == Status::Arrived && step.velocity == Vec2::ZERO)
    );
}

#[test]
fn a_latecomer_joins_a_resting_group_without_stirring_it() {
    let mut game = group(40, DT);
    game.run(14.0, gather);
    let before = game.positions.clone();
    game.positions.push(Vec2::new(9.0, 9.0));
    game.run(8.0, gather);
    assert_packed(&game, Vec2::ZERO);
    assert_in!(
        before.iter().zip(&game.positions).filter(|(a, b)| a.distance(**b) > 0.4).count(),
        0..=4
    );
}

#[test]
fn a_group_sent_to_where_a_scripted_body_stands_comes_to_rest_round_it() {
    for count in [1, 20] {
        let mut game = Game::with_player(usual(), block(count, Vec2::X * -10.0, 1.2, 1));
        let order = |u: Unit| {
            if u.id() == 0 { u.scripted().with_radius(1.0) } else { gather(u) }
        };
        game.run(20.0, order);
        assert_in!(farthest(&game.positions, Vec2::ZERO), 1.35..1.5 + disc(count));
        assert!(game.moves().iter().all(|step| step.status != Status::Moving));
        game.assert_still(10.0, order);
    }
}

#[test]
fn two_groups_swap_points_and_both_rest() {
    let points = [Vec2::X * 9.0, Vec2::X * -9.0];
    let mut game =
        Game::new(usual(), [1, 0].into_iter().flat_map(|i| block(25, points[i], 1.1, 2)));
    let order = |u: Unit| u.move_to(points[u.id() as usize / 25]);
    game.run(20.0, order);
    for (at, point) in game.positions.chunks(25).zip(points) {
        assert_in!(farthest(at, point), 0.0..disc(25));
    }
    game.assert_still(2.0, order);
}

#[test]
fn progress_is_judged_from_the_positions_that_the_game_reports() {
    let mut game = group(1, DT);
    let held = game.positions[0];
    game.watch(2.0, gather, |game| game.positions[0] = held);
    assert_eq!(game.of(0).status, Status::Blocked);
    game.run(0.5, gather);
    assert_eq!(game.of(0).status, Status::Moving);
}

#[test]
fn a_group_that_comes_in_file_fills_its_disc_from_the_middle() {
    for (count, dt) in [(60, DT), (120, 0.1)] {
        let file = (0..count).map(|i| Vec2::new(0.6, 0.8) * (12.0 + 1.7 * i as f32));
        let mut game = Game::new(usual(), file).with_dt(dt);
        game.run(12.0 + 0.45 * count as f32, gather);
        assert_packed(&game, Vec2::ZERO);
        assert_in!(game.positions.iter().filter(|at| at.length() < 2.0).count(), 15..);
        assert_near!(centre(&game.positions), Vec2::ZERO, 0.8);
    }
}

#[test]
fn a_group_closes_up_each_time_that_the_one_on_its_point_leaves() {
    for dt in [DT, 0.1] {
        let (mut game, mut served) = (group(16, dt), Vec::new());
        game.run(6.0, gather);
        for _ in 0..16 {
            let waiting = (0..16).filter(|i| !served.contains(i));
            let next = waiting.min_by_key(|&i| game.positions[i].length().to_bits()).unwrap();
            assert_in!(game.positions[next].length(), ..0.55);
            served.push(next);
            game.run(4.0, |u| {
                if served.contains(&index(&u)) { u.move_to(Vec2::Y * 30.0) } else { gather(u) }
            });
        }
    }
}

#[test]
fn giants_that_gather_far_away_change_nothing() {
    let points = [Vec2::ZERO, Vec2::X * 7.0];
    let [alone, with_giants] = [0, 2].map(|giants| {
        let squads = points.map(|point| block(16, point * 3.0 - 7.0, 1.2, 1)).concat();
        let far = (0..giants).map(|i| Vec2::new(900.0 + 9.0 * i as f32, 0.0));
        let mut game = Game::new(usual(), squads.into_iter().chain(far));
        game.run(12.0, |u| match points.get(index(&u) / 16) {
            Some(&point) => u.move_to(point),
            None => u.with_radius(4.0).move_to(Vec2::X * 904.0),
        });
        [0, 1].map(|squad| centre(&game.positions[16 * squad..][..16]))
    });
    for squad in 0..2 {
        assert_near!(alone[squad], points[squad], 0.5);
        assert_near!(with_giants[squad], points[squad], 0.5);
    }
}
