//! A connection within one process, as bad as it is asked to be.
//!
//! Invariant: like a WebSocket, it loses nothing and keeps the order, until it is cut. Its time is in ticks and its
//! jitter is seeded, so a run repeats.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use oriel_ecs::Random;

use super::Socket;

/// What lies between one client and the server.
pub struct Link {
    /// Ticks there and back.
    pub round_trip: f64,
    /// Each message takes up to this many ticks more or less.
    pub jitter: f64,
    /// For so many more ticks nothing arrives.
    pub stall: u64,
    /// For so many more ticks there is no connection.
    pub outage: u64,
    /// Bytes that have gone to the server, and to the client.
    pub bytes: [u64; 2],
    now: u64,
    random: Random,
    /// How many connections it has carried. Only the last can be open.
    pub(super) connection: u32,
    pub(super) is_open: bool,
    /// Messages with the ticks at which they arrive: at the server, and at the client.
    lanes: [VecDeque<(u64, Vec<u8>)>; 2],
}

pub(super) const UP: usize = 0;
pub(super) const DOWN: usize = 1;

/// The client's end of one connection.
struct End(Rc<RefCell<Link>>, u32);

impl Link {
    pub(super) fn new(seed: u64) -> Self {
        let (random, lanes) = (Random::new(seed), Default::default());
        let (round_trip, jitter, stall, outage) = Default::default();
        Self { round_trip, jitter, stall, outage, bytes: [0; 2], now: 0, random, connection: 0, is_open: false, lanes }
    }

    pub(super) fn dial(link: &Rc<RefCell<Self>>) -> Box<dyn Socket> {
        let mut this = link.borrow_mut();
        (this.connection, this.is_open, this.lanes) = (this.connection + 1, this.outage == 0, Default::default());
        Box::new(End(link.clone(), this.connection))
    }

    pub(super) fn tick(&mut self) {
        if self.outage > 0 {
            (self.is_open, self.lanes) = (false, Default::default());
        }
        (self.now, self.stall, self.outage) =
            (self.now + 1, self.stall.saturating_sub(1), self.outage.saturating_sub(1));
    }

    pub(super) fn send(&mut self, lane: usize, message: Vec<u8>) {
        if self.is_open {
            let jitter = self.jitter * (self.random.stream("jitter").f64() * 2.0 - 1.0);
            // An odd round trip is split unevenly, so that the sum is right.
            let delay = (self.round_trip / 2.0 + jitter + [0.25, 0.75][lane]).max(0.0) as u64;
            self.bytes[lane] += message.len() as u64;
            self.lanes[lane].push_back((self.now + delay, message));
        }
    }

    pub(super) fn receive(&mut self, lane: usize) -> Option<Vec<u8>> {
        self.lanes[lane].pop_front_if(|(due, _)| *due <= self.now && self.stall == 0).map(|(_, message)| message)
    }
}

impl Socket for End {
    fn send(&mut self, message: Vec<u8>) {
        self.0.borrow_mut().send(UP, message);
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        self.0.borrow_mut().receive(DOWN)
    }

    fn is_closed(&self) -> bool {
        let link = self.0.borrow();
        !link.is_open && link.lanes[DOWN].is_empty()
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let mut link = self.0.borrow_mut();
        link.is_open &= link.connection != self.1;
    }
}
