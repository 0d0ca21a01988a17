//! What an agent is told before its goal is asked, and what is left of the answer afterwards.

use super::rings::Place;
use crate::types::Status;
use glam::Vec3;

/// What the phases that deal with all agents together found for one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Brief {
    /// From its scan, if one was due: a chaser's separation, or a flocker's heading.
    pub way: Vec3,
    /// With it, the number of chasers that it found, or its haste.
    pub measure: f32,
    pub place: Place,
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

/// The two are never needed at once, so they share their memory. Every step leaves a resolve.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) enum Slate {
    Briefed(Brief),
    Resolved(Resolve),
}

impl Default for Slate {
    fn default() -> Self {
        Self::Resolved(Resolve::default())
    }
}

impl Slate {
    #[inline(always)]
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Briefed(Brief { place, .. }) if place.nearness > 0.0 => Some(*place),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn give_place(&mut self, place: Place) {
        match self {
            Self::Briefed(brief) => brief.place = place,
            Self::Resolved(_) => *self = Self::Briefed(Brief { place, ..Brief::default() }),
        }
    }

    #[inline(always)]
    pub fn resolve(&self) -> &Resolve {
        let Self::Resolved(resolve) = self else { unreachable!("every agent has been asked") };
        resolve
    }
}
