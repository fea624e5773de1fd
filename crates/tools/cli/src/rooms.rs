//! A project's rooms, hosted by this process.
//!
//! Invariant: they run from copies, so that what is cooked or built later reaches none of them.

use std::{fs, path::PathBuf, process::Command};

use oriel_core::{Result, Value, json};
use oriel_native::shipped::{DATA, SITE};
use oriel_server::{Host, Hosting, Listening, Options, random_name};
use tempfile::TempDir;

use crate::{
    files::{self, Tree},
    game::Game,
    ship,
};

pub struct Rooms {
    /// First, so that it ends before its files go.
    pub host: Host,
    _copies: TempDir,
}

impl Rooms {
    /// Hosts a game that has just been cooked, and a web build of that cooking.
    pub fn start(game: &Game, site: Option<&Tree>, options: Options) -> Result<Self> {
        let (copies, command, has_site) = (files::scratch()?, game.command()?, site.is_some());
        let (cooked, folder) = (copies.path().join(DATA), copies.path().join(SITE));
        ship::data(game.project)?.iter().try_for_each(|(path, it)| files::write(&copies.path().join(path), it))?;
        site.into_iter().flatten().try_for_each(|(path, bytes)| files::write(&folder.join(path), bytes))?;
        let mut path = PathBuf::from(command.get_program());
        if game.is_rust() {
            let copy = copies.path().join("game");
            fs::copy(&path, &copy).map_err(|error| files::failure(&copy, &error))?;
            path = copy;
        }
        let root = game.project.root.clone();
        let program = Box::new(move || {
            let mut copy = Command::new(&path);
            copy.current_dir(&root).envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
            copy
        });
        let hosting = Hosting { launch: game.project.job().launch, cooked, site: has_site.then_some(folder), program };
        Ok(Self { host: Host::start(hosting, options)?, _copies: copies })
    }

    /// As [`Host::run`].
    pub fn run(self, ready: impl FnOnce(&Listening)) -> Result<()> {
        self.host.run(ready)
    }

    /// A server's `address` and `build`, and the `link` of a new room there.
    pub fn describe(listening: &Listening) -> Value {
        let address = format!("http://{}/", listening.local());
        json!({ "address": address, "link": format!("{address}rooms/{}/", random_name()), "build": listening.build })
    }
}
