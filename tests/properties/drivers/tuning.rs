//! Tunings: a preset, with some settings changed.

use super::input::{Extreme, Few, Length, Pick};
use arbitrary::{Arbitrary, Unstructured};
use drove::SteeringParams;
use std::fmt;

/// One setting, which prints as its name.
#[derive(Clone, Copy)]
pub struct Field<T> {
    name: &'static str,
    place: fn(&mut SteeringParams) -> &mut T,
}

impl<T> fmt::Debug for Field<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Lists the settings of one type.
macro_rules! fields {
    ($type:ty: $($($name:ident).+,)+) => {
        impl Arbitrary<'_> for Field<$type> {
            fn arbitrary(bytes: &mut Unstructured) -> arbitrary::Result<Self> {
                let all = [$(Self { name: stringify!($($name).+), place: |p| &mut p.$($name).+ }),+];
                bytes.choose(&all).copied()
            }
        }
    };
}

fields! {
    bool:
    crowd.avoidance,
    crowd.contacts,
    chase.commit_to_attack,
    chase.surround,
    chase.stop_in_range,
    herd.has_leader,
    flock.zoned,
    flight.enabled,
    route.ignores_walls,
    route.minds_crowd,
}

fields! {
    Option<f32>:
    chase.reach,
    motion.max_acceleration,
    motion.max_turn_rate,
    motion.facing_rate,
    flight.max_climb_rate,
}

fields! {
    f32:
    height,
    motion.acceptance_radius,
    crowd.look_ahead,
    crowd.think_interval,
    crowd.squeeze,
    chase.acceptance_radius,
    chase.separation_radius,
    chase.separation_strength,
    chase.scan_interval,
    chase.attack_range,
    chase.attack_cooldown,
    chase.lead_time,
    chase.keep_distance,
    herd.radius,
    herd.scan_interval,
    herd.patrol_radius,
    herd.acceptance_radius,
    herd.graze_time,
    herd.rejoin_radius,
    herd.spacing,
    herd.pace,
    herd.travel_time,
    herd.travel_interval,
    herd.home_radius,
    flock.separation_radius,
    flock.alignment_radius,
    flock.cohesion_radius,
    flock.separation_weight,
    flock.alignment_weight,
    flock.cohesion_weight,
    flock.goal_weight,
    flock.view_angle,
    flock.min_speed,
    flock.noise,
    flock.response_time,
    flock.scan_interval,
    wander.pace,
    wander.interval,
    follow.gap,
    follow.waypoint_radius,
    fear.radius,
    fear.strength,
    fear.safe_distance,
    flight.max_bank,
    flight.bank_acceleration,
}

#[derive(Arbitrary, Clone, Debug)]
pub struct Tuning {
    preset: Pick,
    radius: Length,
    max_speed: Length,
    flipped: Few<Field<bool>, 4>,
    limits: Few<(Field<Option<f32>>, Option<Length>), 2>,
    numbers: Few<(Field<f32>, Pick, Extreme), 3>,
    max_attackers: Pick,
    nearest: Pick,
    max_neighbours: Pick,
    fear_layers: Pick,
    terrains: Pick,
}

impl Tuning {
    pub fn params(&self) -> SteeringParams {
        use SteeringParams as P;
        let preset = self.preset.of(&[P::new, P::melee, P::classic, P::flock_mill]).unwrap();
        let mut params = preset(self.radius.0, self.max_speed.0);
        for flag in &self.flipped.0 {
            *(flag.place)(&mut params) ^= true;
        }
        for (limit, value) in &self.limits.0 {
            *(limit.place)(&mut params) = value.map(|value| value.0);
        }
        for &(number, edge, Extreme(extreme)) in &self.numbers.0 {
            // Mostly the edges of what is allowed, or the tuning would seldom get past validation.
            let edges = [0.0, 1e-45, 1e-15, 1.0, 1e15, 1e15, extreme];
            *(number.place)(&mut params) = edge.of(&edges).unwrap();
        }
        let max_attackers = self.max_attackers.of(&[None, None, Some(0), Some(2)]).unwrap();
        params.chase.max_attackers = max_attackers.filter(|_| params.chase.surround);
        params.flock.nearest = self.nearest.of(&[None, None, Some(1), Some(32)]).unwrap();
        params.crowd.max_neighbours = self.max_neighbours.of(&[10, 1, 32]).unwrap();
        params.fear.layers = self.fear_layers.of(&[0, 0, 1, 2]).unwrap();
        let speeds = [[1.0; 3], [1.0; 3], [1.0, 0.3, 0.0], [0.5, 1.0, 1e-30], [0.0, 1.0, 1.0]];
        params.route.terrain_speed[..3].copy_from_slice(&self.terrains.of(&speeds).unwrap());
        params
    }
}
