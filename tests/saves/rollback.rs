//! Going back, without serde.

use crate::game::golden_scene::GoldenScene;
use drove::{Agent, Error, Steering, SteeringParams};

#[test]
fn a_clone_or_a_snapshot_replays_the_same_future_in_a_steering_that_has_moved_on() {
    let mut scene = GoldenScene::new(96);
    for _ in 0..8 {
        scene.hash_of_next(3);
        let (before, snapshot) = (scene.clone(), scene.game.steering.snapshot());
        let future = scene.hash_of_next(28);
        let mut again = before.on(scene.game.steering.clone());
        again.game.steering.restore(&snapshot).unwrap();
        assert_eq!(again.hash_of_next(28), future, "restored at {}", before.frame);

        let mut again = before.on(again.game.steering);
        again.game.steering.clone_from(&before.game.steering);
        assert_eq!(again.hash_of_next(28), future, "cloned at {}", before.frame);
    }
}

#[test]
fn a_restored_steering_has_no_results_from_the_future_it_left() {
    let mut steering = Steering::new(SteeringParams::default()).unwrap();
    let agents = [Agent::new(1, [0.0, 0.0])];
    steering.step(agents, 0.1).unwrap();
    let snapshot = steering.snapshot();
    steering.step(agents, 0.0).unwrap();
    steering.restore(&snapshot).unwrap();
    assert!(steering.moves().is_empty());
    assert_eq!(steering.move_of(1), None);
}

#[test]
fn a_snapshot_suits_any_vector_type_but_only_its_own_dimensions() {
    let params = SteeringParams::default();
    let snapshot = Steering::<[f32; 3]>::new(params).unwrap().snapshot();
    assert_eq!(Steering::<glam::Vec3>::new(params).unwrap().restore(&snapshot), Ok(()));
    let refusal = Steering::<[f32; 2]>::new(params).unwrap().restore(&snapshot);
    assert!(matches!(refusal, Err(Error::WrongDimensions { snapshot: 3, steering: 2, .. })));
}

#[test]
fn a_restored_steering_answers_the_queries_that_the_saved_one_did() {
    let mut steering = Steering::new(SteeringParams::default()).unwrap();
    let agents = (0..50).map(|id| Agent::new(id, [(id % 7) as f32, 2.0, (id / 7) as f32]).wander());
    steering.step(agents, 0.016).unwrap();
    let blast = |steering: &Steering<[f32; 3]>| steering.neighbours().within([3.0, 2.0, 1.0], 2.5);
    let mut restored = Steering::new(SteeringParams::default()).unwrap();
    restored.restore(&steering.snapshot()).unwrap();
    assert!(blast(&steering).len() > 10);
    assert_eq!(blast(&restored), blast(&steering));
}
