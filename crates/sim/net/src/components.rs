//! What a game says about its rooms, and what it hears of their players.

use oriel_ecs::{Component, Event, Label};

/// Makes the game one that rooms can share, and says what they share. A room reads it once, after `Startup`.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(limit = 1, builders)]
#[non_exhaustive]
pub struct Multiplayer {
    /// The most players in a room.
    #[field(min = 1, max = 63)]
    pub capacity: u32,
    /// What goes out of each `Replicated` entity beside its name and parent: `Health`, or one field as `Health.value`.
    pub components: Vec<String>,
    /// The resources that go out, written likewise.
    pub resources: Vec<String>,
    /// The events that a client may send. The server fills in a field called `player`.
    pub client_events: Vec<String>,
    /// The events that the server sends.
    pub server_events: Vec<String>,
    /// How many ticks lie between two states that go out.
    #[field(min = 1, max = 60)]
    pub send_interval: u32,
    /// How far behind the newest state a client shows what it does not own.
    #[field(unit = "s", min = 0, max = 1)]
    pub delay: f32,
    /// What `f32` numbers, vectors and colours are rounded to a multiple of.
    #[field(min = 0.000001)]
    pub precision: f64,
    /// A `position` that changes by more between two states jumps, and is not blended.
    #[field(unit = "m", min = 0)]
    pub leap: f32,
    /// How long the seat of a player who dropped is kept.
    #[field(unit = "s", min = 0)]
    pub resume_seconds: f32,
}

impl Default for Multiplayer {
    fn default() -> Self {
        Self {
            capacity: 8,
            components: vec!["Transform".into()],
            resources: Vec::new(),
            client_events: Vec::new(),
            server_events: Vec::new(),
            send_interval: 3,
            delay: 0.1,
            precision: 0.001,
            leap: 4.0,
            resume_seconds: 30.0,
        }
    }
}

/// The server of a room owns this entity's state, and sends it to the clients.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(builders)]
#[non_exhaustive]
pub struct Replicated {
    /// The player whose client predicts it, counting from 1; 0 for nobody.
    #[field(max = 63)]
    pub owner: u32,
    /// Whether only its owner and its `audience` are told that it exists.
    pub private: bool,
    /// The other players who see it while it is `private`. Only the server knows them.
    pub audience: Vec<u32>,
}

impl Replicated {
    /// One that this player's client predicts.
    pub fn owned_by(owner: u32) -> Self {
        Self { owner, ..Self::default() }
    }
}

/// A player came or went. Only the server hears of it, or a game that is played alone.
#[derive(Event, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerEvent {
    /// Their number, counting from 1. It is given out again after they have left.
    pub player: u32,
    /// What they call themselves.
    pub name: String,
    /// What happened.
    pub kind: PlayerEventKind,
}

/// What happened to a player.
#[derive(Label, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayerEventKind {
    /// They are new.
    #[default]
    Joined,
    /// Their connection ended. They hold no keys, and keep their seat for a while.
    Dropped,
    /// They are back.
    Resumed,
    /// They did not come back in time.
    Left,
}
