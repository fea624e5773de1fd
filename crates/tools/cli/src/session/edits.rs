//! Notices changes to a project's files.
//!
//! Invariant: [`Edits::all`] gives every change that was made before it was called. It writes a marker and waits to
//! hear of that, since the system reports changes in order.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use oriel_core::{Error, Result, codes};

use crate::{Project, files};

/// An editor's save is several writes, which come within this.
const SETTLING: Duration = Duration::from_millis(15);
/// A file system that reports nothing must not hold up a command for longer.
const PATIENCE: Duration = Duration::from_secs(2);
/// Folders that are large, or that no game is made from.
const IGNORED: [&str; 4] = ["target", "node_modules", "tests", "dist"];

pub struct Edits {
    root: PathBuf,
    markers: PathBuf,
    marked: u64,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
}

/// What has changed. A later kind covers an earlier one.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
pub enum Change {
    #[default]
    Nothing,
    /// Something that may be cooked.
    Content,
    /// Something in `page/`.
    Page,
    /// Something that cargo reads.
    Rust,
}

fn unwatchable(folder: &Path, error: notify::Error) -> Error {
    Error::from(codes::FileAccess { file: folder.display().to_string(), reason: error.to_string() })
        .with_hint("on Linux, raise `fs.inotify.max_user_watches` and `max_user_instances`")
}

impl Edits {
    pub fn watch(project: &Project) -> Result<Self> {
        let (root, markers, (sender, events)) = (project.root.clone(), project.cache().join("watch"), channel());
        fs::create_dir_all(&markers).map_err(|error| files::failure(&markers, &error))?;
        let mut watcher = notify::recommended_watcher(sender).map_err(|error| unwatchable(&root, error))?;
        for folder in [&root, &markers] {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(|error| unwatchable(folder, error))?;
        }
        let entries = fs::read_dir(&root).map_err(|error| files::failure(&root, &error))?;
        let mut edits = Self { root, markers, marked: 0, watcher, events };
        entries.flatten().try_for_each(|entry| edits.follow(&entry.path())).map(|()| edits)
    }

    /// Watches all that is in a path, if it is one of the project's top folders.
    fn follow(&mut self, path: &Path) -> Result<()> {
        if path.parent() != Some(&self.root) || !path.is_dir() || self.meaning(path) == Change::Nothing {
            return Ok(());
        }
        self.watcher.watch(path, RecursiveMode::Recursive).map_err(|error| unwatchable(path, error))
    }

    fn meaning(&self, path: &Path) -> Change {
        let inside = path.strip_prefix(&self.root).unwrap_or(path);
        let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
        match names.as_slice() {
            [] => Change::Nothing,
            _ if names.iter().any(|name| name.starts_with('.')) || IGNORED.contains(&&*names[0]) => Change::Nothing,
            [.., name] if name.ends_with(".rs") || name == "Cargo.toml" => Change::Rust,
            [top, ..] if top == oriel_link::PAGE_FOLDER => Change::Page,
            // Pictures of the game are often saved in its folder.
            [top, ..] if top != "assets" && inside.extension().is_some_and(|it| it == "png") => Change::Nothing,
            _ => Change::Content,
        }
    }

    fn hear(&mut self, event: notify::Result<Event>) -> Change {
        match event {
            Ok(Event { kind: EventKind::Access(_), .. }) => Change::Nothing,
            Ok(event) if !event.need_rescan() => {
                let each = event.paths.iter().map(|path| {
                    // A folder that went again at once needs no watch.
                    let _ = self.follow(path);
                    self.meaning(path)
                });
                each.max().unwrap_or_default()
            }
            // Some news was lost.
            _ => Change::Rust,
        }
    }

    /// The changes that have been heard of, once the writing has stopped.
    pub fn heard(&mut self) -> Change {
        let mut change = Change::Nothing;
        while let Ok(event) = self.events.try_recv() {
            change = change.max(self.hear(event));
        }
        if change == Change::Nothing {
            return change;
        }
        std::thread::sleep(SETTLING);
        change.max(self.all())
    }

    /// Every change up to now.
    pub fn all(&mut self) -> Change {
        self.marked += 1;
        let (marker, mut change) =
            (self.markers.join(format!("{}-{}", std::process::id(), self.marked)), Change::Nothing);
        let _ = fs::write(&marker, "");
        while let Ok(event) = self.events.recv_timeout(PATIENCE) {
            if event.as_ref().is_ok_and(|event| event.paths.contains(&marker)) {
                break;
            }
            change = change.max(self.hear(event));
        }
        let _ = fs::remove_file(&marker);
        change
    }
}
