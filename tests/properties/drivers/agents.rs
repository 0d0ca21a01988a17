//! The goals and settings that an agent can be given.

use super::input::{Count, Length, Pick, Point};
use arbitrary::Arbitrary;
use drove::{Agent, FormationId, GoalsId, Kind, PathId};

/// The handles given out so far, stale ones too, and the ids of those that others go after.
#[derive(Default)]
pub struct Known {
    pub kinds: Vec<Kind>,
    pub paths: Vec<PathId>,
    pub formations: Vec<FormationId>,
    pub goal_sets: Vec<GoalsId>,
    pub targets: Vec<u64>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Goal {
    Idle,
    Scripted,
    Chase(Pick),
    Herd,
    HerdAround(Point),
    Flock,
    FlockTo(Point),
    Flee(Pick),
    Wander,
    Follow(Pick),
    MoveTo(Point),
    MoveToAny(Pick),
    MoveAt(Point),
    FollowPath(Pick),
    FollowPathFrom(Pick, Count),
    InFormation { leader: Pick, formation: Pick },
    ChaseNearest(u8),
    ChasePiece(Pick),
}

impl Goal {
    /// With no path or formation to name yet, the agent chases instead.
    pub fn give<const N: usize>(
        self,
        agent: Agent<[f32; N]>,
        known: &Known,
        pieces: &[drove::PieceId],
    ) -> Agent<[f32; N]> {
        let id = |other: Pick| other.of(&known.targets).unwrap_or(0);
        let chaser = agent.chase(id(Pick(0)));
        match self {
            Self::Idle => agent,
            Self::Scripted => agent.scripted(),
            Self::Chase(target) => agent.chase(id(target)),
            Self::ChaseNearest(layers) => agent.chase_nearest(layers.into()),
            Self::ChasePiece(piece) => {
                piece.of(pieces).map_or(chaser, |piece| agent.chase_piece(piece))
            }
            Self::Herd => agent.herd(),
            Self::HerdAround(home) => agent.herd_around(home.get()),
            Self::Flock => agent.flock(),
            Self::FlockTo(point) => agent.flock_to(point.get()),
            Self::Flee(threat) => agent.flee(id(threat)),
            Self::Wander => agent.wander(),
            Self::Follow(leader) => agent.follow(id(leader)),
            Self::MoveTo(point) => agent.move_to(point.get()),
            Self::MoveToAny(set) => {
                set.of(&known.goal_sets).map_or(chaser, |set| agent.move_to_any(set))
            }
            Self::MoveAt(velocity) => agent.move_at(velocity.get()),
            Self::FollowPath(path) => {
                path.of(&known.paths).map_or(chaser, |path| agent.follow_path(path))
            }
            Self::FollowPathFrom(path, first) => {
                path.of(&known.paths).map_or(chaser, |path| agent.follow_path_from(path, first.0))
            }
            Self::InFormation { leader, formation } => (formation.of(&known.formations))
                .map_or(chaser, |formation| agent.in_formation(id(leader), formation)),
        }
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Setting {
    Velocity(Point),
    Facing(Point),
    Push(Point),
    Radius(Length),
    MaxSpeed(Length),
    AcceptanceRadius(Length),
    GroundHeight(Length),
    LastGroup,
    Priority(Pick),
    Layers(u8),
    Mask(u8),
    Team(bool),
    Stunned,
}

impl Setting {
    pub fn give<const N: usize>(self, agent: Agent<[f32; N]>) -> Agent<[f32; N]> {
        match self {
            Self::Velocity(velocity) => agent.with_velocity(velocity.get()),
            Self::Facing(facing) => agent.with_facing(facing.get()),
            Self::Push(push) => agent.with_push(push.get()),
            Self::Radius(radius) => agent.with_radius(radius.0),
            Self::MaxSpeed(speed) => agent.with_max_speed(speed.0),
            Self::AcceptanceRadius(radius) => agent.with_acceptance_radius(radius.0),
            Self::GroundHeight(height) => agent.with_ground_height(height.0),
            Self::Team(team) => agent.with_team(team.into()),
            Self::Stunned => agent.stunned(),
            Self::LastGroup => agent.with_group(u32::MAX),
            Self::Priority(rank) => {
                agent.with_priority(rank.of(&[1, -1, i16::MIN, i16::MAX]).unwrap())
            }
            Self::Layers(layers) => agent.with_layers(layers.into()),
            Self::Mask(mask) => agent.with_mask(mask.into()),
        }
    }
}
