//! The browser host, in a real Chromium.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    os::unix::{fs::PermissionsExt, process::ExitStatusExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::support::{Picture, answer, command, folder, new_project, oriel, repository, write};

const IN_CHROMIUM: [&str; 3] = ["run", "--web", "--headless"];

fn sample() -> PathBuf {
    repository().join("examples/collect")
}

/// Plays the sample with the input that wins it.
fn play(flags: &[&str]) -> Value {
    oriel(&sample(), &[&["run", "--headless", "--input", "tests/win.input.json"], flags].concat()).value()
}

/// A command that serves until it is ended, as it is when this is dropped.
struct Serving {
    process: Child,
    host: String,
}

impl Serving {
    fn start(command: &mut Command) -> Self {
        let mut process = command.arg("--json").stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let reply: Value = serde_json::from_str(&line).unwrap();
        let address = reply["value"]["address"].as_str().unwrap_or_else(|| panic!("{reply}"));
        Self { process, host: address.trim_start_matches("http://").trim_end_matches('/').into() }
    }

    /// The status that the server gives to a request line and headers.
    fn status(&self, line: &str, headers: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).unwrap();
        let mut start = [0; "HTTP/1.1 200".len()];
        stream.read_exact(&mut start).unwrap();
        str::from_utf8(&start[9..]).unwrap().parse().unwrap()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A browser that is this shell script.
fn script(folder: &Path, body: &str) -> PathBuf {
    write(folder, "browser", format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(folder.join("browser"), fs::Permissions::from_mode(0o755)).unwrap();
    folder.join("browser")
}

/// How many processes have this folder on their command line.
fn processes_in(folder: &Path) -> usize {
    let listed = Command::new("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap().stdout;
    String::from_utf8_lossy(&listed).lines().filter(|line| line.contains(folder.to_str().unwrap())).count()
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "never: {what}");
        thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn chromium_gives_the_native_hash_and_another_for_another_seed() {
    // These two are one and the same as JavaScript numbers.
    let [first, second] = ["18446744073709551614", "18446744073709551615"].map(|seed| {
        let flags = ["--ticks", "600", "--size", "64x36", "--seed", seed];
        let (native, web) = (play(&flags), play(&[&flags[..], &["--web"]].concat()));
        assert_eq!(json!([web["tick"], web["errors"]]), json!([600, []]));
        assert_eq!(web["hash"], native["hash"]);
        web["hash"].clone()
    });
    assert_ne!(first, second);
    let idle = ["--no-gpu", "--ticks", "600", "--seed", "18446744073709551615"];
    assert_ne!(oriel(&sample(), &[&IN_CHROMIUM[..], &idle].concat()).value()["hash"], second, "input counts");
}

#[test]
fn chromium_draws_the_native_picture() {
    let out = folder();
    let shoot = |name: &str, flags: &[&str]| {
        let path = out.path().join(name);
        play(&[&["--size", "250x140", "--shot", path.to_str().unwrap()], flags].concat());
        Picture::read(&path)
    };
    let native = shoot("native.png", &["--ticks", "90"]);
    let unlike_share = |other: Picture| {
        assert_eq!(other.size, native.size);
        let is_unlike = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8);
        native.pixels.iter().zip(&other.pixels).filter(is_unlike).count() as f64 / native.pixels.len() as f64
    };
    let same = unlike_share(shoot("web.png", &["--ticks", "90", "--web"]));
    assert!(same < 0.01, "{same} of the pixels differ");
    let other = unlike_share(shoot("earlier.png", &["--ticks", "60"]));
    assert!(other > 0.02, "the measure must tell two moments apart, but gave {other}");
}

#[test]
fn a_panic_names_its_system_and_line() {
    let project = new_project();
    let game = r#"use oriel::prelude::*;
        fn calm() {}
        fn explode(time: Res<FixedTime>) { assert!(time.tick < 3, "<b>boom</b>"); }
        fn game(scope: &mut Scope) -> Result<()> {
            scope.system(FixedUpdate, calm)?;
            scope.system(FixedUpdate, explode)
        }
        oriel::main!(game);"#;
    write(project.path(), "src/main.rs", game);
    let error =
        oriel(project.path(), &[&IN_CHROMIUM[..], &["--no-gpu", "--ticks", "9"]].concat()).error("system-failed");
    assert_eq!(error["detail"], json!({ "system": "explode", "schedule": "FixedUpdate" }));
    let cause = &error["cause"];
    assert_eq!(json!([cause["code"], cause["detail"]["message"]]), json!(["panicked", "<b>boom</b>"]));
    assert_eq!(json!([cause["detail"]["file"], cause["detail"]["line"]]), json!(["src/main.rs", 3]));
}

#[test]
fn the_server_refuses_foreign_hosts_outside_paths_and_results_without_its_token() {
    let server = Serving::start(command(&sample()).args(["run", "--web"]));
    assert!(server.host.starts_with("127.0.0.1:"));
    let own = format!("Host: {}", server.host);
    for path in ["/", "/?from=link", "/oriel/page/main.js", "/oriel/game/game_bg.wasm", "/cooked/catalog.json"] {
        assert_eq!(server.status(&format!("GET {path}"), &own), 200, "{path}");
    }
    for host in ["Host: game.example", "Host: localhost.game.example", "Accept: */*"] {
        assert_eq!(server.status("GET /oriel/site.js", host), 403, "{host}");
    }
    let absolute = format!("/cooked/{}", sample().join("oriel.toml").display());
    for path in ["/cooked/../../oriel.toml", "/cooked/%2e%2e/%2e%2e/oriel.toml", "/oriel.toml", "/cooked/", &absolute] {
        assert_eq!(server.status(&format!("GET {path}"), &own), 404, "{path}");
    }
    for path in ["/link", "/link?token=", "/link?token=0", "/rpc"] {
        assert_eq!(server.status(&format!("GET {path}"), &own), 403, "{path}");
    }
    assert_eq!(server.status("GET /oriel/site.js", &format!("{own}\r\nOrigin: http://game.example")), 403);
}

#[test]
fn a_missing_crashed_or_silent_browser_is_a_coded_error_and_leaves_nothing() {
    let (here, temporary) = (folder(), folder());
    let run = |browser: &Path, timeout: &str| {
        let mut command = command(&sample());
        command.env("ORIEL_CHROMIUM", browser).env("ORIEL_BROWSER_TIMEOUT", timeout).env("TMPDIR", temporary.path());
        answer(command.args(IN_CHROMIUM).args(["--no-gpu", "--ticks", "1"]))
    };
    run(&here.path().join("nothing"), "60").error("browser-not-found");

    let crashed = run(&script(here.path(), "echo out of luck >&2; exit 7"), "60").error("browser-failed");
    assert_eq!(crashed["detail"]["log"], "out of luck");

    // The subshell is a child that has the profile on its command line.
    let silent = run(&script(here.path(), "(sleep 600; true) & wait"), "1").error("browser-failed");
    assert_eq!(silent["detail"]["reason"], "its page was silent for 1 s");
    eventually("its children end", || processes_in(temporary.path()) == 0);
    assert_eq!(fs::read_dir(temporary.path()).unwrap().count(), 0);
}

#[test]
fn chromium_ends_with_a_command_that_is_interrupted_or_killed() {
    for (name, number) in [("INT", 2), ("KILL", 9)] {
        let temporary = folder();
        let mut command = command(&sample());
        let mut server = Serving::start(command.env("TMPDIR", temporary.path()).args(IN_CHROMIUM).arg("--no-gpu"));
        eventually("Chromium starts", || processes_in(temporary.path()) > 3);

        Command::new("sh").arg("-c").arg(format!("kill -{name} {}", server.process.id())).status().unwrap();
        assert_eq!(server.process.wait().unwrap().signal(), Some(number));
        eventually("Chromium ends", || processes_in(temporary.path()) == 0);
        assert!(name == "KILL" || fs::read_dir(temporary.path()).unwrap().count() == 0, "the profile is removed");
    }
}
