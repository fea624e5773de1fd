//! A game that the `oriel` process keeps: it follows the project's files, and answers operations.
//!
//! Invariant: before an operation runs, every edit that was saved before it was asked has been cooked and taken on. An
//! edit that fails is reported, and the game goes on as it was.

mod chart;
pub mod client;
pub mod daemon;
mod drawing;
mod edits;
mod logbook;
pub mod operations;
mod player;
mod stored;
pub mod workspace;

use std::{
    cell::{Cell, RefCell, RefMut},
    time::{Duration, Instant},
};

use oriel_app::Outcome;
use oriel_core::{Code, Error, Map, Result, Value, codes, json};
use oriel_inspect::{REPLY_LIMIT, Registry, fitted, guest::Request};
use oriel_native::Job;

pub use self::player::{Built, POLL, Player};
use self::{
    edits::{Change, Edits},
    stored::Stored,
};
use crate::{
    Context, Project,
    commands::cook::{self, cook},
    context::note,
    game::Game,
    server::Door,
};

/// How long a person's page may take to load a new build, if it is to get its state back.
const RELOADING: Duration = Duration::from_secs(30);

/// How to run a game that is kept.
pub struct Plan {
    pub job: Job,
    pub web: bool,
    pub release: bool,
    /// Whether saved edits reach it.
    pub watch: bool,
}

impl Plan {
    /// A headless, native session with the project's own settings, which follows no edits.
    pub fn session(project: &Project) -> Self {
        let mut job = project.job();
        (job.launch.session, job.launch.headless) = (true, true);
        Self { job, web: false, release: false, watch: false }
    }
}

pub struct Session {
    pub project: Project,
    plan: Plan,
    player: RefCell<Player>,
    edits: Option<RefCell<Edits>>,
    operations: Registry<Self>,
    /// Why the project's files do not cook or build as they are now.
    problems: RefCell<Vec<Error>>,
    /// Whether the running game is older than its Rust sources.
    outdated: Cell<bool>,
    /// How many times it has cooked since it began.
    cooks: Cell<u64>,
    owner: Cell<u64>,
    /// Where the recording that is under way began.
    recording: RefCell<Option<Stored>>,
}

impl Session {
    /// Cooks, builds and starts a game. A session is ready when this returns. Also gives cooking's warnings.
    pub fn start(
        context: &Context,
        project: Project,
        mut plan: Plan,
        door: Option<Door>,
    ) -> Result<(Self, Vec<Error>)> {
        let edits = plan.watch.then(|| Edits::watch(&project).map(RefCell::new)).transpose()?;
        let game = Game::new(&project, plan.release);
        let warnings = cook(context, &game, false)?.warnings;
        plan.job.launch.followed = Some(0);
        let mut player = Player::new(plan.job.clone(), (!plan.job.launch.session).then_some(context.json), door)?;
        player.launch(Built::new(&game, plan.web, &plan.job)?)?;
        if plan.job.launch.session {
            player.await_ready()?;
        }
        Ok((Self { edits, ..Self::around(player, project, plan) }, warnings))
    }

    /// One for a game that has been launched. It follows no edits.
    fn around(player: Player, project: Project, plan: Plan) -> Self {
        let (player, operations) = (RefCell::new(player), operations::registry());
        let (edits, problems, outdated, cooks, owner, recording) = Default::default();
        Self { project, plan, player, edits, operations, problems, outdated, cooks, owner, recording }
    }

    pub fn player(&self) -> RefMut<'_, Player> {
        self.player.borrow_mut()
    }

    /// Runs an operation by name: the engine's, or else one that the game offers.
    pub fn call(&self, name: &str, arguments: Map<String, Value>) -> Result<Value> {
        self.catch_up()?;
        self.perform(name, arguments)
    }

    /// Takes in the game's news, and every edit up to now.
    fn catch_up(&self) -> Result<()> {
        self.player().catch_up()?;
        if let Some(edits) = &self.edits {
            let change = edits.borrow_mut().all();
            self.take_on(change);
        }
        Ok(())
    }

    fn perform(&self, name: &str, arguments: Map<String, Value>) -> Result<Value> {
        if name == "introspect" {
            return operations::introspect(self);
        }
        let value = match self.operations.find(&name.replace('.', " ")) {
            Ok(operation) => operation.call(self, arguments)?.value,
            Err(_) => self.ask("call", json!({ "operation": name, "arguments": arguments })).map_err(|error| {
                let own = self.operations.operations().iter().map(|operation| operation.name);
                let is_bare = error.code == Code::UnknownOperation && !error.detail.contains_key("nearest");
                if is_bare { error.with_nearest(name, own) } else { error }
            })?,
        };
        // With room for what is put around it.
        Ok(fitted(value, REPLY_LIMIT - 100))
    }

    /// Asks the game itself. An argument that is null is left out.
    pub fn ask(&self, operation: &str, arguments: Value) -> Result<Value> {
        self.exchange(operation, arguments, &[]).map(|(value, _)| value)
    }

    /// Like [`Self::ask`], with bytes each way.
    pub fn exchange(&self, operation: &str, arguments: Value, bytes: &[u8]) -> Result<(Value, Vec<u8>)> {
        let mut arguments = if let Value::Object(arguments) = arguments { arguments } else { Map::new() };
        arguments.retain(|_, value| !value.is_null());
        self.relay(operation, arguments, bytes)
    }

    fn relay(&self, operation: &str, arguments: Map<String, Value>, bytes: &[u8]) -> Result<(Value, Vec<u8>)> {
        self.player().ask(&Request { operation: operation.into(), arguments, owner: self.owner.get() }, bytes)
    }

    /// Runs `work`, whose requests fail once `seconds` have passed since `start`, saying what was `awaited`.
    fn within<T>(&self, start: Instant, seconds: f64, awaited: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let late = codes::TargetTimeout { awaited: awaited.into(), seconds }.into();
        self.player().deadline = Some((start + Duration::from_secs_f64(seconds), late));
        let done = work();
        self.player().deadline = None;
        done
    }

    /// Takes in the game's news, and any edits. Fails only if it is time to stop.
    fn idle(&self) -> Result<()> {
        self.player().catch_up()?;
        let is_starting = !self.player().is_ready() && self.player().ended.is_none();
        if let Some(edits) = self.edits.as_ref().filter(|_| !(is_starting && self.player().is_joined())) {
            let change = edits.borrow_mut().heard();
            self.take_on(change);
        }
        Ok(())
    }

    /// Follows edits until the game ends. A person's page can be loaded again, so that goes on until interrupted.
    pub fn play(&self) -> Result<Outcome> {
        loop {
            self.player().hear(POLL)?;
            let is_elsewhere = self.player().is_elsewhere();
            if let Some(ended) = self.player().ended.take_if(|_| !is_elsewhere) {
                return ended;
            }
            self.idle()?;
        }
    }

    pub fn has_clients(&self) -> bool {
        self.plan.job.launch.room["clients"].is_u64()
    }

    fn take_on(&self, change: Change) {
        if change == Change::Nothing {
            return;
        }
        let game = Game::new(&self.project, self.plan.release);
        self.outdated.set(self.outdated.get() || (change == Change::Rust && game.is_rust()));
        let digests = || self.project.catalog().map(|it| Vec::from_iter(it.rows().map(|row| row.digest))).ok();
        let before = self.has_clients().then(digests);
        let mut problems = cook::problems(&Context::new(true), &game);
        self.cooks.set(self.cooks.get() + 1);
        // The peers of a room must be of one build, so they all start again.
        let is_over = self.player().ended.is_some() || before.is_some_and(|before| before != digests());
        let is_new_page = self.plan.web && change >= Change::Page;
        let started = match (self.outdated.get() && change == Change::Rust) || is_new_page || is_over {
            true => Built::new(&game, self.plan.web, &self.plan.job).and_then(|built| self.replace_game(built)),
            false => Ok(()),
        };
        let unstarted = started.err().filter(|error| !problems.contains(error));
        problems.extend(unstarted);
        // The game has reported these itself.
        let mut scripts: Vec<Error> = Vec::new();
        if self.player().is_ready() {
            match self.ask("refresh", Value::Null) {
                Ok(mut status) => scripts = serde_json::from_value(status["unstarted"].take()).unwrap_or_default(),
                Err(error) => problems.push(error),
            }
        }
        // A build that failed stays a problem until another is tried.
        let old = self.problems.take();
        let is_unmended = |error: &&Error| error.code == Code::BuildFailed && change != Change::Rust;
        let unmended: Vec<_> = old.iter().filter(is_unmended).filter(|it| !problems.contains(it)).cloned().collect();
        problems
            .iter()
            .filter(|error| !old.contains(error))
            .for_each(|error| self.player().report(error.clone(), None));
        *self.problems.borrow_mut() = [problems, unmended, scripts].concat();
    }

    /// Starts a new build in the old one's place, with its state if that can be had.
    fn replace_game(&self, built: Built) -> Result<()> {
        let (status, state) = (self.ask("status", Value::Null), self.ask("save", Value::Null));
        let state = state.and_then(|it| if self.has_clients() { Err(codes::GameEnded {}.into()) } else { Ok(it) });
        let links = self.ask("net link", Value::Null).unwrap_or_default();
        self.restart(built)?;
        self.outdated.set(false);
        for link in links["links"].as_array().into_iter().flatten() {
            self.player().await_ready()?;
            let [client, round_trip, jitter] = ["client", "roundTrip", "jitter"].map(|key| &link[key]);
            self.ask("net link", json!({ "client": client, "roundTrip": round_trip, "jitter": jitter }))?;
        }
        let start = Instant::now();
        while state.is_ok() && self.player().is_elsewhere() && !self.player().is_joined() && start.elapsed() < RELOADING
        {
            self.player().hear(POLL)?;
        }
        let (Ok(state), true) = (state, self.player().is_ready() || self.player().is_joined()) else {
            note("The game starts from its beginning.");
            return Ok(());
        };
        self.player().await_ready()?;
        self.ask("load", json!({ "state": state }))?;
        if status.is_ok_and(|status| status["state"] == "running") {
            self.ask("resume", Value::Null)?;
        }
        Ok(())
    }

    /// Ends the game, and starts this one from its beginning.
    fn restart(&self, built: Built) -> Result<()> {
        self.recording.take();
        let mut player = self.player();
        player.launch(built)?;
        if player.is_elsewhere() { Ok(()) } else { player.await_ready() }
    }
}

/// The error for an operation that was used out of turn.
fn misuse(reason: &str, hint: &str) -> Error {
    Error::from(codes::Usage { reason: reason.into() }).with_hint(hint)
}
