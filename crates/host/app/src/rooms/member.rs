//! Keeps a player's App in its room.
//!
//! Invariant: a connection that ends or falls silent is dialled again, for the same seat. Only a refusal, or a long
//! time with no answer, ends the game.

use oriel_core::{Result, codes};
use oriel_ecs::World;
use oriel_net::{Client, Shadow};
use oriel_plugin::Log;

use super::{Game, Invitation, making, started};
use crate::App;

/// In seconds: how long to try at first, and after having been in.
const PATIENCE: [f64; 2] = [15.0, 120.0];
/// How long a connection may be silent, the wait before the next, and the longest that this end is silent.
const SILENCE: f64 = 10.0;
const PAUSE: f64 = 0.5;
const REMINDER: f64 = 0.1;
/// A longer wait between two calls was this end's own, and is not held against the server.
const LONGEST_GAP: f64 = 1.0;

/// A connection that keeps messages whole and in order. None of its calls waits.
pub trait Socket {
    /// Sends a message, once it is open.
    fn send(&mut self, message: Vec<u8>);
    /// The next message that has come.
    fn receive(&mut self) -> Option<Vec<u8>>;
    /// Whether it has ended, or failed to open, and every message has been taken.
    fn is_closed(&self) -> bool;
}

/// The connection and the hidden World of an App that is a room's client.
pub struct Member {
    shadow: Hidden,
    dial: Box<dyn FnMut() -> Result<Box<dyn Socket>>>,
    /// Without its ticket.
    address: String,
    socket: Option<Box<dyn Socket>>,
    /// When it last listened, and last spoke.
    last: [f64; 2],
    /// Seconds since it last heard anything, and since it last dialled or hung up.
    unanswered: f64,
    waited: f64,
    has_entered: bool,
}

struct Hidden(App);

impl Shadow for Hidden {
    fn world(&mut self) -> Result<&mut World> {
        self.0.world_mut()
    }

    fn step(&mut self) -> Result<()> {
        let stepped = self.0.step_frame();
        self.0.take_errors();
        self.0.forget_sounds();
        Log::take(self.0.world_mut()?);
        stepped
    }
}

impl Member {
    /// Makes an App that has just run `Startup` a client. `code` is [`crate::Launch::code`].
    pub async fn new(
        app: &mut App,
        (game, code): (Game, &str),
        Invitation { address, name, key }: Invitation,
        dial: impl FnMut() -> Result<Box<dyn Socket>> + 'static,
    ) -> Result<Self> {
        let settings = app.settings().clone().with_threads(1);
        Client::attach(app.world_mut()?, &making(&settings, code), name, key)?;
        Ok(Self {
            shadow: Hidden(started(settings, game).await?),
            dial: Box::new(dial),
            address: address.split('?').next().unwrap_or_default().into(),
            socket: None,
            last: [f64::NAN, 0.0],
            unanswered: 0.0,
            waited: PAUSE,
            has_entered: false,
        })
    }

    /// Whether it has had the room's state.
    pub fn has_entered(&self) -> bool {
        self.has_entered
    }

    /// Takes in what the server has sent, and corrects the World by it. Call it before each update.
    pub fn listen(&mut self, app: &mut App, now: f64) -> Result<()> {
        // `max` passes over the NaN of the first call.
        let passed = 0f64.max(now - std::mem::replace(&mut self.last[0], now)).min(LONGEST_GAP);
        (self.unanswered, self.waited) = (self.unanswered + passed, self.waited + passed);
        let Ok(world) = app.world_mut() else { return Ok(()) };
        if world.poison().is_some() {
            self.socket = None;
            return Ok(());
        }
        Client::lend(world, |client, world| self.hear(client, world))?
    }

    fn hear(&mut self, client: &mut Client, world: &mut World) -> Result<()> {
        if self.socket.is_none() && self.waited >= PAUSE {
            self.socket.insert((self.dial)()?).send(client.hello(world)?);
            self.waited = 0.0;
        }
        if let Some(socket) = &mut self.socket {
            while let Some(message) = socket.receive() {
                client.receive(world, &message)?;
                self.unanswered = 0.0;
            }
            if socket.is_closed() || self.unanswered.min(self.waited) > SILENCE {
                client.hello(world)?;
                (self.socket, self.waited) = (None, 0.0);
            }
        }
        self.has_entered |= client.is_in();
        let seconds = PATIENCE[usize::from(self.has_entered)];
        if self.unanswered > seconds {
            return Err(codes::RoomUnreachable { address: self.address.clone(), seconds }.into());
        }
        client.reconcile(world, &mut self.shadow);
        Ok(())
    }

    /// Sends what the ticks since the last call had to say, and gives how fast the World's time should pass.
    pub fn speak(&mut self, app: &mut App, now: f64) -> Result<f64> {
        let remind = now - self.last[1] >= REMINDER;
        let (messages, pace) =
            Client::lend(app.world_mut()?, |client, _| (client.take_messages(remind), client.pace()))?;
        if let Some(socket) = self.socket.as_mut().filter(|_| !messages.is_empty()) {
            messages.into_iter().for_each(|message| socket.send(message));
            self.last[1] = now;
        }
        Ok(pace)
    }
}
