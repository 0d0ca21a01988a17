//! Crowds that get through and stop, at many counts, sizes, places, units and frame rates.

use crate::game::scene::{Goal, Scene};
use crate::game::*;
use glam::Vec2;

fn opposite(at: Vec2) -> Goal {
    Goal::Point(-at)
}

fn counterflow(each: usize, spacing: f32, dt: f64) -> Scene {
    [-1.0, 1.0].into_iter().zip(1..).fold(Scene::new(dt, 32.0), |scene, (side, seed)| {
        let start = Vec2::X * 15.0 * side;
        scene.with_agents(block(each, start, spacing, seed), 0.4, 4.0, |at| {
            Goal::Point(at - 2.0 * start)
        })
    })
}

#[test]
fn two_agents_swap_places_on_one_exact_line() {
    let mut verdict = Verdict::default();
    for dt in FRAMES {
        for way in [Vec2::Y, Vec2::new(0.6, 0.8)] {
            let run = verdict.play(
                "head on",
                Scene::new(dt, 8.0).with_agents([way * 5.0, way * -5.0], 0.5, 4.0, opposite),
            );
            verdict.through(&run, None, 4.0);
        }
    }
}

#[test]
fn small_symmetric_rings_cross_at_any_frame_rate() {
    let mut verdict = Verdict::default();
    for dt in FRAMES {
        for count in [3, 4, 6, 9] {
            let run = verdict.play(
                "ring",
                Scene::new(dt, 12.0).with_agents(ring(count, 5.0), 0.5, 4.0, opposite),
            );
            verdict.through(&run, None, 6.0);
        }
    }
}

#[test]
fn large_symmetric_rings_cross_in_twice_the_straight_time() {
    let mut verdict = Verdict::default();
    for (count, radius, size, speed, dt) in
        [(40, 20.0, 0.4, 4.0, 1.0 / 60.0), (120, 100.0, 1.5, 2.0, 0.25), (80, 30.0, 0.5, 3.0, 0.05)]
    {
        let allowed = f64::from(4.0 * radius / speed);
        let scene =
            Scene::new(dt, 1.3 * allowed).with_agents(ring(count, radius), size, speed, opposite);
        let run = verdict.play("ring", scene.shifted(Vec2::new(150.0, -90.0)));
        verdict.through(&run, None, allowed);
    }
}

#[test]
fn two_blocks_walk_through_each_other_at_any_frame_rate() {
    let mut verdict = Verdict::default();
    for dt in FRAMES {
        let run = verdict.play("counterflow", counterflow(30, 1.7, dt));
        verdict.through(&run, None, 25.0);
    }
}

#[test]
fn two_dense_blocks_walk_through_each_other() {
    let mut verdict = Verdict::default();
    let run = verdict
        .play("counterflow", counterflow(81, 1.5, 0.02).shifted(Vec2::splat(40.0)).scaled(16.0));
    verdict.through(&run, None, 25.0);
}

#[test]
fn bodies_of_mixed_sizes_and_speeds_cross_a_square() {
    let mut verdict = Verdict::default();
    for (dt, seed) in FRAMES.into_iter().zip(1..) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut goals = block(36, Vec2::ZERO, 3.6, seed);
        random.shuffle(&mut goals);
        let mut scene =
            Scene::new(dt, 32.0).with_agents(block(36, Vec2::ZERO, 3.2, 9), 0.4, 4.0, |_| {
                Goal::Point(goals.pop().unwrap())
            });
        for actor in &mut scene.agents {
            (actor.radius, actor.max_speed) =
                (0.15 + random.f32().powi(2), 1.5 + 6.0 * random.f32());
        }
        let run = verdict.play("mixed square", scene);
        verdict.through(&run, None, 25.0);
    }
}

#[test]
fn a_crowd_sent_to_one_point_packs_round_it_in_good_time() {
    pack_round_one_point(FRAMES.into_iter().zip([25, 120, 80, 100]));
}

#[test]
fn it_packs_as_tightly_at_the_longest_frames() {
    pack_round_one_point([(0.25, 60)]);
}

fn pack_round_one_point(cases: impl IntoIterator<Item = (f64, usize)>) {
    let mut verdict = Verdict::default();
    for (dt, count) in cases {
        let scene = Scene::new(dt, 22.0).with_agents(
            block(count, Vec2::new(15.0, 20.0), 1.2, 3),
            0.4,
            4.0,
            |_| Goal::Point(Vec2::ZERO),
        );
        let run = verdict.play("one goal", scene.shifted(Vec2::splat(-300.0)));
        verdict.through(&run, Some(0.7 * (count as f32).sqrt()), 14.0);
    }
}

#[test]
fn a_crowd_of_mixed_sizes_and_speeds_packs_round_one_point() {
    let mut verdict = Verdict::default();
    for dt in [1.0 / 60.0, 0.1] {
        let goal = |_| Goal::Point(Vec2::ZERO);
        let scene = Scene::new(dt, 30.0)
            .with_agents(block(30, Vec2::X * 15.0, 1.0, 1), 0.2, 6.0, goal)
            .with_agents(block(25, Vec2::Y * 15.0, 1.2, 2), 0.4, 4.0, goal)
            .with_agents(block(4, Vec2::X * -15.0, 3.5, 3), 1.2, 2.0, goal);
        let run = verdict.play("mixed group", scene);
        verdict.through(&run, Some(6.0), 20.0);
    }
}

#[test]
fn stacked_spawns_part_and_rest_without_scattering() {
    let mut verdict = Verdict::default();
    for (dt, count) in FRAMES.into_iter().zip([30, 250, 120, 100, 50]) {
        let scene =
            Scene::new(dt, 10.0)
                .with_agents(vec![Vec2::new(-70.0, 11.0); count], 0.4, 4.0, |_| Goal::Idle);
        let run = verdict.play("stacked", scene);
        verdict
            .at_most("displaced", run.displaced(), 0.85 * (count as f64).sqrt())
            .solid(&run, 5.0)
            .at_rest(&run);
    }
}

#[test]
fn a_giant_wades_through_a_standing_crowd() {
    let mut verdict = Verdict::default();
    for (radius, dt) in [(1.5, 1.0 / 90.0), (2.5, 1.0 / 30.0), (1.0, 0.2)] {
        let crowd = (0..5 * 41).map(|i| Vec2::new((i / 41 - 2) as f32, (i % 41 - 20) as f32) * 1.1);
        let scene = Scene::new(dt, 30.0).with_agents(crowd, 0.4, 4.0, |_| Goal::Idle).with_agents(
            [Vec2::X * 12.0],
            radius,
            2.0,
            opposite,
        );
        let run = verdict.play("through idle", scene);
        verdict.through(&run, None, 25.0);
    }
}

#[test]
fn large_blocks_cross_without_milling() {
    let mut verdict = Verdict::default();
    for (sides, each, dt) in [(2, 300, 0.04), (4, 100, 0.1)] {
        let scene = ring(sides, 19.0).into_iter().zip(1..).fold(
            Scene::new(dt, 42.0),
            |scene, (start, seed)| {
                scene.with_agents(block(each, start, 1.3, seed), 0.4, 4.0, |at| {
                    Goal::Point(at - 2.0 * start)
                })
            },
        );
        let run = verdict.play("crossing", scene.scaled(4.0));
        let steps = run.positions.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
        let walked: f64 = steps.map(|(from, to)| f64::from(from.distance(*to))).sum();
        verdict.through(&run, None, 38.0).at_most(
            "walked",
            walked / (4.0 * 38.0 * (sides * each) as f64),
            1.7,
        );
    }
}

#[test]
fn a_block_takes_each_others_places() {
    let mut verdict = Verdict::default();
    for (count, dt, seed) in [(200, 0.1, 1), (100, 1.0 / 60.0, 2)] {
        let starts = block(count, Vec2::ZERO, 1.25, seed);
        let mut goals = starts.clone();
        fastrand::Rng::with_seed(seed).shuffle(&mut goals);
        let scene = Scene::new(dt, 28.0)
            .with_agents(starts, 0.4, 4.0, |_| Goal::Point(goals.pop().unwrap()));
        let run = verdict.play("shuffle", scene);
        verdict.through(&run, None, 25.0);
    }
}
