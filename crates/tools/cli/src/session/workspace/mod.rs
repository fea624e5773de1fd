//! An open project: Play, the previews beside it, and the edits of its scenes.
//!
//! Invariant: requests run one at a time, in order, each against the target that it names. One that names a
//! generation never reaches another.

mod contents;
mod drafts;
mod guard;
mod preact;
mod preview;
mod publish;
mod referrers;
mod scenes;
pub mod site;
pub mod stage;
mod targets;
mod text;

use std::{
    cell::{Cell, RefCell},
    fs,
    rc::Rc,
    sync::Arc,
    time::Instant,
};

use oriel_core::{Code, Map, Result, Value, json};
use oriel_inspect::{REPLY_LIMIT, Registry, fitted};

pub use self::guard::Guard;
use self::{contents::Contents, drafts::Drafts, preview::Preview};
use super::{Session, edits::Change, operations};
use crate::Context;

/// The name of the target that runs the game.
const PLAY: &str = "play";
/// How the names start of the commands that need no game, and that a connection can run too.
const OFFLINE: &str = "asset ";
/// The seconds that a target has to confirm a clean-up.
const CLEANING: f64 = 10.0;

pub struct Workspace {
    play: Session,
    guard: Arc<Guard>,
    operations: Registry<Self>,
    previews: RefCell<Vec<Preview>>,
    /// How many previews have been started.
    started: Cell<u64>,
    drafts: RefCell<Drafts>,
    contents: RefCell<Option<Rc<Contents>>>,
    published: RefCell<Option<publish::Published>>,
}

/// The operations that are about no one target.
pub fn registry() -> Registry<Workspace> {
    Registry::new(targets::operations().into_iter().chain(scenes::operations()).chain([publish::operation()]))
}

impl Workspace {
    pub fn new(play: Session, guard: Arc<Guard>) -> Self {
        let (previews, started, drafts, contents, published) = Default::default();
        Self { play, guard, operations: registry(), previews, started, drafts, contents, published }
    }

    /// Answers a request: itself, or through the target that `on` names, or as a command would.
    pub fn call(&self, owner: u64, method: &str, mut arguments: Map<String, Value>) -> Result<Value> {
        self.play.owner.set(owner);
        self.play.catch_up()?;
        let name = method.replace('.', " ");
        let reply = if let Ok(operation) = self.operations.find(&name) {
            let reply = operation.call(self, arguments);
            self.guard.set_unsaved(self.drafts.borrow().unsaved());
            reply?.value
        } else if name == "introspect" || self.play.operations.find(&name).is_ok() {
            let on = arguments.shift_remove("on").filter(|on| !on.is_null()).unwrap_or(PLAY.into());
            return self.on_target(&on.as_str().map_or_else(|| on.to_string(), String::from), &name, arguments);
        } else if name.starts_with(OFFLINE) {
            self.command(&name, arguments)?
        } else {
            return self.play.perform(method, arguments);
        };
        Ok(fitted(reply, REPLY_LIMIT - 100))
    }

    fn on_target(&self, target: &str, name: &str, arguments: Map<String, Value>) -> Result<Value> {
        let (mut reply, target) = match self.resolve(target)? {
            None => (self.play.perform(name, arguments)?, self.play_target()),
            Some(index) => {
                let preview = &mut self.previews.borrow_mut()[index];
                let is_restart = name == "dev restart";
                if is_restart {
                    self.reopen(preview)?;
                }
                preview.session.owner.set(self.play.owner.get());
                (preview.session.call(if is_restart { "dev status" } else { name }, arguments)?, preview.target.clone())
            }
        };
        if matches!(name, "dev status" | "dev restart") {
            (reply["session"], reply["target"]) = (json!(self.guard.identity), target.into());
        } else if let Some(methods) = reply.get_mut("methods").and_then(Value::as_array_mut) {
            let commands = crate::registry();
            methods.extend(self.operations.operations().iter().map(|it| operations::method(it)));
            methods.extend(
                commands.operations().iter().filter(|it| it.name.starts_with(OFFLINE)).map(|it| operations::method(it)),
            );
        }
        Ok(reply)
    }

    /// Runs a command in this process, on this project.
    fn command(&self, name: &str, arguments: Map<String, Value>) -> Result<Value> {
        let (commands, root, mut context) = (crate::registry(), &self.play.project.root, Context::new(true));
        let command = commands.find(name)?;
        context.folder = Some(root.clone());
        context.forgo_reply();
        let reply = command.call(&context, arguments);
        if name == "asset rebuild" {
            self.play.take_on(Change::Content);
        }
        reply.map(|reply| reply.value)
    }

    /// Takes in every target's news, and any edits. Fails only if it is time to stop.
    pub fn idle(&self) -> Result<()> {
        self.play.idle()?;
        self.previews.borrow().iter().try_for_each(|preview| preview.session.idle())
    }

    /// Removes all that a connection has left: its previews, and what it installed in the other targets.
    pub fn release(&self, owner: u64) {
        let mut previews = self.previews.borrow_mut();
        previews.retain(|preview| preview.owner != owner);
        for session in previews.iter().map(|preview| &preview.session).chain([&self.play]) {
            session.owner.set(owner);
            let seconds = if session.player().is_behind() { 0.0 } else { CLEANING };
            let awaited = "the removal of what a connection had installed";
            // A game that has ended has nothing left to remove.
            match session.within(Instant::now(), seconds, awaited, || session.ask("release", Value::Null)) {
                Err(error) if error.code == Code::TargetTimeout => session.player().report(error, None),
                _ => {}
            }
        }
        let _ = fs::remove_file(self.play.live_picture());
    }
}
