//! Routes as saved. A search is saved as its question and the number of steps it has taken, and
//! is run again on loading. Maps are saved in order, so equal states give equal bytes.

use super::atlas::{Atlas, Place, Receipt};
use super::field::Field;
use super::horde::{Horde, Layer, MOST_LAYERS};
use super::path::{Errand, Path, Scout};
use super::search::MOST_NODES;
use super::{MOST_ERRANDS, MOST_FIELD_NODES, MOST_HORDES, Routes, State, radius_class};
use crate::level::digest::Map;
use crate::level::plane::usable;
use crate::level::{Level, SavedLevel};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// Searches are not run again past this many nodes in all. Fields stop growing well before it.
const MOST_REPLAYED: usize = 2 * MOST_FIELD_NODES + MOST_NODES;

#[derive(Serialize, Deserialize)]
struct SavedLayer {
    level: u32,
    goal: Vec2,
    done: u32,
    quota: u32,
    born: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedHorde {
    key: u64,
    radius: f32,
    used: u32,
    layers: Vec<SavedLayer>,
}

#[derive(Serialize, Deserialize)]
struct SavedScout {
    level: u32,
    errand: Errand,
    done: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedRoutes {
    now: u32,
    level: u64,
    /// The levels that searches began in, each once.
    levels: Vec<SavedLevel>,
    hordes: Vec<SavedHorde>,
    scout: Option<SavedScout>,
    queue: Vec<Errand>,
    paths: Vec<(u64, Path)>,
    demand: Vec<((u64, u32), u32)>,
    ledger: Vec<(Place, Receipt)>,
}

fn in_order<K: Copy + Ord, V: Clone>(map: &Map<K, V>) -> Vec<(K, V)> {
    let mut entries: Vec<_> = map.iter().map(|(key, value)| (*key, value.clone())).collect();
    entries.sort_unstable_by_key(|(key, _)| *key);
    entries
}

impl Serialize for Routes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let state = &self.state;
        let mut levels: Vec<Level> = Vec::new();
        let mut number = |level: &Level| {
            let known = levels.iter().position(|other| other.digest() == level.digest());
            known.unwrap_or_else(|| {
                levels.push(level.clone());
                levels.len() - 1
            }) as u32
        };
        let mut hordes = Vec::new();
        for &Horde { key, radius, used, ref layers } in &state.hordes {
            let layers = layers.iter().map(|&Layer { ref field, quota, born }| SavedLayer {
                level: number(&field.search.level),
                goal: field.goal,
                done: field.done,
                quota,
                born,
            });
            hordes.push(SavedHorde { key, radius, used, layers: layers.collect() });
        }
        let scout = state.scout.as_ref().map(|scout| SavedScout {
            level: number(&scout.search.level),
            errand: scout.errand,
            done: scout.done,
        });
        SavedRoutes {
            now: state.now,
            level: state.level,
            levels: levels.iter().map(SavedLevel::of).collect(),
            hordes,
            scout,
            queue: state.queue.iter().copied().collect(),
            paths: in_order(&state.paths),
            demand: in_order(&state.demand),
            ledger: in_order(&self.atlas.ledger),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Routes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedRoutes::deserialize(deserializer)?;
        if !saved.is_sound() {
            return Err(D::Error::custom("routes: a number or a count is out of range"));
        }
        saved.replay().ok_or_else(|| D::Error::custom("routes: a search does not fit its level"))
    }
}

fn is_class(radius: f32) -> bool {
    radius_class(radius, Vec2::ZERO, Vec2::ZERO) == radius
}

fn is_errand(errand: &Errand) -> bool {
    usable(errand.from) && usable(errand.goal) && is_class(errand.radius)
}

impl SavedRoutes {
    fn is_sound(&self) -> bool {
        let horde = |horde: &SavedHorde| {
            is_class(horde.radius)
                && horde.layers.len() <= MOST_LAYERS
                && horde.layers.iter().all(|layer| usable(layer.goal))
        };
        let path = |(_, path): &(u64, Path)| {
            path.goal.is_finite()
                && path.points.iter().all(|(at, left)| at.is_finite() && left.is_finite())
        };
        self.hordes.len() <= MOST_HORDES
            && self.hordes.iter().all(horde)
            && self.queue.len() <= MOST_ERRANDS
            && self.queue.iter().chain(self.scout.iter().map(|scout| &scout.errand)).all(is_errand)
            && self.paths.iter().all(path)
    }

    fn replay(self) -> Option<Routes> {
        let levels: Vec<_> =
            self.levels.into_iter().map(|level| level.load().ok()).collect::<Option<_>>()?;
        let mut atlas = Atlas::default();
        let work = &mut atlas.work(i64::MAX, 0);
        let (mut hordes, mut replayed) = (Vec::new(), 0);
        for SavedHorde { key, radius, used, layers: saved } in self.hordes {
            let mut layers = Vec::new();
            for SavedLayer { level, goal, done, quota, born } in saved {
                let mut field = Field::new(levels.get(level as usize)?, goal, radius, work);
                while field.done < done && field.can_grow() {
                    field.advance(work);
                }
                replayed += field.search.marks.len().max(field.done as usize / 2);
                if field.done != done || replayed > MOST_REPLAYED {
                    return None;
                }
                layers.push(Layer { field: Arc::new(field), quota, born });
            }
            hordes.push(Horde { key, radius, layers, used });
        }
        let mut scout = None;
        if let Some(SavedScout { level, errand, done }) = self.scout {
            let mut replay = Scout::default();
            replay.begin(levels.get(level as usize)?, errand, work);
            if (0..done).any(|_| replay.advance(work).is_some()) {
                return None;
            }
            scout = Some(Arc::new(replay));
        }
        let state = State {
            now: self.now,
            level: self.level,
            hordes,
            field_nodes: 0,
            paths: Arc::new(self.paths.into_iter().collect()),
            demand: self.demand.into_iter().collect(),
            queue: self.queue.into(),
            scout,
        };
        let atlas = atlas.restocking(self.ledger);
        Some(Routes { state, atlas, ..Routes::default() })
    }
}
