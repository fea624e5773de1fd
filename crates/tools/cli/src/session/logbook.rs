//! What a game has printed and reported, grouped.
//!
//! Invariant: it is bounded however long the game runs. Lines that differ only in their numbers are one group.

use oriel_core::{Error, LogLevel, LogLine, Value, json};
use oriel_inspect::{REPLY_LIMIT, fitted};

const MOST_GROUPS: usize = 1000;
const LONGEST_LINE: usize = 1000;
const MOST_UNTOLD: usize = 100;

#[derive(Default)]
pub struct Logbook {
    /// The most recent last.
    groups: Vec<Group>,
    /// The errors that no reply has given yet, each once.
    untold: Vec<Error>,
    /// How many more there were.
    overflow: usize,
    tick: u64,
}

struct Group {
    shape: String,
    last: LogLine,
    count: u64,
    ticks: [u64; 2],
}

impl Logbook {
    /// Adds a line. One with no tick gets the latest that is known.
    pub fn write(&mut self, mut line: LogLine, tick: Option<u64>) {
        self.tick = tick.unwrap_or(self.tick);
        line.text.truncate(line.text.floor_char_boundary(LONGEST_LINE));
        let shape: String = line.text.chars().filter(|it| !it.is_ascii_digit() && !matches!(it, '.' | '-')).collect();
        let is_same = |it: &Group| it.shape == shape && (it.last.level, &it.last.place) == (line.level, &line.place);
        let old = self.groups.iter().rposition(is_same).map(|at| self.groups.remove(at));
        let (count, first) = old.map_or((0, self.tick), |old| (old.count, old.ticks[0]));
        self.groups.push(Group { shape, last: line, count: count + 1, ticks: [first, self.tick] });
        self.groups.drain(..self.groups.len().saturating_sub(MOST_GROUPS));
    }

    /// Adds an error, which the next reply that has `errors` will give.
    pub fn report(&mut self, error: Error, tick: Option<u64>) {
        self.write(LogLine { level: LogLevel::Error, text: error.to_string(), place: None }, tick);
        if !self.untold.contains(&error) {
            if self.untold.len() < MOST_UNTOLD { self.untold.push(error) } else { self.overflow += 1 }
        }
    }

    /// Drops what an earlier run printed. Errors that no reply has given stay.
    pub fn forget_lines(&mut self) {
        self.groups.clear();
    }

    /// Notes how far the game has come.
    pub fn reach(&mut self, tick: Option<u64>) {
        self.tick = tick.unwrap_or(self.tick);
    }

    /// Gives a reply the errors that are new, as many as fit, and counts the rest as `moreErrors`.
    pub fn tell(&mut self, reply: &mut Value) {
        let (mut room, all) = (REPLY_LIMIT / 2, self.untold.len() + std::mem::take(&mut self.overflow));
        let errors = self.untold.drain(..).map(|error| fitted(json!(error), REPLY_LIMIT / 3)).take_while(|error| {
            room = room.saturating_sub(error.to_string().len());
            room > 0
        });
        let errors: Vec<_> = errors.collect();
        let more = all - errors.len();
        reply["errors"] = errors.into();
        if more > 0 {
            reply["moreErrors"] = more.into();
        }
    }

    /// The groups of at least this level, the most recent first.
    pub fn groups(&self, least: LogLevel) -> impl Iterator<Item = Value> {
        self.groups.iter().rev().filter(move |group| group.last.level >= least).map(|group| {
            let Group { last, count, ticks, .. } = group;
            let at = last.place.as_ref().map(|place| format!("{}:{}", place.file, place.line));
            json!({ "level": last.level, "text": last.text, "at": at, "count": count, "ticks": ticks })
        })
    }
}
