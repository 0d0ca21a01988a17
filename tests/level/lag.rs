//! One long frame in a large crowd.

use drove::{Agent, Status, Steering, SteeringParams};
use glam::{Vec2, vec2};

const DT: f32 = 1.0 / 60.0;

/// The mean distance that 100 marchers cover in each of `steps`, after half a second of marching.
fn strides<const N: usize>(think_budget: u32, steps: [f32; N]) -> [f32; N] {
    let mut steering = Steering::new(SteeringParams::new(0.4, 4.0)).unwrap();
    steering.set_think_budget(think_budget);
    let mut at: Vec<Vec2> =
        (0..100).map(|i| vec2((i % 10) as f32, (i / 10) as f32) * 2.0).collect();
    let mut step = |dt: f32| {
        let agents = (0..).zip(&at).map(|(id, &at)| Agent::new(id, at).move_to(vec2(900.0, at.y)));
        let moves = steering.step(agents, dt).unwrap();
        assert!(moves.iter().all(|step| step.status == Status::Moving));
        at.iter_mut().zip(moves).for_each(|(at, step)| *at += step.velocity * dt);
        moves.iter().map(|step| step.velocity.x * dt).sum::<f32>() / 100.0
    };
    (0..30).for_each(|_| _ = step(DT));
    steps.map(step)
}

#[test]
fn a_large_crowd_sits_out_a_lag_frame_and_marches_on() {
    let strides = strides::<40>(50, std::array::from_fn(|step| if step == 0 { 1.0 } else { DT }));
    assert!(strides[0] <= 1.01 * 4.0 * DT && strides[39] > 0.95 * 4.0 * DT, "{strides:?}");
}

#[test]
fn a_small_crowd_and_a_steady_slow_rate_lose_no_ground() {
    assert!(strides(100, [1.0])[0] > 3.8);
    // Only the first is a lag frame. The crowd then gathers speed as it would from rest.
    assert!(strides(50, [1.0; 8])[7] > 3.8);
}
