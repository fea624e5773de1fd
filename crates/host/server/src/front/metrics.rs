//! A server's figures, as Prometheus reads them.
//!
//! Invariant: they name no room, since a room's id is all that keeps strangers out of an open server's.

use crate::control::Work;

#[derive(Clone, Copy, Default)]
pub struct Figures {
    pub rooms: usize,
    pub connections: usize,
    pub players: usize,
    pub opened: u64,
    pub failures: u64,
    pub work: Work,
}

impl Figures {
    pub fn add(&mut self, more: Work) {
        let work = &mut self.work;
        work.ticks += more.ticks;
        work.dropped_ticks += more.dropped_ticks;
        work.busy_seconds += more.busy_seconds;
        work.sent_bytes += more.sent_bytes;
        work.received_bytes += more.received_bytes;
        work.refusals += more.refusals;
        work.checkpoints += more.checkpoints;
    }

    pub fn text(&self, requests: usize, is_draining: bool) -> String {
        let Work { ticks, dropped_ticks, busy_seconds, sent_bytes, received_bytes, refusals, checkpoints } = self.work;
        let rows = [
            ("rooms", self.rooms as f64, "Rooms that are running."),
            ("players", self.players as f64, "Players who are connected."),
            ("connections", (self.connections + requests) as f64, "Connections, of players and for files."),
            ("draining", is_draining.into(), "1 once the server has been told to stop."),
            ("rooms_opened_total", self.opened as f64, "Rooms that have been started."),
            ("room_failures_total", self.failures as f64, "Rooms that failed, hung or crashed."),
            ("ticks_total", ticks as f64, "Ticks that rooms have run."),
            ("dropped_ticks_total", dropped_ticks as f64, "Ticks that rooms were too far behind to run."),
            ("tick_seconds_total", busy_seconds, "Time that rooms spent on their ticks."),
            ("sent_bytes_total", sent_bytes as f64, "Bytes of messages to players."),
            ("received_bytes_total", received_bytes as f64, "Bytes of messages from players."),
            ("refusals_total", refusals as f64, "Connections that were refused."),
            ("checkpoints_total", checkpoints as f64, "Checkpoints that rooms have taken."),
        ];
        let row = |(name, value, help): (&str, f64, &str)| {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            format!("# HELP oriel_{name} {help}\n# TYPE oriel_{name} {kind}\noriel_{name} {value}\n")
        };
        rows.map(row).concat()
    }
}
