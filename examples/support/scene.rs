//! A situation to play out: read from a JSON file, or built in code.

use glam::Vec2;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;
use std::{f32::consts::TAU, path::Path};

/// More frames than this is taken for a slip in `dt` or `seconds`.
const MOST_FRAMES: f64 = 1e8;
/// How far [`block`] moves each point from its place in the lattice, as a share of the spacing.
const JITTER: f32 = 0.1;

/// Agents, what they want, and what is in their way. Unknown keys in a file are ignored.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The time step, in seconds.
    pub dt: f64,
    /// The length of the run.
    pub seconds: f64,
    /// Length units in a metre.
    pub metre: f32,
    pub agents: Vec<Actor>,
    /// What chasers chase.
    pub target: Option<Target>,
    /// Solid polygons, in either winding, convex or not. They may overlap.
    pub walls: Vec<Vec<Vec2>>,
    pub tiles: Option<Tiles>,
}

/// One agent, as it starts.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Actor {
    #[serde(deserialize_with = "point")]
    pub position: Vec2,
    pub radius: f32,
    pub max_speed: f32,
    pub goal: Goal,
}

/// In a file: `[x, y]`, `"chase"`, `"herd"` or `"idle"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Point(Vec2),
    Chase,
    Herd,
    Idle,
}

/// A scripted body.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Target {
    pub radius: f32,
    /// Rows of `[time, x, y]` in order of time; at least one.
    pub path: Vec<[f64; 3]>,
}

/// A map of square tiles. Row j, column i covers x from `i * size` and y from `j * size`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Tiles {
    pub size: f32,
    /// `#` is solid, and so is the outside.
    pub rows: Vec<String>,
}

impl Scene {
    /// An empty scene, in metres.
    pub fn new(dt: f64, seconds: f64) -> Self {
        Self {
            dt,
            seconds,
            metre: 1.0,
            agents: Vec::new(),
            target: None,
            walls: Vec::new(),
            tiles: None,
        }
    }

    /// Reads a file. An error names the file, the field and the value.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, String> {
        let path = path.as_ref();
        std::fs::read_to_string(path)
            .map_err(|error| error.to_string())
            .and_then(|text| Self::parse(&text))
            .map_err(|error| format!("{}: {error}", path.display()))
    }

    /// Reads the text of a file.
    pub fn parse(text: &str) -> Result<Self, String> {
        let file: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("not valid JSON: {error}"))?;
        // Field by field, because serde's own errors do not say where they are.
        let agents: Vec<Value> = field("agents", &file["agents"])?;
        let walls: Option<Vec<Vec<[f32; 2]>>> = field("walls", &file["walls"])?;
        let scene = Self {
            dt: field("dt", &file["dt"])?,
            seconds: field("seconds", &file["seconds"])?,
            metre: field::<Option<f32>>("metre", &file["metre"])?.unwrap_or(1.0),
            agents: (agents.iter().enumerate())
                .map(|(i, agent)| field(&format!("agents[{i}]"), agent))
                .collect::<Result<_, _>>()?,
            target: field("target", &file["target"])?,
            walls: (walls.into_iter().flatten())
                .map(|wall| wall.into_iter().map(Vec2::from).collect())
                .collect(),
            tiles: field("tiles", &file["tiles"])?,
        };
        scene.check()?;
        Ok(scene)
    }

    /// The number of steps in a run. With the start, a trace holds one frame more.
    pub fn frames(&self) -> usize {
        self.frames_in(self.seconds)
    }

    /// The number of steps nearest to `seconds`.
    pub fn frames_in(&self, seconds: f64) -> usize {
        (seconds / self.dt).round_ties_even() as usize
    }

    /// Adds an agent at each position, with the goal that `goal` gives for it.
    pub fn with_agents(
        mut self,
        positions: impl IntoIterator<Item = Vec2>,
        radius: f32,
        max_speed: f32,
        mut goal: impl FnMut(Vec2) -> Goal,
    ) -> Self {
        let actor = |position| Actor { position, radius, max_speed, goal: goal(position) };
        self.agents.extend(positions.into_iter().map(actor));
        self
    }

    /// Sets a target of radius 0.4 m that follows rows of `[time, x, y]`.
    pub fn with_target(mut self, path: impl Into<Vec<[f64; 3]>>) -> Self {
        self.target = Some(Target { radius: 0.4 * self.metre, path: path.into() });
        self
    }

    /// Adds a solid polygon.
    pub fn with_wall(mut self, corners: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        self.walls.push(corners.into_iter().map(Into::into).collect());
        self
    }

    /// The same scene elsewhere. Panics if it has tiles, which always start at the origin.
    pub fn shifted(self, offset: Vec2) -> Self {
        assert!(self.tiles.is_none(), "tiles cannot be shifted");
        self.transformed(1.0, offset)
    }

    /// The same scene in another unit: every length and speed, and `metre`, times `factor`.
    pub fn scaled(self, factor: f32) -> Self {
        self.transformed(factor, Vec2::ZERO)
    }

    fn transformed(mut self, factor: f32, offset: Vec2) -> Self {
        let place = |point: &mut Vec2| *point = *point * factor + offset;
        self.metre *= factor;
        for actor in &mut self.agents {
            place(&mut actor.position);
            actor.radius *= factor;
            actor.max_speed *= factor;
            if let Goal::Point(point) = &mut actor.goal {
                place(point);
            }
        }
        if let Some(target) = &mut self.target {
            target.radius *= factor;
            for [_, x, y] in &mut target.path {
                *x = *x * f64::from(factor) + f64::from(offset.x);
                *y = *y * f64::from(factor) + f64::from(offset.y);
            }
        }
        self.walls.iter_mut().flatten().for_each(place);
        if let Some(tiles) = &mut self.tiles {
            tiles.size *= factor;
        }
        self
    }

    fn check(&self) -> Result<(), String> {
        positive("dt", self.dt)?;
        not_negative("seconds", self.seconds)?;
        if self.seconds / self.dt > MOST_FRAMES {
            let Self { seconds, dt, .. } = self;
            return Err(format!(
                "seconds is {seconds:?} and dt is {dt:?}, which is over {MOST_FRAMES} frames"
            ));
        }
        positive("metre", self.metre)?;
        for (i, actor) in self.agents.iter().enumerate() {
            finite(&format!("agents[{i}].position"), actor.position)?;
            positive(&format!("agents[{i}].radius"), actor.radius)?;
            not_negative(&format!("agents[{i}].max_speed"), actor.max_speed)?;
            if let Goal::Point(point) = actor.goal {
                finite(&format!("agents[{i}].goal"), point)?;
            }
        }
        for (i, wall) in self.walls.iter().enumerate() {
            let name = format!("walls[{i}]");
            if wall.len() < 3 {
                return Err(format!("{name} has {} corners, but needs 3", wall.len()));
            }
            wall.iter().try_for_each(|&corner| finite(&name, corner))?;
        }
        self.target.iter().try_for_each(Target::check)?;
        self.tiles.iter().try_for_each(Tiles::check)
    }
}

impl Target {
    /// Where it is at `time`: on straight lines between the rows, with both ends held.
    pub fn at(&self, time: f64) -> Vec2 {
        let next = self.path.partition_point(|row| row[0] <= time);
        let [t0, x0, y0] = self.path[next.saturating_sub(1)];
        let [t1, x1, y1] = self.path[next.min(self.path.len() - 1)];
        let share = if t1 > t0 { (time - t0) / (t1 - t0) } else { 0.0 };
        Vec2::new((x0 + (x1 - x0) * share) as f32, (y0 + (y1 - y0) * share) as f32)
    }

    fn check(&self) -> Result<(), String> {
        positive("target.radius", self.radius)?;
        if self.path.is_empty() {
            return Err("target.path is empty, but needs a row of [time, x, y]".into());
        }
        let mut earlier = f64::NEG_INFINITY;
        for (i, &[time, x, y]) in self.path.iter().enumerate() {
            let name = format!("target.path[{i}]");
            finite(&name, Vec2::new(x as f32, y as f32))?;
            if time < earlier {
                return Err(format!("{name} goes back in time, from {earlier} to {time}"));
            }
            earlier = time;
        }
        Ok(())
    }
}

impl Tiles {
    /// The number of columns and of rows.
    pub fn extent(&self) -> [usize; 2] {
        [self.rows.first().map_or(0, String::len), self.rows.len()]
    }

    /// Whether a tile is `#` or off the map.
    pub fn is_solid(&self, column: i32, row: i32) -> bool {
        let tile = || {
            let row = self.rows.get(usize::try_from(row).ok()?)?;
            row.as_bytes().get(usize::try_from(column).ok()?)
        };
        tile().is_none_or(|&tile| tile == b'#')
    }

    fn check(&self) -> Result<(), String> {
        positive("tiles.size", self.size)?;
        let [columns, _] = self.extent();
        if columns == 0 {
            return Err("tiles.rows is empty, or starts with an empty row".into());
        }
        for (j, row) in self.rows.iter().enumerate() {
            if !row.is_ascii() {
                return Err(format!("tiles.rows[{j}] is {row:?}, but must be ASCII"));
            }
            if row.len() != columns {
                let found = row.len();
                return Err(format!(
                    "tiles.rows[{j}] has {found} tiles, but the first row has {columns}"
                ));
            }
        }
        Ok(())
    }
}

/// `count` points in a squarish lattice about `centre`, each moved by up to a tenth of `spacing`
/// along each axis.
pub fn block(count: usize, centre: Vec2, spacing: f32, seed: u64) -> Vec<Vec2> {
    let mut random = fastrand::Rng::with_seed(seed);
    let columns = ((count as f64).sqrt().ceil() as usize).max(1);
    let middle = (Vec2::new(columns as f32, count.div_ceil(columns) as f32) - 1.0) / 2.0;
    (0..count)
        .map(|i| {
            let place = Vec2::new((i % columns) as f32, (i / columns) as f32);
            let jitter = (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * JITTER;
            centre + (place - middle + jitter) * spacing
        })
        .collect()
}

/// `count` points evenly round the origin, anticlockwise from +x.
pub fn ring(count: usize, radius: f32) -> Vec<Vec2> {
    (0..count)
        .map(|i| TAU * i as f32 / count as f32)
        // std's sine differs between machines, and so would every run that started from it.
        .map(|angle| Vec2::new(libm::cosf(angle), libm::sinf(angle)) * radius)
        .collect()
}

impl<'de> Deserialize<'de> for Goal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        match value.as_str() {
            Some("chase") => Ok(Self::Chase),
            Some("herd") => Ok(Self::Herd),
            Some("idle") => Ok(Self::Idle),
            _ => point(&value).map(Self::Point).map_err(|_| {
                D::Error::custom(format!(
                    r#"goal is {value}, but must be [x, y], "chase", "herd" or "idle""#
                ))
            }),
        }
    }
}

fn point<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec2, D::Error> {
    <[f32; 2]>::deserialize(deserializer).map(Vec2::from)
}

fn field<'a, T: Deserialize<'a>>(name: &str, value: &'a Value) -> Result<T, String> {
    T::deserialize(value).map_err(|error| match value {
        Value::Null => format!("{name} is missing"),
        _ => format!("{name}: {error}, in {:.120}", value.to_string()),
    })
}

fn positive(name: &str, value: impl Into<f64> + Copy + std::fmt::Debug) -> Result<(), String> {
    let holds = value.into() > 0.0 && value.into().is_finite();
    require(holds, name, value, "finite and above zero")
}

fn not_negative(name: &str, value: impl Into<f64> + Copy + std::fmt::Debug) -> Result<(), String> {
    let holds = value.into() >= 0.0 && value.into().is_finite();
    require(holds, name, value, "finite and zero or more")
}

fn finite(name: &str, point: Vec2) -> Result<(), String> {
    require(point.is_finite(), name, point.to_array(), "finite as f32")
}

fn require(holds: bool, name: &str, value: impl std::fmt::Debug, rule: &str) -> Result<(), String> {
    if holds {
        return Ok(());
    }
    Err(format!("{name} is {value:?}, but must be {rule}"))
}
