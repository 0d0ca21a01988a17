//! The game behind the small scenes: it owns the bodies, and asks drove how to move them.

use crate::scene::{self, ARENA, PLAYER, PREDATOR, RADIUS, Scene};
use drove::{
    Agent, Error, FormationId, FormationShape, Kind, PieceId, Status, Steering, SteeringParams,
    Stroke,
};
use glam::Vec2;

pub const PLAYER_RADIUS: f32 = 0.5;
pub const SHAPES: [&str; 4] = ["wedge", "line", "column", "ring"];
const FORMATION_SPACING: f32 = 1.4;
/// The player turns for the next stop of its tour when this near to the last.
const TOUR_CORNER: f32 = 1.0;
/// The seconds for which an attack shows.
const FLASH_TIME: f32 = 0.25;

#[derive(Clone)]
pub struct Body {
    pub position: Vec2,
    pub facing: Vec2,
    pub status: Status,
    /// 1 at an attack, fading to 0.
    pub flash: f32,
}

#[derive(Clone)]
pub struct World {
    pub scene: Scene,
    pub steering: Steering<Vec2>,
    /// A body's id is its place here, so the player comes first.
    pub bodies: Vec<Body>,
    /// All the walls but the dungeon's tiles.
    pub walls: Vec<(PieceId, Stroke<Vec2>)>,
    /// Where the mouse has sent the player, if it has.
    pub order: Option<Vec2>,
    /// The place in `SHAPES` of the shape that a squad holds.
    pub shape: usize,
    formations: [FormationId; SHAPES.len()],
    player_kind: Kind,
    tiles: Option<PieceId>,
    tour_stop: usize,
}

impl World {
    pub fn new(scene: Scene) -> Result<Self, Error> {
        let mut steering = Steering::new(scene.tune(SteeringParams::new))?;
        // A kind of its own keeps the sliders off the player.
        let player = SteeringParams::new(PLAYER_RADIUS, scene.player_speed());
        let player_kind = steering.add_kind(player)?;
        steering.set_soft_bounds(-ARENA, ARENA)?;
        let formations = [
            steering.add_formation(FormationShape::wedge(FORMATION_SPACING))?,
            steering.add_formation(FormationShape::line(FORMATION_SPACING))?,
            steering.add_formation(FormationShape::column(FORMATION_SPACING))?,
            steering.add_formation(FormationShape::ring(FORMATION_SPACING))?,
        ];
        let mut world = Self {
            scene,
            steering,
            bodies: Vec::new(),
            walls: Vec::new(),
            order: None,
            shape: 0,
            formations,
            player_kind,
            tiles: None,
            tour_stop: 0,
        };
        world.reset_walls()?;
        world.respawn(scene.counts().0);
        Ok(world)
    }

    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        let (scene, formation) = (self.scene, self.formations[self.shape]);
        let destination = self.order.unwrap_or_else(|| self.next_tour_stop());
        // With an empty mask the player wades through any crowd, but walls still hold.
        let player = Agent::new(PLAYER, self.player())
            .with_kind(self.player_kind)
            .with_layers(PREDATOR)
            .with_mask(0)
            .with_priority(i16::MAX)
            .move_to(destination);
        let others = (0..).zip(&self.bodies).skip(1);
        let others = others.map(|(id, body)| scene.goal(Agent::new(id, body.position), formation));

        let moves = self.steering.step([player].into_iter().chain(others), dt)?;
        for (body, step) in self.bodies.iter_mut().zip(moves) {
            body.position += step.velocity * dt;
            body.facing = step.facing;
            body.status = step.status;
            let faded = (body.flash - dt / FLASH_TIME).max(0.0);
            body.flash = if step.attack { 1.0 } else { faded };
        }
        Ok(())
    }

    fn next_tour_stop(&mut self) -> Vec2 {
        let tour = self.scene.tour();
        if self.player().distance(tour[self.tour_stop].into()) < TOUR_CORNER {
            self.tour_stop = (self.tour_stop + 1) % tour.len();
        }
        tour[self.tour_stop].into()
    }

    pub fn player(&self) -> Vec2 {
        self.bodies[PLAYER as usize].position
    }

    pub fn params(&self) -> SteeringParams {
        let params = self.steering.params(Kind::DEFAULT);
        *params.expect("every steering has the default kind")
    }

    /// The number of bodies beside the player.
    pub fn count(&self) -> usize {
        self.bodies.len() - 1
    }

    pub fn set_count(&mut self, count: usize) {
        self.bodies.truncate(count + 1);
        for index in self.count()..count {
            self.spawn(self.scene.spawn(index));
        }
    }

    /// Starts the scene again, keeping its tuning and walls.
    pub fn respawn(&mut self, count: usize) {
        self.steering.forget_all();
        (self.order, self.tour_stop) = (None, 0);
        self.bodies.clear();
        self.spawn(self.scene.tour()[0].into());
        self.set_count(count);
    }

    fn spawn(&mut self, place: Vec2) {
        let clear = self.steering.level().nearest_walkable(place, RADIUS);
        self.bodies.push(Body {
            position: clear.unwrap_or(place),
            facing: Vec2::X,
            status: Status::Idle,
            flash: 0.0,
        });
    }

    /// Puts back the walls that the scene starts with, and no others.
    pub fn reset_walls(&mut self) -> Result<(), Error> {
        let level = self.steering.level_mut();
        for piece in self.walls.iter().map(|&(piece, _)| piece).chain(self.tiles) {
            level.remove(piece);
        }
        self.tiles = self.scene.build(level)?;
        self.list_walls();
        Ok(())
    }

    pub fn add_wall(&mut self, from: Vec2, to: Vec2) -> Result<(), Error> {
        self.steering.level_mut().add_segment(from, to)?;
        self.list_walls();
        Ok(())
    }

    /// Rubs out the walls and tiles that a disc of radius `reach` touches on its way.
    pub fn erase_walls(&mut self, from: Vec2, to: Vec2, reach: f32) -> Result<(), Error> {
        let dabs = (2.0 * from.distance(to) / reach).ceil().max(1.0);
        let dabs = || (0..=dabs as u32).map(|dab| from.lerp(to, dab as f32 / dabs));
        for (piece, outline) in &self.walls {
            if dabs().any(|dab| distance_to(outline, dab) < reach) {
                self.steering.level_mut().remove(*piece);
            }
        }
        if let Some(grid) = self.tiles {
            for (column, row) in self.solid_tiles().collect::<Vec<_>>() {
                let corner = scene::tile_corner((column, row));
                if dabs().any(|dab| dab.distance(dab.clamp(corner, corner + 1.0)) < reach) {
                    self.steering.level_mut().set_tile(grid, column, row, false)?;
                }
            }
        }
        self.list_walls();
        Ok(())
    }

    /// The column and row of each of the dungeon's tiles that still stands.
    pub fn solid_tiles(&self) -> impl Iterator<Item = (usize, usize)> {
        let level = self.steering.level();
        self.tiles.into_iter().flat_map(move |grid| {
            scene::tiles().filter(move |&(column, row)| {
                level.tile(grid, column, row).is_ok_and(|tile| tile.solid)
            })
        })
    }

    fn list_walls(&mut self) {
        self.walls = self.steering.level().outlines();
        self.walls.retain(|&(piece, _)| Some(piece) != self.tiles);
    }
}

fn distance_to(outline: &Stroke<Vec2>, point: Vec2) -> f32 {
    match *outline {
        Stroke::Line(from, to) => {
            let share = (point - from).dot(to - from) / from.distance_squared(to);
            point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        }
        Stroke::Circle(centre, radius) => point.distance(centre) - radius,
        _ => f32::INFINITY,
    }
}
