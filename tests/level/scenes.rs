//! Crowds in levels, at several counts, places and frame rates.

use crate::game::scene::{Goal, Scene, Tiles};
use crate::game::*;
use glam::{Vec2, vec2};

/// Plays the scene, and checks what every scene promises.
#[track_caller]
fn play(scene: Scene, rests: bool) -> Run {
    let name = format!("{} agents, dt {:.3}", scene.agents.len(), scene.dt);
    let run = ScenePlayer::new(scene).unwrap().record().unwrap();
    let mut limits = vec![
        ("wall", run.wall(0.0), 0.02),
        ("overlap", run.overlap(0.0), DEEPEST),
        ("speed", run.speed(), 1.01),
        ("shake", run.shake(), 0.5),
    ];
    if rests {
        limits.extend([("rest", run.rest(), 0.01), ("restless", run.restless(), 0.05)]);
    }
    for (measure, value, most) in limits {
        assert!(value <= most, "{name}: {measure} is {value}");
    }
    run
}

#[track_caller]
fn assert_finishes(scene: Scene, within: Option<f32>, seconds: f64) {
    let run = play(scene, true);
    let (count, dt, finish) = (run.scene.agents.len(), run.scene.dt, run.finish(within));
    assert!(
        run.arrived(within) == 1.0 && finish <= seconds,
        "{count} agents, dt {dt}: done at {finish}"
    );
}

fn with_door(scene: Scene, width: f32) -> Scene {
    scene
        .with_wall(rectangle([0.0, width / 2.0], [0.4, 70.0]))
        .with_wall(rectangle([0.0, -70.0], [0.4, -width / 2.0]))
}

#[test]
fn a_crowd_drains_through_a_door_and_rests_beyond() {
    for (count, dt, offset) in
        [(30, 1.0 / 120.0, 0.0), (80, 1.0 / 30.0, 900.0), (150, 0.05, -333.3)]
    {
        let starts = block(count, vec2(-12.0, 2.0), 1.2, 3);
        let scene = Scene::new(dt, 25.0 + 0.3 * count as f64)
            .with_agents(starts, 0.4, 4.0, |_| Goal::Point(vec2(16.0, -1.0)));
        assert_finishes(
            with_door(scene, 2.0).shifted(Vec2::splat(offset)),
            Some(8.5),
            12.0 + 0.3 * count as f64,
        );
    }
}

#[test]
fn mice_pass_a_hole_that_the_default_body_could_not() {
    for (count, dt) in [(5, 0.05), (16, 1.0 / 60.0)] {
        let starts = block(count, vec2(-4.0, 0.7), 0.5, 5);
        let scene =
            Scene::new(dt, 28.0).with_agents(starts, 0.15, 1.5, |_| Goal::Point(vec2(4.0, 0.0)));
        assert_finishes(with_door(scene, 0.5), Some(1.3), 20.0);
    }
}

fn hall(dt: f64, starts: &[Vec2]) -> Scene {
    Scene::new(dt, 45.0)
        .with_agents(starts.iter().copied(), 0.5, 1.3, |at| {
            Goal::Point(vec2(-14.0 * at.x.signum(), 0.0))
        })
        .with_wall(rectangle([-20.0, 1.25], [20.0, 3.0]))
        .with_wall(rectangle([-20.0, -3.0], [20.0, -1.25]))
}

#[test]
fn of_two_who_meet_in_a_doorway_one_gives_way() {
    for (dt, lead) in [(1.0 / 30.0, 0.0), (1.0 / 120.0, 0.0), (0.05, 0.4), (1.0 / 60.0, 1.1)] {
        let scene = hall(dt, &[vec2(-9.0 + lead, 0.0), vec2(9.0, 0.0)]);
        assert_finishes(with_door(scene, 1.5).shifted(vec2(70.0, -40.0)), None, 27.0);
    }
}

#[test]
fn two_pairs_squeeze_past_each_other_in_a_narrow_hall() {
    for (dt, lead) in [(1.0 / 30.0, 0.0), (1.0 / 120.0, 0.3), (0.05, 0.9), (1.0 / 60.0, 1.1)] {
        let starts =
            [vec2(-9.0 + lead, 0.55), vec2(-9.0, -0.55), vec2(9.0, 0.55), vec2(9.0, -0.55)];
        assert_finishes(hall(dt, &starts), Some(1.6), 30.0);
    }
}

#[test]
fn four_groups_cross_between_four_blocks() {
    for (count, dt) in [(9, 0.1), (30, 0.25)] {
        let mut scene = Scene::new(dt, 380.0);
        for corner in rectangle([-1.0, -1.0], [1.0, 1.0]) {
            scene = scene.with_wall(rectangle(corner * 11.0, corner * 42.0)).with_agents(
                block(count, corner * 72.0, 8.0, 2),
                2.0,
                2.0,
                |_| Goal::Point(corner * -72.0),
            );
        }
        assert_finishes(scene, Some(20.0), 300.0);
    }
}

#[track_caller]
fn assert_besieges(scene: Scene, behind: f64) {
    let run = play(scene, true);
    let figures = (run.behind(), run.in_range(), run.gap(), run.on_target(0.0));
    assert!(
        figures.0 <= behind && figures.1 >= 12 && figures.2 <= 60.0 && figures.3 <= 0.05,
        "{figures:?}"
    );
}

#[test]
fn a_horde_leaves_a_cup_and_surrounds_the_target_behind_it() {
    for (count, dt, offset) in [(20, 1.0 / 120.0, 0.0), (45, 0.05, 1500.0), (70, 1.0 / 30.0, -77.7)]
    {
        let scene = Scene::new(dt, 35.0)
            .with_agents(block(count, vec2(-7.0, 0.5), 1.2, 7), 0.4, 4.0, |_| Goal::Chase)
            .with_target([[0.0, 11.0, 1.0]])
            .with_wall(rectangle([0.0, -10.0], [1.0, 10.0]))
            .with_wall(rectangle([-9.0, 9.0], [1.0, 10.0]))
            .with_wall(rectangle([-9.0, -10.0], [1.0, -9.0]));
        assert_besieges(scene.shifted(Vec2::splat(offset)), 9.0);
    }
}

/// Sixteen rooms joined by doors two tiles wide, and its open tiles in a random order.
fn rooms(dt: f64, seconds: f64, seed: u64) -> (Scene, Vec<Vec2>) {
    let solid = |x: usize, y: usize| {
        let door = |along: usize, wall: usize| (along % 14 / 2) == 1 + (along / 14 + wall / 7) % 5;
        x.is_multiple_of(14) && !door(y, x) || y.is_multiple_of(14) && !door(x, y)
    };
    let row = |y| (0..56).map(|x| if solid(x, y) { '#' } else { '.' }).collect();
    let tiles = Some(Tiles { size: 1.0, rows: (0..56).map(row).collect() });
    let open = (0..56 * 56).filter(|tile| !solid(tile % 56, tile / 56));
    let mut open: Vec<Vec2> =
        open.map(|tile| vec2((tile % 56) as f32, (tile / 56) as f32) + 0.5).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut open);
    (Scene { tiles, ..Scene::new(dt, seconds) }, open)
}

#[test]
fn a_horde_from_all_over_a_dungeon_finds_and_surrounds_its_target() {
    for (count, dt) in [(50, 1.0 / 60.0), (140, 0.05)] {
        let (scene, open) = rooms(dt, 70.0, count as u64);
        let scene = scene.with_agents(open[..count].iter().copied(), 0.4, 4.0, |_| Goal::Chase);
        assert_besieges(scene.with_target([[0.0, 21.5, 35.5]]), 20.0);
    }
}

#[test]
fn walkers_cross_a_dungeon_each_to_a_goal_of_its_own() {
    for (count, dt) in [(20, 0.1), (60, 1.0 / 30.0)] {
        let (scene, open) = rooms(dt, 42.0, count as u64);
        let mut goals = open.iter().rev();
        let scene = scene.with_agents(open[..count].iter().copied(), 0.4, 4.0, |_| {
            Goal::Point(*goals.next().unwrap())
        });
        assert_finishes(scene, None, 34.0);
    }
}

#[test]
fn a_herd_roams_a_pen_with_a_rock_in_it() {
    for (count, dt) in [(10, 1.0 / 30.0), (50, 0.1)] {
        let mut scene = Scene::new(dt, 200.0)
            .with_agents(block(count, vec2(-17.0, 15.0), 1.5, 9), 0.4, 2.0, |_| Goal::Herd)
            .with_wall(ring(7, 6.5));
        for corner in rectangle([-28.0, -28.0], [28.0, 28.0]) {
            scene = scene.with_wall([corner, corner.perp(), 1.05 * corner.perp(), 1.05 * corner]);
        }
        let run = play(scene, false);
        assert!(run.stray() <= 25.0 && run.active() >= 0.1, "{} and {}", run.stray(), run.active());
    }
}
