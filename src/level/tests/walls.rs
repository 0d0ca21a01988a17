use super::*;

#[test]
fn no_move_within_the_planes_enters_a_wall() {
    for seed in 0..12 {
        let (level, rng) = (random_level(seed, 1.0), &mut Rng::with_seed(seed));
        let outlines = level.outlines();
        for _ in 0..300 {
            let (radius, travel) = (0.05 + 0.5 * rng.f32(), 3.0 * rng.f32());
            let centre = level.view().nearest_free(spot(rng, SIDE), radius).unwrap();
            let mut planes = Vec::new();
            level.view().planes(centre, radius, travel, &mut planes);
            assert!(planes.is_sorted_by_key(|plane| plane.room));
            let step = slide(Vec2::from_angle(7.0 * rng.f32()) * travel, &planes);
            for i in 0..=30 {
                let at = centre + step * (i as f32 / 30.0);
                assert!(brute_clearance(&outlines, at) > 0.995 * radius, "seed {seed}, {centre}");
            }
        }
    }
}

#[test]
fn a_free_run_ends_at_the_first_wall() {
    for seed in 0..12 {
        let (level, rng) = (random_level(seed, 1.0), &mut Rng::with_seed(seed));
        let outlines = level.outlines();
        for _ in 0..200 {
            let radius = 0.1 + 0.4 * rng.f32();
            let (from, to) =
                (level.view().nearest_free(spot(rng, SIDE), radius).unwrap(), spot(rng, SIDE));
            let share = level.view().free_run(from, to, radius);
            let clearance = |t: f32| brute_clearance(&outlines, from.lerp(to, t * share));
            assert!((0..=50).all(|i| clearance(i as f32 / 50.0) > 0.99 * radius), "seed {seed}");
            assert!(share == 1.0 || clearance(1.0) < 1.01 * radius, "seed {seed}");
        }
    }
}

#[test]
fn no_free_place_is_nearer_than_the_nearest_walkable() {
    for seed in 0..12 {
        let (level, rng) = (random_level(seed, 1.0), &mut Rng::with_seed(seed));
        for _ in 0..100 {
            let point = spot(rng, SIDE + 4.0) - 2.0;
            let found = level.nearest_walkable(point, 0.4).unwrap();
            assert!(level.view().is_free(found, 0.4));
            let nearer = found.distance(point) - 0.01;
            for _ in 0..if nearer > 0.0 { 200 } else { 0 } {
                let other = point + Vec2::from_angle(7.0 * rng.f32()) * nearer * rng.f32().sqrt();
                assert!(!level.view().is_free(other, 0.401), "seed {seed}, {point}");
            }
        }
    }
}

#[test]
fn seams_and_joints_raise_no_plane() {
    let mut level = Level::new();
    level.add_tiles(Tiles::new(70, 1, 1.0).with_open_outside(), |_, _| true).unwrap();
    level.add_polygon(block(v(69.5, -3.0), v(75.0, 1.0))).unwrap();
    level.add_polygon(block(v(75.0, 0.0), v(90.0, 1.0))).unwrap();
    for i in 10..1700 {
        let (centre, mut planes) = (v(i as f32 * 0.05, 1.39), Vec::new());
        level.view().planes(centre, 0.4, 0.3, &mut planes);
        assert!(planes.len() == 1 && planes[0].normal == Vec2::Y, "{centre}: {planes:?}");
        assert_eq!(level.view().free_run(centre, v(89.0, 1.39), 0.4), 1.0);
    }
}

#[test]
fn a_sight_line_does_not_slip_between_tiles_that_touch_at_a_corner() {
    let mut level = Level::new();
    level.add_tiles(Tiles::new(2, 2, 1.0), |column, row| column != row).unwrap();
    assert!(!level.line_of_sight([0.5, 0.5], [1.5, 1.5], 0.0));
}

#[test]
fn only_a_centre_in_a_solid_or_on_a_wall_has_a_way_out() {
    let mut level = Level::new();
    level.add_polygon((0..100).map(|i| Vec2::from_angle(i as f32 * 0.0628) * 2.0)).unwrap();
    level.add_segment([5.0, -1.0], [5.0, 1.0]).unwrap();
    let view = level.view();
    let way_out = |at, radius| view.buries(at).then(|| view.way_out(at, radius, &[])).flatten();
    assert!(way_out(v(1.0, 0.0), 0.5).unwrap().distance(v(2.5, 0.0)) < 0.1);
    assert!((way_out(v(5.0, 0.0), 0.5).unwrap().distance(v(5.0, 0.0)) - 0.5).abs() < 0.01);
    assert_eq!(way_out(v(2.1, 0.0), 0.5), None);
    assert_eq!(way_out(v(-1.9, -1.9), 0.5), None);
}

#[test]
fn patrol_points_stay_on_the_near_bank_and_out_of_the_rock() {
    let mut level = Level::new();
    level.add_bounds([-40.0, -40.0], [40.0, 40.0]).unwrap();
    level.add_polygon(block(v(0.0, -50.0), v(2.0, 50.0))).unwrap();
    level.add_circle([-15.0, 0.0], 6.0).unwrap();
    for (i, centre) in (0..200).zip([v(-15.0, 0.0), v(8.0, 0.0)].into_iter().cycle()) {
        let point = level.random_reachable(v(-30.0, 0.0), centre, 20.0, 0.4, i).unwrap();
        assert!(
            point.x < 0.0 && level.view().is_free(point, 0.4) && point.distance(centre) <= 20.0
        );
    }
    assert_eq!(level.random_reachable(v(-30.0, 0.0), v(30.0, 0.0), 5.0, 0.4, 0), None);
}
