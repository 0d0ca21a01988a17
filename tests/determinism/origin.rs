//! Moving the origin, judged against a twin world in which it stays put.

use crate::game::golden_scene::{DT, GoldenScene};
use crate::game::{Game, usual};
use glam::{Vec2, Vec3};

const OFFSET: Vec3 = Vec3::new(200.0, -16.0, 72.0);

#[test]
fn agents_with_every_goal_carry_on_with_no_jolt() {
    let mut still = GoldenScene::new(160);
    for _ in 0..6 {
        still.hash_of_next(42);
        let (mut still, mut moved) = (still.clone(), still.clone());
        moved.shift_origin(OFFSET.into());
        still.advance();
        moved.advance();
        // Rounding can tip a close decision, such as which of two equal places to take.
        let jolted: Vec<_> = (still.moves().zip(moved.moves()))
            .filter(|(a, b)| {
                Vec3::from(a.velocity).distance(b.velocity.into()) > 0.25
                    || Vec3::from(a.destination).distance(Vec3::from(b.destination) + OFFSET) > 0.1
                    || (a.status, a.attack, a.destination_changed)
                        != (b.status, b.attack, b.destination_changed)
            })
            .collect();
        assert!(jolted.len() <= 3, "frame {}: {jolted:?}", still.frame);
    }
}

#[test]
fn a_horde_keeps_its_way_round_a_wall_through_shift_after_shift() {
    let arrivals = |offset: Vec2| {
        let place = |i: u8| Vec2::new(-4.0 - f32::from(i % 5), f32::from(i / 5));
        let mut game = Game::new(usual(), (0..30).map(place)).with_dt(DT);
        game.steering.level_mut().add_segment([0.0, -20.0], [0.0, 20.0]).unwrap();
        let mut goal = Vec2::new(5.0, 0.0);
        for frame in 1..=600 {
            if frame % 30 == 0 {
                game.steering.shift_origin(offset).unwrap();
                game.positions.iter_mut().chain([&mut goal]).for_each(|at| *at -= offset);
            }
            game.step(|agent| agent.move_to(goal));
        }
        game.positions.iter().filter(|at| at.distance(goal) < 5.0).count()
    };
    assert_eq!([Vec2::ZERO, Vec2::new(37.0, -11.0)].map(arrivals), [30, 30]);
}

#[test]
fn handles_and_the_last_results_follow_the_origin() {
    let mut scene = GoldenScene::new(32);
    scene.advance();
    let before = Vec3::from(scene.game.steering.moves()[5].destination);
    scene.shift_origin(OFFSET.into());
    let steering = &mut scene.game.steering;
    assert_eq!(Vec3::from(steering.moves()[5].destination), before - OFFSET);
    let player = Vec3::new(14.0, 0.0, 0.0) - OFFSET;
    assert_eq!(steering.neighbours().nearest(player.into(), 1)[..], [(0, 0.0)]);

    let (from, to) = ([7.0 - OFFSET.x, -20.0 - OFFSET.z], [10.0 - OFFSET.x, -20.0 - OFFSET.z]);
    assert!(!steering.level().line_of_sight(from, to, 0.0));
    assert!(steering.level_mut().remove(scene.props.door));
    assert!(steering.level().line_of_sight(from, to, 0.0));
}

#[test]
fn a_refused_shift_changes_nothing() {
    let mut scene = GoldenScene::new(32);
    scene.hash_of_next(10);
    let future = scene.clone().hash_of_next(10);
    for offset in [[f32::NAN, 0.0, 0.0], [0.0, 2e15, 0.0], [1e15, 0.0, 0.0]] {
        assert!(scene.game.steering.shift_origin(offset).is_err(), "{offset:?}");
    }
    assert_eq!(scene.hash_of_next(10), future);
}
