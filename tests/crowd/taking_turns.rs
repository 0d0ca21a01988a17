//! Lanes, doors and docks, where friends cannot pass each other.

use crate::errands::*;
use crate::game::*;
use glam::{Vec2, vec2};

const MIX: [(f32, f32); 5] = [(0.35, 3.0), (0.35, 4.2), (0.45, 3.0), (0.6, 4.2), (0.85, 3.2)];

fn mixed(starts: Vec<Vec2>, goal: Vec2) -> impl Iterator<Item = Errand> {
    let errand = move |(i, at)| (i, Errand::new(at, goal));
    starts.into_iter().enumerate().map(errand).map(|(i, one)| one.sized(MIX[i % 5].0, MIX[i % 5].1))
}

fn both_ways(each: usize) -> impl Iterator<Item = Errand> {
    (0..2 * each).map(move |i| {
        let at = vec2(if i < each { -8.0 } else { 9.0 }, 1.9 * (i % each) as f32 - 2.0);
        Errand::new(at, vec2(-1.6 * at.x, at.y))
    })
}

#[test]
fn a_lane_for_one_is_taken_in_turns() {
    for setting in SETTINGS {
        for (each, width) in [(1, 1.1), (3, 1.5), (5, 1.85)] {
            let mut crowd = Errands::new(setting, both_ways(each)).passage(9.0, width);
            assert_in!(crowd.time_to_arrive(20.0), ..20.0);
        }
    }
}

#[test]
fn the_higher_priority_takes_a_lane_first() {
    for (setting, first) in SETTINGS.into_iter().zip([0, 1, 1]) {
        let mut crowd = Errands::new(setting, both_ways(1)).passage(9.0, 1.3);
        crowd.all[first].priority = 7;
        crowd.time_until(20.0, |crowd| crowd.has_arrived(0) || crowd.has_arrived(1));
        assert!(crowd.has_arrived(first) && !crowd.has_arrived(1 - first));
        assert_in!(crowd.time_to_arrive(10.0), ..20.0);
    }
}

#[test]
fn two_groups_cross_in_a_choke_in_under_three_times_what_one_takes() {
    for (setting, seed) in SETTINGS.into_iter().zip(1..) {
        let group =
            |side: f32| mixed(block(25, Vec2::X * 15.0 * side, 2.1, seed), Vec2::X * -26.0 * side);
        let one = Errands::new(setting, group(-1.0)).passage(7.0, 3.2).time_to_cross(30.0, 3.5);
        let mut both = Errands::new(setting, group(-1.0).chain(group(1.0))).passage(7.0, 3.2);
        assert_in!(both.time_to_cross(60.0, 3.5) / one, ..3.0);
    }
}

#[test]
fn a_mixed_crowd_never_arches_over_a_door() {
    for (setting, width) in SETTINGS.into_iter().zip([1.8, 3.6, 2.7]) {
        let starts = block(70, Vec2::X * -14.0, 2.1, 5);
        let mut crowd = Errands::new(setting, mixed(starts, vec2(30.0, 20.0))).passage(4.0, width);
        assert_in!(crowd.time_to_cross(70.0, 2.0), ..70.0);
    }
}

#[test]
fn harvesters_keep_taking_turns_at_a_dock_for_one() {
    for (setting, count) in SETTINGS.into_iter().zip([4, 7, 5]) {
        let (dock, field) = (vec2(2.9, 0.0), |i: usize| vec2(-11.0, 1.8 * i as f32 - 5.0));
        let mut crowd = Errands::new(setting, (0..count).map(|i| Errand::new(field(i), dock)));
        crowd.block([0.0, 0.65], [6.0, 4.0]);
        crowd.block([0.0, -4.0], [6.0, -0.65]);
        crowd.block([3.5, -1.0], [6.0, 1.0]);
        // Their priorities differ, so the one that leaves must at times outdo a higher one.
        crowd.all[0].priority = 1;
        let mut loads = 0;
        for _ in 0..crowd.game.frames(60.0) {
            crowd.step();
            for i in 0..count {
                let goal = crowd.all[i].goal.unwrap();
                if crowd.at(i).distance(goal) < 0.5 {
                    loads += usize::from(goal == dock);
                    crowd.all[i].goal = Some(if goal == dock { field(i) } else { dock });
                }
            }
        }
        assert_in!(loads, 12..);
    }
}

#[test]
fn friends_that_stand_in_a_lane_let_others_by_and_go_back() {
    for setting in SETTINGS {
        let post = vec2(-1.0, 0.0);
        for guard in [Errand::idle(post), Errand::new(post, post)] {
            for priority in [0, 3] {
                let walker = Errand::new(vec2(-10.0, 1.0), vec2(12.0, 0.0));
                let all = [Errand { priority, ..guard }, walker];
                let mut crowd = Errands::new(setting, all).passage(7.0, 1.3);
                assert_in!(crowd.time_until(15.0, |crowd| crowd.has_arrived(1)), ..15.0);
                crowd.time_until(6.0, |_| false);
                assert_near!(crowd.at(0), post, 0.2);
                assert_eq!(crowd.game.of(0).velocity, Vec2::ZERO);
            }
        }
    }
}

#[test]
fn a_higher_priority_never_walls_a_friend_in_for_good() {
    for setting in SETTINGS {
        let stand = |i: i32| vec2((i % 7 - 3) as f32, (i / 7 - 3) as f32) * 1.15;
        let others =
            (0..49).filter(|&i| i != 24).map(|i| Errand { priority: 9, ..Errand::idle(stand(i)) });
        let all = [Errand::new(Vec2::ZERO, vec2(14.0, 3.0))].into_iter().chain(others);
        assert_in!(Errands::new(setting, all).time_to_arrive(20.0), ..20.0);
    }
}

#[test]
fn friends_that_may_squeeze_pass_in_a_lane_and_part_again() {
    for setting in SETTINGS {
        let mut crowd =
            Errands::tuned(setting, both_ways(2), |p| p.crowd.squeeze = 0.4).passage(9.0, 1.7);
        let mut deepest = 0.0;
        for _ in 0..crowd.game.frames(9.5) {
            crowd.step();
            deepest = crowd.overlap().max(deepest);
        }
        assert!((0..4).all(|agent| crowd.has_arrived(agent)));
        assert_in!(deepest, 0.25..0.441);
        assert_in!(crowd.overlap(), ..0.011);
    }
}

#[test]
fn enemies_do_not_squeeze_and_a_squeezing_group_rests_apart() {
    let params = tuned(unit_wide(), |p| p.crowd.squeeze = 0.5);
    let mut game = Game::new(params, block(30, Vec2::X * -6.0, 1.4, 1));
    game.run(10.0, going_to(Vec2::ZERO));
    assert_in!(game.closest(), 0.96..);
    game.assert_still(1.0, going_to(Vec2::ZERO));

    let mut game = Game::new(params, ring(10, 4.0));
    let ends = game.positions.clone();
    let order = |u: Unit| u.with_team(u.id() as u8).move_to(-ends[index(&u)]);
    game.watch(5.0, order, |game| assert_in!(game.closest(), 0.959..));
}
