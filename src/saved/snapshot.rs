//! A steering's lasting state, apart from its vector type.

use crate::step::{Config, State};
use core::fmt;

/// All that a [`Steering`](crate::Steering) has been told and remembers: its kinds, level, paths
/// and formations, and each agent's timers and route. The agents themselves are the game's to save.
///
/// Take one with [`snapshot`](crate::Steering::snapshot), and go back to it with
/// [`restore`](crate::Steering::restore). With the feature `serde` it can be saved in any format,
/// as a version number and one block of checksummed data. Loading refuses a snapshot that is cut
/// short, damaged or in a newer format.
///
/// In the release that saved it, a snapshot gives the same future to the bit. In a later release it
/// keeps all that the game set, and each agent's cooldown and waypoint, but agents plan their routes
/// afresh and move by that release's rules.
///
/// ```
/// # use drove::{Agent, Steering, SteeringParams};
/// let mut host = Steering::new(SteeringParams::new(0.5, 6.0))?.with_seed(7);
/// let deer = [Agent::new(1, [0.0, 0.0]).herd()];
/// host.step(deer, 0.016)?;
/// let mut late_joiner = Steering::new(SteeringParams::default())?;
/// late_joiner.restore(&host.snapshot())?;
/// assert_eq!(late_joiner.step(deer, 0.016)?, host.step(deer, 0.016)?);
/// # Ok::<(), drove::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("save", "rollback"))]
pub struct Snapshot {
    pub(crate) config: Config,
    pub(crate) state: State,
}

impl Snapshot {
    /// The version of the format that this release writes. It reads every version up to this one.
    pub const VERSION: u32 = 2;
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("kinds", &self.config.kinds.len())
            .field("agents", &self.state.memories.len())
            .field("steps", &self.state.tick)
            .finish_non_exhaustive()
    }
}
