//! What a step did.

/// What the last step did, from [`Steering::counters`](crate::Steering::counters).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Agents given to the step.
    pub agents: usize,
    /// Agents set aside as [`Status::Invalid`](crate::Status::Invalid).
    pub invalid: usize,
    /// Agents that refreshed a separation, centroid or flock scan.
    pub scans: usize,
    /// Agents that looked ahead for others to avoid. Resting crowds do not.
    pub avoiding: usize,
    /// Pairs of bodies near enough to touch within the step, but for those deep in a
    /// [dormant](crate::Steering::set_think_budget) crowd.
    pub contacts: usize,
    /// Passes made over those pairs.
    pub contact_passes: usize,
    /// Times that an agent was in such a crush that it heeded only some of its neighbours. While
    /// this is zero, every scan is exact and the promise about overlap holds. It is the sum of the
    /// next four.
    pub capped: usize,
    /// Times that a separation or flock scan had too many to look through, and drew in its reach.
    pub capped_scans: usize,
    /// Times that avoidance had too many to look through, and may have missed one of the nearest.
    pub capped_avoidance: usize,
    /// Times that a body could reach too many others in the step, and kept only the nearest.
    /// Shorter steps mend this.
    pub capped_contacts: usize,
    /// Agents in a pile some three bodies deep, which ignore each other until they are out of it.
    pub piled: usize,
}
