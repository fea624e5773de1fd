//! What passes between an App's Worlds and its host's page, window and storage.

use std::collections::VecDeque;

use oriel_core::{Result, SortedMap, Value};
use oriel_shell::{Errand, Mail, Storage, StorageAction, StorageRequest, Stored};
use serde::{Deserialize, Serialize};

use super::App;

/// Where errands go.
pub(super) enum Post {
    /// Nowhere. Storage is these texts, so that a run repeats whatever earlier ones stored.
    Kept(SortedMap<String, String>),
    /// To a host, each with the name of its World.
    Sent(Vec<(String, Errand)>),
}

/// A store that is in memory, with all that is on its way between it and the main World.
#[derive(Default, Serialize, Deserialize)]
pub struct KeptStore {
    texts: Vec<(String, String)>,
    asked: Vec<StorageRequest>,
    answered: Vec<(Option<String>, Mail)>,
    unread: VecDeque<Stored>,
}

impl App {
    /// What a tool keeps beside its snapshots. A player's store is no part of that.
    #[doc(hidden)]
    pub fn kept_store(&mut self) -> Result<Option<KeptStore>> {
        let Post::Kept(texts) = &self.post else { return Ok(None) };
        let texts = texts.iter().map(|(key, text)| (key.clone(), text.clone())).collect();
        let answered = self.turn.mail.iter().filter(|it| matches!(it.1, Mail::Stored(_))).cloned().collect();
        let (unread, asked) = self.world_mut()?.resource_mut::<Storage>()?.pending();
        Ok(Some(KeptStore { texts, asked: asked.clone(), answered, unread: unread.clone() }))
    }

    /// Takes that back, unless the store is a player's.
    #[doc(hidden)]
    pub fn restore_store(&mut self, store: KeptStore) -> Result<()> {
        if let Post::Kept(texts) = &mut self.post {
            *texts = store.texts.into_iter().collect();
            self.turn.mail.retain(|it| !matches!(it.1, Mail::Stored(_)));
            self.turn.mail.extend(store.answered);
            let (unread, asked) = self.world_mut()?.resource_mut::<Storage>()?.pending();
            (*unread, *asked) = (store.unread, store.asked);
        }
        Ok(())
    }

    /// Fills a store that is in memory from an object.
    pub(crate) fn fill_store(&mut self, values: &Value) {
        if let (Post::Kept(texts), Some(values)) = (&mut self.post, values.as_object()) {
            *texts = values.iter().map(|(key, value)| (key.clone(), value.to_string())).collect();
        }
    }

    /// Queues a message for the next update, as from the page.
    pub fn post(&mut self, message: impl Into<Value>) {
        self.deliver(None, Mail::Message(message.into()));
    }

    /// Queues mail for the next update of one World, or of all.
    #[doc(hidden)]
    pub fn deliver(&mut self, world: Option<String>, mail: Mail) {
        self.turn.mail.push((world, mail));
    }

    pub(crate) fn has_mail(&self) -> bool {
        !self.turn.mail.is_empty()
    }

    /// From now on a host runs the errands.
    pub(crate) fn send_errands(&mut self) {
        self.post = Post::Sent(Vec::new());
    }

    pub(crate) fn take_errands(&mut self) -> Vec<(String, Errand)> {
        if let Post::Sent(errands) = &mut self.post { std::mem::take(errands) } else { Vec::new() }
    }

    /// Takes the Worlds' errands. Those of a replay were run when it was recorded.
    pub(super) fn gather_errands(&mut self, replayed: bool) {
        if crate::features::READS_INPUT {
            self.gather_intents(replayed);
        }
        let mut errands = Vec::new();
        for stage in &mut self.stages {
            // A game that has removed the resources has no errands.
            let _ = oriel_shell::take_errands(&mut stage.world, &mut errands);
            for errand in errands.drain(..).filter(|_| !replayed) {
                match (&mut self.post, errand) {
                    (Post::Sent(sent), errand) => sent.push((stage.name.clone(), errand)),
                    (Post::Kept(texts), Errand::Store(request)) => {
                        let found = keep(texts, &request);
                        self.turn.mail.push((Some(stage.name.clone()), Mail::Stored(request.answer(Ok(found)))));
                    }
                    (Post::Kept(_), _) => {}
                }
            }
        }
    }
}

fn keep(
    texts: &mut SortedMap<String, String>,
    StorageRequest { key, action, text }: &StorageRequest,
) -> Option<String> {
    match (action, text) {
        (StorageAction::Read, _) => return texts.get(key).cloned(),
        (_, Some(text)) => texts.insert(key.clone(), text.clone()),
        (_, None) => texts.remove(key),
    };
    None
}
