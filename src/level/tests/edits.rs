use super::*;

#[test]
fn a_malformed_piece_is_named_and_changes_nothing() {
    let mut level = Level::new();
    let error = level.add_polygon([[0.0, 0.0], [1.0, f32::NAN], [1.0, 1.0]]).unwrap_err();
    assert_eq!(error.to_string(), "polygon: corners[1] is NaN, but must be from -1e15 to 1e15");
    assert!(level.add_polygon([[0.0, 0.0], [1.0, 1.0], [0.0, 0.0]]).is_err());
    let endless = level.add_polygon(core::iter::repeat([0.0, 0.0]));
    assert_eq!(endless, Err(LevelError::TooManyCorners { limit: Level::MAX_CORNERS }));
    assert!(level.add_bounds([0.0, 0.0], [1.0, 0.0]).is_err());
    assert!(level.add_tiles(Tiles::new(usize::MAX, 2, 1.0), |_, _| unreachable!()).is_err());
    assert!(level.add_tiles(Tiles::new(2, 2, 0.0), |_, _| unreachable!()).is_err());
    assert!(level.is_empty());
}

#[test]
fn a_handle_never_names_another_piece() {
    let (mut level, mut other) = (Level::new(), Level::new());
    let first = level.add_circle([0.0, 0.0], 1.0).unwrap();
    other.add_circle([5.0, 0.0], 1.0).unwrap();
    assert!(!other.remove(first));
    assert!(level.remove(first));
    let second = level.add_circle([0.0, 0.0], 1.0).unwrap();
    assert!(!level.remove(first));
    assert_eq!(level.set_tile(first, 0, 0, true), Err(LevelError::NoSuchPiece));
    assert_eq!(level.set_tile(second, 0, 0, true), Err(LevelError::NotTiles));
}

#[test]
fn a_level_built_in_bulk_takes_edits_as_one_built_piece_by_piece() {
    let rng = &mut Rng::with_seed(1);
    for count in (1..60).chain([217, 300]) {
        let mut level = Level::new();
        let mut pieces: Vec<_> =
            (0..count).map(|_| level.add_circle(spot(rng, SIDE), 0.5).unwrap()).collect();
        let mut bulk = level.shifted(Vec2::ZERO).unwrap();
        for _ in 0..100 {
            let (piece, at) = (pieces.swap_remove(rng.usize(..count)), spot(rng, SIDE));
            assert!(level.remove(piece) && bulk.remove(piece));
            pieces.push(level.add_circle(at, 0.5).unwrap());
            assert_eq!(bulk.add_circle(at, 0.5).ok(), pieces.last().copied());
            let point = spot(rng, SIDE);
            assert_eq!(bulk.view().clearance(point, 9.0), level.view().clearance(point, 9.0));
        }
        assert_eq!(bulk.digest(), level.digest());
    }
}
