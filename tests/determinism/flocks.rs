//! What must not change a flock: the order of the input, and the unit of length.

use crate::game::*;
use drove::{Steering, SteeringParams};
use glam::Vec3;

const COUNT: usize = 120;

/// Where two flocks and a hawk end up among solids and bounds, with all lengths times `unit`.
fn play(tuning: impl Fn(f32, f32) -> SteeringParams, unit: f32, shuffle: bool) -> Vec<Vec3> {
    let mut params = tuning(0.5 * unit, 4.0 * unit);
    (params.flight.enabled, params.fear.layers) = (true, 2);
    let mut steering = Steering::new(params).unwrap();
    let corner = Vec3::splat(unit);
    steering.set_soft_bounds(-18.0 * corner, 18.0 * corner).unwrap();
    steering.add_sphere(9.0 * corner, 3.0 * unit).unwrap();
    steering.add_box(-12.0 * corner, -8.0 * corner).unwrap();
    let starts = Flock::<3>::scattered(bird(), COUNT, 9.0, 1).positions;
    let mut game: Game<Vec3> = Game::on(steering, starts.iter().map(|&at| at * unit).collect());
    game.shuffled = shuffle;
    game.run(4.0, |agent| match agent.id() {
        0 => agent.with_layers(2).chase(1),
        id if id % 3 == 0 => agent.with_group(1).flock_to(15.0 * corner),
        _ => agent.flock(),
    });
    game.positions.iter().map(|&at| at / unit).collect()
}

fn starlings(radius: f32, max_speed: f32) -> SteeringParams {
    let mut params = SteeringParams::new(radius, max_speed);
    params.flock.nearest = Some(7);
    params
}

const TUNINGS: [fn(f32, f32) -> SteeringParams; 3] =
    [SteeringParams::new, starlings, SteeringParams::flock_mill];

#[test]
fn the_order_of_the_input_changes_no_bit() {
    for tuning in TUNINGS {
        assert!(play(tuning, 1.0, false) == play(tuning, 1.0, true));
    }
}

#[test]
fn the_unit_of_length_only_scales_the_paths() {
    for tuning in TUNINGS {
        let usual = play(tuning, 1.0, false);
        for unit in [128.0, 1.0 / 128.0] {
            let scaled = play(tuning, unit, false);
            assert!(usual.iter().zip(scaled).all(|(a, b)| a.distance(b) < 1e-3), "{unit}");
        }
    }
}
