//! What a query looks for: how far, on which floor, and among which packets.

use super::packets::Packet;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::Wide;
use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

/// How far an agent looks: a ball, or for a walker an upright cylinder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub radius: f32,
    /// Half the cylinder's height; `None` for a ball.
    pub height: Option<f32>,
}

impl Reach {
    pub fn ball(radius: f32) -> Self {
        Self { radius, height: None }
    }

    #[inline(always)]
    pub(super) fn along_axes(&self) -> Vec3 {
        Vec3::new(self.radius, self.radius, self.height.unwrap_or(self.radius))
    }
}

/// The vertical part of [`Reach`] for eight agents: walkers ignore agents on other floors.
#[derive(Clone, Copy)]
pub(crate) struct Storeys<S: Simd> {
    pub flies: Mask<S>,
    height: f32x8<S>,
}

impl<S: Simd> Storeys<S> {
    /// `heights` holds infinity for an agent that flies.
    #[inline(always)]
    pub fn new(heights: f32x8<S>) -> Self {
        Self { flies: heights.is_eq(f32::INFINITY), height: heights }
    }

    /// Returns `offset` without its height in walkers' lanes, and the lanes for which it is on the
    /// same floor.
    #[inline(always)]
    pub fn see<const IS_3D: bool>(&self, offset: Wide<S, IS_3D>) -> (Wide<S, IS_3D>, Mask<S>) {
        if IS_3D {
            (offset.keep_height(self.flies), offset.z.abs().is_le(self.height))
        } else {
            (offset, Mask::splat(offset.x.simd, true))
        }
    }
}

/// Which packets a query counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Filter {
    All,
    /// Those whose largest extent is at least this.
    AtLeast(f32),
    /// Those with this tag.
    Tagged(u64),
    /// Those whose tag shares a bit with this.
    Sharing(u64),
}

impl Filter {
    #[inline(always)]
    pub(super) fn accepts(self, packet: &Packet) -> bool {
        match self {
            Self::All => true,
            Self::Tagged(tag) => packet.tag == tag,
            Self::Sharing(bits) => packet.tag & bits != 0,
            Self::AtLeast(extent) => packet.extent >= extent,
        }
    }
}

/// What a query looks for.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub reach: Reach,
    /// The most candidates that the query may collect.
    pub cap: usize,
    pub filter: Filter,
}
