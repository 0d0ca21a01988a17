//! Targets that are walls: a piece of the level, or an agent that stands for one.

use super::outline::Outline;
use crate::goal::World;
use crate::level::{Footprint, PieceKey};
use crate::route::CORNERS;
use crate::types::{Body, PieceId};
use alloc::vec::Vec;
use glam::Vec2;

/// A piece is the building that an agent stands for if it lies within this many of the agent's radii.
const LONGEST: f32 = 4.5;
/// Probes for a square building's corners go this share of the way to them.
const INSIDE_CORNER: f32 = 0.9;

pub(super) struct Building {
    pub piece: Option<PieceKey>,
    /// The index of the agent that stands for it.
    pub agent: Option<u32>,
    pub centre: Vec2,
    /// How far its walls stand out from its outline.
    pub radius: f32,
    /// `None` for a piece too intricate for rings, such as a tile grid.
    pub outline: Option<Outline>,
}

impl Building {
    pub fn of_piece(world: &World<'_>, piece: PieceId) -> Option<Self> {
        Some(Self::new(piece.into(), world.level?.footprint(piece)?))
    }

    fn new(piece: PieceKey, Footprint { centre, radius, corners }: Footprint) -> Self {
        Self {
            piece: Some(piece),
            agent: None,
            centre,
            radius,
            outline: corners.map(Outline::polygon),
        }
    }

    /// The building that `body` stands for, if it is rooted at the middle of something solid and
    /// about as large. Among tiles or on a navmesh, that is taken to be a square or a disc.
    pub fn of_agent(world: &World<'_>, body: &Body) -> Option<Self> {
        let rooted = (body.is_scripted() || body.max_speed == 0.0) && !body.flies;
        let depth = |offset: Vec2| {
            world.depth_in_wall(body.position + offset.extend(0.0), 2.0 * CORNERS * body.radius)
        };
        if !rooted || !(0.5 * body.radius..=CORNERS * body.radius).contains(&depth(Vec2::ZERO)) {
            return None;
        }
        let (centre, agent) = (body.position.truncate(), Some(body.agent as u32));
        let piece = world.level.and_then(|level| level.piece_over(centre, LONGEST * body.radius));
        if let Some((piece, footprint)) = piece {
            return Some(Self { agent, ..Self::new(piece.into(), footprint) });
        }
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]]
            .map(|way| Vec2::from(way) * body.radius);
        let (radius, outline) = if corners.iter().all(|&corner| depth(corner * INSIDE_CORNER) > 0.0)
        {
            (0.0, Outline::polygon(Vec::from(corners)))
        } else {
            (body.radius, Outline::POINT)
        };
        Some(Self { piece: None, agent, centre, radius, outline: Some(outline) })
    }
}
