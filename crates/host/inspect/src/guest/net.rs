//! A session's server and clients: their links, their differences, and which of them is looked at.

use oriel_core::{Result, Value, json};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

arguments!(Nothing {});

arguments!(Conditions {
    /// The client whose link it is, counting from 1; by default every client's.
    client: Option<u32> = Parameter::option("N", Kind::Whole(1, 63)),
    /// Milliseconds there and back.
    round_trip: Option<f64> = Parameter::option("MS", Kind::Number(0.0, 10_000.0)),
    /// Each message takes up to this many milliseconds more or less, by the session's seed.
    jitter: Option<f64> = Parameter::option("MS", Kind::Number(0.0, 10_000.0)),
    /// Nothing arrives for this many ticks, and then all that waited.
    stall: Option<u64> = Parameter::option("TICKS", Kind::Whole(0, 1_000_000)),
    /// Cuts the connection, and lets no new one through for this many ticks.
    drop: Option<u64> = Parameter::option("TICKS", Kind::Whole(1, 1_000_000)),
});

arguments!(Peer {
    /// A client, counting from 1, or 0 for the server.
    peer: u32 = Parameter::positional("N", Kind::Whole(0, 63)).required(),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("net diff", "Says where a session's clients disagree with their server.", diff).offered(
            "The reply has `agree`, and the `first` difference of a disagreement that has lasted until now: its `tick`, \
            `entity`, `field`, the values of `server` and `client`, and the `peer`. Each of `clients` has its present \
            `difference`, and its `mispredictions` since the last call.",
            "oriel net diff",
        ),
        GuestOperation::new("net link", "Delays, stalls or drops the links of a session's clients.", link).offered(
            "What is left out stays as it was. The reply has the `links` that it touched.",
            "oriel net link --round-trip 150 --jitter 20",
        ),
        GuestOperation::new("net view", "Chooses the server or the client that other commands see.", view)
            .offered("The reply has the `peer`, the one that it `was`, and its `tick` and `hash`.", "oriel net view 2"),
    ]
}

async fn diff(guest: &mut Guest, _: Nothing) -> Result<Value> {
    guest.frames.with_party(|party| party.diff())
}

async fn link(guest: &mut Guest, Conditions { client, round_trip, jitter, stall, drop }: Conditions) -> Result<Value> {
    let tick = guest.frames.launch.fixed_step * 1000.0;
    guest.frames.with_party(|party| {
        let change = |client| {
            let mut link = party.link(client)?;
            link.round_trip = round_trip.map_or(link.round_trip, |it| it / tick);
            link.jitter = jitter.map_or(link.jitter, |it| it / tick);
            (link.stall, link.outage) = (stall.unwrap_or(link.stall), drop.unwrap_or(link.outage));
            let [round_trip, jitter] = [link.round_trip, link.jitter].map(|ticks| (ticks * tick).round() as u32);
            Ok(json!({ "client": client, "roundTrip": round_trip, "jitter": jitter, "stall": link.stall, "drop": link.outage }))
        };
        let links = client.map_or(1..=party.clients(), |client| client..=client).map(change);
        Ok(json!({ "links": links.collect::<Result<Vec<_>>>()? }))
    })
}

async fn view(guest: &mut Guest, Peer { peer }: Peer) -> Result<Value> {
    let was = guest.frames.peer();
    guest.frames.look_at(peer)?;
    let app = &guest.frames.app;
    Ok(json!({ "peer": peer, "was": was, "tick": app.tick(), "hash": app.hash() }))
}
