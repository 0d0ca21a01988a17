//! The pure behaviours, against values worked out by hand and over whole journeys.

use drove::behaviour::*;
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::{FRAC_PI_6, PI};

/// The rounding allowed in a value of a few units.
const ROUNDING: f32 = 1e-4;
const DT: f32 = 1.0 / 60.0;
const FRAME_TIMES: [f32; 4] = [1.0 / 240.0, DT, 0.1, 0.25];

#[track_caller]
fn assert_near<const N: usize>(found: impl Into<[f32; N]>, expected: [f32; N]) {
    let found = found.into();
    let near = (0..N).all(|axis| (found[axis] - expected[axis]).abs() <= ROUNDING);
    assert!(near, "found {found:?}, expected {expected:?}");
}

/// Brakes at 2 on the continuous curve, so that the speed with d to go is 2 * sqrt(d).
fn gentle(max_speed: f32) -> Pace {
    Pace::new(max_speed, 2.0, 0.0)
}

#[test]
fn seek_and_flee_go_opposite_ways_at_full_speed() {
    // The offset (2, 3, 6) has length 7, so a speed of 14 doubles it.
    let (here, there) = (Vec3::ONE, vec3(3.0, 4.0, 7.0));
    assert_near(seek(here, there, 14.0), [4.0, 6.0, 12.0]);
    assert_near(flee(here, there, 14.0), [-4.0, -6.0, -12.0]);
    assert_eq!(seek(here, here, 14.0), Vec3::ZERO);
}

#[test]
fn arrive_follows_the_braking_curve() {
    // v² = 2ad = 2 * 2 * 25, so v = 10, along (3, 4) / 5.
    let target = vec2(15.0, 20.0);
    assert_near(arrive(Vec2::ZERO, target, gentle(99.0)), [6.0, 8.0]);
    assert_near(arrive(Vec2::ZERO, target, gentle(5.0)), [3.0, 4.0]);
    // In frames of a second, speeds of 6, 4 and 2 cover 12.
    let pace = Pace::new(99.0, 2.0, 1.0);
    assert_near(arrive(Vec2::ZERO, vec2(12.0, 0.0), pace), [6.0, 0.0]);
}

#[test]
fn arrive_stops_on_the_spot_at_any_frame_rate() {
    /// The last frame lands exactly, which can take an eighth more braking.
    const LANDING: f32 = 1.13;
    for dt in FRAME_TIMES {
        let (mut position, target, mut speed) = (Vec2::ZERO, vec2(7.3, 0.0), 4.0);
        for _ in 0..(3.0 / dt) as usize {
            let velocity = arrive(position, target, Pace::new(4.0, 8.0, dt));
            assert!(velocity.x >= -ROUNDING && speed - velocity.x <= 8.0 * dt * LANDING);
            (position, speed) = (position + velocity * dt, velocity.x);
        }
        assert_eq!((position, speed), (target, 0.0), "at dt {dt}");
    }
}

#[test]
fn pursue_takes_the_earliest_true_intercept() {
    // After 2 s the target is at (4, 6, 12), which is 14 away: 2 s at speed 7.
    let wanted = pursue(Vec3::ZERO, vec3(2.0, 6.0, 8.0), vec3(1.0, 0.0, 2.0), 7.0);
    assert_near(wanted, [2.0, 3.0, 6.0]);
    // A faster target on the line y = 4 passes (3, 4), which is 5 away, after 1 s.
    let wanted = pursue(Vec2::ZERO, vec2(13.0, 4.0), vec2(-10.0, 0.0), 5.0);
    assert_near(wanted, [3.0, 4.0]);
    // At equal speeds the quadratic degenerates. They meet at (3, 4) after 1 s.
    let wanted = pursue(Vec2::ZERO, vec2(6.0, 0.0), vec2(-3.0, 4.0), 5.0);
    assert_near(wanted, [3.0, 4.0]);
}

#[test]
fn pursue_still_leads_a_target_that_it_cannot_catch() {
    // Covering 15 takes 3 s, by when the target is at (15, 36), along (5, 12) / 13.
    let wanted = pursue(Vec2::ZERO, vec2(15.0, 0.0), vec2(0.0, 12.0), 5.0);
    assert_near(wanted, [25.0 / 13.0, 60.0 / 13.0]);
}

#[test]
fn evade_runs_from_where_the_threat_will_be_but_never_at_it() {
    // They could meet in 20 / (5 + 15) = 1 s, when the threat is at (20, 15).
    let wanted = evade(Vec2::ZERO, vec2(20.0, 0.0), vec2(0.0, 15.0), 5.0);
    assert_near(wanted, [-4.0, -3.0]);
    let wanted = evade(Vec2::ZERO, Vec2::X, vec2(-900.0, 0.0), 5.0);
    assert_near(wanted, [-5.0, 0.0]);
}

#[test]
fn offset_pursuit_adds_arrival_to_the_leaders_velocity() {
    // The place is (0, 4), so it closes at 2 * sqrt(4), or at the 3 that a top speed of 5 leaves.
    let (leader, velocity, offset) = (vec2(2.0, 5.0), vec2(4.0, 0.0), vec2(-2.0, -1.0));
    let wanted = |top| offset_pursuit(Vec2::ZERO, leader, velocity, offset, gentle(top));
    assert_near(wanted(9.0), [4.0, 4.0]);
    assert_near(wanted(5.0), [4.0, 3.0]);
}

#[test]
fn an_escort_settles_into_its_place_with_no_lag() {
    for dt in FRAME_TIMES {
        let (mut escort, mut leader) = (vec2(-5.0, 6.0), Vec2::ZERO);
        let (velocity, offset, pace) = (vec2(2.0, 0.0), vec2(-1.0, -1.0), Pace::new(4.0, 8.0, dt));
        for _ in 0..(6.0 / dt) as usize {
            escort += offset_pursuit(escort, leader, velocity, offset, pace) * dt;
            leader += velocity * dt;
        }
        assert_near(escort - leader, [-1.0, -1.0]);
    }
}

#[test]
fn interpose_makes_for_a_share_of_the_way_from_the_ward() {
    // A quarter of the way from (1, 4) to (9, 4) is (3, 4).
    let wanted = interpose(Vec2::ZERO, vec2(1.0, 4.0), vec2(9.0, 4.0), 0.25, gentle(1.0));
    assert_near(wanted, [0.6, 0.8]);
}

#[test]
fn hide_picks_the_nearest_spot_and_flees_without_one() {
    // From the origin, the spots are (0, 10 + 9 + 1) and (6, 8) * 1.5. The agent is nearer the
    // first centre, but 4 from the second spot.
    let rocks = [(vec2(0.0, 10.0), 9.0), (vec2(6.0, 8.0), 4.0)];
    let agent = vec2(5.0, 12.0);
    assert_near(hide(agent, Vec2::ZERO, rocks, 1.0, gentle(13.0)), [4.0, 0.0]);
    let useless = [(Vec2::X, 2.0), (Vec2::NAN, 1.0)];
    assert_near(hide(agent, Vec2::ZERO, useless, 1.0, gentle(13.0)), [5.0, 12.0]);
}

#[test]
fn wander_keeps_its_speed_and_turns_smoothly_even_after_a_year() {
    // Half a turn in an interval of 2 s, eased with a peak slope of 1.5.
    let most = 1.5 * PI / 2.0 * DT + 10.0 * ROUNDING;
    for (seed, start) in [(0, -30.0), (1, 0.0), (u64::MAX, 3.2e7)] {
        let time = |frame: u32| start + f64::from(frame) / 60.0;
        for frame in 0..6000 {
            let [a, b] = [frame, frame + 1].map(|f| wander::<Vec2, 2>(seed, time(f), 2.0, 1.0));
            let [c, d] = [frame, frame + 1].map(|f| wander::<Vec3, 3>(seed, time(f), 2.0, 1.0));
            assert_near([a.length(), c.length()], [1.0, 1.0]);
            assert!(a.distance(b) <= most && c.distance(d) <= most);
        }
    }
}

#[test]
fn wander_favours_no_direction() {
    // On the sphere each coordinate has mean 0 and mean square 1/3; on the circle, 0 and 1/2.
    const SEEDS: u64 = 10_000;
    /// Four standard errors of the widest of those means.
    const SAMPLING: f32 = 0.03;
    let mean = |of: &dyn Fn(u64) -> Vec3| (0..SEEDS).map(of).sum::<Vec3>() / SEEDS as f32;
    let deep = |seed| -> Vec3 { wander(seed, 5.0, 2.0, 1.0) };
    let flat = |seed| wander::<Vec2, 2>(seed, 5.0, 2.0, 1.0).extend(0.0);
    assert!(mean(&deep).abs_diff_eq(Vec3::ZERO, SAMPLING));
    assert!(mean(&flat).abs_diff_eq(Vec3::ZERO, SAMPLING));
    assert!(mean(&|seed| deep(seed) * deep(seed)).abs_diff_eq(Vec3::ONE / 3.0, SAMPLING));
    assert!(mean(&|seed| flat(seed) * flat(seed)).abs_diff_eq(vec3(0.5, 0.5, 0.0), SAMPLING));
}

#[test]
fn follow_path_aims_a_look_ahead_away_and_brakes_for_the_end() {
    // A circle of 5 about (2, 3) leaves the x axis at (6, 0). The 5 to there, 4 to the corner and
    // 16 more make 25 to go, so the speed is 10.
    let path = [Vec2::ZERO, vec2(10.0, 0.0), vec2(10.0, -16.0)];
    let (wanted, _) = follow_path(vec2(2.0, 3.0), &path, PathProgress::START, 5.0, gentle(99.0));
    assert_near(wanted, [8.0, -6.0]);
}

#[test]
fn a_fast_follower_never_turns_back_for_a_skipped_waypoint() {
    let path: Vec<Vec2> = (0..30).map(|i| vec2(i as f32 * 100.0, 0.0)).collect();
    // The pace is told the frame time, or is not and so looks only 1 ahead.
    for (dt, told) in [(DT, DT), (0.25, 0.25), (1.0, 1.0), (DT, 0.0), (0.7, 0.0)] {
        let (mut position, mut progress) = (Vec2::ZERO, PathProgress::START);
        while position.x < 2800.0 {
            let velocity;
            (velocity, progress) =
                follow_path(position, &path, progress, 1.0, Pace::new(300.0, 3000.0, told));
            assert!(velocity.x > 0.0, "turned back at {position}, dt {dt}");
            position += velocity * dt;
        }
    }
}

#[test]
fn a_path_that_crosses_repeats_and_retraces_itself_is_walked_in_order() {
    let path = [(0, 0), (10, 0), (10, 0), (10, 5), (5, 5), (5, -5), (5, 0), (0, 0)];
    let path = path.map(|(x, y)| vec2(x as f32, y as f32));
    for dt in FRAME_TIMES {
        let (mut position, mut progress, mut passed) = (path[0], PathProgress::START, 0);
        for _ in 0..(15.0 / dt) as usize {
            while (path.get(passed)).is_some_and(|next| next.distance(position) <= 1.0 + ROUNDING) {
                passed += 1;
            }
            let velocity;
            (velocity, progress) =
                follow_path(position, &path, progress, 1.0, Pace::new(4.0, 8.0, dt));
            position += velocity * dt;
        }
        assert_eq!((passed, progress.waypoint()), (8, 7), "at dt {dt}");
        assert_near(position, [0.0, 0.0]);
    }
}

#[test]
fn follow_loop_laps_a_figure_of_eight_at_full_speed() {
    // A lap is 50 + 40 + 50 + 40 = 180, so 100 s at speed 10 is five laps and a bit over half.
    let eight = [Vec2::ZERO, vec2(30.0, 40.0), vec2(30.0, 0.0), vec2(0.0, 40.0)];
    let (mut position, mut progress, mut legs) = (eight[0], PathProgress::START, vec![0]);
    for _ in 0..6000 {
        let velocity;
        (velocity, progress) =
            follow_loop(position, &eight, progress, 0.5, Pace::new(10.0, 1.0, DT));
        assert_near([velocity.length()], [10.0]);
        position += velocity * DT;
        legs.push(progress.waypoint());
    }
    legs.dedup();
    assert_eq!(legs, (0..23).map(|leg| leg % 4).collect::<Vec<_>>());
}

#[test]
fn empty_paths_and_stale_progress_are_harmless() {
    let stale = PathProgress::from_waypoint(usize::MAX);
    let follow = |path: &[Vec2]| follow_path(Vec2::ZERO, path, stale, 1.0, gentle(1.0));
    assert_eq!(follow(&[]), (Vec2::ZERO, stale));
    assert_near(follow(&[Vec2::X, vec2(0.0, 9.0)]).0, [0.0, 1.0]);
    let tiny = [Vec2::X, Vec2::Y];
    assert_near(follow_loop(Vec2::ZERO, &tiny, stale, 5.0, gentle(1.0)).0, [0.0, 0.0]);
}

#[test]
fn follow_loop_goes_to_a_lone_waypoint_and_stays() {
    let (mut position, post) = (Vec2::ZERO, [vec2(3.0, 4.0)]);
    for _ in 0..200 {
        let pace = Pace::new(4.0, 8.0, DT);
        position += follow_loop(position, &post, PathProgress::START, 1.0, pace).0 * DT;
    }
    assert_near(position, [3.0, 4.0]);
}

#[test]
fn follow_flow_field_reads_ahead_unless_the_field_ends() {
    // In half a second it is at (3, 4), where a whirlpool points along (-4, 3).
    let (here, velocity) = (vec2(3.0, 0.0), vec2(0.0, 8.0));
    assert_near(follow_flow_field(here, velocity, Vec2::perp, 0.5, 10.0), [-8.0, 6.0]);
    let walled = |at: Vec2| if at.y > 1.0 { Vec2::ZERO } else { Vec2::X };
    assert_near(follow_flow_field(here, velocity, walled, 0.5, 10.0), [10.0, 0.0]);
}

#[test]
fn follow_wall_edges_towards_its_distance() {
    // At 1 of the 4 wanted, it goes 3/4 outwards for each 1 along: a 3, 4, 5 triangle.
    let wanted = follow_wall(Vec2::Y, vec2(1.0, -1.0), [Vec2::ZERO], 4.0, 5.0);
    assert_near(wanted, [4.0, 3.0]);
    // Head-on in 3D, it stays level: left of -x, with y up, is +z.
    let wanted = follow_wall(Vec3::X, -Vec3::X, [Vec3::ZERO], 1.0, 5.0);
    assert_near(wanted, [0.0, 0.0, 5.0]);
}

#[test]
fn a_wall_follower_laps_a_room_either_way_without_touching() {
    for way in [1f32, -1.0] {
        let (mut at, mut velocity, mut swept) = (vec2(0.0, -4.0), Vec2::X * way, 0.0);
        for _ in 0..1200 {
            let walls = [at.with_x(5.0), at.with_x(-5.0), at.with_y(5.0), at.with_y(-5.0)];
            velocity = follow_wall(at, velocity, walls, 1.0, 4.0);
            swept += at.angle_to(at + velocity * DT) * way;
            at += velocity * DT;
            assert!((3.0..4.5).contains(&at.abs().max_element()), "at {at}");
        }
        // 80 travelled, on laps of about 32.
        assert!(swept > 4.0 * PI);
    }
}

#[test]
fn contain_rises_through_the_margin_on_every_axis() {
    // A quarter into the margin at low x, and half into it at high z.
    let (low, high) = (Vec3::ZERO, Vec3::splat(20.0));
    assert_near(contain(vec3(3.0, 9.0, 18.0), low, high, 4.0, 8.0), [2.0, 0.0, -4.0]);
    assert_near(contain(vec3(9.0, 99.0, 9.0), low, high, 0.0, 8.0), [0.0, -8.0, 0.0]);
    let open = Vec3::INFINITY;
    assert_near(contain(vec3(3.0, 99.0, 99.0), low, open, 4.0, 8.0), [2.0, 0.0, 0.0]);
    assert_eq!(contain(Vec3::ONE, high, low, 4.0, 8.0), Vec3::ZERO);
}

#[test]
fn queue_brakes_for_the_first_neighbour_in_the_way() {
    // (8, 3) is 5 from (4, 0), which leaves 4 clear and a speed of 4. The rest are behind or wide.
    let others = [vec2(-1.0, 0.0), vec2(8.0, 3.0), vec2(3.0, 6.0), Vec2::ZERO];
    assert_near(queue(Vec2::ZERO, vec2(50.0, 0.0), others, 5.0, gentle(9.0)), [4.0, 0.0]);
}

#[test]
fn a_queue_from_all_sides_never_deadlocks() {
    let start = |i: u8| Vec2::from_angle(f32::from(i)) * (4.0 + f32::from(i) * 0.1);
    let mut waiting: Vec<Vec2> = (0..12).map(start).collect();
    let pace = Pace::new(2.0, 8.0, DT);
    for _ in 0..1800 {
        let step = |&at: &Vec2| at + queue(at, Vec2::ZERO, &waiting, 1.0, pace) * DT;
        waiting = (waiting.iter().map(step)).filter(|at| at.length() > 0.1).collect();
    }
    assert_eq!(waiting, Vec::<Vec2>::new());
}

#[test]
fn match_velocity_closes_the_difference_at_a_limited_rate() {
    // The difference (6, 8) has length 10, of which 20 * 0.25 is half.
    let (own, other) = (Vec2::ONE, vec2(7.0, 9.0));
    assert_near(match_velocity(own, other, 20.0, 0.25), [4.0, 5.0]);
    assert_eq!(match_velocity(own, other, f32::INFINITY, DT), other);
}

#[test]
fn face_turns_the_short_way_at_a_limited_rate() {
    // 30 degrees clockwise from +x is (sqrt(3) / 2, -1 / 2).
    let cosine = 3f32.sqrt() / 2.0;
    let turn = |target, rate| face(Vec2::ONE, Vec2::X, target, rate, 1.0);
    assert_near(turn(vec2(0.0, -9.0), FRAC_PI_6), [cosine, -0.5]);
    assert_near(turn(vec2(-2.0, 5.0), 7.0), [-0.6, 0.8]);
    assert_near(turn(Vec2::ONE, 7.0), [1.0, 0.0]);
    let about_turn = face(Vec3::ZERO, Vec3::X, -Vec3::X, FRAC_PI_6, 1.0);
    assert_near(about_turn, [cosine, 0.0, -0.5]);
}

#[test]
fn blend_weighted_sums_and_then_limits() {
    // 2 * (3, 0) + 0.5 * (0, 16) = (6, 8), of length 10.
    let wishes = [(vec2(3.0, 0.0), 2.0), (Vec2::NAN, 1.0), (vec2(0.0, 16.0), 0.5)];
    assert_near(blend_weighted(wishes, f32::INFINITY), [6.0, 8.0]);
    assert_near(blend_weighted(wishes, 5.0), [3.0, 4.0]);
}

#[test]
fn blend_by_priority_spends_the_speed_in_order() {
    // (3, 4) spends 5 of 7, which leaves 2 for the next and none for the last.
    let wishes = [vec2(3.0, 4.0), Vec2::NAN, vec2(-9.0, 0.0), Vec2::Y];
    assert_near(blend_by_priority(wishes, 7.0), [1.0, 4.0]);
}

/// Every behaviour that takes a top speed, fed from two supplies of values.
fn all_velocities<const N: usize>(
    vector: &mut dyn FnMut() -> [f32; N],
    length: &mut dyn FnMut() -> f32,
    [speed, time]: [f32; 2],
) -> [[f32; N]; 16] {
    let (v, l) = (vector, length);
    let pace = Pace::new(speed, l(), time);
    let progress = follow_path(v(), &[v(), v(), v()], PathProgress::START, l(), pace).1;
    let flow = v();
    [
        seek(v(), v(), speed),
        flee(v(), v(), speed),
        arrive(v(), v(), pace),
        pursue(v(), v(), v(), speed),
        evade(v(), v(), v(), speed),
        offset_pursuit(v(), v(), v(), v(), pace),
        interpose(v(), v(), v(), time, pace),
        hide(v(), v(), [(v(), l()), (v(), l())], l(), pace),
        wander(1, time.into(), time.abs().sqrt(), speed),
        follow_path(v(), &[v(), v(), v()], progress, l(), pace).0,
        follow_loop(v(), &[v(), v()], progress, l(), pace).0,
        follow_flow_field(v(), v(), |_| flow, time, speed),
        follow_wall(v(), v(), [v(), v()], l(), speed),
        contain(v(), v(), v(), l(), speed),
        queue(v(), v(), [v(), v()], l(), pace),
        blend_by_priority([v(), v(), v()], speed),
    ]
}

#[test]
fn a_change_of_unit_scales_every_result_exactly() {
    let results = |seed: u64, unit: f32| {
        let [mut a, mut b] = [seed, !seed].map(fastrand::Rng::with_seed);
        let mut vector = || [(); 3].map(|()| (a.f32() - 0.5) * 20.0 * unit);
        let found = all_velocities(&mut vector, &mut || b.f32() * 5.0 * unit, [4.0 * unit, DT]);
        found.map(|velocity| Vec3::from(velocity) / unit)
    };
    for seed in 0..500 {
        assert_eq!(results(seed, 128.0), results(seed, 1.0));
        assert_eq!(results(seed, 1.0 / 128.0), results(seed, 1.0));
    }
}

fn extreme(random: &mut fastrand::Rng) -> f32 {
    const EDGES: [f32; 8] = [0.0, 1e-45, 1e-19, 1.0, 1e15, f32::MAX, f32::INFINITY, f32::NAN];
    let size = match random.u8(..8) {
        0 => f32::from_bits(random.u32(..)),
        1 | 2 => EDGES[random.usize(..EDGES.len())],
        3 => 0.0,
        _ => 10f32.powi(random.i32(-24..16)) * random.f32(),
    };
    if random.u8(..5) == 0 { -size } else { size }
}

fn survives_extremes<const N: usize>() {
    /// Speeds too small to square cannot be held to a limit.
    const UNDERFLOW: f64 = 1e-18;
    let length = |v: [f32; N]| v.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
    let [mut a, mut b] = [1, 2].map(fastrand::Rng::with_seed);
    let mut v = || [(); N].map(|()| extreme(&mut a));
    let mut x = || extreme(&mut b);
    for _ in 0..50_000 {
        let [speed, time] = [x(), x()];
        let most = f64::from(speed.max(0.0)) * f64::from(1.0 + ROUNDING) + UNDERFLOW;
        let found = all_velocities(&mut v, &mut x, [speed, time]).map(length);
        let safe = |found: &f64| found.is_finite() && *found <= most;
        assert!(found.iter().all(safe), "{found:?} for a speed of {speed}");
        assert!(safe(&length(blend_weighted([(v(), x()), (v(), x())], speed))));
        assert!(length(match_velocity(v(), v(), x(), x())).is_finite());
        let facing = length(face(v(), v(), v(), x(), x()));
        assert!(facing == 0.0 || (facing - 1.0).abs() < f64::from(ROUNDING));
    }
}

#[test]
fn extreme_floats_give_finite_results_within_the_top_speed() {
    survives_extremes::<2>();
    survives_extremes::<3>();
}
