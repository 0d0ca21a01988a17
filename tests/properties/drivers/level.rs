//! Builds, edits and questions a level.

use super::input::{Count, Few, Length, Pick, Point};
use super::{Run, assert_finite};
use arbitrary::Arbitrary;
use drove::{Level, PieceId, SteeringParams, Stroke, Tiles};

#[derive(Arbitrary, Clone, Debug)]
pub enum Call {
    Ask { question: Question, from: Point, to: Point, radius: Length },
    Edit(Edit),
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Question {
    LineOfSight,
    NearestWalkable,
    NextWaypoint,
    RandomReachable {
        within: Length,
        random: u32,
    },
    Cast,
    /// For a kind that terrain 1 slows and terrain 2 stops.
    Route,
    WouldCut(Point, Length),
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Edit {
    AddSegment(Point, Point),
    AddPolygon(Few<Point, 8>),
    AddCircle(Point, Length),
    AddBounds(Point, Point),
    /// A tile is solid where both patterns have its bit set.
    AddTiles {
        extent: [Count; 2],
        size: Length,
        origin: Point,
        open: bool,
        patterns: [u32; 2],
    },
    SetTile {
        grid: Pick,
        column: Count,
        row: Count,
        solid: bool,
    },
    Remove(Pick),
    AddArea(Few<Point, 8>, Pick),
    SetTerrain {
        grid: Pick,
        column: Count,
        row: Count,
        terrain: Pick,
    },
    AddLink([Point; 2], Length, Pick),
    SetBreakable(Pick, Option<Length>),
}

pub fn drive(run: Run<(), Call>) {
    let (mut level, mut pieces) = (Level::new(), Vec::new());
    for call in run.calls {
        match call {
            Call::Ask { question, from, to, radius } => {
                question.ask(&level, from.get(), to.get(), radius.0);
            }
            Call::Edit(edit) => edit.make(&mut level, &mut pieces),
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

impl Edit {
    /// Makes the change, which may be refused. `pieces` keeps stale handles too.
    pub fn make(self, level: &mut Level, pieces: &mut Vec<PieceId>) {
        match self {
            Self::AddSegment(a, b) => pieces.extend(level.add_segment(a.get::<2>(), b.get::<2>())),
            Self::AddPolygon(corners) => pieces.extend(level.add_polygon(corners.get::<2>())),
            Self::AddCircle(at, radius) => pieces.extend(level.add_circle(at.get::<2>(), radius.0)),
            Self::AddBounds(a, b) => pieces.extend(level.add_bounds(a.get::<2>(), b.get::<2>())),
            Self::AddTiles { extent: [columns, rows], size, origin, open, patterns: [a, b] } => {
                let tiles = Tiles::new(columns.0, rows.0, size.0).with_origin(origin.get::<2>());
                let tiles = if open { tiles.with_open_outside() } else { tiles };
                let solid = |column, row| (a & b) >> ((column + 7 * row) % 32) & 1 == 1;
                pieces.extend(level.add_tiles(tiles, solid));
            }
            Self::SetTile { grid, column, row, solid } => {
                grid.of(pieces).map(|grid| level.set_tile(grid, column.0, row.0, solid));
            }
            Self::AddArea(corners, which) => {
                pieces.extend(level.add_area(corners.get::<2>(), terrain(which)))
            }
            Self::SetTerrain { grid, column, row, terrain: which } => {
                grid.of(pieces)
                    .map(|grid| level.set_terrain(grid, column.0, row.0, terrain(which)));
            }
            Self::AddLink([from, to], length, which) => {
                pieces.extend(level.add_link(
                    from.get::<2>(),
                    to.get::<2>(),
                    length.0,
                    terrain(which),
                ));
            }
            Self::SetBreakable(piece, extra) => {
                piece
                    .of(pieces)
                    .map(|piece| level.set_breakable(piece, extra.map(|extra| extra.0)));
            }
            Self::Remove(piece) => _ = piece.of(pieces).map(|piece| level.remove(piece)),
        }
    }
}

fn terrain(which: Pick) -> u8 {
    which.of(&[1, 2, 0, 1, 2, 15, 16]).unwrap()
}

impl Question {
    fn ask(self, level: &Level, from: [f32; 2], to: [f32; 2], radius: f32) {
        let mut kind = SteeringParams::new(radius, 1.0);
        kind.route.terrain_speed[1..3].copy_from_slice(&[0.3, 0.0]);
        let answer = match self {
            Self::LineOfSight => level.line_of_sight(from, to, radius).then_some([0.0; 2]),
            Self::NearestWalkable => level.nearest_walkable(from, radius),
            Self::Cast => level.cast(from, to, radius).map(|hit| [hit.distance, hit.normal[0]]),
            Self::Route => {
                let route = level.route_for(from, to, &kind);
                route
                    .inspect(|route| assert_finite(route.points.as_flattened()))
                    .map(|route| [route.length, route.cost])
            }
            Self::WouldCut(centre, size) => {
                let tower = |trial: &mut Level| trial.add_circle(centre.get::<2>(), size.0);
                level.would_cut_route([from], [to], &kind, tower).ok().map(|_| [0.0; 2])
            }
            Self::NextWaypoint => level.next_waypoint(from, to, radius),
            Self::RandomReachable { within, random } => {
                level.random_reachable(from, to, within.0, radius, random.into())
            }
        };
        assert_finite(&answer.unwrap_or_default());
    }
}
