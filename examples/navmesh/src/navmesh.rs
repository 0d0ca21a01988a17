//! A polyanya mesh for each storey, answering drove's questions.

use crate::building::{BLOCKS, Block, FLOOR, LADDER, is_visible, on_storey, storey_of};
use drove::{Navigator, PieceId};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use polyanya::{Mesh, Path, Triangulation};

/// The game's own name for its one link.
pub const LADDER_ID: PieceId = PieceId::from_number(0);
/// Metres within which two points or lengths are the same.
const TOLERANCE: f32 = 1e-3;
/// Metres by which polyanya may move a point to get it on to the mesh, at each try.
const SEARCH_DELTA: f32 = 0.01;

/// The meshes are baked for one size of body, and stop that radius short of every wall.
pub struct Navmesh([Mesh; 2]);

impl Navmesh {
    pub fn bake(radius: f32) -> Self {
        let outline = |&[low, high]: &Block| [low, vec2(high.x, low.y), high, vec2(low.x, high.y)];
        Self(BLOCKS.map(|blocks| {
            let mut plan = Triangulation::from_outer_edges(&outline(&FLOOR));
            plan.set_agent_radius(radius);
            plan.add_obstacles(blocks.iter().map(outline));
            let mut mesh = plan.as_navmesh();
            mesh.set_search_delta(SEARCH_DELTA);
            mesh
        }))
    }

    /// A path on the storey of `from`, and the point on the mesh at which it starts.
    fn path(&self, from: Vec3, to: Vec3, radius: f32) -> Option<(Vec2, Path)> {
        let mesh = &self.0[storey_of(from)];
        if !mesh.point_in_mesh(to.xz()) {
            return None;
        }
        // A player, or a body that the crowd has jostled, may stand between the mesh and a wall.
        // polyanya can also fail to find a way from the very edge, so points close by are tried too.
        let edge = self.nearest_walkable(from, radius)?.xz();
        let nudges = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let mut starts = nudges.into_iter().map(|nudge| edge + 0.25 * radius * nudge);
        starts.find_map(|start| Some((start, mesh.path(start, to.xz())?)))
    }
}

impl Navigator<Vec3> for Navmesh {
    fn line_of_sight(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        // Sight is a question for the walls. Were the mesh asked, a player who stood just off it,
        // against a wall, would be out of everyone's sight and never be attacked.
        let visible = is_visible(from, to);
        let is_straight =
            |(start, path): (Vec2, Path)| path.length <= start.distance(to.xz()) + TOLERANCE;
        visible && (radius == 0.0 || self.path(from, to, radius).is_some_and(is_straight))
    }

    fn nearest_walkable(&self, point: Vec3, _radius: f32) -> Option<Vec3> {
        let (storey, point) = (storey_of(point), point.xz());
        if self.0[storey].point_in_mesh(point) {
            return Some(on_storey(point, storey));
        }
        // Agents slide along the edge that this answer implies, so it should be exact, and
        // polyanya's own only samples rings round the point. A large mesh would index its edges.
        let layer = &self.0[storey].layers[0];
        let corner = |&index: &u32| layer.vertices[index as usize].coords;
        let edges = layer.polygons.iter().flat_map(|polygon| {
            let corners = polygon.vertices.iter().map(corner);
            corners.clone().zip(corners.cycle().skip(1))
        });
        let nearest_on = |(a, b): (Vec2, Vec2)| {
            a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0))
        };
        let nearest =
            edges.map(nearest_on).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))?;
        Some(on_storey(nearest, storey))
    }

    fn next_waypoint(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Vec3> {
        let storey = storey_of(from);
        let end = if storey == storey_of(to) { to } else { LADDER[storey] };
        let (_, path) = self.path(from, end, radius)?;
        let corner = path.path.into_iter().find(|corner| corner.distance(from.xz()) > radius);
        Some(corner.map_or(end, |corner| on_storey(corner, storey)))
    }

    fn link_at(&self, waypoint: Vec3, to: Vec3, _radius: f32) -> Option<PieceId> {
        let storey = storey_of(waypoint);
        let is_at_ladder = waypoint.distance(LADDER[storey]) < TOLERANCE;
        (is_at_ladder && storey != storey_of(to)).then_some(LADDER_ID)
    }
}
