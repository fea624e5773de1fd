//! Fills a server with rooms of the `arena` template, each of four bots that never stand still.
//!
//! `net-bench ORIEL [--rust|--ts] [--debug] [--tiny] [--json]`. Rooms are added in steps, until one of them falls behind
//! 60 Hz. The bots share the machine with the server, and simulate nothing.

use std::{
    env,
    error::Error,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use oriel_core::{Value, json, math::Vec2};
use oriel_input::InputEvent;
use oriel_server::Bot;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BOTS: usize = 4;
const STEPS: &[usize] = &[4, 10, 20, 35, 50, 75, 100, 125, 150, 200, 250];
const GOAL_ROOMS: f64 = 100.0;
const GOAL_BYTES: f64 = 10_000.0;
/// What WebSocket, TCP and IPv4 add to a message.
const OVERHEAD: u64 = 4 + 32 + 20;
/// A room holds its rate if its clients see this many ticks in a second. They hear only of every third.
const RATE: f64 = 59.0;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // An interrupt, so that its rooms have ended before their folder goes.
        let _ = Command::new("kill").args(["-INT", &self.0.id().to_string()]).status().and_then(|_| self.0.wait());
    }
}

/// Twice a second a new direction, which differs by bot, and a kick.
fn play(bot: usize, tick: u64) -> Vec<InputEvent> {
    if tick % 30 >= 3 {
        return Vec::new();
    }
    let angle = (tick / 30) as f32 * (2.0 + bot as f32 * 0.37);
    let kick = |is_down| InputEvent::Action("kick".into(), is_down);
    vec![InputEvent::Axis("move".into(), Vec2::from_angle(angle)), kick(true), kick(false)]
}

fn run(bots: &mut [Bot], seconds: f64) -> Result<f64> {
    let start = Instant::now();
    while start.elapsed().as_secs_f64() < seconds {
        for (number, bot) in bots.iter_mut().enumerate() {
            bot.poll(|tick| play(number, tick)).map_err(|error| error.to_string())?;
        }
        thread::sleep(Duration::from_millis(15));
    }
    Ok(start.elapsed().as_secs_f64())
}

/// The most rooms that held their rate, and the most bytes a second that a client then got.
fn measure(oriel: &str, language: &str, is_debug: bool, steps: &[usize], seconds: f64) -> Result<(usize, f64)> {
    let project = tempfile::TempDir::with_prefix("oriel-bench-")?;
    let command = |words: &str| {
        let mut command = Command::new(oriel);
        command.args(words.split(' ')).current_dir(project.path()).stdout(Stdio::piped());
        command
    };
    command(&format!("new . --template arena --lang {language}")).output()?;
    // A Rust game's server is measured as it ships. A TypeScript game's is the runtime, which `oriel` is too.
    let mut serve = command("serve --no-web --port 0");
    if language == "rust" && !is_debug {
        let built = command("build --native --json --out built").stderr(Stdio::inherit()).output()?;
        let reply: Value = serde_json::from_slice(&built.stdout)?;
        let entry = reply["value"]["entry"].as_str().ok_or_else(|| reply.to_string())?;
        serve = Command::new(project.path().join("built").join(entry));
        serve.args(["serve", "--port", "0"]).current_dir(project.path()).stdout(Stdio::piped());
    }
    let mut server = Server(serve.spawn()?);
    let mut lines = BufReader::new(server.0.stdout.take().ok_or("no output")?).lines();
    let line = lines.next().ok_or("the server did not start")??;
    let (build, address) = line.strip_prefix("Serving build ").and_then(|it| it.split_once(" at ")).ok_or(&*line)?;
    let (mut bots, mut held) = (Vec::new(), (0, 0.0));
    for &rooms in steps {
        while bots.len() < rooms * BOTS {
            let (link, key) = (format!("{address}rooms/r{}/", bots.len() / BOTS), format!("bot number {}", bots.len()));
            bots.push(Bot::join(&link, build, &key).map_err(|error| error.to_string())?);
            run(&mut bots, 0.01)?;
        }
        run(&mut bots, 3.0)?;
        let figures = |bot: &Bot| [bot.tick, bot.bytes + bot.updates * OVERHEAD];
        let before: Vec<_> = bots.iter().map(figures).collect();
        let seconds = run(&mut bots, seconds)?;
        let rates = |at: usize| {
            bots.iter()
                .zip(&before)
                .map(move |(bot, was)| (figures(bot)[at] - was[at]) as f64 / seconds)
                .collect::<Vec<_>>()
        };
        let (slowest, bytes) =
            (rates(0).into_iter().fold(f64::MAX, f64::min), rates(1).into_iter().fold(0.0, f64::max));
        eprintln!("{language}: {rooms} rooms, the slowest at {slowest:.1} Hz, at most {bytes:.0} B/s to a client");
        if slowest < RATE {
            break;
        }
        held = (rooms, bytes);
    }
    Ok(held)
}

fn main() -> Result<()> {
    let words: Vec<String> = env::args().skip(1).collect();
    let has = |flag: &str| words.iter().any(|word| word == flag);
    let oriel = std::path::absolute(words.first().ok_or("give the path of `oriel`")?)?;
    let mut rows = Vec::new();
    let (steps, seconds) = if has("--tiny") { (&[1][..], 3.0) } else { (STEPS, 10.0) };
    for (language, _) in [("rust", "--ts"), ("ts", "--rust")].into_iter().filter(|(_, other)| !has(other)) {
        let (rooms, bytes) = measure(&oriel.to_string_lossy(), language, has("--debug"), steps, seconds)?;
        if rooms == 0 {
            return Err(format!("{language}: not even {} rooms held their rate", steps[0]).into());
        }
        let row = |what, unit, ours: f64, goal: f64, ratio: f64| json!({ "workload": format!("{what}-{language}"), "unit": unit, "oriel": ours, "peer": goal, "peerName": "goal", "ratio": ratio });
        rows.push(row("rooms", "rooms", rooms as f64, GOAL_ROOMS, rooms as f64 / GOAL_ROOMS));
        rows.push(row("bandwidth", "B/s", bytes, GOAL_BYTES, GOAL_BYTES / bytes));
    }
    if has("--json") {
        println!("{}", json!({ "rows": rows }));
    }
    Ok(())
}
