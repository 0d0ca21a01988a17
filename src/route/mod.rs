//! Routes round walls and over terrain, for any radius, under a budget.
//!
//! - **The graph.** The ground is cut into the cells of a quadtree (`cell`). Each cell gets a small
//!   visibility graph (`nav_tile`) of portals, corners, link ends and terrain nodes, for one `class`
//!   of agent. Nothing is rasterised, so gaps are judged exactly and open ground costs next to
//!   nothing. Tiles are built as searches reach them, and outlive edits elsewhere (`tile_cache`).
//!   Its edges have the `costs` of terrain, of breakable pieces and of `congestion`.
//! - **The planners.** A goal that many share gets a `flow_field`. Any other gets a `path` from a
//!   sliced A* (`astar`). `routes` shares the budget among them. Through the `adviser`, a
//!   field also tells which of several goals is nearest.
//! - **The follower.** An agent heads for one waypoint, kept in its `corridor`. Now and then it gets
//!   a new one by `string_pull`, from the planners (`replan`) or from a game's own navigator (`lent`).

mod adviser;
mod anchor;
mod astar;
mod budget;
mod cell;
mod class;
mod class_choice;
mod congestion;
mod corner;
mod corridor;
mod costs;
mod edit_log;
mod exits;
mod flow_field;
mod frame;
mod generation;
mod goal_cache;
mod ground;
mod heuristic;
mod lent;
mod nav_tile;
mod navigator;
mod path;
mod path_queue;
mod portal;
mod priority;
mod query;
mod random;
mod replan;
mod request;
mod routes;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod searches;
mod shared_field;
mod shift;
mod string_pull;
mod terrain_nodes;
#[cfg(test)]
mod tests;
mod ticker;
mod tighten;
mod tile_builder;
mod tile_cache;
mod whole_search;

pub(crate) use adviser::{Adviser, Choice, Chooser};
pub(crate) use budget::Budget;
pub(crate) use congestion::Sighting;
pub(crate) use corridor::{Corridor, Way};
pub(crate) use costs::CostTable;
pub(crate) use exits::Exits;
pub(crate) use flow_field::Candidate;
pub(crate) use ground::{CORNERS, Ground};
pub(crate) use lent::follow_navigator;
pub(crate) use navigator::Lent;
pub use navigator::Navigator;
pub use query::Route;
pub(crate) use request::{GoalKey, Request};
pub(crate) use routes::Routes;
#[cfg(feature = "serde")]
pub(crate) use saved::SavedRoutes;
pub(crate) use ticker::Due;
