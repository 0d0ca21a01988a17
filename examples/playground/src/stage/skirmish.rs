//! The stage of Skirmish.

use super::{Stage, Tunable, pick, radius_of, show_outcome};
use crate::camera::Camera;
use crate::field::{draw_health, draw_map, draw_walker};
use crate::pointer::Pointer;
use crate::skirmish::{
    BLUE, BUILDING_HEALTH, BUILDING_SIZE, Class, MAP, Order, RED, Skirmish, TILE,
};
use crate::{panel, theme};
use drove::{Error, Explanation, Steering};
use macroquad::prelude::*;

/// The seconds for which a blow shows.
const FLASH_TIME: f32 = 0.2;

pub struct SkirmishStage {
    game: Skirmish,
    seed: u64,
    fight_on_the_way: bool,
    /// Where the drag of a selection box began.
    anchor: Option<Vec2>,
}

impl SkirmishStage {
    pub fn new(seed: u64) -> Result<Self, Error> {
        Ok(Self { game: Skirmish::new(seed)?, seed, fight_on_the_way: true, anchor: None })
    }

    /// Selects a blue unit, or else gives the selected ones an order. In a pause it also asks why.
    fn click(&mut self, pointer: &Pointer, paused: bool) {
        let picked = pick(&self.game.steering, pointer);
        match picked.and_then(|id| self.game.units.get(&id)) {
            Some(unit) if unit.team == BLUE => self.game.select(unit.position, unit.position),
            Some(_) if paused => {}
            _ => self.game.command(pointer.at, self.fight_on_the_way),
        }
        if paused {
            self.game.steering.watch(picked);
        }
    }
}

impl Stage for SkirmishStage {
    fn name(&self) -> &'static str {
        "skirmish"
    }

    fn hint(&self) -> String {
        "Raze the red buildings, and guard yours. Drag a box round blue units, then click a place or \
         an enemy. Pause and click a unit to ask why."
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
        self.game.step(dt)
    }

    fn preview(&self, dt: f32) -> Option<Explanation<Vec2>> {
        let mut copy = self.game.clone();
        copy.step(dt).ok()?;
        copy.steering.explanation().filter(|_| self.game.won.is_none()).cloned()
    }

    fn point(&mut self, pointer: &Pointer, paused: bool) -> Result<(), Error> {
        if pointer.pressed {
            self.anchor = Some(pointer.at);
        }
        match self.anchor.take_if(|_| !pointer.held) {
            Some(_) if pointer.clicked => self.click(pointer, paused),
            Some(anchor) => self.game.select(anchor, pointer.at),
            None if pointer.right_clicked => self.game.command(pointer.at, self.fight_on_the_way),
            None => {}
        }
        Ok(())
    }

    fn draw(&self, camera: &Camera, pointer: &Pointer) {
        let game = &self.game;
        draw_map(camera, &MAP, TILE, |letter| {
            Some(Color::from_hex(match letter {
                b'#' => 0x566073,
                b'^' => 0x39404d,
                b'=' => 0x45443a,
                b'/' => 0x5a5848,
                b',' => 0x33261c,
                b'~' => 0x15304d,
                _ => 0x18251f,
            }))
        });
        for building in &game.buildings {
            let (centre, colour) = (building.centre, colour(building.team, false).with_alpha(0.6));
            camera.rectangle(centre - BUILDING_SIZE, centre + BUILDING_SIZE, colour);
            draw_health(camera, centre, BUILDING_SIZE, building.health / BUILDING_HEALTH);
        }
        for unit in game.units.values() {
            let (at, radius) =
                (unit.position, radius_of(&game.steering, game.kinds[unit.class as usize]));
            let shoots = !matches!(unit.class, Class::Swordsman | Class::Knight);
            draw_walker(camera, at, unit.facing, radius, colour(unit.team, shoots));
            draw_health(camera, at, radius, unit.health / unit.class.stats().health);
            let flash = 1.0 - (game.clock - unit.blow.1) / FLASH_TIME;
            if flash > 0.0 {
                camera.line(at, unit.blow.0, 1.5, WHITE.with_alpha(flash));
            }
            if unit.selected {
                camera.ring(at, radius, 1.0, WHITE);
                if let Order::Move(point) | Order::AttackMove(point) = unit.order {
                    camera.ring(point, 0.6, 1.5, theme::ACCENT);
                }
            }
        }
        if let Some(anchor) = self.anchor {
            camera.rectangle(anchor, pointer.at, theme::ACCENT.with_alpha(0.2));
        }
    }

    fn buttons(&mut self, ui: &mut egui::Ui) {
        if ui.button("select all").clicked() {
            self.game.select(Vec2::ZERO, self.ground().size());
        }
        self.fight_on_the_way ^= panel::toggle(ui, "fight on the way", self.fight_on_the_way);
    }

    fn status(&self, ui: &mut egui::Ui) {
        let units = || self.game.units.values();
        for (team, name) in [(BLUE, "blue"), (RED, "red")] {
            let count = units().filter(|unit| unit.team == team).count();
            ui.label(theme::tinted(format!("{name} {count}"), colour(team, false)));
        }
        let selected = || units().filter(|unit| unit.selected);
        ui.label(format!("selected {}", selected().count()));
        ui.label(format!(
            "under orders {}",
            selected().filter(|unit| unit.order != Order::Guard).count()
        ));
        show_outcome(ui, self.game.won);
    }
}

fn colour(team: u8, shoots: bool) -> Color {
    match (team, shoots) {
        (BLUE, false) => theme::ACCENT,
        (BLUE, true) => theme::LILAC,
        (_, false) => theme::CORAL,
        (_, true) => theme::AMBER,
    }
}
