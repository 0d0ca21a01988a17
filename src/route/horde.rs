//! The fields shared by all who are after one goal.
//!
//! A goal that moves leaves a field a little wrong, which matters near it and not far away. So a
//! horde keeps a few: small fresh ones for those who are close, and large old ones for the rest.

use super::field::{Field, Reading};
use super::lead::{Lead, Walker};
use super::{atlas::Work, has_drifted, is_outdated};
use crate::level::plane::length;
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;

pub(super) const MOST_LAYERS: usize = 4;

/// Steps between the births of two layers, so that each has time to be of use.
const BIRTH_INTERVAL: u32 = 4;

/// The least that a layer grows by when somebody is beyond it. Otherwise it doubles.
const LEAST_GROWTH: u32 = 256;

/// With more than this many radii to go, an old field serves better than waiting for a path.
const FAR: f32 = 400.0;

#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub field: Arc<Field>,
    /// The number of steps that the field has been asked to take.
    pub quota: u32,
    pub born: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Horde {
    pub key: u64,
    /// A radius class.
    pub radius: f32,
    /// Oldest first.
    pub layers: Vec<Layer>,
    pub used: u32,
}

pub(super) enum Advice {
    Lead(Lead),
    Wait,
    /// No field can grow as far as the walker, so it needs a path of its own.
    Alone,
}

impl Layer {
    pub fn is_growing(&self) -> bool {
        self.field.done < self.quota && self.field.can_grow()
    }

    /// Takes at least one step, and goes on until only `floor` is left of the budget.
    pub fn grow(&mut self, floor: i64, work: &mut Work) {
        let field = Arc::make_mut(&mut self.field);
        field.advance(work);
        while work.left > floor && field.done < self.quota && field.can_grow() {
            field.advance(work);
        }
    }
}

impl Horde {
    pub fn nodes(&self) -> usize {
        self.layers.iter().map(|layer| layer.field.search.marks.len()).sum()
    }

    /// Reads the newest field that reaches the walker, and asks for a better one if it is due.
    /// Without `room`, the fields of all hordes together are as large as they may be.
    pub fn advise(&mut self, walker: &Walker, goal: Vec2, room: bool, work: &mut Work) -> Advice {
        self.used = work.now;
        let mut found = None;
        for (index, layer) in self.layers.iter().enumerate().rev() {
            found = match layer.field.read(walker, work) {
                Reading::Lead(lead) => Some((index, lead)),
                Reading::Shut => Some((index, walker.press_on(goal, work))),
                Reading::Beyond => continue,
            };
            break;
        }
        let Some((index, lead)) = found else {
            let growing = room && self.ask(0, f32::INFINITY, walker, goal, work);
            return if growing { Advice::Wait } else { Advice::Alone };
        };
        let Layer { field, born, .. } = &self.layers[index];
        let gap = length(field.goal - lead.end);
        let left = length(lead.waypoint - walker.at) + lead.beyond + gap;
        let changed = field.search.level.digest() != walker.level.digest();
        let far = length(lead.waypoint - walker.at) + lead.beyond > FAR * self.radius;
        // After the goal is teleported, the old field is worse than none.
        let misleads = length(field.goal - goal) > left + walker.fit;
        if changed || is_outdated(field.goal, goal, left, work.now.wrapping_sub(*born)) {
            let renewed = room && self.ask(index + 1, left, walker, goal, work);
            if !renewed && (changed || misleads || !far) {
                return Advice::Alone;
            }
            if misleads {
                return Advice::Wait;
            }
        }
        Advice::Lead(lead)
    }

    /// Has the largest layer from `first` on grow, or starts one if all are too far off for a
    /// walker with `left` to go. Gives `false` if that layer can grow no more.
    fn ask(
        &mut self,
        first: usize,
        left: f32,
        walker: &Walker,
        goal: Vec2,
        work: &mut Work,
    ) -> bool {
        let fresh = self.layers[first..]
            .iter_mut()
            .filter(|layer| !has_drifted(layer.field.goal, goal, left));
        if let Some(layer) = fresh.max_by_key(|layer| layer.field.done) {
            let done = layer.field.done;
            layer.quota = layer.quota.max(done + done.max(LEAST_GROWTH));
            return layer.field.can_grow();
        }
        if self
            .layers
            .last()
            .is_none_or(|newest| work.now.wrapping_sub(newest.born) >= BIRTH_INTERVAL)
        {
            if self.layers.len() >= MOST_LAYERS {
                let least = (0..self.layers.len()).min_by_key(|&i| self.layers[i].field.done);
                self.layers.remove(least.unwrap_or(0));
            }
            let field = Arc::new(Field::new(walker.level, goal, self.radius, work));
            self.layers.push(Layer { field, quota: LEAST_GROWTH, born: work.now });
        }
        true
    }

    /// Drops a layer that a newer one has outgrown.
    pub fn prune(&mut self) {
        let outgrown = |&old: &usize| {
            let done = self.layers[old].field.done;
            self.layers[old + 1..].iter().any(|new| new.field.done > done)
        };
        if let Some(old) = (0..self.layers.len()).find(outgrown) {
            self.layers.remove(old);
        }
    }
}
