//! Interactions: moves of the observer that count as one, as those of a drag do.
//!
//! Invariant: at most one is under way. It has one outcome for good, and only a commit lets its moves outlast it.

use oriel_core::{Result, Value, codes};
use oriel_scene::Observer;

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

#[derive(Default)]
pub struct Interactions {
    /// The owner and outcome of each so far, by its number less one.
    all: Vec<(u64, Outcome)>,
    /// The observer as it was when the last began.
    before: Option<Observer>,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    UnderWay,
    Committed,
    Aborted,
}

arguments!(End {
    /// What `observer begin` gave.
    interaction: u64 = Parameter::positional("N", Kind::Whole(1, u32::MAX.into())).required(),
});

arguments!(Nothing {});

/// The parameter by which a move says that it is part of an interaction.
pub fn parameter() -> Parameter {
    Parameter::option("N", Kind::Whole(1, u32::MAX.into()))
}

pub fn operations() -> [GuestOperation; 3] {
    [
        GuestOperation::new(
            "observer begin",
            "Starts an interaction: moves that are kept or taken back as one.",
            begin,
        )
        .offered(
            "The reply is that of `observer get`, with the `interaction`. Until it ends, no other connection can \
                 move the observer. It is aborted if its own drops.",
            "oriel observer begin",
        ),
        GuestOperation::new("observer commit", "Keeps an interaction's moves.", commit).offered(
            "A second commit changes nothing. The reply is that of `observer get`.",
            "oriel observer commit 1",
        ),
        GuestOperation::new("observer abort", "Puts back the pose, lens, exposure and pivot from before one.", abort)
            .offered("A second abort changes nothing. The reply is that of `observer get`.", "oriel observer abort 1"),
    ]
}

impl Interactions {
    /// The number and the owner of the one that is under way.
    pub fn under_way(&self) -> Option<(u64, u64)> {
        self.all.last().filter(|it| it.1 == Outcome::UnderWay).map(|it| (self.all.len() as u64, it.0))
    }

    /// The outcome of one of this owner's, which must be under way unless it is `harmless`.
    fn outcome(&self, interaction: u64, owner: u64, harmless: Outcome) -> Result<Outcome> {
        let outcome = match self.all.get(interaction as usize - 1).filter(|it| it.0 == owner).map(|it| it.1) {
            Some(outcome) if outcome == Outcome::UnderWay || outcome == harmless => return Ok(outcome),
            Some(Outcome::Committed) => "committed",
            Some(_) => "aborted",
            None => "unknown",
        };
        Err(codes::InteractionEnded { interaction, outcome: outcome.into() }.into())
    }
}

impl Guest {
    /// Moves the observer or takes it away, if whoever is asking may.
    pub(super) fn place_observer(&mut self, observer: Option<Observer>, interaction: Option<u64>) -> Result<()> {
        let interactions = &self.sight.interactions;
        interaction.map(|it| interactions.outcome(it, self.owner, Outcome::UnderWay)).transpose()?;
        match interactions.under_way() {
            Some((interaction, owner)) if owner != self.owner => return Err(codes::ObserverBusy { interaction }.into()),
            Some(_) => {}
            None => self.own_observer(),
        }
        *self.frames.app.observer() = observer;
        Ok(())
    }

    /// Has the observer last only as long as whoever is asking stays.
    fn own_observer(&mut self) {
        self.on_release("observer", |guest| {
            match guest.sight.interactions.under_way() {
                Some(_) => guest.sight.interactions.before = None,
                None => *guest.frames.app.observer() = None,
            }
            Ok(())
        });
    }

    /// Ends the interaction that is under way, if one is.
    fn conclude(&mut self, outcome: Outcome) {
        let Interactions { all, before } = &mut self.sight.interactions;
        let Some((_, last)) = all.last_mut().filter(|it| it.1 == Outcome::UnderWay) else { return };
        *last = outcome;
        if outcome == Outcome::Aborted {
            *self.frames.app.observer() = *before;
        } else if *self.frames.app.observer() != *before {
            self.own_observer();
        }
    }

    fn end_interaction(&mut self, interaction: u64, outcome: Outcome) -> Result<Value> {
        if self.sight.interactions.outcome(interaction, self.owner, outcome)? == Outcome::UnderWay {
            self.conclude(outcome);
        }
        Ok(self.standing())
    }
}

async fn begin(guest: &mut Guest, _: Nothing) -> Result<Value> {
    if let Some((interaction, _)) = guest.sight.interactions.under_way() {
        return Err(codes::ObserverBusy { interaction }.into());
    }
    guest.sight.interactions.before = *guest.frames.app.observer();
    guest.sight.interactions.all.push((guest.owner, Outcome::UnderWay));
    guest.on_release("interaction", |guest| {
        guest.conclude(Outcome::Aborted);
        Ok(())
    });
    Ok(guest.standing())
}

async fn commit(guest: &mut Guest, End { interaction }: End) -> Result<Value> {
    guest.end_interaction(interaction, Outcome::Committed)
}

async fn abort(guest: &mut Guest, End { interaction }: End) -> Result<Value> {
    guest.end_interaction(interaction, Outcome::Aborted)
}
