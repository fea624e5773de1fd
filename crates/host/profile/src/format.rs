//! The stored form of a profile, and its rules.
//!
//! Invariant: times are milliseconds from the first frame's start. Within a frame the events of one thread are in the
//! order of their starts, and nest.

use oriel_core::{
    Error, Result, codes,
    spans::{Kind, Label},
};
use serde::{Deserialize, Serialize};

pub const FORMAT: u64 = 1;
/// The places of two threads that every profile has. Lanes follow them.
pub const ENGINE: usize = 0;
pub const RENDER: usize = 1;
/// About eleven days.
const LONGEST: f64 = 1e9;

/// A profile that keeps its rules.
#[derive(Debug, Serialize, Deserialize)]
pub struct Profile {
    pub(crate) format: u64,
    pub(crate) engine: String,
    pub(crate) host: String,
    pub(crate) adapter: Option<String>,
    /// The least step of the clock.
    pub(crate) resolution: f64,
    pub(crate) stopped: String,
    /// What was not measured, and why.
    pub(crate) missing: Vec<String>,
    pub(crate) threads: Vec<String>,
    pub(crate) frames: Vec<Frame>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Frame {
    pub tick: u64,
    pub start: f64,
    pub end: f64,
    pub events: Vec<Event>,
    /// None if it was not drawn.
    pub receipt: Option<Receipt>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Event {
    pub thread: usize,
    #[serde(flatten)]
    pub label: Label,
    pub start: f64,
    pub end: f64,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub frame: u64,
    pub submitted: f64,
    pub completed: f64,
    pub draws: u32,
    pub uploaded_bytes: u64,
    /// Each one's name and length, in the order of running. None if the GPU gave no times.
    pub passes: Option<Vec<(String, f64)>>,
}

impl Frame {
    pub fn passes(&self) -> Option<&[(String, f64)]> {
        self.receipt.as_ref()?.passes.as_deref()
    }

    /// Its events and its passes.
    pub fn count(&self) -> usize {
        self.events.len() + self.passes().map_or(0, <[_]>::len)
    }

    /// Each event's length without the events inside it. None if they do not nest.
    pub fn own_times(&self) -> Option<Vec<f64>> {
        let mut own: Vec<_> = self.events.iter().map(|event| event.end - event.start).collect();
        let (mut order, mut open) = (Vec::from_iter(0..own.len()), Vec::<usize>::new());
        order.sort_by_key(|&place| self.events[place].thread);
        let mut last: Option<&Event> = None;
        for (place, event) in order.into_iter().map(|place| (place, &self.events[place])) {
            match last.replace(event) {
                Some(last) if last.thread != event.thread => open.clear(),
                Some(last) if last.start > event.start => return None,
                _ => {}
            }
            while open.pop_if(|outer| self.events[*outer].end <= event.start).is_some() {}
            if let Some(&outer) = open.last() {
                (event.end <= self.events[outer].end).then_some(())?;
                own[outer] -= event.end - event.start;
            }
            open.push(place);
        }
        Some(own)
    }
}

impl Profile {
    /// Its bytes, which are JSON.
    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a profile is plain data")
    }

    /// Reads those, and checks every rule.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let malformed = |reason: String| {
            Error::from(codes::FileMalformed { format: "profile".into(), reason })
                .with_hint("copy it again, or take another with `oriel profile`")
        };
        let Version { format } = serde_json::from_slice(bytes).map_err(|error| malformed(error.to_string()))?;
        if format > FORMAT {
            return Err(codes::FormatTooNew { format: "profile".into(), found: format, newest: FORMAT }.into());
        }
        let profile: Self = serde_json::from_slice(bytes).map_err(|error| malformed(error.to_string()))?;
        profile.flaw().map_or(Ok(()), |reason| Err(malformed(reason)))?;
        Ok(profile)
    }

    fn flaw(&self) -> Option<String> {
        let is_span = |start: f64, end: f64| -LONGEST <= start && start <= end && end <= LONGEST;
        if self.format == 0 || self.frames.is_empty() || self.threads.len() <= RENDER || !is_span(0.0, self.resolution)
        {
            return Some("it lacks a format, frames, threads or a resolution".into());
        }
        let (mut ended, mut receipted) = (0.0, 0);
        self.frames.iter().enumerate().find_map(|(number, frame)| {
            let receipt = frame.receipt.as_ref();
            let flaw = if !is_span(frame.start, frame.end) || frame.start < std::mem::replace(&mut ended, frame.end) {
                "is out of order"
            } else if frame
                .events
                .iter()
                .any(|event| event.thread >= self.threads.len() || event.label.kind == Kind::Pass)
            {
                "has an event on no known thread"
            } else if frame.events.iter().any(|event| !is_span(event.start, event.end)) {
                "has an event that ends before it starts"
            } else if frame.own_times().is_none() {
                "has events that overlap on one thread"
            } else if receipt.is_some_and(|it| it.frame <= std::mem::replace(&mut receipted, it.frame)) {
                "has the receipt of an earlier frame"
            } else if receipt.is_some_and(|it| !is_span(it.submitted, it.completed)) {
                "was completed before it was submitted"
            } else if frame.passes().unwrap_or_default().iter().any(|(_, ms)| !is_span(0.0, *ms)) {
                "has a pass of an impossible length"
            } else {
                return None;
            };
            Some(format!("frame {number} {flaw}"))
        })
    }
}
