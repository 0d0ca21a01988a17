use super::*;
use core::cmp::Reverse;
use std::collections::BinaryHeap;

/// Shortest distances on a fine lattice, which owes nothing to the roadmap.
struct Lattice(Vec<f32>);

const FINENESS: f32 = 10.0;
const COUNT: i32 = (SIDE * FINENESS) as i32 + 1;

impl Lattice {
    fn of(level: &Level) -> Self {
        let outlines = level.outlines();
        let at = |i: i32| v((i % COUNT) as f32, (i / COUNT) as f32) / FINENESS;
        Self((0..COUNT * COUNT).map(|i| brute_clearance(&outlines, at(i))).collect())
    }

    fn distance(&self, from: Vec2, to: Vec2, radius: f32) -> Option<f32> {
        let cell = |p: Vec2| ((p.x * FINENESS).round() as i32, (p.y * FINENESS).round() as i32);
        let mut best = vec![f32::INFINITY; self.0.len()];
        let mut open = BinaryHeap::from([Reverse((0, 0, cell(from)))]);
        while let Some(Reverse((_, cost, (x, y)))) = open.pop() {
            let cost = f32::from_bits(cost);
            if (x, y) == cell(to) {
                return Some(cost);
            }
            for (dx, dy) in (0..25).map(|i| (i % 5 - 2, i / 5 - 2)) {
                let (x, y) = (x + dx, y + dy);
                let (index, cost) =
                    ((y * COUNT + x) as usize, cost + v(dx as f32, dy as f32).length() / FINENESS);
                if self.0.get(index).is_some_and(|&clear| clear >= radius) && cost < best[index] {
                    best[index] = cost;
                    let guess = cost + to.distance(v(x as f32, y as f32) / FINENESS);
                    open.push(Reverse((guess.to_bits(), cost.to_bits(), (x, y))));
                }
            }
        }
        None
    }
}

#[test]
fn on_random_levels_no_wall_is_crossed_and_no_reachable_goal_is_missed() {
    let (mut walked, mut shortest) = (0.0, 0.0);
    for seed in (0..8).chain([42]) {
        let level = random_level(seed, 1.0);
        let (lattice, outlines) = (Lattice::of(&level), level.outlines());
        let radius = [0.4, 0.25, 0.55, 0.32][(seed % 4) as usize];
        let mut crowd = random_crowd(
            &level,
            seed,
            radius,
            [0.07, 0.2, 1.5, 0.07, 0.13][(seed % 5) as usize],
            1.0,
        );
        let starts = crowd.run(&level, 0);
        for _ in 0..(130.0 / crowd.trips[0].travel) as usize + 100 {
            let before = crowd.run(&level, 0);
            for (from, to) in
                before.into_iter().zip(crowd.run(&level, 1)).filter(|(a, b)| a.distance(*b) > 1e-4)
            {
                let clear = |t: f32| brute_clearance(&outlines, from.lerp(to, t)) > 0.98 * radius;
                assert!([0.33, 0.67, 1.0].into_iter().all(clear), "seed {seed}: {from} to {to}");
            }
        }
        for (i, request) in crowd.trips.iter().enumerate() {
            let (arrived, corridor) =
                (request.position.distance(request.goal) < 0.01, crowd.corridors[i]);
            let story = format!("seed {seed}, from {}: {request:?} {corridor:?}", starts[i]);
            assert!(
                arrived != corridor.cut_off && request.position.distance(corridor.end) < radius,
                "{story}"
            );
            if let Some(optimum) = lattice.distance(starts[i], request.goal, 1.09 * radius) {
                assert!(arrived, "{story}");
                assert!(
                    crowd.walked[i] < 1.2 * optimum + 2.0 + 10.0 * request.travel,
                    "{} for {optimum}, {story}",
                    crowd.walked[i]
                );
                (walked, shortest) = (walked + crowd.walked[i], shortest + optimum);
            }
        }
    }
    assert!(walked < 1.02 * shortest, "{walked} for {shortest}");
}

#[test]
fn the_way_round_a_disc_is_within_two_per_cent_of_the_shortest() {
    let (mut level, mut crowd) = (Level::new(), Crowd::default());
    level.add_circle([0.0, 0.0], 2.0).unwrap();
    crowd.add(v(-10.0, 0.0), v(10.0, 0.0), 0.5, 0.07);
    crowd.run(&level, 400);
    let shortest = 2.0 * (93.75f32.sqrt() + 2.5 * 0.25f32.asin());
    assert!(crowd.all_arrived() && crowd.walked[0] < 1.02 * shortest, "{:?}", crowd.walked);
}

/// A room cut in two at x = 0, but for a gap at y = 3.
fn divided_room(gap: f32) -> Level {
    let mut level = Level::new();
    level.add_bounds([-20.0, -20.0], [20.0, 20.0]).unwrap();
    level.add_polygon(block(v(0.0, -21.0), v(0.5, 3.0))).unwrap();
    level.add_polygon(block(v(0.0, 3.0 + gap), v(0.5, 21.0))).unwrap();
    level
}

#[test]
fn a_gap_passes_the_bodies_that_fit_and_the_rest_get_as_near_as_they_can() {
    for count in [1, 20] {
        let (level, mut crowd) = (divided_room(0.8), Crowd::default());
        for i in 0..2 * count {
            crowd.add(v(-10.0, 0.3 * i as f32), v(10.0, -9.0), [0.35, 0.5][i % 2], 0.1);
        }
        for (i, end) in crowd.run(&level, 500).into_iter().enumerate() {
            assert!(
                end.distance([v(10.0, -9.0), v(-0.5, -9.0)][i % 2]) < 0.05,
                "{i} of {count}: {end}, {:?}",
                crowd.corridors[i]
            );
            assert_eq!(crowd.corridors[i].cut_off, i % 2 == 1);
        }
    }
}

#[test]
fn a_body_exactly_as_wide_as_a_corridor_passes() {
    let (mut level, mut crowd) = (Level::new(), Crowd::default());
    level.add_tiles(Tiles::new(9, 9, 1.0), |x, y| y % 2 == 1 && x != [8, 0][y / 2 % 2]).unwrap();
    crowd.add(v(0.5, 0.5), v(8.5, 8.5), 0.5, 0.07);
    crowd.run(&level, 900);
    assert!(crowd.all_arrived(), "{:?}", crowd.trips);
}

#[test]
fn a_goal_in_a_wall_moves_to_the_walkers_side_unless_it_is_just_inside_another_face() {
    let mut level = divided_room(2.0);
    level.add_polygon(block(v(0.0, -12.0), v(4.0, -6.0))).unwrap();
    for (goal, end) in [(v(2.5, -9.0), v(-0.5, -9.0)), (v(3.8, -9.0), v(4.5, -9.0))] {
        let mut crowd = Crowd::default();
        crowd.add(v(-10.0, -9.0), goal, 0.5, 0.1);
        assert!(crowd.run(&level, 400)[0].distance(end) < 0.01);
        assert!(crowd.corridors[0].end.distance(end) < 0.01 && !crowd.corridors[0].cut_off);
    }
}

#[test]
fn a_horde_follows_a_door_and_a_teleport_even_while_the_level_never_rests() {
    let (mut level, mut crowd) = (divided_room(2.0), Crowd::default());
    let door = level.add_segment([0.2, 2.0], [0.2, 6.0]).unwrap();
    (0..30).for_each(|i| crowd.add(v(-15.0, i as f32 - 15.0), v(10.0, -9.0), 0.4, 0.1));
    crowd.run(&level, 300);
    assert!(crowd.corridors[0].cut_off);
    assert!(level.remove(door));
    for goal in [v(10.0, -9.0), v(-3.0, 18.0)] {
        crowd.trips.iter_mut().for_each(|request| request.goal = goal);
        crowd.trips[0].position = -goal;
        for step in 0..480 {
            let pebble = level.add_circle([19.0, step as f32 * 0.01], 0.1).unwrap();
            crowd.step(&level);
            assert!(level.remove(pebble));
        }
        assert!(crowd.all_arrived(), "{goal}");
    }
}

#[test]
fn a_small_budget_delays_routes_but_loses_none() {
    let level = divided_room(2.0);
    let mut crowd = Crowd { budget: Some(0), ..Crowd::default() };
    (0..12)
        .for_each(|i| crowd.add(v(-15.0, -i as f32), v(10.0, -(i / 10) as f32 * 15.0), 0.4, 0.1));
    crowd.run(&level, 3);
    assert!((0..12).filter(|&i| crowd.corridors[i].is_pending()).count() >= 9);
    crowd.run(&level, 2000);
    assert!(crowd.all_arrived());
}

#[test]
fn neither_the_order_of_requests_nor_a_rollback_changes_a_bit() {
    let level = random_level(5, 1.0);
    let mut crowd = Crowd { budget: Some(2000), ..random_crowd(&level, 5, 0.3, 0.1, 1.0) };
    for _ in 0..10 {
        let mut twin = crowd.clone();
        twin.trips.reverse();
        twin.corridors.reverse();
        assert!(twin.run(&level, 20).into_iter().rev().eq(crowd.run(&level, 20)));
    }
}

#[test]
fn paths_scale_with_the_unit_of_length() {
    for seed in 0..6 {
        let ends = |scale: f32| {
            let level = random_level(seed, scale);
            let ends = random_crowd(&level, seed, 0.4, 0.1, scale).run(&level, 150);
            ends.into_iter().map(|end| end / scale).collect::<Vec<_>>()
        };
        assert_eq!(ends(1.0), ends(128.0));
        assert_eq!(ends(1.0), ends(1.0 / 128.0));
    }
}
