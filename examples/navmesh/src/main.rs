//! A game keeps its own navmesh, here polyanya's, and lends it to drove for each step. A horde goes
//! round a wall, climbs a ladder, and attacks a player who is backed against a wall upstairs.
//!
//!     cargo run --manifest-path examples/navmesh/Cargo.toml

mod building;
mod navmesh;

use building::{LADDER, clearance, on_storey, storey_of};
use drove::{Agent, Status, Steering, SteeringParams};
use glam::{Vec3, vec2};
use navmesh::{LADDER_ID, Navmesh};

const PLAYER: u64 = u64::MAX;
const RADIUS: f32 = 0.4;
const DT: f32 = 1.0 / 30.0;
const SECONDS: u32 = 25;

fn main() -> Result<(), drove::Error> {
    let navmesh = Navmesh::bake(RADIUS);
    let mut steering = Steering::new(SteeringParams::new(RADIUS, 4.0))?;
    // Right above the horde, and 3 cm nearer to a wall than the mesh goes.
    let player = on_storey(vec2(-10.0 + RADIUS - 0.03, 0.0), 1);
    let spawn = |i: u8| on_storey(vec2(-8.0 - f32::from(i / 6), f32::from(i % 6) - 2.5), 0);
    let mut horde: Vec<Vec3> = (0..24).map(spawn).collect();
    let (mut attacks, mut least_clearance) = (0, f32::INFINITY);

    for _ in 0..(SECONDS as f32 / DT) as u32 {
        let agents = (0..).zip(&horde).map(|(id, &at)| Agent::new(id, at).chase(PLAYER));
        let agents = agents.chain([Agent::new(PLAYER, player).scripted()]);
        let moves = steering.step_with(agents, DT, &navmesh)?;
        for (chaser, step) in moves[..horde.len()].iter().enumerate() {
            horde[chaser] += step.velocity * DT;
            // Crossing a link is up to the game. This one climbs at once, if there is room.
            if step.status == Status::AtLink && step.piece == Some(LADDER_ID) {
                let landing = LADDER[1 - storey_of(horde[chaser])];
                if horde.iter().all(|other| other.distance(landing) > 2.0 * RADIUS) {
                    horde[chaser] = landing;
                }
            }
            assert!(!step.attack || storey_of(horde[chaser]) == 1, "a blow went through the floor");
            attacks += u32::from(step.attack);
            least_clearance = least_clearance.min(clearance(horde[chaser]));
        }
    }

    let upstairs = horde.iter().filter(|&&at| storey_of(at) == 1).count();
    let farthest = horde.iter().map(|at| at.distance(player)).fold(0.0, f32::max);
    println!("after {SECONDS} s, {upstairs} of {} chasers have climbed the ladder", horde.len());
    println!("the last is {farthest:.1} m from the player, who was attacked {attacks} times");
    println!("no centre came within {least_clearance:.2} m of a block");
    assert!(upstairs == horde.len() && farthest < 6.0, "the horde did not get there");
    assert!(attacks > 0, "a player off the edge of the mesh was never attacked");
    assert!(least_clearance > 0.5 * RADIUS, "the horde cut through a block");
    Ok(())
}
