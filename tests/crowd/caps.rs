//! Caps on work bite only in a crush, and then keep what is nearest.

use crate::game::*;
use drove::{Agent, Kind, Steering, SteeringParams};
use glam::{Vec2, Vec3};

/// Points spread evenly through a ball.
fn ball(count: usize, radius: f32, seed: u64) -> Vec<Vec3> {
    let mut random = fastrand::Rng::with_seed(seed);
    let cube = std::iter::repeat_with(|| Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0)));
    cube.filter(|at| at.length() < 1.0).map(|at| at * radius).take(count).collect()
}

/// A flock that takes up its new heading at once.
fn prompt() -> SteeringParams {
    tuned(classic(), |p| (p.flock.noise, p.flock.response_time) = (0.0, 0.0))
}

/// The velocities that one step gives to flockers at these points, and how many were capped.
fn flock(params: SteeringParams, at: &[Vec3]) -> (Vec<Vec3>, usize) {
    let mut steering = Steering::new(params).unwrap();
    let agents = (0..).zip(at).map(|(id, &at)| Agent::new(id, at).with_velocity(Vec3::X).flock());
    let velocities = steering.step(agents, DT).unwrap().iter().map(|step| step.velocity).collect();
    (velocities, steering.counters().capped)
}

#[test]
fn the_cap_on_work_in_a_pile_is_counted_and_spares_ordinary_crowds() {
    let capped = |spacing| {
        let mut game = Game::with_player(usual(), block(2500, Vec2::X * 90.0, spacing, 3));
        game.step(horde);
        game.steering.counters().capped
    };
    assert_eq!(capped(1.0), 0);
    assert_in!(capped(0.001), 1..);
}

#[test]
fn a_crowd_on_another_floor_changes_nothing_however_high_it_is() {
    let floor =
        |height: f32| ball(500, 10.0, height as u64).into_iter().map(move |at| at.with_y(height));
    let (alone, _) = flock(prompt(), &floor(0.0).collect::<Vec<_>>());
    for height in [4.0, 20.0, 500.0] {
        let (both, capped) = flock(prompt(), &floor(0.0).chain(floor(height)).collect::<Vec<_>>());
        assert_eq!(capped, 0);
        for (&alone, beneath) in alone.iter().zip(both) {
            assert_near!(alone, beneath, 1e-2);
        }
    }
}

#[test]
fn a_siege_of_rats_and_ogres_meets_no_cap() {
    let mut game = Game::with_player(SteeringParams::new(0.1, 4.0), block(400, Vec2::X, 1.8, 2));
    let ogre = game.steering.add_kind(SteeringParams::new(0.8, 3.0)).unwrap();
    let order =
        |unit: Unit| horde(unit.with_kind(if unit.id() % 4 == 3 { ogre } else { Kind::DEFAULT }));
    game.watch(8.0, order, |game| assert_eq!(game.steering.counters().capped, 0));
}

#[test]
fn a_flock_too_large_to_see_whole_still_parts_from_its_nearest() {
    let mut params = tuned(prompt(), |p| p.flight.enabled = true);
    (params.flock.separation_radius, params.flock.alignment_radius) = (1.5, 1.5);
    params.flock.cohesion_weight = 0.0;
    let at = ball(4000, 14.0, 3);
    let [(exact, none), (settled, some)] =
        [1.5, 40.0].map(|radius| flock(tuned(params, |p| p.flock.cohesion_radius = radius), &at));
    assert!(none == 0 && some > 2000, "{none} and {some} were capped");
    for (exact, settled) in exact.into_iter().zip(settled) {
        assert_near!(exact, settled, 1e-2);
    }
}

#[test]
fn far_stragglers_do_not_cost_a_flock_its_nearest_seven() {
    let mut params = tuned(prompt(), |p| (p.flight.enabled, p.flock.nearest) = (true, Some(7)));
    (params.flock.alignment_radius, params.flock.cohesion_radius) = (1000.0, 1000.0);
    params.flock.view_angle = std::f32::consts::TAU;
    for seed in 0..6 {
        let mut at = ball(1500, 23.0, seed);
        let (alone, _) = flock(params, &at);
        at.extend(ball(10, 1.0, 100 + seed).into_iter().map(|way| way.normalize() * 70.0));
        let misled = alone.iter().zip(flock(params, &at).0).filter(|(a, b)| a.distance(*b) > 0.01);
        // Ties go by place in the order, which the stragglers shift.
        assert_in!(misled.count(), ..3);
    }
}

#[test]
fn thinking_seldom_does_not_depend_on_who_else_is_in_the_world() {
    let seldom = tuned(classic(), |p| p.crowd.think_interval = 0.2);
    let [alone, in_company] = [1, 2].map(|count| {
        let mut game = Game::new(seldom, [Vec2::ZERO, Vec2::splat(900.0)].into_iter().take(count));
        let solid = game.steering.add_kind(usual()).unwrap();
        game.run(1.0, |unit| match unit.id() {
            0 => unit.move_to(Vec2::new(9.0, 2.0)),
            _ => unit.with_kind(solid),
        });
        game.positions[0]
    });
    assert_eq!(alone, in_company);
}

#[test]
fn the_counters_say_which_cap_bit() {
    let counters = |spacing, dt| {
        let mut game = Game::new(usual(), block(400, Vec2::ZERO, spacing, 3)).with_dt(dt);
        game.step(idle);
        game.steering.counters()
    };
    let (pile, long_step) = (counters(0.01, DT), counters(1.0, 2.0));
    assert_eq!((pile.piled, pile.capped), (400, 400 + pile.capped_contacts));
    assert_in!(long_step.capped_contacts, 1..);
    assert_eq!(long_step.capped, long_step.capped_contacts);
}

#[test]
fn a_horde_of_mixed_sizes_in_a_dungeon_meets_no_cap() {
    // Rooms 14 wide, with doors 3 wide between them.
    let solid = |x: usize, y: usize| {
        x.is_multiple_of(15) && !(6..9).contains(&(y % 15))
            || y.is_multiple_of(15) && !(6..9).contains(&(x % 15))
    };
    let spot =
        |i: usize| [i % 48, i / 48].map(|i| (i / 8 * 15) as f32 + 2.0 + 1.7 * (i % 8) as f32);
    let mut game = Game::new(usual(), (0..2000).map(|i| Vec2::from(spot(i)))).with_dt(1.0 / 30.0);
    game.steering.level_mut().add_tiles(drove::Tiles::new(91, 91, 1.0), solid).unwrap();
    game.target = Some(Vec2::new(52.85, 52.85));
    let order = |u: Unit| u.with_radius([0.2, 0.3, 0.4, 0.4, 0.8][index(&u) % 5]).chase(TARGET);
    game.watch(16.0, order, |game| {
        assert_eq!(game.steering.counters().capped, 0, "{:?}", game.steering.counters())
    });
}
