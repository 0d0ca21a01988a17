//! Builds, edits and questions a level.

use super::{assert_finite, draw::Draw};
use drove::{Level, PieceId, Stroke, Tiles};

pub fn drive(bytes: &[u8]) {
    let (draw, mut level, mut pieces) = (&mut Draw::new(bytes), Level::new(), Vec::new());
    for _ in 0..48 {
        if draw.is_spent() {
            break;
        } else if draw.flag() {
            edit(draw, &mut level, &mut pieces);
        } else {
            ask(draw, &level);
        }
    }
    for (_, outline) in level.outlines::<[f32; 2]>() {
        if let Stroke::Line(a, b) = outline {
            assert_finite([a, b].as_flattened());
        }
    }
    for piece in pieces {
        level.remove(piece);
    }
    assert!(level.is_empty());
}

/// Makes one change, which may be refused. `pieces` keeps stale handles too.
pub fn edit(draw: &mut Draw, level: &mut Level, pieces: &mut Vec<PieceId>) {
    let added = match (draw.below(8), draw.any_of(pieces)) {
        (0, Some(piece)) => {
            level.remove(piece);
            return;
        }
        (1, Some(piece)) => {
            return drop(level.set_tile(piece, draw.size(), draw.size(), draw.flag()));
        }
        (2, _) => level.add_polygon(draw.points::<2>(8)),
        (3, _) => level.add_circle(draw.point::<2>(), draw.length()),
        (4, _) => level.add_bounds(draw.point::<2>(), draw.point::<2>()),
        (5, _) => {
            let tiles =
                Tiles::new(draw.size(), draw.size(), draw.length()).with_origin(draw.point::<2>());
            let tiles = if draw.flag() { tiles.with_open_outside() } else { tiles };
            let pattern = draw.word() & draw.word();
            level.add_tiles(tiles, |column, row| pattern >> ((column + 7 * row) % 32) & 1 == 1)
        }
        _ => level.add_segment(draw.point::<2>(), draw.point::<2>()),
    };
    pieces.extend(added);
}

fn ask(draw: &mut Draw, level: &Level) {
    let (from, to, radius) = (draw.point::<2>(), draw.point(), draw.length());
    let answer = match draw.below(4) {
        0 => level.line_of_sight(from, to, radius).then_some([0.0; 2]),
        1 => level.nearest_walkable(from, radius),
        2 => level.next_waypoint(from, to, radius),
        _ => level.random_reachable(from, to, draw.length(), radius, draw.word().into()),
    };
    assert_finite(&answer.unwrap_or_default());
}
