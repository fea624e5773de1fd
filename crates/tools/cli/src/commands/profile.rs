//! The commands that read a profile's file. They need nothing else, so a session offers the same operations.

use std::{
    fs,
    path::{Path, PathBuf},
};

use oriel_core::{Result, Value, at_most, json, spans};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};
use oriel_profile::Profile;

use crate::{files, table};

pub const KINDS: Kind = Kind::Choice(&["system", "commands", "lane", "schedule", "phase", "pass", "wait"]);
const PLACE: Kind = Kind::Whole(0, u32::MAX as u64);
const MOST_BYTES: u64 = 1 << 30;
/// The most costs on a page.
const TOP: usize = 20;

fn file(placeholder: &'static str) -> Parameter {
    Parameter::positional(placeholder, Kind::Path).required()
}

arguments!(Summary {
    /// A file that `profile` wrote.
    profile: PathBuf = file("FILE"),
    /// Lists only costs of this kind.
    kind: Option<spans::Kind> = Parameter::option("KIND", KINDS),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", PLACE),
});

arguments!(Frames {
    /// A file that `profile` wrote.
    profile: PathBuf = file("FILE"),
    /// Lists this frame's events and passes.
    frame: Option<usize> = Parameter::option("N", PLACE),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", PLACE),
});

arguments!(Check {
    /// A file that `profile` wrote.
    profile: PathBuf = file("FILE"),
});

arguments!(Compare {
    /// The earlier profile.
    before: PathBuf = file("BEFORE"),
    /// The later one.
    after: PathBuf = file("AFTER"),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", PLACE),
});

arguments!(Trace {
    /// A file that `profile` wrote.
    profile: PathBuf = file("FILE"),
    /// Where to save the trace.
    out: PathBuf = Parameter::option("JSON", Kind::Path).required(),
});

pub fn operations<C: 'static>() -> Vec<Operation<C>> {
    let summarise = |_: &C, asked: Summary| Ok(table::reply(summary(&open(&asked.profile)?, asked.kind, asked.cursor)));
    let check = |_: &C, asked: Check| Ok(Reply::of(open(&asked.profile)?.about()));
    let trace = |_: &C, asked: Trace| Ok(Reply::of(json!({ "trace": trace(&open(&asked.profile)?, &asked.out)? })));
    vec![
        Operation::new("profile summary", "Lists a profile's costs, the highest first.", summarise)
            .with_description("Each has its `mean`, `p50`, `p95`, `p99` and `max` in a frame, in milliseconds.")
            .with_example("oriel profile summary before.json --kind pass"),
        Operation::new("profile frames", "Lists a profile's frames, or one frame's events.", frames)
            .with_description("Each has its `start` and its length in `ms`.")
            .with_example("oriel profile frames before.json --frame 17"),
        Operation::new("profile check", "Checks that a profile is whole.", check)
            .with_description("The reply counts its `frames` and `events`, and says what is `missing` from it.")
            .with_example("oriel profile check before.json"),
        Operation::new("profile compare", "Lists what changed between two profiles.", compare)
            .with_description("Each cost has its median `before` and `after`, the `change`, and a `verdict`.")
            .with_example("oriel profile compare before.json after.json"),
        Operation::new("profile trace", "Writes a profile as a trace for Perfetto.", trace)
            .with_description("The reply has the `trace`'s path.")
            .with_example("oriel profile trace before.json --out trace.json"),
    ]
}

pub fn summary(profile: &Profile, kind: Option<spans::Kind>, cursor: usize) -> Value {
    table::top(profile.summary(), profile.costs(kind), cursor, TOP)
}

/// Writes a trace, and gives its path.
pub fn trace(profile: &Profile, out: &Path) -> Result<Value> {
    files::write(out, profile.trace())?;
    Ok(files::absolute(out)?.to_string_lossy().into())
}

fn open(path: &Path) -> Result<Profile> {
    let found = fs::metadata(path).map_err(|error| files::failure(path, &error))?.len();
    at_most("bytes in a profile", found, MOST_BYTES)?;
    let bytes = fs::read(path).map_err(|error| files::failure(path, &error))?;
    Profile::decode(&bytes).map_err(|error| error.in_file(path.display()))
}

fn frames<C>(_: &C, Frames { profile, frame, cursor }: Frames) -> Result<Reply> {
    let profile = open(&profile)?;
    let items = frame.map_or_else(|| Ok(profile.frame_items()), |frame| profile.event_items(frame))?;
    Ok(table::reply(table::paged(json!({}), items, cursor)))
}

fn compare<C>(_: &C, Compare { before, after, cursor }: Compare) -> Result<Reply> {
    let (whole, items) = open(&before)?.compare(&open(&after)?);
    Ok(table::reply(table::top(whole, items, cursor, TOP)))
}
