//! The settings that each scene puts on show. A knob is named by its path in `SteeringParams`.

use crate::scene::Scene;
use drove::SteeringParams;
use std::f32::consts::{PI, TAU};

pub struct Knob {
    pub name: &'static str,
    /// The ends of its slider, or `None` for a switch.
    pub range: Option<[f32; 2]>,
    pub get: fn(&SteeringParams) -> f32,
    pub set: fn(&mut SteeringParams, f32),
    pub show: fn(&SteeringParams) -> String,
}

/// A setting that a number can stand for. Zero stands for `None` and `false`.
trait Setting {
    fn to_number(&self) -> f32;
    fn from_number(number: f32) -> Self;
    fn show(&self) -> String;
}

impl Setting for f32 {
    fn to_number(&self) -> f32 {
        *self
    }
    /// Rounded, so that the file holds what the panel shows.
    fn from_number(number: f32) -> Self {
        (number * 100.0).round() / 100.0
    }
    fn show(&self) -> String {
        format!("{self:.2}")
    }
}

impl Setting for u32 {
    fn to_number(&self) -> f32 {
        *self as f32
    }
    fn from_number(number: f32) -> Self {
        number.round() as u32
    }
    fn show(&self) -> String {
        self.to_string()
    }
}

impl Setting for bool {
    fn to_number(&self) -> f32 {
        f32::from(*self)
    }
    fn from_number(number: f32) -> Self {
        number > 0.0
    }
    fn show(&self) -> String {
        if *self { "on" } else { "off" }.into()
    }
}

impl<T: Setting> Setting for Option<T> {
    fn to_number(&self) -> f32 {
        self.as_ref().map_or(0.0, T::to_number)
    }
    fn from_number(number: f32) -> Self {
        Some(T::from_number(number)).filter(|value| value.to_number() > 0.0)
    }
    fn show(&self) -> String {
        self.as_ref().map_or("none".into(), T::show)
    }
}

macro_rules! knob {
    ($($field:ident).+) => { knob!(@ $($field).+, None) };
    ($($field:ident).+, $low:expr, $high:expr) => { knob!(@ $($field).+, Some([$low, $high])) };
    (@ $first:ident $(.$rest:ident)*, $range:expr) => {
        Knob {
            name: concat!(stringify!($first) $(, ".", stringify!($rest))*),
            range: $range,
            get: |params| params.$first$(.$rest)*.to_number(),
            set: |params, number| params.$first$(.$rest)* = Setting::from_number(number),
            show: |params| params.$first$(.$rest)*.show(),
        }
    };
}

pub const BODY: &[Knob] = &[
    knob!(radius, 0.1, 1.0),
    knob!(max_speed, 0.0, 12.0),
    knob!(motion.max_acceleration, 0.0, 60.0),
    knob!(crowd.avoidance),
    knob!(crowd.contacts),
];

const CHASE: &[Knob] = &[
    knob!(chase.surround),
    knob!(chase.separation_radius, 0.0, 8.0),
    knob!(chase.separation_strength, 0.0, 5.0),
    knob!(chase.lead_time, 0.0, 3.0),
    knob!(chase.attack_range, 0.5, 15.0),
    knob!(chase.keep_distance, 0.0, 12.0),
    knob!(chase.attack_cooldown, 0.1, 4.0),
    knob!(chase.max_attackers, 0.0, 30.0),
];

const HERD: &[Knob] = &[
    knob!(herd.has_leader),
    knob!(herd.spacing, 0.0, 8.0),
    knob!(herd.patrol_radius, 2.0, 30.0),
    knob!(herd.graze_time, 0.0, 15.0),
    knob!(herd.pace, 0.1, 1.0),
    knob!(herd.travel_time, 0.0, 50.0),
    knob!(fear.radius, 0.0, 20.0),
    knob!(fear.strength, 0.0, 5.0),
];

const FLOCK: &[Knob] = &[
    knob!(flock.separation_weight, 0.0, 5.0),
    knob!(flock.alignment_weight, 0.0, 5.0),
    knob!(flock.cohesion_weight, 0.0, 5.0),
    knob!(flock.separation_radius, 0.0, 6.0),
    knob!(flock.alignment_radius, 0.0, 12.0),
    knob!(flock.view_angle, 0.0, TAU),
    knob!(flock.noise, 0.0, PI),
    knob!(fear.radius, 0.0, 20.0),
];

const FORMATION: &[Knob] = &[
    knob!(crowd.look_ahead, 0.0, 30.0),
    knob!(crowd.squeeze, 0.0, 0.5),
    knob!(crowd.max_neighbours, 1.0, 32.0),
    knob!(motion.max_turn_rate, 0.0, 12.0),
];

pub const FIGHT: &[Knob] = &[
    knob!(chase.reach, 0.0, 15.0),
    knob!(chase.stop_in_range),
    knob!(chase.attack_cooldown, 0.1, 4.0),
    knob!(chase.max_attackers, 0.0, 30.0),
    knob!(crowd.squeeze, 0.0, 0.5),
    knob!(route.minds_crowd),
];

/// The knobs that a scene has beside `BODY`.
pub fn of(scene: Scene) -> &'static [Knob] {
    match scene {
        Scene::Horde | Scene::Siege | Scene::Dungeon => CHASE,
        Scene::Herd => HERD,
        Scene::Flock => FLOCK,
        Scene::Formation => FORMATION,
    }
}

impl Knob {
    /// `params` with this knob turned, and with whatever depends on it brought into line.
    pub fn turned(&self, mut params: SteeringParams, number: f32) -> SteeringParams {
        /// A ranged kind must stand inside its attack range.
        const FARTHEST_STAND: f32 = 0.9;
        let before = params.chase;
        (self.set)(&mut params, number);
        let chase = &mut params.chase;
        if before.surround && !chase.surround {
            (chase.keep_distance, chase.max_attackers) = (0.0, None);
        }
        chase.surround |= chase.keep_distance > 0.0 || chase.max_attackers.is_some();
        if chase.keep_distance > FARTHEST_STAND * chase.attack_range {
            if chase.keep_distance == before.keep_distance {
                chase.keep_distance = f32::from_number(FARTHEST_STAND * chase.attack_range);
            } else {
                chase.attack_range = f32::from_number(chase.keep_distance / FARTHEST_STAND);
            }
        }
        params
    }
}
