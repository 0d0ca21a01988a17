//! One agent, as the game sees it this frame.

use super::{FormationId, Kind, PathId, Up, Vector};
use glam::Vec3;

/// One agent in one frame: where it is and what it wants. Make it afresh for every step.
///
/// It has one goal, the last one set, and is idle without any.
///
/// ```
/// # use drove::Agent;
/// const PLAYER: u64 = 0;
/// let player = Agent::new(PLAYER, [0.0, 0.0]).scripted();
/// let ogre = Agent::new(7, [12.0, 5.0]).with_radius(1.2).chase(PLAYER);
/// let villager = Agent::new(8, [3.0, 3.0]).move_to([40.0, 2.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "an agent does nothing until it is given to `Steering::step`"]
pub struct Agent<V> {
    pub(crate) id: u64,
    pub(crate) position: V,
    pub(crate) velocity: Option<V>,
    pub(crate) facing: Option<V>,
    pub(crate) push: Option<V>,
    pub(crate) goal: Goal<V>,
    pub(crate) settings: Settings,
}

/// The part of an agent that holds no vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub radius: Option<f32>,
    pub max_speed: Option<f32>,
    pub acceptance_radius: Option<f32>,
    pub group: u32,
    pub layers: u32,
    pub mask: u32,
    pub priority: i16,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal<V> {
    Idle,
    Scripted,
    Chase(u64),
    Herd,
    HerdAround(V),
    Flock,
    FlockTo(V),
    Flee(u64),
    Wander,
    Follow(u64),
    FollowPath(PathId),
    InFormation(u64, FormationId),
    MoveTo(V),
    MoveAt(V),
}

impl<V> Goal<V> {
    /// The other agent that the goal names.
    #[inline(always)]
    pub fn target(&self) -> Option<u64> {
        match *self {
            Self::Chase(id) | Self::Flee(id) | Self::Follow(id) | Self::InFormation(id, _) => {
                Some(id)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn herds(&self) -> bool {
        matches!(self, Self::Herd | Self::HerdAround(_))
    }

    #[inline(always)]
    pub fn vector(&self) -> Option<&V> {
        match self {
            Self::MoveTo(vector)
            | Self::MoveAt(vector)
            | Self::HerdAround(vector)
            | Self::FlockTo(vector) => Some(vector),
            _ => None,
        }
    }
}

impl<V> Agent<V> {
    /// An idle agent of the default kind. The `id` is the game's own, and must be the same in every
    /// frame: timers and the like are remembered by it.
    #[inline]
    pub const fn new(id: u64, position: V) -> Self {
        let settings = Settings {
            radius: None,
            max_speed: None,
            acceptance_radius: None,
            group: 0,
            layers: 1,
            mask: u32::MAX,
            priority: 0,
            kind: Kind::DEFAULT,
        };
        Self { id, position, velocity: None, facing: None, push: None, goal: Goal::Idle, settings }
    }

    /// Its id.
    #[inline]
    #[must_use]
    pub const fn id(&self) -> u64 {
        self.id
    }

    /// Its position.
    #[inline]
    #[must_use]
    pub const fn position(&self) -> V
    where
        V: Copy,
    {
        self.position
    }

    /// Goal: close in on the agent with this id, surround it and attack it.
    /// See [`ChaseParams`](crate::ChaseParams).
    #[inline]
    pub fn chase(self, target_id: u64) -> Self {
        Self { goal: Goal::Chase(target_id), ..self }
    }

    /// Goal: roam with the others of its kind and group. See [`HerdParams`](crate::HerdParams).
    #[inline]
    pub fn herd(self) -> Self {
        Self { goal: Goal::Herd, ..self }
    }

    /// Goal: as [`herd`](Self::herd), but within the kind's home radius of `home`.
    #[inline]
    pub fn herd_around(self, home: V) -> Self {
        Self { goal: Goal::HerdAround(home), ..self }
    }

    /// Goal: fly, swim or swarm with the others of its kind and group.
    /// See [`FlockParams`](crate::FlockParams).
    #[inline]
    pub fn flock(self) -> Self {
        Self { goal: Goal::Flock, ..self }
    }

    /// Goal: as [`flock`](Self::flock), and also head for `point`. A few that do can lead the rest.
    #[inline]
    pub fn flock_to(self, point: V) -> Self {
        Self { goal: Goal::FlockTo(point), ..self }
    }

    /// Goal: run from the agent with this id, until at a safe distance. To run from any of several
    /// threats on top of another goal, see [`FearParams`](crate::FearParams).
    #[inline]
    pub fn flee(self, threat_id: u64) -> Self {
        Self { goal: Goal::Flee(threat_id), ..self }
    }

    /// Goal: stroll about on its own. See [`WanderParams`](crate::WanderParams).
    #[inline]
    pub fn wander(self) -> Self {
        Self { goal: Goal::Wander, ..self }
    }

    /// Goal: keep close behind the agent with this id, and out of its way.
    /// See [`FollowParams`](crate::FollowParams).
    #[inline]
    pub fn follow(self, leader_id: u64) -> Self {
        Self { goal: Goal::Follow(leader_id), ..self }
    }

    /// Goal: go from waypoint to waypoint, starting with the first. Its destination is the next one.
    /// See [`Steering::add_path`](crate::Steering::add_path).
    #[inline]
    pub fn follow_path(self, path: PathId) -> Self {
        Self { goal: Goal::FollowPath(path), ..self }
    }

    /// Goal: hold a place in a formation on the agent with this id.
    /// See [`Steering::add_formation`](crate::Steering::add_formation).
    #[inline]
    pub fn in_formation(self, leader_id: u64, formation: FormationId) -> Self {
        Self { goal: Goal::InFormation(leader_id, formation), ..self }
    }

    /// Goal: go to `point` and stop. Agents sent to the same point pack round it.
    #[inline]
    pub fn move_to(self, point: V) -> Self {
        Self { goal: Goal::MoveTo(point), ..self }
    }

    /// Goal: move at this velocity, as far as top speed and other bodies allow. This is the way in
    /// for a game's own AI or pathfinder, and for the functions of [`behaviour`](crate::behaviour).
    #[inline]
    pub fn move_at(self, velocity: V) -> Self {
        Self { goal: Goal::MoveAt(velocity), ..self }
    }

    /// Goal: none, because the game moves it. Others can chase it and must avoid it; it never yields.
    #[inline]
    pub fn scripted(self) -> Self {
        Self { goal: Goal::Scripted, ..self }
    }

    /// Its real velocity, if physics may have changed it. Without this it is the one last returned,
    /// or for a scripted agent its observed motion.
    #[inline]
    pub fn with_velocity(self, velocity: V) -> Self {
        Self { velocity: Some(velocity), ..self }
    }

    /// The way that it really faces, of any length. Without this, or if it is zero, it faces the
    /// way last returned.
    #[inline]
    pub fn with_facing(self, facing: V) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// A velocity added on top of any goal for this step, such as knockback or wind. It may exceed
    /// top speed, but takes the agent through no other body.
    #[inline]
    pub fn with_push(self, velocity: V) -> Self {
        Self { push: Some(velocity), ..self }
    }

    /// The radius of this body, in place of its kind's. The rest of the tuning stays the kind's.
    #[inline]
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.settings.radius = Some(radius);
        self
    }

    /// Its top speed, in place of its kind's. At zero it stands, stays solid and still counts.
    #[inline]
    pub fn with_max_speed(mut self, max_speed: f32) -> Self {
        self.settings.max_speed = Some(max_speed);
        self
    }

    /// How near to its destination counts as there, in place of its goal's usual distance.
    #[inline]
    pub fn with_acceptance_radius(mut self, acceptance_radius: f32) -> Self {
        self.settings.acceptance_radius = Some(acceptance_radius);
        self
    }

    /// Its tuning. See [`Steering::add_kind`](crate::Steering::add_kind).
    #[inline]
    pub fn with_kind(mut self, kind: Kind) -> Self {
        self.settings.kind = kind;
        self
    }

    /// Which herd or flock of its kind it belongs to. The default is 0.
    #[inline]
    pub fn with_group(mut self, group: u32) -> Self {
        self.settings.group = group;
        self
    }

    /// Its right of way: of two agents that meet, the one with the lower priority gives way. The
    /// default is 0.
    #[inline]
    pub fn with_priority(mut self, priority: i16) -> Self {
        self.settings.priority = priority;
        self
    }

    /// The layers that it is on, one to a bit, in place of the default layer. That is 1, and at 0 nobody minds it.
    #[inline]
    pub fn with_layers(mut self, layers: u32) -> Self {
        self.settings.layers = layers;
        self
    }

    /// The layers whose agents it avoids and is stopped by. The default is all of them.
    #[inline]
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.settings.mask = mask;
        self
    }

    /// The same agent in ground coordinates.
    #[inline(always)]
    pub(crate) fn inward<const N: usize>(&self, up: Up) -> Agent<Vec3>
    where
        V: Vector<N>,
    {
        // `Option::map` would be a call for each field in a game's debug build.
        macro_rules! optional {
            ($vector:expr) => {
                match $vector {
                    Some(vector) => Some(up.inward(vector)),
                    None => None,
                }
            };
        }
        Agent {
            id: self.id,
            position: up.inward(self.position),
            velocity: optional!(self.velocity),
            facing: optional!(self.facing),
            push: optional!(self.push),
            goal: match self.goal {
                Goal::Idle => Goal::Idle,
                Goal::Scripted => Goal::Scripted,
                Goal::Chase(id) => Goal::Chase(id),
                Goal::Herd => Goal::Herd,
                Goal::HerdAround(home) => Goal::HerdAround(up.inward(home)),
                Goal::Flock => Goal::Flock,
                Goal::FlockTo(point) => Goal::FlockTo(up.inward(point)),
                Goal::Flee(id) => Goal::Flee(id),
                Goal::Wander => Goal::Wander,
                Goal::Follow(id) => Goal::Follow(id),
                Goal::FollowPath(path) => Goal::FollowPath(path),
                Goal::InFormation(id, formation) => Goal::InFormation(id, formation),
                Goal::MoveTo(point) => Goal::MoveTo(up.inward(point)),
                Goal::MoveAt(velocity) => Goal::MoveAt(up.inward(velocity)),
            },
            settings: self.settings,
        }
    }
}
