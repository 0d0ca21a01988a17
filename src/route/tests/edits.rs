use super::*;

#[test]
fn either_winding_gives_the_same_path_from_inside_or_out() {
    let mut corners = block(v(-2.0, -2.0), v(2.0, 2.0)).to_vec();
    let walk = |corners: &[Vec2]| {
        let (mut level, mut crowd) = (Level::new(), Crowd::default());
        level.add_polygon(corners).unwrap();
        crowd.add(v(-6.0, 0.0), v(6.0, 0.0), 0.5, 0.07);
        crowd.add(Vec2::ZERO, v(6.0, 0.0), 0.5, 0.07);
        let midway = crowd.run(&level, 60);
        assert!(!level.view().covers(midway[1]));
        crowd.run(&level, 240);
        assert!(crowd.all_arrived());
        midway
    };
    let forward = walk(&corners);
    corners.reverse();
    corners.push(corners[0]);
    assert_eq!(forward, walk(&corners));
}

#[test]
fn an_obstacle_added_and_removed_leaves_no_trace() {
    let level = random_level(2, 1.0);
    let mut haunted = level.clone();
    let grid = haunted.outlines::<Vec2>()[0].0;
    let mut crowd = random_crowd(&level, 2, 0.3, 0.1, 1.0);
    let mut twin = crowd.clone();
    for step in 0..100 {
        let ghost = haunted.add_polygon(block(v(5.0, 5.0), v(90.0, 20.0))).unwrap();
        assert!(haunted.remove(ghost));
        let was = haunted.tile(grid, step % 20, 7).unwrap().solid;
        for solid in [!was, was] {
            haunted.set_tile(grid, step % 20, 7, solid).unwrap();
        }
        assert_eq!(crowd.run(&level, 1), twin.run(&haunted, 1));
    }
}

#[test]
fn extreme_numbers_cause_no_panic_and_no_hang() {
    const NUMBERS: [f32; 14] = [
        0.0,
        -0.0,
        1e-30,
        1e-12,
        0.4,
        1.0,
        -3.0,
        7.0,
        1e4,
        -1e9,
        1e15,
        -1e15,
        f32::NAN,
        f32::INFINITY,
    ];
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut number = || NUMBERS[rng.usize(..NUMBERS.len())];
        let mut point = || v(number(), number());
        let (mut level, mut crowd) =
            (Level::new(), Crowd { budget: Some(5000), ..Crowd::default() });
        let _ = level.add_segment(point(), point());
        let _ = level.add_circle(point(), point().x);
        let _ = level.add_polygon([point(), point(), point(), point()]);
        let _ = level.add_area([point(), point(), point(), point()], 1);
        let _ = level.add_link(point(), point(), point().x, 0);
        let _ = level.add_bounds(point(), point());
        let tiles = Tiles::new(9, 9, point().x).with_origin(point());
        let tiles = if seed % 2 == 0 { tiles.with_open_outside() } else { tiles };
        let _ = level.add_tiles(tiles, |column, row| (column * row) % 3 == 1);
        for _ in 0..4 {
            let (from, to, Vec2 { x: radius, y: within }) = (point(), point(), point());
            let _ = level.line_of_sight(from, to, radius);
            let found = [
                level.nearest_walkable(from, radius),
                level.next_waypoint(from, to, radius),
                level.random_reachable(from, to, within, radius, seed),
                level.cast(from, to, radius).map(|hit| hit.position + hit.normal),
                level.route_length(from, to, radius).map(Vec2::splat),
            ];
            assert!(found.iter().flatten().all(|point| point.is_finite()), "seed {seed}");
            if plane::usable(from) && plane::usable(to) && plane::usable_length(radius) {
                (0..9).for_each(|_| crowd.add(from, to, radius, 0.1));
            }
        }
        crowd.run(&level, 12);
        for corridor in &crowd.corridors {
            assert!(corridor.waypoint().is_finite() && corridor.beyond.is_finite(), "seed {seed}");
        }
    }
}
