//! Bodies of many sizes share their searches, and each still takes every gap that it fits.

use crate::game::*;
use crate::promptness::rooms;
use drove::{Status, SteeringParams, Tiles, Wait};
use fastrand::Rng;
use glam::{Vec2, vec2};

/// Bars the way along x = 0 but for a gap round the origin, whose sides are of one of four shapes.
fn gap(game: &mut Game, shape: u64, half: f32, turn: Vec2) {
    let level = game.steering.level_mut();
    level.add_bounds(Vec2::splat(-30.0 * half), Vec2::splat(30.0 * half)).unwrap();
    for side in [-half, half] {
        let at = |x: f32, y: f32| turn.rotate(vec2(x, y) * side);
        level.add_segment(at(0.0, if shape == 0 { 1.0 } else { 2.0 }), at(0.0, 60.0)).unwrap();
        match shape {
            0 => continue,
            1 => level.add_circle(at(0.0, 3.0), 2.0 * half),
            2 => level.add_polygon([at(-2.0, 1.0), at(2.0, 1.0), at(2.0, 3.0), at(-2.0, 3.0)]),
            _ => level.add_polygon([at(0.0, 1.0), at(12.0, 2.5), at(-12.0, 2.5)]),
        }
        .unwrap();
    }
}

#[test]
fn a_body_passes_a_gap_one_per_cent_wider_than_itself_whoever_it_shares_with() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let radius = [0.2, 0.5, 17.0][seed as usize % 3] * (1.0 + random.f32());
        let turn = Vec2::from_angle(6.3 * random.f32());
        // The first fits and the second does not. The rest are of any size.
        let mut radii = vec![radius, 1.025 * radius];
        radii.extend((0..seed % 5 * 3).map(|_| radius * (0.5 + 1.3 * random.f32())));
        let starts =
            radii.iter().map(|_| turn.rotate(vec2(-15.0, 8.0 + 4.0 * random.f32()) * radius));
        let mut game = Game::new(SteeringParams::new(radius, 8.0 * radius), starts).with_dt(0.05);
        gap(&mut game, seed % 4, 1.01 * radius, turn);
        let goal = turn.rotate(vec2(15.0, 10.0) * radius);
        game.run(12.0, |agent| {
            agent.move_to(goal).with_radius(radii[agent.id() as usize]).with_mask(0)
        });
        for (step, size) in game.moves().iter().zip(radii.iter().map(|own| own / radius)) {
            let expected = if size <= 1.0 { Status::Arrived } else { Status::Unreachable };
            assert!(
                step.status == expected || (1.0..1.015).contains(&size) && size > 1.0,
                "seed {seed}, size {size}: {step:?}"
            );
        }
    }
}

#[test]
fn chasers_of_random_sizes_get_their_routes_about_as_soon_as_chasers_of_one() {
    let steps_until_routed = |spread: f32| {
        let random = &mut Rng::with_seed(3);
        let mut spot = || {
            vec2(random.u8(..16).into(), random.u8(..16).into()) * 16.0 + 3.0 + 10.0 * random.f32()
        };
        let mut game = Game::new(SteeringParams::default(), (0..300).map(|_| spot()));
        game.steering.level_mut().add_tiles(Tiles::new(256, 256, 1.0), rooms).unwrap();
        game.steering.set_route_budget(10_000);
        game.target = Some(Vec2::splat(136.0));
        let radius = |id: u64| 0.7 - spread * (mix(id, 0) % 1000) as f32 / 1000.0;
        let is_pending = |game: &mut Game| {
            let moves = game.step(|agent| agent.chase(TARGET).with_radius(radius(agent.id())));
            moves.iter().any(|step| step.waiting_for == Some(Wait::Route))
        };
        (0..2000).take_while(|_| is_pending(&mut game)).count()
    };
    let (same, mixed) = (steps_until_routed(0.0), steps_until_routed(0.4));
    assert!(same > 5 && mixed < 3 * same, "{same} and {mixed} steps");
}

#[test]
fn among_many_sizes_a_body_still_takes_a_tight_gap_that_saves_it_a_detour() {
    for radius in [0.503, 0.51, 0.535] {
        // Each is over twice the size of the last, and so has a class of its own.
        let radii: Vec<f32> = (0..11).map(|i| radius * 2.1f32.powi(i - 9)).collect();
        let starts = radii.iter().map(|_| vec2(-8.0, 6.0));
        let mut game = Game::new(SteeringParams::new(radius, 4.0), starts).with_dt(0.05);
        for side in [-1.0, 1.0] {
            let level = game.steering.level_mut();
            level.add_segment([0.0, 1.01 * radius * side], [0.0, 40.0 * side]).unwrap();
        }
        // The last is too wide for the gap, and the tight one would share its class.
        let radius_of = |id: u64| if id == 10 { 1.5 * radius } else { radii[id as usize] };
        game.run(8.0, |agent| {
            agent.move_to(vec2(8.0, 6.0)).with_radius(radius_of(agent.id())).with_mask(0)
        });
        assert_eq!(game.moves()[9].status, Status::Arrived, "radius {radius}");
    }
}
