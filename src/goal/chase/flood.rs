//! A breadth-first flood over a small grid, for finding a way between bodies that stand.

use alloc::vec::Vec;
use glam::{IVec2, Vec2};

/// Cells from the middle of the grid to its edge.
pub(super) const HALF_SIDE: i32 = 64;
const SIDE: i32 = 2 * HALF_SIDE + 1;

const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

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
    queue: Vec<IVec2>,
    /// How many of the queue have been spread from.
    done: usize,
}

/// Why a flood stopped.
pub(super) enum Stop {
    /// It came to this goal, from this cell.
    Goal(IVec2, IVec2),
    /// It would go farther from the middle than it was allowed. It can be run again.
    Edge,
    Spent,
}

pub(super) fn cell_of(point: Vec2) -> IVec2 {
    point.map(|x| libm::floorf(x + 0.5)).as_ivec2()
}

fn index(cell: IVec2) -> Option<usize> {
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
        let [low, high] = [centre - radius, centre + radius]
            .map(|corner| cell_of(corner).clamp(IVec2::splat(-HALF_SIDE), IVec2::splat(HALF_SIDE)));
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            if cell.as_vec2().distance_squared(centre) < radius * radius
                && let Some(index) = index(cell).filter(|&index| self.cells[index] == Cell::Unseen)
            {
                self.cells[index] = Cell::Covered;
            }
        }
    }

    pub fn is_covered(&self, cell: IVec2) -> bool {
        index(cell).is_none_or(|index| self.cells[index] == Cell::Covered)
    }

    pub fn add_goal(&mut self, cell: IVec2) {
        index(cell).into_iter().for_each(|index| self.cells[index] = Cell::Goal);
    }

    /// A source on a goal ends the flood as soon as its turn comes.
    pub fn add_source(&mut self, cell: IVec2) {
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
            if from.as_vec2().length() + 2.0 > radius {
                return Stop::Edge;
            }
            for (step, to) in (0..).zip(STEPS.map(|step| from + step)) {
                match index(to).map(|index| &mut self.cells[index]) {
                    Some(Cell::Goal) => return Stop::Goal(to, from),
                    Some(cell @ Cell::Unseen) if fit(to.as_vec2()) => {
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
    pub fn way_back(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        core::iter::successors(Some(cell), |&cell| match self.cells[index(cell)?] {
            Cell::Reached(step) => Some(cell - STEPS[usize::from(step)]),
            _ => None,
        })
    }

    /// Whether a line crosses no covered cell, after its first cell's length.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let count = (2.0 * from.distance(to)) as u32;
        (2..count).all(|i| !self.is_covered(cell_of(from.lerp(to, i as f32 / count as f32))))
    }
}
