//! A room's checkpoint on disk.
//!
//! Invariant: one process at a time has a room's lock, and a checkpoint replaces the last only once it is whole and on
//! the disk. It is written beside the ticks, and the last is finished before the lock is given up.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        mpsc::{Sender, channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, SystemTime},
};

use oriel_core::{Error, Result, codes};

const LOCK: &str = "room-lock";
const ASIDE: &str = "room-aside";
const ENDINGS: [&str; 4] = ["room", "room-draft", ASIDE, LOCK];
/// How often the lock is tried, 50 ms apart, while the room's last process finishes.
const TRIES: u32 = 60;

/// None for a room that has ended.
type Checkpoint = Option<Vec<u8>>;

pub struct Store {
    path: PathBuf,
    writer: Option<(Sender<Checkpoint>, JoinHandle<()>)>,
    failure: Arc<Mutex<Option<Error>>>,
}

fn failure(path: &Path, error: &io::Error) -> Error {
    codes::FileAccess { file: path.display().to_string(), reason: error.to_string() }.into()
}

impl Store {
    /// None if another process keeps the room.
    pub fn lock(folder: &Path, room: &str) -> Result<Option<Self>> {
        let [path, draft, _, lock] = ENDINGS.map(|ending| folder.join(format!("{room}.{ending}")));
        let lock = File::create(&lock).map_err(|error| failure(&lock, &error))?;
        let wait = |_| lock.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(50))).is_ok();
        if !(0..TRIES).any(wait) {
            return Ok(None);
        }
        let ((sender, checkpoints), failed) = (channel::<Checkpoint>(), Arc::<Mutex<Option<Error>>>::default());
        let (target, failure_slot) = (path.clone(), failed.clone());
        let writer = thread::spawn(move || {
            while let Ok(first) = checkpoints.recv() {
                let written = match checkpoints.try_iter().last().unwrap_or(first) {
                    Some(bytes) => File::create(&draft)
                        .and_then(|mut file| file.write_all(&bytes).and_then(|()| file.sync_data()))
                        .and_then(|()| fs::rename(&draft, &target)),
                    None => fs::remove_file(&target).or(Ok(())),
                };
                if let (Err(error), Ok(mut slot)) =
                    (written.and(lock.set_modified(SystemTime::now())), failure_slot.lock())
                {
                    *slot = Some(failure(&target, &error));
                }
            }
        });
        Ok(Some(Self { path, writer: Some((sender, writer)), failure: failed }))
    }

    pub fn read(&self) -> Result<Checkpoint> {
        match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| failure(&self.path, &error)),
        }
    }

    /// Keeps a checkpoint that this build cannot take from being replaced by the next, and says where it is.
    pub fn set_aside(&self) -> Result<PathBuf> {
        let aside = self.path.with_extension(ASIDE);
        fs::rename(&self.path, &aside).map(|()| aside).map_err(|error| failure(&self.path, &error))
    }

    /// Replaces the checkpoint, or removes it.
    pub fn write(&mut self, checkpoint: Checkpoint) {
        if let Some((sender, _)) = &self.writer {
            let _ = sender.send(checkpoint);
        }
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.lock().ok()?.take()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if let Some((sender, writer)) = self.writer.take() {
            drop(sender);
            let _ = writer.join();
        }
    }
}

/// Removes the files of rooms that are not running, and have not for so many hours.
pub fn sweep(folder: &Path, hours: f64) {
    let kept = Duration::from_secs_f64(hours * 3600.0);
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let is_old = |file: &File| {
            file.metadata().and_then(|it| it.modified()).is_ok_and(|it| it.elapsed().is_ok_and(|age| age > kept))
        };
        let is_room = |stem: &std::ffi::OsStr| stem.to_str().is_some_and(oriel_app::Invitation::is_room);
        if path.extension().is_some_and(|ending| ending == LOCK)
            && path.file_stem().is_some_and(is_room)
            && let Ok(lock) = File::open(&path)
            && is_old(&lock)
            && lock.try_lock().is_ok()
        {
            ENDINGS.into_iter().for_each(|ending| drop(fs::remove_file(path.with_extension(ending))));
        }
    }
}
