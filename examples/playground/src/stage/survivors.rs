//! The stage of Survivors.

use super::{Stage, Tunable, pick, radius_of, show_outcome};
use crate::camera::Camera;
use crate::field::{draw_bird, draw_health, draw_map, draw_walker, flashed};
use crate::pointer::Pointer;
use crate::survivors::{BARRICADE_HEALTH, Class, DAWN, Input, MAP, Survivors, TILE};
use crate::theme;
use drove::{Error, Explanation, Steering};
use macroquad::prelude::*;

const DIRECTIONS: [(KeyCode, KeyCode, Vec2); 4] = [
    (KeyCode::W, KeyCode::Up, Vec2::NEG_Y),
    (KeyCode::A, KeyCode::Left, Vec2::NEG_X),
    (KeyCode::S, KeyCode::Down, Vec2::Y),
    (KeyCode::D, KeyCode::Right, Vec2::X),
];
/// The seconds for which a hit shows.
const FLASH_TIME: f32 = 0.2;
/// A shot is drawn as the way that it flies in this many seconds.
const TRAIL_TIME: f32 = 0.03;
const TIMBER: Color = Color::from_hex(0x9a6b3c);

pub struct SurvivorsStage {
    game: Survivors,
    seed: u64,
    input: Input,
}

impl SurvivorsStage {
    pub fn new(seed: u64) -> Result<Self, Error> {
        Ok(Self {
            game: Survivors::new(seed)?,
            seed,
            input: Input { fire: true, ..Input::default() },
        })
    }
}

impl Stage for SurvivorsStage {
    fn name(&self) -> &'static str {
        "survivors"
    }

    fn hint(&self) -> String {
        "Live until dawn; your gun fires itself. Drag or use WASD to run, Q to dash and E to drop a \
         barricade. Pause and click a monster to ask why."
            .into()
    }

    fn ground(&self) -> Rect {
        Rect::new(0.0, 0.0, MAP[0].len() as f32 * TILE, MAP.len() as f32 * TILE)
    }

    fn steering(&self) -> &Steering<Vec2> {
        &self.game.steering
    }

    fn steering_mut(&mut self) -> &mut Steering<Vec2> {
        &mut self.game.steering
    }

    fn tunables(&self) -> Vec<Tunable> {
        let tunable = |(class, &kind): (Class, _)| Tunable {
            name: format!("{class:?}").to_lowercase(),
            kind,
            presets: vec![("default", class.tuning())],
        };
        Class::ALL.into_iter().zip(&self.game.kinds).map(tunable).collect()
    }

    fn restart(&mut self) -> Result<(), Error> {
        *self = Self::new(self.seed + 1)?;
        Ok(())
    }

    fn step(&mut self, dt: f32) -> Result<(), Error> {
        let input = self.input;
        (self.input.dash, self.input.build) = (false, false);
        self.game.step(input, dt)
    }

    fn preview(&self, dt: f32) -> Option<Explanation<Vec2>> {
        let mut copy = self.game.clone();
        copy.step(self.input, dt).ok()?;
        copy.steering.explanation().filter(|_| self.game.won.is_none()).cloned()
    }

    fn point(&mut self, pointer: &Pointer, paused: bool) -> Result<(), Error> {
        if paused && pointer.pressed {
            let picked = pick(&self.game.steering, pointer);
            self.game.steering.watch(picked);
        } else if !paused && pointer.held {
            self.input.stick = (pointer.at - self.game.player().position).clamp_length_max(1.0);
        }
        Ok(())
    }

    fn read_keys(&mut self, is_down: fn(KeyCode) -> bool) {
        let held =
            DIRECTIONS.iter().filter(|&&(letter, arrow, _)| is_down(letter) || is_down(arrow));
        self.input.stick = held.map(|&(.., way)| way).sum::<Vec2>().normalize_or_zero();
        self.input.dash |= is_down(KeyCode::Q);
        self.input.build |= is_down(KeyCode::E);
    }

    fn draw(&self, camera: &Camera, _pointer: &Pointer) {
        let game = &self.game;
        draw_map(camera, &MAP, TILE, |letter| match letter {
            b'#' => Some(theme::ROCK),
            b'~' => Some(BLACK),
            b'S' => Some(theme::CORAL.with_alpha(0.2)),
            _ => None,
        });
        for barricade in &game.barricades {
            let (centre, half) = (barricade.centre, TILE / 2.0);
            camera.rectangle(centre - half, centre + half, TIMBER);
            draw_health(camera, centre, half, barricade.health / BARRICADE_HEALTH);
        }
        for body in game.bodies.values() {
            let radius = radius_of(&game.steering, game.kinds[body.class as usize]);
            let colour = flashed(colour(body.class), 1.0 - (game.clock - body.hit_at) / FLASH_TIME);
            if body.class == Class::Bat {
                draw_bird(camera, body.position, body.facing, 1.5 * radius, colour);
            } else {
                draw_walker(camera, body.position, body.facing, radius, colour);
            }
            draw_health(camera, body.position, radius, body.health / body.class.stats().health);
        }
        for shot in &game.shots {
            let tail = shot.position - shot.velocity * TRAIL_TIME;
            camera.line(tail, shot.position, 2.0, colour(shot.shooter));
        }
    }

    fn buttons(&mut self, ui: &mut egui::Ui) {
        self.input.dash |= ui.button("dash").clicked();
        self.input.build |= ui.button("barricade").clicked();
    }

    fn status(&self, ui: &mut egui::Ui) {
        let game = &self.game;
        ui.label(theme::tinted(
            format!("health {:.0}", game.player().health.max(0.0)),
            theme::MINT,
        ));
        ui.label(format!("kills {}", game.kills));
        ui.label(theme::tinted(
            format!("dawn in {:.0} s", (DAWN - game.clock).abs()),
            theme::LEMON,
        ));
        show_outcome(ui, game.won);
    }
}

fn colour(class: Class) -> Color {
    match class {
        Class::Player => theme::ACCENT,
        Class::Runner => theme::AMBER,
        Class::Brute | Class::Boss => theme::CORAL,
        Class::Archer => theme::LEMON,
        Class::Bat => theme::LILAC,
    }
}
