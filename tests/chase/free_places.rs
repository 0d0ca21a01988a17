//! On random levels, a free place to attack from is not left empty while a chaser waits that could
//! walk to it. The referee is a flood over a fine grid.

use crate::game::*;
use crate::stage::attackers;
use drove::SteeringParams;
use glam::{IVec2, Vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::HashSet;

const HALF_SIDE: f32 = 12.0;
/// A place is free if a body this many times as large would fit there, and could walk there.
const ROOMY: f32 = 1.5;

#[derive(Clone, Debug)]
struct Case {
    /// The centre of each, and half its size.
    blocks: Vec<([f32; 2], [f32; 2])>,
    radius: f32,
    /// In radii.
    reach: f32,
    stop_in_range: bool,
    count: usize,
    seed: u64,
}

fn cases() -> impl Strategy<Value = Case> {
    let blocks =
        prop::collection::vec(([-6f32..6.0, -6f32..6.0], [0.2f32..2.5, 0.2f32..2.5]), 0..7);
    (blocks, 0.25f32..0.6, 0.5f32..14.0, any::<bool>(), 4usize..40, 0u64..1000).prop_map(
        |(blocks, radius, reach, stop_in_range, count, seed)| Case {
            blocks,
            radius,
            reach,
            stop_in_range,
            count,
            seed,
        },
    )
}

/// A free place, and the waiting chaser that could walk to it.
fn place_left_free(case: &Case) -> Option<(Vec2, usize)> {
    let Case { radius, stop_in_range, .. } = *case;
    let reach = case.reach * radius;
    let mut game = Game::with_player(
        tuned(SteeringParams::ranged(radius, 10.0 * radius, reach), |p| {
            p.chase.stop_in_range = stop_in_range
        }),
        [],
    )
    .with_dt(0.05);
    game.enclose(HALF_SIDE);
    for (centre, half) in
        case.blocks.iter().map(|&(centre, half)| (Vec2::from(centre), Vec2::from(half)))
    {
        if (centre.abs() - half).max(Vec2::ZERO).length() > radius {
            game.block(centre - half, centre + half);
        }
    }
    let random = &mut fastrand::Rng::with_seed(case.seed);
    while game.positions.len() <= case.count {
        let at = scatter(random, HALF_SIDE);
        if game.fits(at) && game.positions.iter().all(|other| other.distance(at) > 2.0 * radius) {
            game.positions.push(at);
        }
    }
    game.run(35.0, horde);
    let attacking = attackers(&mut game, horde);
    let clear_of = |at: Vec2, id: usize| game.positions[id].distance(at) > (1.0 + ROOMY) * radius;
    let is_open = |at: Vec2| {
        game.clearance(at) > ROOMY * radius
            && clear_of(at, 0)
            && attacking.iter().all(|&id| clear_of(at, id))
    };
    let is_place = |at: Vec2| {
        at.length() < 2.0 * radius + reach - 0.25 * radius
            && (0..game.positions.len()).all(|id| clear_of(at, id))
            && game.steering.level().line_of_sight(at, Vec2::ZERO, radius)
    };
    let (cell, mut seen) = (0.5 * radius, HashSet::new());
    (1..=case.count).filter(|id| !attacking.contains(id)).find_map(|id| {
        let mut open = vec![(game.positions[id] / cell).round().as_ivec2()];
        while let Some(next) = open.pop() {
            let at = next.as_vec2() * cell;
            if seen.insert(next) && is_open(at) {
                if is_place(at) {
                    return Some((at, id));
                }
                open.extend(
                    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| next + step),
                );
            }
        }
        None
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_free_place_that_can_be_reached_is_taken(case in cases()) {
        prop_assert_eq!(place_left_free(&case), None);
    }
}
