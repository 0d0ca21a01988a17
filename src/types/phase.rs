//! The phases of a step.

/// One part of a step, as told to a [profiler](crate::Steering::set_profiler). They run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Reads and checks the agents, and matches each with what is remembered of it.
    Admit,
    /// Builds the neighbour index.
    Index,
    /// Runs the scans for separation, centroids, flocks and threats.
    Sense,
    /// Shares out attack slots, attack tokens and formation slots, and asks each goal what it wants.
    /// On open ground it also steers those who have a clear run.
    Decide,
    /// Plans and follows routes round walls.
    Route,
    /// Works out preferred velocities: arrival, sleep and fear.
    Steer,
    /// Steers round neighbours, and applies the limits on motion.
    Avoid,
    /// Keeps bodies apart and out of walls.
    Contacts,
    /// Turns facings and writes the moves.
    Report,
}
