//! Changes velocities as little as will keep bodies apart.
//!
//! First, pairs push each other, which lets a crowd flow but may not converge. Then whoever would
//! still sink too far into another is slowed down, which always succeeds, because standing still
//! is always safe.

use super::blocks::Changes;
use super::contact::Tolerance;
use super::districts::Contacts;
use super::outcome::Outcome;
use super::pass::{Effect, Pass, Task};
use super::solids::Solids;
use super::walls::Walls;
use crate::index::Tree;

const PUSH_PASSES: u8 = 12;
/// Slowing down is no escape from a body that never yields, so one of those gets more passes.
const RAMMED_PASSES: u8 = 64;
/// After this many passes of slowing down, nobody counts on another's retreat any more.
const BRAKE_PASSES: u8 = 48;

/// All that stands still and stops bodies.
#[derive(Default)]
pub(crate) struct Barriers {
    pub walls: Walls,
    pub solids: Solids,
}

impl Barriers {
    /// Deals with the velocities that the last pass over the `contacts` changed, or before the first, with all.
    pub fn confine(&mut self, contacts: &Contacts, outcomes: &mut [Outcome], dt: f32) {
        self.walls.confine(&contacts.changes, outcomes, dt);
        self.solids.confine(outcomes, dt);
    }
}

/// Takes velocities that are already [confined](Barriers::confine), and returns the number of passes made.
pub(crate) fn solve(
    tree: &Tree,
    contacts: &mut Contacts,
    barriers: &mut Barriers,
    outcomes: &mut [Outcome],
    dt: f32,
) -> usize {
    let tolerance = Tolerance::new(dt);
    let make_pass = |contacts: &mut Contacts, outcomes: &mut [Outcome], number: u8, task: Task| {
        // Passes go forward and back by turns, so that a push travels either way along a row.
        let is_extra = number >= PUSH_PASSES && matches!(task, Task::Push);
        let pass = Pass { task, forward: number % 2 == 1, is_extra, tolerance };
        contacts.changes.iter_mut().for_each(Changes::start_pass);
        contacts.sweep(outcomes, |part| pass.run(tree, part))
    };
    let (mut pass, mut effect) = (0, Effect::None);
    while pass < if effect == Effect::Rammed { RAMMED_PASSES } else { PUSH_PASSES } {
        pass += 1;
        effect = make_pass(contacts, outcomes, pass, Task::Push);
        barriers.confine(contacts, outcomes, dt);
        if effect == Effect::None {
            break;
        }
    }
    contacts.changes.fill(Changes::ALL);
    for _ in 0..BRAKE_PASSES {
        pass += 1;
        if make_pass(contacts, outcomes, pass, Task::Brake { trust_retreat: true }) == Effect::None
        {
            return pass.into();
        }
    }
    contacts.changes.fill(Changes::ALL);
    make_pass(contacts, outcomes, pass + 1, Task::Brake { trust_retreat: false });
    usize::from(pass) + 1
}
