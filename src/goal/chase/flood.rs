//! A breadth-first flood over a small grid, for finding a way between bodies that stand.

use alloc::vec::Vec;
use glam::Vec2;

/// Cells from the middle of the grid to its edge.
pub(super) const HALF_SIDE: i32 = 64;
const SIDE: i32 = 2 * HALF_SIDE + 1;

const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

/// A cell's column and row.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Coordinates {
    pub x: i32,
    pub y: i32,
}

impl Coordinates {
    pub fn centre(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }

    fn moved(self, [x, y]: [i32; 2]) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Unseen,
    /// By a body.
    Covered,
    Wall,
    Goal,
    Source,
    /// By this one of the [`STEPS`].
    Reached(u8),
}

/// Points are in cells, from the middle of the grid.
#[derive(Default)]
pub(super) struct Flood {
    cells: Vec<Cell>,
    queue: Vec<Coordinates>,
    /// How many of the queue have been spread from.
    done: usize,
}

/// Why a flood stopped.
pub(super) enum Stop {
    /// It came to this goal, from this cell.
    Goal(Coordinates, Coordinates),
    /// It would go farther from the middle than it was allowed. It can be run again.
    Edge,
    Spent,
}

pub(super) fn cell_of(point: Vec2) -> Coordinates {
    let [x, y] = point.to_array().map(|x| libm::floorf(x + 0.5) as i32);
    Coordinates { x, y }
}

fn index(cell: Coordinates) -> Option<usize> {
    let inside = |x: i32| (-HALF_SIDE..=HALF_SIDE).contains(&x);
    (inside(cell.x) && inside(cell.y))
        .then(|| ((cell.y + HALF_SIDE) * SIDE + cell.x + HALF_SIDE) as usize)
}

impl Flood {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.cells.resize((SIDE * SIDE) as usize, Cell::Unseen);
        self.queue.clear();
        self.done = 0;
    }

    /// Closes the cells in a disc.
    pub fn cover(&mut self, centre: Vec2, radius: f32) {
        let edge = Vec2::splat(HALF_SIDE as f32);
        let [low, high] =
            [centre - radius, centre + radius].map(|at| cell_of(at.max(-edge).min(edge)));
        for cell in
            (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Coordinates { x, y }))
        {
            if cell.centre().distance_squared(centre) < radius * radius
                && let Some(index) = index(cell).filter(|&index| self.cells[index] == Cell::Unseen)
            {
                self.cells[index] = Cell::Covered;
            }
        }
    }

    pub fn is_covered(&self, cell: Coordinates) -> bool {
        index(cell).is_none_or(|index| self.cells[index] == Cell::Covered)
    }

    pub fn add_goal(&mut self, cell: Coordinates) {
        index(cell).into_iter().for_each(|index| self.cells[index] = Cell::Goal);
    }

    /// A source on a goal ends the flood as soon as its turn comes.
    pub fn add_source(&mut self, cell: Coordinates) {
        if let Some(index) = index(cell) {
            if self.cells[index] != Cell::Goal {
                self.cells[index] = Cell::Source;
            }
            self.queue.push(cell);
        }
    }

    /// Spreads over the cells that `fit`, up to `radius` from the middle and `budget` cells in all.
    pub fn run(&mut self, radius: f32, budget: usize, fit: impl Fn(Vec2) -> bool) -> Stop {
        while let Some(&from) = self.queue.get(self.done).filter(|_| self.done < budget) {
            if index(from).is_some_and(|index| self.cells[index] == Cell::Goal) {
                return Stop::Goal(from, from);
            }
            if from.centre().length() + 2.0 > radius {
                return Stop::Edge;
            }
            for (step, to) in (0..).zip(STEPS.map(|step| from.moved(step))) {
                match index(to).map(|index| &mut self.cells[index]) {
                    Some(Cell::Goal) => return Stop::Goal(to, from),
                    Some(cell @ Cell::Unseen) if fit(to.centre()) => {
                        *cell = Cell::Reached(step);
                        self.queue.push(to);
                    }
                    Some(cell @ Cell::Unseen) => *cell = Cell::Wall,
                    _ => {}
                }
            }
            self.done += 1;
        }
        Stop::Spent
    }

    /// The cells from one that has been reached back to its source.
    pub fn way_back(&self, cell: Coordinates) -> impl Iterator<Item = Coordinates> {
        core::iter::successors(Some(cell), |&cell| match self.cells[index(cell)?] {
            Cell::Reached(step) => Some(cell.moved(STEPS[usize::from(step)].map(|x| -x))),
            _ => None,
        })
    }

    /// Whether a line crosses no covered cell, after its first cell's length.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let count = (2.0 * from.distance(to)) as u32;
        (2..count).all(|i| !self.is_covered(cell_of(from.lerp(to, i as f32 / count as f32))))
    }
}
