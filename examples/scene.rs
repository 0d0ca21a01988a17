//! Plays a scene file with default tuning.
//!
//!     cargo run --release --example scene -- SCENE.json [--trace OUT.csv] [--gif OUT.gif]
//!
//! `docs/scenes.md` describes the file and the trace.

pub mod support;

use drove::Level;
use glam::Vec2;
use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use support::film::{Film, Ink};
use support::measure::Run;
use support::play::Game;
use support::scene::{Goal, Scene};

const USAGE: &str = "usage: scene SCENE.json [--trace OUT.csv] [--gif OUT.gif]";
/// A longer run is sped up to fit in this many frames of film.
const FILM_FRAMES: usize = 250;
const FILM_RATE: u32 = 20;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let (mut file, mut trace, mut gif) = (None, None, None);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--trace" => trace = Some(arguments.next().ok_or(USAGE)?),
            "--gif" => gif = Some(arguments.next().ok_or(USAGE)?),
            _ if file.is_none() && !argument.starts_with("--") => file = Some(argument),
            _ => return Err(format!("unexpected argument {argument}\n{USAGE}").into()),
        }
    }
    let mut game = Game::new(Scene::load(file.ok_or(USAGE)?)?)?;
    let run = game.record()?;
    if let Some(path) = &trace {
        write_trace(&run, path).map_err(|error| format!("{path}: {error}"))?;
    }
    if let Some(path) = &gif {
        write_film(&run, game.steering.level(), path)
            .map_err(|error| format!("{path}: {error}"))?;
    }
    if trace.is_none() {
        let (agents, frames) = (run.scene.agents.len(), run.scene.frames());
        println!(
            "{agents} agents, {frames} steps, deepest overlap {:.1}%",
            100.0 * run.overlap(0.0)
        );
    }
    Ok(())
}

fn write_trace(run: &Run, path: &str) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    writeln!(out, "frame,agent,x,y")?;
    for (frame, positions) in run.positions.iter().enumerate() {
        for (agent, at) in positions.iter().enumerate() {
            // As doubles, so that a reader that parses doubles gets the very same numbers.
            writeln!(out, "{frame},{agent},{},{}", f64::from(at.x), f64::from(at.y))?;
        }
    }
    out.flush()
}

fn write_film(run: &Run, level: &Level, path: &str) -> io::Result<()> {
    let scene = &run.scene;
    let everywhere = run.positions.iter().flatten();
    let (low, high) =
        everywhere.fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
    let size = (high - low).max(Vec2::ZERO) + 8.0 * scene.metre;
    let mut film = Film::create(path, 600, 400, FILM_RATE)?;
    let real_time = scene.frames_in(1.0 / f64::from(FILM_RATE));
    let stride = real_time.max(run.positions.len().div_ceil(FILM_FRAMES));
    for (frame, positions) in run.positions.iter().enumerate().step_by(stride) {
        let time = frame as f64 * scene.dt;
        film.look_at(0.5 * (low + high), size.x.max(1.5 * size.y));
        film.level(level);
        for (actor, &at) in scene.agents.iter().zip(positions) {
            let ink = match actor.goal {
                Goal::Point(point) if point.x < actor.position.x => Ink::Violet,
                Goal::Point(_) => Ink::Blue,
                Goal::Chase => Ink::Orange,
                Goal::Herd => Ink::Green,
                Goal::Idle => Ink::Grey,
            };
            film.disc(at, actor.radius, ink);
        }
        if let Some(target) = &scene.target {
            film.disc(target.at(time), target.radius, Ink::White);
        }
        film.label(format!("{time:.0} s")).end_frame()?;
    }
    film.finish()
}
