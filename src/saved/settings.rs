//! The one table of every setting in [`SteeringParams`], and of the tunings to start from.

use crate::params::*;
use crate::types::TERRAINS;
use alloc::{format, string::String, vec, vec::Vec};
use core::fmt;
use serde::{Deserialize, Serialize};

pub(super) type Base = fn(f32, f32) -> SteeringParams;

pub(super) const BASES: &[(&str, Base)] = &[
    ("new", SteeringParams::new),
    ("classic", SteeringParams::classic),
    ("flock_swarm", SteeringParams::flock_swarm),
    ("flock_mill", SteeringParams::flock_mill),
    ("flock_school", SteeringParams::flock_school),
    ("melee", SteeringParams::melee),
];
/// How many of those the first release had.
pub(super) const FIRST_BASES: usize = 5;

/// What a file gives for a setting. Binary formats hold these, so add variants only at the end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Value {
    Off,
    Flag(bool),
    Whole(u32),
    Number(f32),
    /// A number for each terrain.
    List([f32; TERRAINS]),
}

impl Value {
    /// Whether they are the same, as 7 and 7.0 are.
    pub fn is(self, other: Self) -> bool {
        self == other || self.number().is_some_and(|number| Some(number) == other.number())
    }

    pub fn number(self) -> Option<f32> {
        match self {
            Self::Whole(whole) => Some(whole as f32),
            Self::Number(number) => Some(number),
            Self::Off | Self::Flag(_) | Self::List(_) => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("none"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Whole(whole) => whole.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::List(_) => f.write_str("a list"),
        }
    }
}

/// The type of a setting.
pub(super) trait Field {
    fn get(&self) -> Value;
    /// Gives `None`, and changes nothing, for a value of the wrong sort.
    fn set(&mut self, value: Value) -> Option<()>;
    fn expected(&self) -> String;
}

impl Field for f32 {
    fn get(&self) -> Value {
        Value::Number(*self)
    }

    fn set(&mut self, value: Value) -> Option<()> {
        value.number().map(|number| *self = number)
    }

    fn expected(&self) -> String {
        "a number".into()
    }
}

impl Field for u32 {
    fn get(&self) -> Value {
        Value::Whole(*self)
    }

    fn set(&mut self, value: Value) -> Option<()> {
        let Value::Whole(whole) = value else {
            return None;
        };
        *self = whole;
        Some(())
    }

    fn expected(&self) -> String {
        format!("a whole number from 0 to {}", Self::MAX)
    }
}

impl Field for [f32; TERRAINS] {
    fn get(&self) -> Value {
        Value::List(*self)
    }

    fn set(&mut self, value: Value) -> Option<()> {
        let Value::List(list) = value else {
            return None;
        };
        *self = list;
        Some(())
    }

    fn expected(&self) -> String {
        format!("a list of up to {TERRAINS} numbers")
    }
}

impl Field for bool {
    fn get(&self) -> Value {
        Value::Flag(*self)
    }

    fn set(&mut self, value: Value) -> Option<()> {
        let Value::Flag(flag) = value else {
            return None;
        };
        *self = flag;
        Some(())
    }

    fn expected(&self) -> String {
        "true or false".into()
    }
}

impl<T: Field + Default> Field for Option<T> {
    fn get(&self) -> Value {
        self.as_ref().map_or(Value::Off, T::get)
    }

    fn set(&mut self, value: Value) -> Option<()> {
        let mut limit = T::default();
        *self = match value {
            Value::Off => None,
            value => limit.set(value).map(|()| Some(limit))?,
        };
        Some(())
    }

    fn expected(&self) -> String {
        format!("{}, or \"none\"", T::default().expected())
    }
}

pub(super) struct Setting<'a> {
    /// Its full name, such as `chase.attack_range`.
    pub path: &'static str,
    pub field: &'a mut dyn Field,
}

impl Setting<'_> {
    /// Its group, which is empty at the top level, and its name there.
    pub fn place(&self) -> (&'static str, &'static str) {
        self.path.split_once('.').unwrap_or(("", self.path))
    }
}

/// The patterns have no `..`, so a field that is missing from the table does not compile.
macro_rules! table {
    ($($top:ident),*; $($group:ident: $type:ident { $($field:ident),* $(,)? })*) => {
        /// Every setting, group by group.
        pub(super) fn settings(params: &mut SteeringParams) -> Vec<Setting<'_>> {
            let SteeringParams { $($top,)* $($group,)* } = params;
            let mut all = vec![$(Setting { path: stringify!($top), field: $top }),*];
            $(
                let $type { $($field),* } = $group;
                all.extend([$(Setting {
                    path: concat!(stringify!($group), ".", stringify!($field)),
                    field: $field,
                }),*]);
            )*
            all
        }
    };
}

// MessagePack may save these by position, so add a setting only at the end of its group, and a
// group only at the end.
table! {
    radius, max_speed, height;
    motion: MotionParams { max_acceleration, max_turn_rate, facing_rate, acceptance_radius }
    crowd: CrowdParams { avoidance, contacts, look_ahead, max_neighbours, think_interval, squeeze }
    chase: ChaseParams {
        acceptance_radius, separation_radius, separation_strength, scan_interval, attack_range,
        attack_cooldown, commit_to_attack, surround, lead_time, keep_distance, max_attackers,
        attacks_per_turn, reach, stop_in_range, }
    herd: HerdParams {
        radius, scan_interval, patrol_radius, acceptance_radius, graze_time, rejoin_radius,
        spacing, pace, travel_time, travel_interval, home_radius, has_leader,
    }
    flock: FlockParams {
        separation_radius, alignment_radius, cohesion_radius, separation_weight, alignment_weight,
        cohesion_weight, goal_weight, zoned, view_angle, nearest, min_speed, noise, response_time,
        scan_interval,
    }
    wander: WanderParams { pace, interval }
    follow: FollowParams { gap, waypoint_radius }
    fear: FearParams { layers, radius, strength, safe_distance }
    flight: FlightParams { enabled, max_climb_rate, max_bank, bank_acceleration }
    route: RouteParams { terrain_speed, terrain_cost, ignores_walls, minds_crowd }
}
