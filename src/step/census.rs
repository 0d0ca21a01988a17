//! Which sorts of agent are present, so that phases with nothing to do can be skipped.

use crate::goal::{World, chase::Chasers};
use crate::params::SteeringParams;
use crate::types::{Goal, Profile};

#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    pub chasers: Chasers,
    pub herds: bool,
    pub leaders: bool,
    pub flockers: bool,
    /// Whether anybody is no flocker.
    pub travellers: bool,
    pub formations: bool,
    /// The layers that anyone fears.
    pub feared: u32,
    pub gatherers: bool,
    pub goal_sets: bool,
    /// Whether any flier has been given the height of the ground.
    pub ground_heights: bool,
    pub fliers: bool,
    pub avoiders: bool,
    pub solids: bool,
    /// Whether anybody has no contacts.
    pub phantoms: bool,
    /// Whether layers and masks may make some agent ignore another.
    pub blind_spots: bool,
    /// Whether anybody is not in the default team.
    pub teams: bool,
    pub squeezers: bool,
}

impl Census {
    #[inline(always)]
    pub fn minds_others(&self) -> bool {
        self.avoiders || self.solids
    }

    /// Whether a body, a wall or a solid can change anybody's velocity in this step.
    pub fn can_hinder(&self, world: &World<'_>) -> bool {
        world.dt > 0.0
            && (self.minds_others() || !world.ground.is_open() || self.hinders_fliers(world))
    }

    /// Whether fliers have a solid or the ground to keep out of.
    pub fn hinders_fliers(&self, world: &World<'_>) -> bool {
        self.ground_heights || !world.airspace.is_empty()
    }

    pub(super) fn count(&mut self, profile: &Profile, params: &SteeringParams) {
        self.travellers |= !profile.goal.flocks();
        if profile.fault.is_some() {
            return;
        }
        self.blind_spots |= profile.mask != u32::MAX || profile.layers == 0;
        self.teams |= profile.team != 0;
        match profile.goal {
            Goal::Chase(_) | Goal::ChaseNearest(_) | Goal::ChasePiece(..) => {
                self.chasers.any = true;
                self.chasers.surround |= params.chase.surround;
                self.chasers.take_turns |= params.chase.max_attackers.is_some();
                self.chasers.choose |= matches!(profile.goal, Goal::ChaseNearest(_));
                self.chasers.attack_pieces |= matches!(profile.goal, Goal::ChasePiece(..));
            }
            Goal::Herd | Goal::HerdAround => {
                self.herds = true;
                self.leaders |= params.herd.has_leader;
            }
            Goal::Flock | Goal::FlockTo => self.flockers = true,
            Goal::InFormation(..) => self.formations = true,
            Goal::MoveTo | Goal::FollowPath(..) => self.gatherers = true,
            Goal::MoveToAny(_) => (self.gatherers, self.goal_sets) = (true, true),
            Goal::Scripted => return,
            Goal::Idle | Goal::Flee(_) | Goal::Wander | Goal::Follow(_) | Goal::MoveAt => {}
        }
        self.feared |= params.fear.layers;
        self.ground_heights |= profile.ground_height.is_some();
        self.fliers |= profile.flies;
        self.squeezers |= params.crowd.squeeze > 0.0;
        self.avoiders |= params.crowd.avoidance;
        self.solids |= params.crowd.contacts;
        self.phantoms |= !params.crowd.contacts;
    }
}
