//! A player's saves and settings.

use std::collections::VecDeque;

use oriel_core::{Error, Result, Value, codes};
use oriel_ecs::Resource;
use serde::{Deserialize, Serialize};

const LONGEST_KEY: usize = 64;

/// JSON values by key, which outlast the game: in the browser's storage, or in the user's data folder. Each request is
/// answered in a later update, in the order asked. A write is whole or not at all.
#[derive(Default)]
pub struct Storage {
    pub(crate) inbox: VecDeque<Stored>,
    pub(crate) outbox: Vec<StorageRequest>,
}

impl Resource for Storage {}

/// What was asked of [`Storage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StorageAction {
    /// [`Storage::read`].
    Read,
    /// [`Storage::write`].
    Write,
    /// [`Storage::remove`].
    Remove,
}

/// One request. Its value is JSON text, since a page's numbers would round it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StorageRequest {
    /// The key.
    pub key: String,
    /// What to do.
    pub action: StorageAction,
    /// What to write.
    pub text: Option<String>,
}

/// How a request to [`Storage`] went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stored {
    /// The key.
    pub key: String,
    /// What was asked.
    pub action: StorageAction,
    /// What a read found, or null if the key has no value.
    pub value: Value,
    /// Why it failed, as when the store is full or forbidden. That is also reported.
    pub error: Option<Error>,
}

impl Storage {
    /// Asks for a key's value.
    pub fn read(&mut self, key: &str) -> Result<()> {
        self.ask(key, StorageAction::Read, None)
    }

    /// Replaces a key's value, such as with `world.save()?.as_json()`.
    pub fn write(&mut self, key: &str, value: &Value) -> Result<()> {
        self.ask(key, StorageAction::Write, Some(value.to_string()))
    }

    /// Removes a key's value.
    pub fn remove(&mut self, key: &str) -> Result<()> {
        self.ask(key, StorageAction::Remove, None)
    }

    /// Takes the oldest answer.
    pub fn receive(&mut self) -> Option<Stored> {
        self.inbox.pop_front()
    }

    /// The answers that have not been taken, and the requests that have not been sent.
    #[doc(hidden)]
    pub fn pending(&mut self) -> (&mut VecDeque<Stored>, &mut Vec<StorageRequest>) {
        (&mut self.inbox, &mut self.outbox)
    }

    fn ask(&mut self, key: &str, action: StorageAction, text: Option<String>) -> Result<()> {
        // A key is a file's name, on systems that ignore case too.
        let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || "-_.".contains(letter);
        if !(1..=LONGEST_KEY).contains(&key.len()) || !key.chars().all(is_plain) {
            let wanted = format!("1 to {LONGEST_KEY} of `a` to `z`, digits, `-`, `_` and `.`");
            return Err(
                codes::InvalidValue { field: "key".into(), wanted, found: key.chars().take(80).collect() }.into()
            );
        }
        self.outbox.push(StorageRequest { key: key.into(), action, text });
        Ok(())
    }
}

impl StorageRequest {
    /// Its answer, given the text that was found or the reason that it failed.
    pub fn answer(self, done: Result<Option<String>, String>) -> Stored {
        let value =
            done.and_then(|text| text.map_or(Ok(Value::Null), |text| text.parse().map_err(|it| format!("{it}"))));
        let error =
            value.as_ref().err().map(|it| codes::StorageFailed { key: self.key.clone(), reason: it.clone() }.into());
        Stored { key: self.key, action: self.action, value: value.unwrap_or_default(), error }
    }
}
