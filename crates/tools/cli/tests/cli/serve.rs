//! `oriel serve`, on loopback, with real sockets and processes.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use oriel_core::{Code, Result};
use oriel_input::{InputEvent, Key};
use oriel_server::{Bot, NGINX, SECRET};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Answer, Session, answer, command, folder, new_ts_project, oriel, write};

const GAME: &str = "
import { FixedUpdate, PlayerEvent, resource, type Scope } from 'oriel';
const Count = resource('Count', { value: 'u32' });
export default function game(scope: Scope): void {
  scope.system(FixedUpdate, 'play', { events: [PlayerEvent] }, (_, { input, net, world, fixedTime }) => {
    for (const { player } of net.isServer() ? net.players() : []) {
      if (input.pressed('KeyC', player)) world.resource(Count).value += 1;
      if (input.held('KeyT', player)) throw new Error('on purpose');
      while (input.held('KeyL', player));
    }
    const names = net.players().map(({ name }) => name);
    if (!net.isServer() && fixedTime.tick % 10 === 0) console.log(`${net.player()} of ${names}: ${world.resource(Count).value}.`);
  });
}";

fn project() -> TempDir {
    let project = new_ts_project();
    let entities =
        json!({ "room": { "Multiplayer": { "capacity": 2, "resumeSeconds": 600, "resources": ["Count"] } } });
    write(project.path(), "assets/main.scene.json", json!({ "format": 1, "entities": entities }).to_string());
    write(project.path(), "oriel.toml", "format = 1\ncheckpointSeconds = 0.1\n");
    write(project.path(), "src/game.ts", GAME);
    project
}

/// A process in a group of its own, all of which is killed when this is dropped.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

struct Server {
    process: Group,
    port: u16,
    build: String,
}

impl Server {
    fn start(mut command: Command, flags: &str) -> Self {
        command.args(["serve", "--json", "--no-web"]).args(flags.split(' '));
        let mut process = Group(command.stdout(Stdio::piped()).process_group(0).spawn().unwrap());
        let line = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let reply: Value = serde_json::from_str(&line).unwrap();
        let address = reply["value"]["address"].as_str().expect(&line);
        let port = address.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/').parse().unwrap();
        Self { process, port, build: reply["value"]["build"].as_str().unwrap().into() }
    }

    fn join(&self, room: &str, key: &str) -> Result<Bot> {
        join(self.port, &format!("rooms/{room}/"), &self.build, key)
    }

    fn metric(&self, name: &str) -> f64 {
        let (text, start) = (get(self.port, "metrics"), format!("oriel_{name} "));
        text.lines().find_map(|line| line.strip_prefix(&start)).expect(&text).parse().unwrap()
    }
}

#[track_caller]
fn until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came to be");
        thread::sleep(Duration::from_millis(10));
    }
}

fn get(port: u16, path: &str) -> String {
    let (mut stream, mut text) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    write!(stream, "GET /{path} HTTP/1.0\r\nHost: localhost\r\n\r\n").unwrap();
    stream.read_to_string(&mut text).unwrap();
    text
}

/// Joins as a client does, dialling again while the connection ends with no reason.
fn join(port: u16, path: &str, build: &str, key: &str) -> Result<Bot> {
    let dial = || Bot::join(&format!("http://127.0.0.1:{port}/{path}"), build, key).unwrap();
    let (mut bot, mut heard) = (dial(), Ok(()));
    until(|| {
        heard = bot.poll(|_| Vec::new());
        if heard.is_ok() && bot.updates == 0 && bot.socket.is_closed() {
            bot = dial();
        }
        heard.is_err() || bot.updates > 0
    });
    heard.map(|()| bot)
}

/// Plays for so many ticks, or until the connection ends.
fn play(bot: &mut Bot, ticks: u64, keys: &[Key]) {
    let (end, mut events) =
        (bot.tick.saturating_add(ticks), Vec::from_iter(keys.iter().copied().map(InputEvent::Press)));
    until(|| {
        bot.poll(|_| std::mem::take(&mut events)).unwrap();
        bot.tick >= end || bot.socket.is_closed()
    });
}

/// Plays as a real client, which trusts only the certificate in its project.
fn visit(project: &Path, link: &str) -> Answer {
    let flags = ["run", "--no-gpu", "--ticks", "60", "--join", link];
    answer(command(project).args(flags).env("SSL_CERT_FILE", project.join("fullchain.pem")))
}

#[track_caller]
fn assert_sees(visited: Answer, line: &str) {
    assert!(visited.stderr.contains(line), "{visited:?}");
    assert_eq!(visited.value()["errors"], json!([]));
}

#[test]
fn it_admits_within_its_limits_and_refuses_the_rest_by_name() {
    let project = project();
    write(project.path(), "state/a.room", "damaged");
    let server = Server::start(command(project.path()), "--port 0 --rooms 1 --state state");
    assert!(
        get(server.port, "healthz").starts_with("HTTP/1.1 200") && get(server.port, "").contains("Location: rooms/")
    );
    assert!(["rooms/a.b/", "../oriel.toml"].iter().all(|path| get(server.port, path).starts_with("HTTP/1.1 404")));
    let code = |joined: Result<Bot>| joined.err().map(|error| error.code.clone());
    let mut first = server.join("a", "first key").unwrap();
    assert_eq!(fs::read(project.path().join("state/a.room-aside")).unwrap(), b"damaged");
    assert_eq!(code(join(server.port, "rooms/a/", "0.0.0-old", "other key")), Some(Code::BuildMismatch));
    assert_eq!(code(server.join("b", "other key")), Some(Code::LimitExceeded));
    play(&mut first, 12, &[Key::KeyC]);
    let link = format!("http://127.0.0.1:{}/rooms/a/?name=Zo%C3%AB", server.port);
    assert_sees(visit(project.path(), &link), "2 of Player 1,Zoë: 1.");
    assert_eq!(code(server.join("a", "third key")), Some(Code::RoomFull), "the seat of one who dropped is kept");

    let mut again = server.join("a", "first key").unwrap();
    again.socket.send(vec![0; 20_000]);
    let mut heard = Ok(());
    until(|| {
        heard = again.poll(|_| Vec::new());
        heard.is_err()
    });
    assert_eq!((again.player, heard.unwrap_err().code.clone()), (Some(1), Code::LimitExceeded));
    until(|| server.metric("refusals_total") >= 4.0);

    write(project.path(), "src/game.ts", GAME.replace("+= 1", "+= 2"));
    let refusal = visit(project.path(), &link).error("build-mismatch");
    assert_eq!(refusal["detail"]["server"], server.build);
    oriel(new_ts_project().path(), &["serve", "--no-web", "--port", "0"]).error("not-multiplayer");
}

#[test]
fn a_ticket_admits_one_player_to_one_room() {
    let project = project();
    let with = |secret: &str| {
        let mut command = command(project.path());
        command.env(SECRET, secret.repeat(32));
        command
    };
    let ticket =
        |secret, words: &str| answer(with(secret).arg("ticket").args(words.split(' '))).value()["ticket"].clone();
    let server = Server::start(with("s"), "--port 0");
    let enter = |ticket: Value, key| {
        join(server.port, &format!("rooms/a/?ticket={}", ticket.as_str().unwrap()), &server.build, key)
    };
    for bad in [json!(""), ticket("t", "a ann"), ticket("s", "b ann"), ticket("s", "a ann --seconds 0")] {
        assert_eq!(enter(bad, "first key").err().unwrap().code, Code::TicketRefused);
    }
    assert_eq!(server.metric("rooms_opened_total"), 0.0);
    let bots = [("a bob", "first key"), ("a ann", "first key"), ("a ann", "other key")]
        .map(|it| enter(ticket("s", it.0), it.1).unwrap());
    assert_eq!(bots.map(|bot| bot.player), [Some(1), Some(2), Some(2)]);
}

#[test]
fn a_room_that_throws_or_loops_touches_no_other_and_sigterm_drains() {
    let project = project();
    let mut logging = command(project.path());
    logging.stderr(fs::File::create(project.path().join("log.txt")).unwrap());
    let mut server = Server::start(logging, "--port 0 --tick-seconds 2 --drain-seconds 600");
    let [mut calm, mut looping] = ["calm", "loop"].map(|room| server.join(room, "first key").unwrap());
    let mut keys = vec![InputEvent::Press(Key::KeyL)];
    until(|| {
        calm.poll(|_| Vec::new()).and(looping.poll(|_| std::mem::take(&mut keys))).unwrap();
        looping.socket.is_closed()
    });
    for _ in 0..3 {
        play(&mut server.join("throw", "first key").unwrap(), u64::MAX, &[Key::KeyT]);
        play(&mut calm, 3, &[]);
    }
    assert_eq!(server.join("throw", "first key").err().unwrap().code, Code::RoomFailed);
    assert_eq!(server.join("loop", "first key").unwrap().player, Some(1));
    let log = fs::read_to_string(project.path().join("log.txt")).unwrap();
    assert!(
        ["room loop failed", "deadline-exceeded", "`play`", "on purpose"].iter().all(|it| log.contains(it)),
        "{log}"
    );
    assert_eq!(server.metric("room_failures_total"), 4.0);

    kill_process(Pid::from_child(&server.process.0), Signal::TERM).unwrap();
    until(|| get(server.port, "healthz").starts_with("HTTP/1.1 503"));
    play(&mut calm, 12, &[]);
    assert!(!calm.socket.is_closed() && calm.tick > looping.tick + 24);
    drop(calm);
    until(|| server.process.0.try_wait().unwrap().is_some_and(|status| status.success()));
}

#[test]
fn nginx_shares_rooms_between_two_servers_and_ends_tls_and_a_room_resumes_after_a_kill() {
    let Ok(nginx) = which::which("nginx").or_else(|_| which::which("/usr/sbin/nginx")) else {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI needs nginx");
        return writeln!(std::io::stderr(), "skipped: no nginx").expect("it is open");
    };
    let (project, home) = (project(), folder());
    let start =
        |port: u16, state: usize| Server::start(command(project.path()), &format!("--port {port} --state s{state}"));
    let mut servers = vec![start(0, 0), start(0, 1)];
    let [port, secure] =
        [0; 2].map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).map(|it| it.local_addr().unwrap().port());
    let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem \
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert!(
        Command::new("openssl").args(certify.split(' ')).current_dir(home.path()).output().unwrap().status.success()
    );
    let config = NGINX.replace("listen 8000", &format!("listen 127.0.0.1:{port}"));
    let config = config.replace("# listen 443", &format!("listen 127.0.0.1:{secure}")).replace("# ssl_", "ssl_");
    let config = config
        .replace(":8080 ", &format!(":{} ", servers[0].port))
        .replace(":8081 ", &format!(":{} ", servers[1].port));
    write(home.path(), "nginx.conf", config);
    let flags = ["-p", ".", "-c", "nginx.conf", "-g", "daemon off;"];
    let _proxy = Group(Command::new(nginx).args(flags).current_dir(home.path()).process_group(0).spawn().unwrap());
    until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());

    let build = servers[0].build.clone();
    let enter = |room: usize, key| join(port, &format!("rooms/r{room}/"), &build, key).unwrap();
    let mut bots = Vec::new();
    while servers.iter().any(|server| server.metric("rooms") == 0.0) {
        assert!(bots.len() < 32, "both servers get rooms");
        bots.push(enter(bots.len(), "first key"));
    }
    play(&mut bots[0], 6, &[]);
    let mut second = enter(0, "second-key");
    assert_eq!(second.player, Some(2), "a room is on one server");
    play(&mut second, 60, &[Key::KeyC]);
    let kept = |state: &usize| fs::read(project.path().join(format!("s{state}/r0.room"))).ok();
    let state = (0..2).find(|state| kept(state).is_some()).unwrap();
    for _ in 0..2 {
        let before = kept(&state);
        until(|| kept(&state) != before);
    }

    // Its rooms too, so that none writes a last checkpoint.
    let own_port = servers.remove(state).port;
    servers.push(start(own_port, state));
    assert!(enter(0, "second-key").tick >= second.tick);
    let link = format!("https://127.0.0.1:{secure}/rooms/r0/?key=second-key");
    visit(project.path(), &link).error("server-untrusted");
    fs::copy(home.path().join("fullchain.pem"), project.path().join("fullchain.pem")).unwrap();
    assert_sees(visit(project.path(), &link), "2 of Player 1,Player 2: 1.");
}

#[test]
fn publishing_gives_the_link_of_a_shared_room() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let publish = || session.run(&["publish", "--debug"]).value()["address"].as_str().unwrap().to_owned();
    let link = publish();
    let (port, path) = link.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.split_once('/')).unwrap();
    assert!(get(port.parse().unwrap(), path).contains("<canvas>"));
    assert_sees(visit(project.path(), &format!("{link}?name=Ann")), "1 of Ann: 0.");
    assert!(publish().contains(&format!(":{port}/rooms/")));
    assert_sees(visit(project.path(), &format!("{link}?name=Bob")), "2 of Ann,Bob: 0.");
}

#[test]
fn a_built_server_needs_no_project_and_serves_its_site_and_its_own_program() {
    let (project, out) = (project(), folder());
    let flags = ["build", "--server", "--debug", "--out", out.path().to_str().unwrap()];
    let program = out.path().join(oriel(project.path(), &flags).value()["entry"].as_str().unwrap());
    drop(project);
    let mut serve = Command::new(&program);
    serve.args(["serve", "--port=0", "--idle-seconds", "9"]).current_dir(out.path()).stdout(Stdio::piped());
    let mut server = Group(serve.process_group(0).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let port = line.trim_end_matches('/').rsplit(':').next().unwrap().parse().expect(&line);
    assert!(get(port, "rooms/a/").contains("<canvas>") && get(port, "diagnostics.html").starts_with("HTTP/1.1 200"));
    assert!(get(port, "../data/launch.json").starts_with("HTTP/1.1 404") && out.path().join("nginx.conf").exists());
    let link = format!("http://127.0.0.1:{port}/rooms/a/?name=Ann");
    let played = Command::new(&program).args(["--no-gpu", "--ticks", "60", "--join", &link]).output().unwrap();
    assert!(played.status.success() && String::from_utf8_lossy(&played.stderr).contains("1 of Ann: 0."), "{played:?}");
}
