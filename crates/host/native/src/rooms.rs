//! A game's program as a room's process, and a shipped one as a server.

use std::{
    env,
    path::Path,
    process::{Command, ExitCode},
    rc::Rc,
};

use oriel_app::{Game, ROOMS};
use oriel_core::Result;
use oriel_server::{Host, Hosting, Options};

use crate::{Folder, Job, shipped::SITE};

/// Runs a room, if a server started this process for one.
#[inline]
pub fn room_if_asked(game: Game) -> Option<ExitCode> {
    if ROOMS { oriel_server::room_if_asked(game, |cooked| Rc::new(Folder(cooked))) } else { None }
}

/// Serves the shipped game that `program` is, with the flags that follow the word `serve`.
pub fn serve(program: &Path, Job { launch, cooked, .. }: Job) -> Result<()> {
    let options = Options::from_words(env::args_os().skip(2).map(|word| word.to_string_lossy().into()))?;
    let (site, program) = (Some(program.with_file_name(SITE)).filter(|site| site.is_dir()), program.to_owned());
    let hosting = Hosting { launch, cooked, site, program: Box::new(move || Command::new(&program)) };
    Host::start(hosting, options)?.run(|it| println!("Serving build {} at http://{}/", it.build, it.socket))
}
