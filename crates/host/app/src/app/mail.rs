//! What passes between an App's Worlds and its host's page, window and storage.

use oriel_core::{SortedMap, Value};
use oriel_shell::{Errand, Mail, StorageAction, StorageRequest};

use super::App;

/// Where errands go.
pub(super) enum Post {
    /// Nowhere. Storage is these texts, so that a run repeats whatever earlier ones stored.
    Kept(SortedMap<String, String>),
    /// To a host, each with the name of its World.
    Sent(Vec<(String, Errand)>),
}

impl App {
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
