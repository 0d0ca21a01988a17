//! What can be checked without a window.

use crate::{knobs, scene::Scene, world::World};
use drove::{Kind, Status, Steering, SteeringParams};
use macroquad::prelude::Vec2;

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
    for scene in Scene::ALL {
        let turns = || {
            let ends = |knob: &'static knobs::Knob| knob.range.unwrap_or([0.0, 1.0]);
            knobs::of(scene).flat_map(move |knob| ends(knob).map(|end| (knob, end)))
        };
        for (first, end) in turns() {
            let params = first.turned(scene.tune(SteeringParams::new), end);
            for (second, end) in turns() {
                assert_eq!(second.turned(params, end).validate(), Ok(()));
            }
        }
    }
}

#[test]
fn the_library_loads_the_tuning_file_unchanged() {
    for scene in Scene::ALL {
        let world = World::new(scene).unwrap();
        let params = serde_json::from_str(&world.tuning_file()).unwrap();
        let steering = Steering::<Vec2>::new(params).unwrap();
        assert_eq!(steering.params(Kind::DEFAULT), Ok(&world.params()));
    }
}
