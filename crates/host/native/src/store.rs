//! Saves and checkpoints, in a folder.
//!
//! Invariant: a file is replaced in one step, once its bytes are on the disk. A checkpoint that a failure left is
//! resumed by itself only once, so a game that fails again at once starts afresh.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::PathBuf,
    sync::mpsc::{Receiver, Sender},
};

use oriel_app::HostEvent;
use oriel_core::{Error, codes};
use oriel_shell::{StorageAction, StorageRequest};

const CHECKPOINT: &str = "checkpoint";
const AFTER_FAILURE: &str = "checkpoint-after-failure";

pub struct Store(pub PathBuf);

pub enum Chore {
    Request(StorageRequest),
    Checkpoint(Vec<u8>),
}

impl Store {
    /// Works until the simulation has gone. With no store, every request fails.
    pub fn serve(store: Option<&Self>, chores: Receiver<Chore>, inbox: Sender<HostEvent>) {
        let mut has_complained = false;
        for chore in chores {
            match chore {
                Chore::Request(request) => {
                    let done = store
                        .ok_or_else(|| io::Error::other("there is no folder for it"))
                        .and_then(|it| it.run(request));
                    let _ = inbox.send(HostEvent::Stored(done.map_err(|error| error.to_string())));
                }
                Chore::Checkpoint(bytes) => {
                    let failed = store.and_then(|store| store.replace(CHECKPOINT, &bytes).err());
                    if let Some(error) = failed.filter(|_| !std::mem::replace(&mut has_complained, true)) {
                        let (key, reason) = (CHECKPOINT.into(), error.to_string());
                        eprintln!("{}", Error::from(codes::StorageFailed { key, reason }));
                    }
                }
            }
        }
    }

    fn run(&self, StorageRequest { key, action, text }: StorageRequest) -> io::Result<Option<String>> {
        // The prefix keeps a key clear of the names that Windows reserves.
        let name = format!("save-{key}.json");
        let done = match (action, text) {
            (StorageAction::Read, _) => fs::read_to_string(self.0.join(name)).map(Some),
            (_, Some(text)) => return self.replace(&name, text.as_bytes()).map(|()| None),
            (_, None) => fs::remove_file(self.0.join(name)).map(|()| None),
        };
        done.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(None) } else { Err(error) })
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let draft = self.0.join(format!("draft-{}", std::process::id()));
        let write = || {
            let mut file = fs::create_dir_all(&self.0).and_then(|()| File::create(&draft))?;
            file.write_all(bytes).and_then(|()| file.sync_all())?;
            fs::rename(&draft, self.0.join(name))
        };
        write().inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    /// The one that a game which has just started should go on from.
    pub fn take_checkpoint(&self, always: bool) -> Option<Vec<u8>> {
        let (usual, failed) = (self.0.join(CHECKPOINT), self.0.join(AFTER_FAILURE));
        let bytes = fs::read(&failed).ok().or_else(|| fs::read(&usual).ok().filter(|_| always));
        // An earlier run's must not be taken for this one's, should this one fail.
        let _ = fs::remove_file(failed).or_else(|_| if always { Ok(()) } else { fs::remove_file(usual) });
        bytes
    }

    /// Marks the last checkpoint, if there is one, for the next start.
    pub fn note_failure(&self) {
        let _ = fs::rename(self.0.join(CHECKPOINT), self.0.join(AFTER_FAILURE));
    }
}
