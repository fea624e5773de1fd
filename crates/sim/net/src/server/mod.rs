//! The end of a room that owns its World.
//!
//! Invariant: time is counted in ticks, and all that is kept for a connection or a seat is bounded. Whatever a client
//! sends can end its own connection, and nothing else.

mod hearing;
mod seats;
mod telling;

use oriel_core::{Error, Result, SortedMap, codes};
use oriel_ecs::{FixedTime, World};
use oriel_input::InputEvent;

pub use self::seats::Pass;
use self::seats::Seat;
use crate::{
    Net, RoomPlayer,
    net::Side,
    rules::Rules,
    state::State,
    wire::{Down, MOST_UNCONFIRMED},
};

/// A connection that says nothing, or confirms nothing, for this many seconds is ended.
const PATIENCE: f64 = 10.0;
/// How many things a client may say in a tick, and how many it may save up, as a stalled link does.
const ALLOWANCE: [usize; 2] = [8, 4096];
/// The most ticks that are run together.
const LONGEST_BURST: u64 = 4;

/// Turns its clients' messages into a World's input, and that World into messages.
pub struct Server {
    rules: Rules,
    seats: SortedMap<u32, Seat>,
    lines: SortedMap<u64, Line>,
    /// The ticks that it has run, which no restore takes back.
    age: u64,
    /// The ticks whose time has come, and that it has put off.
    owed: u64,
    output: Vec<(u64, Option<Vec<u8>>)>,
    /// How many connections it has refused.
    pub refusals: u64,
}

/// One connection.
#[derive(Default)]
struct Line {
    pass: Option<Pass>,
    player: Option<u32>,
    /// When it last confirmed an update, or had none to confirm.
    alive_at: u64,
    /// Updates.
    sent: u64,
    acknowledged: u64,
    known: State,
    players: Vec<RoomPlayer>,
    /// The number of the last event that went out on it.
    mailed: u64,
    slack: Option<(u8, i32)>,
    /// What it has used of its allowance, and of that for events.
    spent: [usize; 2],
}

impl Server {
    /// Makes a World that has just run `Startup` a room's. `code` stands for its sources and assets.
    pub fn new(world: &mut World, code: &str) -> Result<Self> {
        let rules = Rules::of(world, code)?;
        world.resource_mut::<Net>()?.become_side(Side::Server);
        let (seats, lines, output) = Default::default();
        Ok(Self { rules, seats, lines, age: 0, owed: 0, output, refusals: 0 })
    }

    /// The name of its build.
    pub fn build(&self) -> &str {
        &self.rules.build
    }

    /// How many players are connected.
    pub fn players(&self) -> usize {
        self.seats.values().filter(|seat| seat.line.is_some()).count()
    }

    /// Takes a new connection, under a number that no other has had.
    pub fn connect(&mut self, line: u64, pass: Option<Pass>) {
        self.lines.insert(line, Line { pass, alive_at: self.age, ..Line::default() });
        // Room for every player to be coming back at once, and for some who will be refused.
        if self.lines.len() > self.rules.settings.capacity as usize * 2 + 8 {
            self.refuse(line, &codes::RoomFull { capacity: self.rules.settings.capacity }.into());
        }
    }

    /// Ends a connection, or learns that it has ended.
    pub fn disconnect(&mut self, line: u64) {
        let Some(ended) = self.lines.remove(&line) else { return };
        self.output.push((line, None));
        if let Some(seat) = ended.player.and_then(|player| self.seats.get_mut(&player)) {
            seat.vacate(self.age);
        }
    }

    /// Ends a connection, and tells its client why.
    pub fn refuse(&mut self, line: u64, error: &Error) {
        if self.lines.contains_key(&line) {
            self.refusals += 1;
            self.output.push((line, Some(Down::refusal(error))));
            self.disconnect(line);
        }
    }

    /// Notes that a tick's time has come, and gives how many to run now. Clients hear nothing between two states, so
    /// the ticks there wait for the last: in a row they find the processor's caches warm, which other rooms empty.
    pub fn ticks_due(&mut self) -> u64 {
        self.owed += 1;
        let is_heard = (self.age + self.owed).is_multiple_of(self.rules.settings.send_interval.into());
        if is_heard || self.owed == LONGEST_BURST { std::mem::take(&mut self.owed) } else { 0 }
    }

    /// Tells the World who has come and gone, and gives the input of its next tick.
    pub fn begin_tick(&mut self, world: &mut World) -> Result<Vec<(u32, InputEvent)>> {
        self.age += 1;
        for line in self.lines.values_mut() {
            line.spent = [line.spent[0].saturating_sub(ALLOWANCE[0]), line.spent[1].saturating_sub(1)];
        }
        let patience = self.rules.ticks(PATIENCE);
        let late = self.lines.iter().filter(|(_, line)| self.age - line.alive_at > patience).map(|(&line, _)| line);
        late.collect::<Vec<_>>().into_iter().for_each(|line| self.disconnect(line));
        self.announce(world)?;
        let (tick, mut events) = (world.resource::<FixedTime>()?.tick, Vec::new());
        for (&player, seat) in self.seats.iter_mut() {
            while let Some((_, event)) = seat.inputs.pop_front_if(|(due, _)| *due <= tick) {
                events.push((player, event));
            }
        }
        self.free_seats();
        Ok(events)
    }

    /// What to send on each connection, in order. None ends it.
    pub fn take_output(&mut self) -> Vec<(u64, Option<Vec<u8>>)> {
        std::mem::take(&mut self.output)
    }
}

impl Line {
    /// Counts one thing that it said.
    fn spend(&mut self, is_event: bool) -> Result<()> {
        self.spent = [self.spent[0] + 1, self.spent[1] + usize::from(is_event)];
        match self.spent {
            [all, _] if all > ALLOWANCE[1] => Err(crate::exceeded("messages ahead of the rate", all, ALLOWANCE[1])),
            [_, events] if events > 2 * MOST_UNCONFIRMED => {
                Err(crate::exceeded("events ahead of one a tick", events, 2 * MOST_UNCONFIRMED))
            }
            _ => Ok(()),
        }
    }
}
