//! Pursuits and sieges, at many counts, sizes, places, units and frame rates.

use crate::game::scene::{Goal, Scene};
use crate::game::*;
use glam::Vec2;

fn pursuit(count: usize, dt: f64) -> Scene {
    let bend = (0..=60).map(|i| {
        let (time, angle) = (0.5 * f64::from(i), 2.0 * f64::from(i) / 28.0);
        [time, 28.0 * angle.sin(), 28.0 * (angle.cos() - 1.0)]
    });
    let start = Vec2::X * (-9.0 - 0.6 * (count as f32).sqrt());
    Scene::new(dt, 25.0)
        .with_agents(block(count, start, 1.2, 1), 0.4, 4.0, |_| Goal::Chase)
        .with_target(bend.collect::<Vec<_>>())
}

fn column(count: usize, way: Vec2, dt: f64) -> Scene {
    spaced_column(count, 1.2, way, dt)
}

fn spaced_column(count: usize, spacing: f32, way: Vec2, dt: f64) -> Scene {
    let end = (way * 140.0).as_dvec2();
    Scene::new(dt, 30.0)
        .with_agents((0..count).map(|i| way * (-5.0 - spacing * i as f32)), 0.4, 4.0, |_| {
            Goal::Chase
        })
        .with_target([[0.0; 3], [40.0, end.x, end.y]])
}

fn siege(count: usize, dt: f64) -> Scene {
    let start = Vec2::new(0.6, -0.8) * (20.0 + 0.6 * (count as f32).sqrt());
    Scene::new(dt, 30.0)
        .with_agents(block(count, start, 1.2, 2), 0.4, 4.0, |_| Goal::Chase)
        .with_target([[0.0; 3]])
}

fn judge_pursuit(verdict: &mut Verdict, run: &Run) {
    verdict
        .at_most("single file", run.single_file(), 1.5)
        .at_most("behind", run.behind(), 30.0)
        .solid(run, 0.0);
}

fn judge_siege(verdict: &mut Verdict, run: &Run) {
    let count = run.scene.agents.len() as f64;
    verdict
        .at_most("behind", run.behind(), 3.0 + 0.7 * count.sqrt())
        .at_least("in range", run.in_range() as f64, count.min(12.0))
        .at_most("gap", run.gap(), 60.0)
        .solid(run, 0.0)
        .at_rest(run);
}

#[test]
fn a_pursuing_horde_stays_wide_at_any_frame_rate() {
    let mut verdict = Verdict::default();
    for dt in FRAMES {
        let run = verdict.play("pursuit", pursuit(20, dt));
        judge_pursuit(&mut verdict, &run);
    }
}

#[test]
fn a_pursuing_horde_stays_wide_at_any_size_and_place() {
    let mut verdict = Verdict::default();
    for count in [9, 45, 150] {
        let run = verdict.play("pursuit", pursuit(count, 0.025).shifted(Vec2::new(-400.0, 250.0)));
        judge_pursuit(&mut verdict, &run);
    }
}

#[test]
fn a_long_single_file_breaks_up() {
    let mut verdict = Verdict::default();
    for count in [14, 16, 20, 26] {
        let run = verdict.play("column", column(count, Vec2::new(0.6, 0.8), 1.0 / 30.0));
        judge_pursuit(&mut verdict, &run);
    }
}

#[test]
fn a_single_file_too_loose_for_separation_breaks_up() {
    let mut verdict = Verdict::default();
    let run = verdict.play("loose column", spaced_column(8, 3.5, Vec2::X, 1.0 / 30.0));
    judge_pursuit(&mut verdict, &run);
}

#[test]
fn an_exact_single_file_breaks_up() {
    let mut verdict = Verdict::default();
    for (count, way, dt) in
        [(8, Vec2::Y, 1.0 / 120.0), (12, Vec2::NEG_X, 0.1), (13, Vec2::new(0.6, 0.8), 1.0 / 30.0)]
    {
        let run = verdict.play("column", column(count, way, dt));
        judge_pursuit(&mut verdict, &run);
    }
}

#[test]
fn under_classic_an_exact_single_file_stays_one() {
    let run =
        ScenePlayer::with_params(column(8, Vec2::X, 0.05), classic()).unwrap().record().unwrap();
    assert_eq!(run.single_file(), f64::INFINITY);
}

#[test]
fn a_siege_closes_and_rests_at_any_frame_rate() {
    let mut verdict = Verdict::default();
    for (count, dt) in [13, 55].into_iter().flat_map(|count| FRAMES.map(|dt| (count, dt))) {
        let run = verdict.play("siege", siege(count, dt));
        judge_siege(&mut verdict, &run);
    }
}

#[test]
fn a_siege_closes_and_rests_at_any_size_place_and_unit() {
    let mut verdict = Verdict::default();
    for (count, place, metre) in [
        (20, Vec2::new(900.0, -700.0), 1.0),
        (33, Vec2::splat(20.0), 100.0),
        (75, Vec2::ZERO, 0.03),
        (300, Vec2::Y * 60.0, 1.0),
    ] {
        let run = verdict.play("siege", siege(count, 1.0 / 40.0).shifted(place).scaled(metre));
        judge_siege(&mut verdict, &run);
    }
}

#[test]
fn a_siege_of_mixed_sizes_and_speeds_closes_and_rests() {
    let mut verdict = Verdict::default();
    for (seed, dt) in [(1, 1.0 / 60.0), (2, 1.0 / 30.0), (3, 0.1)] {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut scene = siege(50, dt);
        scene.seconds = 40.0;
        for (actor, at) in scene.agents.iter_mut().zip(block(50, Vec2::X * 22.0, 2.2, seed)) {
            (actor.position, actor.radius, actor.max_speed) =
                (at, 0.2 + 0.6 * random.f32().powi(2), 2.0 + 4.0 * random.f32());
        }
        let run = verdict.play("mixed siege", scene);
        verdict
            .at_most("behind", run.behind(), 9.0)
            .at_least("in range", run.in_range() as f64, 8.0)
            .at_most("gap", run.gap(), 90.0)
            .solid(&run, 0.0)
            .at_rest(&run);
    }
}

#[test]
fn a_horde_spawned_on_one_point_parts_and_lays_siege() {
    let mut verdict = Verdict::default();
    for spawn in [Vec2::X * 12.0, Vec2::ZERO] {
        let scene = Scene::new(1.0 / 60.0, 20.0)
            .with_agents([spawn; 40], 0.4, 4.0, |_| Goal::Chase)
            .with_target([[0.0; 3]]);
        let run = verdict.play(format!("spawned at {spawn}"), scene);
        verdict.at_least("in range", run.in_range() as f64, 12.0).solid(&run, 5.0).at_rest(&run);
    }
}
