//! What can be checked without a window. `browser_test.py` checks the rest.

use crate::inspector::{components, facts};
use crate::playground::Playground;
use crate::pointer::Pointer;
use crate::{knobs, scene::Scene, world::World};
use drove::{Status, Term};
use glam::{IVec2, Vec2, vec2};

const DT: f32 = 1.0 / 30.0;

#[test]
fn every_scene_plays_with_no_agent_lost_or_shut_out() {
    for scene in Scene::ALL {
        let mut world = World::new(scene).unwrap();
        for _ in 0..60 {
            world.step(DT).unwrap();
        }
        for body in &world.bodies {
            let lost =
                matches!(body.status, Status::Invalid(_) | Status::NoTarget | Status::Unreachable);
            assert!(!lost, "{scene:?} has an agent that is {:?}", body.status);
        }
    }
}

#[test]
fn any_two_knobs_at_their_ends_give_valid_tuning() {
    for stage in Playground::new().stages {
        let turns = || {
            let ends = |knob: &'static knobs::Knob| knob.range.unwrap_or([0.0, 1.0]);
            let knobs = knobs::BODY.iter().chain(stage.knobs());
            knobs.flat_map(move |knob| ends(knob).map(|end| (knob, end)))
        };
        for (_, preset) in stage.tunables().into_iter().flat_map(|tunable| tunable.presets) {
            for (first, end) in turns() {
                let params = first.turned(preset, end);
                for (second, end) in turns() {
                    assert_eq!(second.turned(params, end).validate(), Ok(()));
                }
            }
        }
    }
}

#[test]
fn tuning_outlasts_a_restart_and_a_change_of_scene_and_loads_from_its_file() {
    let mut playground = Playground::new();
    for index in 0..playground.stages.len() {
        playground.switch_to(index);
        let (default, mut tuned) = (playground.params(), playground.params());
        tuned.max_speed = 1.25;
        playground.retune(tuned);
        playground.restart();
        playground.switch_to(usize::from(index == 0));
        playground.switch_to(index);
        assert_eq!(playground.params(), tuned);

        let file = playground.tuning_file();
        playground.retune(default);
        playground.load_tuning(&file);
        assert_eq!((playground.params(), playground.notice()), (tuned, Some("Loaded")));
    }
}

#[test]
fn a_bad_tuning_file_changes_nothing_and_says_why() {
    let mut playground = Playground::new();
    let before = playground.params();
    for (file, reason) in [("{", "Not loaded"), (r#"{"radius": -1}"#, "radius")] {
        playground.load_tuning(file);
        assert!(playground.notice().unwrap().contains(reason), "{:?}", playground.notice());
        assert_eq!(playground.params(), before);
    }
}

#[test]
fn one_quick_stroke_of_the_eraser_clears_the_walls_and_tiles_all_along_it() {
    let mut world = World::new(Scene::Dungeon).unwrap();
    let (from, to, tiles) = (vec2(-28.0, -1.2), vec2(28.0, 3.0), world.solid_tiles().count());
    for (x, y) in [(-15.0, -5.0), (5.0, -5.0), (5.0, 8.0)] {
        world.add_wall(vec2(x, y), vec2(x, y + 10.0)).unwrap();
    }
    world.erase_walls(from, to, 0.5).unwrap();
    assert!(world.steering.level().line_of_sight(from, to, 0.45));
    assert!(world.walls.len() == 1 && world.solid_tiles().count() > tiles * 9 / 10);
    world.reset_walls().unwrap();
    assert_eq!((world.walls.len(), world.solid_tiles().count()), (0, tiles));
}

#[test]
fn a_click_in_a_pause_explains_the_step_that_comes_next_in_sums_that_add_up() {
    let mut playground = Playground::new();
    (0..90).for_each(|_| playground.single_step());
    let mut avoiding = 0;
    for row in -10..10 {
        let at = vec2(-15.0, -6.0 + 0.5 * row as f32);
        playground.point(&Pointer { at, slack: 1.0, pressed: true, ..Pointer::default() });
        let why = playground.explanation().unwrap();
        playground.single_step();
        assert_eq!(playground.stage().steering().explanation(), Some(&why));

        let (terms, total) = components(&why);
        assert_eq!(terms.iter().map(|&(_, parts)| parts).sum::<IVec2>(), total);
        assert!((Vec2::length(total.as_vec2()) / 100.0 - why.velocity.length()).abs() < 0.01);
        avoiding += usize::from(why.terms.iter().any(|&(term, _)| term == Term::Avoidance));
    }
    assert!(avoiding > 5, "{avoiding}");
}

/// Steps the world, and reads one row of an agent's card.
fn card_row(world: &mut World, id: usize, label: &str) -> Option<String> {
    world.steering.watch(Some(id as u64));
    world.step(DT).unwrap();
    let rows = facts(world.steering.explanation().unwrap());
    rows.into_iter().find(|row| row.0 == label).unwrap().1
}

#[test]
fn the_card_says_what_a_waiting_agent_waits_for() {
    let mut world = World::new(Scene::Siege).unwrap();
    (0..300).for_each(|_| world.step(DT).unwrap());
    let waiting = world.bodies.iter().position(|body| body.status == Status::Waiting).unwrap();
    let wait = card_row(&mut world, waiting, "waiting for");
    assert!(matches!(wait.as_deref(), Some("its turn" | "a place")), "{wait:?}");
}

#[test]
fn the_card_says_when_an_agent_in_a_large_crowd_has_not_just_thought() {
    let stale = [300, 3000].map(|count| {
        let mut world = World::new(Scene::Horde).unwrap();
        world.set_count(count);
        let rows = (0..20).map(|_| card_row(&mut world, count, "thought").unwrap());
        rows.filter(|row| row.ends_with("ms before")).count()
    });
    assert!(stale[0] == 0 && (1..20).contains(&stale[1]), "{stale:?}");
}
