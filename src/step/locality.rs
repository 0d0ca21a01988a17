//! Keeps the records of neighbours near each other in memory.
//!
//! Those who think in one step stand together, and most phases go through agents in the index's
//! order. In a crowd too large for the cache, that is far quicker if their records lie in the same
//! order. So each step puts a few in their places, and none pays for a whole sort.

use super::state::State;
use crate::math::min;
use crate::neighbours::Points;
use crate::types::NOBODY;
use alloc::sync::Arc;

/// The records of fewer agents than this stay in the cache wherever they lie.
const LARGE: usize = 4096;
/// Seconds in which all are put in their places. An agent seldom leaves its neighbours sooner.
const ROUND: f32 = 1.0;
/// The largest share of them that one step moves.
const MOST: f32 = 1.0 / 16.0;

/// Gives some agents their ordinals as their indices. `ordinals` are those of the step that built
/// `points`, or empty if it had no need of them.
pub(super) fn tidy(state: &mut State, points: &mut Points, ordinals: &mut [u32], dt: f32) {
    let agents = &mut points.tree.packets.sources;
    if ordinals.len() < LARGE || dt == 0.0 {
        return;
    }
    let start = if state.tidied < agents.len() { state.tidied } else { 0 };
    let count = (min(dt / ROUND, MOST) * agents.len() as f32) as usize;
    state.tidied = agents.len().min(start + count + 1);
    // While the ids are shared, changing one would copy them all.
    points.ids = Arc::default();
    for ordinal in start..state.tidied {
        let agent = agents[ordinal] as usize;
        if agent != ordinal {
            state.roster.swap(ordinal, agent);
            state.swap_records(ordinal, agent);
            if ordinals[ordinal] != NOBODY {
                agents[ordinals[ordinal] as usize] = agent as u32;
            }
            agents[ordinal] = ordinal as u32;
            ordinals.swap(ordinal, agent);
        }
    }
    points.ids.clone_from(&state.roster.ids);
}
