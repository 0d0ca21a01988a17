//! landmass's agents, with its default options, on a mesh of the map's open tiles.
//!
//! The mesh is not shrunk by the agents' radius, which leaves it fewer polygons and wider doors.

use crate::maps::Map;
use crate::{DT, Horde, RADIUS, SPEED};
use glam::Vec2;
use landmass::{
    Agent, AgentId, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh,
    Transform, XY,
};
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Crowd {
    world: Archipelago<XY>,
    agents: Vec<AgentId>,
}

/// Each rectangle has a vertex wherever another's corner touches it, so that neighbours share edges.
fn mesh(map: &Map) -> NavigationMesh<XY> {
    let rectangles = map.rectangles(false);
    let (mut indices, mut vertices) = (BTreeMap::new(), Vec::new());
    for &[[left, bottom], [right, top]] in &rectangles {
        for [x, y] in [[left, bottom], [right, bottom], [right, top], [left, top]] {
            indices.entry([x, y]).or_insert_with(|| {
                vertices.push([x as f32, y as f32].into());
                vertices.len() - 1
            });
        }
    }
    let polygon = |&[[left, bottom], [right, top]]: &[[usize; 2]; 2]| {
        let rim = ((left..right).map(|x| [x, bottom]))
            .chain((bottom..top).map(|y| [right, y]))
            .chain((left..right).rev().map(|x| [x + 1, top]))
            .chain((bottom..top).rev().map(|y| [left, y + 1]));
        rim.filter_map(|point| indices.get(&point).copied()).collect()
    };
    NavigationMesh {
        vertices,
        polygons: rectangles.iter().map(polygon).collect(),
        polygon_type_indices: vec![0; rectangles.len()],
        height_mesh: None,
    }
}

impl Crowd {
    pub fn new(map: &Map, starts: &[Vec2]) -> Self {
        let mut world = Archipelago::<XY>::new(ArchipelagoOptions::from_agent_radius(RADIUS));
        world
            .add_island(Island::new(Transform::default(), Arc::new(mesh(map).validate().unwrap())));
        let add = |at: &Vec2| {
            world.add_agent(Agent::create(
                at.to_array().into(),
                Default::default(),
                RADIUS,
                SPEED,
                SPEED,
            ))
        };
        Self { agents: starts.iter().map(add).collect(), world }
    }
}

impl Horde for Crowd {
    fn step(&mut self, player: Vec2) {
        for &id in &self.agents {
            self.world.get_agent_mut(id).unwrap().current_target = Some(player.to_array().into());
        }
        self.world.update(DT);
        for &id in &self.agents {
            let agent = self.world.get_agent_mut(id).unwrap();
            agent.velocity = *agent.get_desired_velocity();
            agent.position += agent.velocity * DT;
        }
    }

    fn positions(&self) -> Vec<Vec2> {
        let position = |&id| self.world.get_agent(id).unwrap().position.to_array().into();
        self.agents.iter().map(position).collect()
    }
}
