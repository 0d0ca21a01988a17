//! What each chaser is after in this step: an agent or a building.

use super::breach::Breaches;
use super::building::Building;
use super::outline::Outline;
use crate::goal::World;
use crate::math::set_len;
use crate::types::{Body, Goal, Location, NOBODY, PieceId};
use alloc::{collections::BTreeMap, vec::Vec};
use glam::{Vec2, Vec3};

/// Marks a key that is an index into the buildings, and not into the agents.
const BUILDING: u32 = 1 << 31;

static POINT: Outline = Outline::POINT;

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    /// The same for all who chase it.
    pub key: u32,
    /// The agent that it is, or that stands for it.
    pub agent: Option<Body<'a>>,
    pub building: Option<&'a Building>,
    /// The copy of its centre that is nearest to the chaser.
    pub centre: Vec3,
    pub velocity: Vec3,
    /// How far its surface stands out from its outline.
    pub radius: f32,
}

impl<'a> Target<'a> {
    /// `None` if it can have no rings.
    #[inline(always)]
    pub fn outline(&self) -> Option<&'a Outline> {
        self.building.map_or(Some(&POINT), |building| building.outline.as_ref())
    }

    /// Whether it is a chaser itself. Two that each made way for the other would never stand.
    #[inline(always)]
    pub fn fights(&self) -> bool {
        self.agent.is_some_and(|agent| agent.goal.chases())
    }

    /// The point of its outline that is nearest to `from`, at the height of its centre. For a piece
    /// with no outline, only walls `within` that distance are sure to be found.
    #[inline(always)]
    pub fn nearest(&self, world: &World<'_>, from: Vec3, within: f32) -> Vec3 {
        let Some(Building { outline, piece, centre, .. }) = self.building else {
            return self.centre;
        };
        let from = from.truncate();
        let nearest: Option<Vec2> = match outline {
            Some(outline) => Some(*centre + outline.nearest(from - *centre)),
            None => world
                .level
                .zip(*piece)
                .and_then(|(level, piece)| level.nearest_on(piece, from, within)),
        };
        nearest.map_or(self.centre, |point| point.extend(self.centre.z))
    }
}

#[derive(Default)]
pub(super) struct Targets {
    /// By chaser. Empty while every target is simply the agent that a goal names.
    keys: Vec<u32>,
    buildings: Vec<Building>,
    /// The keys of the pieces and rooted agents met so far in this step.
    pieces: BTreeMap<PieceId, u32>,
    rooted: BTreeMap<u32, u32>,
}

impl Targets {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.buildings.clear();
        self.pieces.clear();
        self.rooted.clear();
    }

    /// `chosen` gives the index of the agent that a `chase_nearest` has chosen, or [`NOBODY`].
    pub fn resolve(
        &mut self,
        world: &World<'_>,
        breaches: &Breaches,
        chosen: impl Fn(usize) -> u32,
    ) {
        set_len(&mut self.keys, world.bodies.len(), NOBODY);
        for body in world.bodies.iter() {
            if let Some(piece) = breaches.piece_of(world.ids[body.agent]) {
                self.keys[body.agent] = self.key_of_piece(world, piece);
                continue;
            }
            self.keys[body.agent] = match body.goal {
                Goal::Chase(_) => self.key_of_agent(world, &body, body.target()),
                Goal::ChaseNearest(_) => self.key_of_agent(world, &body, chosen(body.agent)),
                Goal::ChasePiece(serial, check) => {
                    let piece = world.level.and_then(|level| level.find_piece(serial, check));
                    piece.map_or(NOBODY, |piece| self.key_of_piece(world, piece))
                }
                Goal::Idle
                | Goal::Scripted
                | Goal::Herd
                | Goal::HerdAround
                | Goal::Flock
                | Goal::FlockTo
                | Goal::Flee(_)
                | Goal::Wander
                | Goal::Follow(_)
                | Goal::FollowPath(..)
                | Goal::InFormation(..)
                | Goal::MoveTo
                | Goal::MoveToAny(_)
                | Goal::MoveAt => NOBODY,
            };
        }
    }

    #[inline(always)]
    fn key_of_agent(&mut self, world: &World<'_>, chaser: &Body, agent: u32) -> u32 {
        if agent == NOBODY
            || world.ground_for(chaser).is_open()
            || !world.params(chaser).chase.surround
        {
            return agent;
        }
        let target = world.body(agent as usize);
        if !is_rooted(&target) {
            return agent;
        }
        let find = || {
            Building::of_agent(world, &target)
                .map_or(agent, |building| add(&mut self.buildings, building))
        };
        *self.rooted.entry(agent).or_insert_with(find)
    }

    fn key_of_piece(&mut self, world: &World<'_>, piece: PieceId) -> u32 {
        let find = || {
            Building::of_piece(world, piece)
                .map_or(NOBODY, |building| add(&mut self.buildings, building))
        };
        *self.pieces.entry(piece).or_insert_with(find)
    }

    /// How many agents in a row, from `first` on, have its profile and its target.
    #[inline(always)]
    pub fn rivals_from(&self, world: &World<'_>, first: &Body) -> usize {
        let later = &world.bodies.locations[first.agent + 1..];
        let is_alike = |location: &Location| location.profile() == first.tag.profile();
        1 + match self.keys.get(first.agent..) {
            Some([key, keys @ ..]) => {
                later.iter().zip(keys).take_while(|&(it, own)| is_alike(it) && own == key).count()
            }
            // An agent that names itself has no target.
            _ => match (first.named as usize).checked_sub(first.agent) {
                Some(0) => 0,
                gap => {
                    let later = later.iter().take(gap.map_or(usize::MAX, |gap| gap - 1));
                    later.take_while(|it| is_alike(it)).count()
                }
            },
        }
    }

    /// [`NOBODY`] for an agent that chases nothing.
    #[inline(always)]
    pub fn key(&self, body: &Body) -> u32 {
        let named = || if body.goal.chases() { body.target() } else { NOBODY };
        self.keys.get(body.agent).copied().unwrap_or_else(named)
    }

    /// Its target, if that is a plain agent.
    #[inline(always)]
    pub fn agent_of<'a>(&self, world: &World<'a>, chaser: &Body) -> Option<Body<'a>> {
        let key = self.key(chaser);
        (key & BUILDING == 0).then(|| world.body(key as usize))
    }

    #[inline(always)]
    pub fn of<'a>(&'a self, world: &World<'a>, chaser: &Body) -> Option<Target<'a>> {
        let key = self.key(chaser);
        if key & BUILDING == 0 {
            let agent = world.body(key as usize);
            let centre = world.space.image(agent.position, chaser.position);
            let (velocity, radius) = (agent.velocity, agent.radius);
            return Some(Target {
                key,
                agent: Some(agent),
                building: None,
                centre,
                velocity,
                radius,
            });
        }
        let building = self.buildings.get((key ^ BUILDING) as usize)?;
        let agent = building.agent.map(|agent| world.body(agent as usize));
        // The walls of a level have no height, so a piece is on every floor.
        let centre = building.centre.extend(agent.unwrap_or(*chaser).position.z);
        Some(Target {
            key,
            agent,
            building: Some(building),
            centre,
            velocity: Vec3::ZERO,
            radius: building.radius,
        })
    }
}

/// Whether any agent that a goal names may be a building.
pub(super) fn may_be_buildings(world: &World<'_>) -> bool {
    let mut named = world.bodies.profiles.iter().map(|profile| profile.named);
    !world.ground.is_open()
        && named.any(|agent| agent != NOBODY && is_rooted(&world.body(agent as usize)))
}

fn is_rooted(body: &Body) -> bool {
    body.velocity == Vec3::ZERO && (body.is_scripted() || body.max_speed == 0.0)
}

fn add(buildings: &mut Vec<Building>, building: Building) -> u32 {
    buildings.push(building);
    (buildings.len() - 1) as u32 | BUILDING
}
