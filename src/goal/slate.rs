//! What an agent is told before its goal is asked, and what is left of the answer afterwards.

use super::rings::Place;
use crate::types::Status;
use glam::Vec3;

/// What an agent's scan found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finding {
    /// A chaser's separation, or a flocker's heading.
    pub way: Vec3,
    /// The number of chasers, or the flocker's haste.
    pub measure: f32,
}

/// What an agent turns to face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Gaze {
    /// The way that it goes, unless it is only shuffling.
    #[default]
    Ahead,
    /// The way that it goes, however slowly, so long as it means to.
    Onward,
    Target,
}

/// As much of an [`Intent`](super::Intent) as has to outlast avoidance.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Resolve {
    pub destination: Vec3,
    pub acceptance: f32,
    /// The velocity that it wants.
    pub velocity: Vec3,
    pub status: Status,
    pub gaze: Gaze,
    pub attack: bool,
    pub destination_changed: bool,
}

/// What passes from phase to phase for one agent. These are never needed at once, so they share
/// their memory. Every step leaves a resolve.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slate {
    Scanned(Finding),
    Placed(Place),
    Both(Finding, Place),
    Resolved(Resolve),
}

impl Default for Slate {
    fn default() -> Self {
        Self::Resolved(Resolve::default())
    }
}

impl Slate {
    #[inline(always)]
    pub fn finding(&self) -> Option<&Finding> {
        if let Self::Scanned(finding) | Self::Both(finding, _) = self {
            Some(finding)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn place(&self) -> Option<Place> {
        if let Self::Placed(place) | Self::Both(_, place) = self { Some(*place) } else { None }
    }

    #[inline(always)]
    pub fn give_place(&mut self, place: Place) {
        *self = self.finding().map_or(Self::Placed(place), |&finding| Self::Both(finding, place));
    }

    #[inline(always)]
    pub fn resolve(&self) -> &Resolve {
        let Self::Resolved(resolve) = self else { unreachable!("every agent has been asked") };
        resolve
    }
}

// A scan writes slates out of order, so none should straddle two cache lines.
const _: () = assert!(size_of::<Slate>() == 32);
