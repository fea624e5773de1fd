//! Taking a game's state out and putting it back: snapshots, saves and recordings. The tool keeps the files.
//!
//! Invariant: a restore that fails leaves every World as it was, if it was healthy.

use oriel_app::{App, KeptStore, Recording};
use oriel_core::{Result, Value, codes, json};
use oriel_ecs::{Save, Snapshot};
use oriel_input::ScriptedInput;
use serde::{Deserialize, Serialize};

use super::{Guest, GuestOperation};
use crate::{Kind, Parameter, arguments};

/// What goes with the bytes of the Worlds' snapshots.
#[derive(Serialize, Deserialize)]
struct State {
    tick: u64,
    hash: String,
    /// Each World's name, and how many of the bytes are its.
    worlds: Vec<(String, usize)>,
    /// Scripted input that was still to come.
    input: Vec<ScriptedInput>,
    store: Option<KeptStore>,
}

arguments!(Given {
    /// What the operation that took it out gave.
    state: Value = Parameter::option("JSON", Kind::Json).required(),
});

arguments!(Taking {
    /// The main World is also given by name, as `save`, if it has no more entities than this.
    named: usize = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
});

arguments!(Nothing {});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("snapshot", "Gives every World's snapshot.", snapshot),
        GuestOperation::new("restore", "Takes back what `snapshot` gave.", restore),
        GuestOperation::new("save", "Gives the main World by name.", save),
        GuestOperation::new("load", "Takes back what `save` gave.", load),
        GuestOperation::new("record", "Gives a snapshot, and records from there.", record),
        GuestOperation::new("recording", "Ends the recording, and gives it.", recording),
        GuestOperation::new("playback", "Plays a recording to its end.", playback),
    ]
}

async fn snapshot(guest: &mut Guest, Taking { named }: Taking) -> Result<Value> {
    let (frames, mut worlds) = (&mut guest.frames, Vec::new());
    frames.app.settle().await?;
    for (name, world) in frames.app.worlds_mut() {
        let bytes = world.snapshot()?.to_bytes();
        worlds.push((name.to_owned(), bytes.len()));
        guest.bytes.extend(bytes);
    }
    let input = frames.take_input();
    frames.queue_input(input.clone());
    let store = frames.app.kept_store()?;
    let mut state = json!(State { tick: frames.app.tick(), hash: frames.app.hash(), worlds, input, store });
    if frames.app.world()?.entity_count() <= named {
        state["save"] = save(guest, Nothing {}).await?;
    }
    Ok(state)
}

async fn restore(guest: &mut Guest, Given { state }: Given) -> Result<Value> {
    let malformed = |reason: String| codes::FileMalformed { format: "snapshot".into(), reason };
    let State { worlds, input, store, .. } =
        serde_json::from_value(state).map_err(|error| malformed(error.to_string()))?;
    let (bytes, mut snapshots) = (std::mem::take(&mut guest.bytes), Vec::new());
    let mut rest = &bytes[..];
    for (name, length) in worlds {
        guest.frames.app.named_world(&name)?;
        let own = rest.split_off(..length).ok_or_else(|| malformed("it is cut short".into()))?;
        snapshots.push((name, Snapshot::from_bytes(own)?));
    }
    let app = &mut guest.frames.app;
    // The last one's failure changes nothing, so only those before it need a way back.
    let before: Vec<_> = snapshots.iter().rev().skip(1).map(|(name, _)| (name, app.named_world(name))).collect();
    let before: Vec<_> = before.into_iter().filter_map(|(name, it)| Some((name, it.ok()?.snapshot().ok()?))).collect();
    if let Err(error) = snapshots.iter().try_for_each(|(name, snapshot)| put_back(app, name, snapshot)) {
        return before.iter().try_for_each(|(name, snapshot)| put_back(app, name, snapshot)).and(Err(error));
    }
    store.into_iter().try_for_each(|store| app.restore_store(store))?;
    guest.frames.take_input();
    guest.frames.queue_input(input);
    restored(guest).await
}

fn put_back(app: &mut App, name: &str, snapshot: &Snapshot) -> Result<()> {
    let world = app.named_world_mut(name)?;
    if world.poison().is_some() { world.recover(snapshot) } else { world.restore(snapshot) }
}

async fn restored(guest: &mut Guest) -> Result<Value> {
    guest.stalled = false;
    guest.frames.app.take_recording();
    guest.frames.app.settle().await?;
    Ok(guest.status())
}

async fn save(guest: &mut Guest, _: Nothing) -> Result<Value> {
    Ok(guest.frames.app.world()?.save()?.as_json().clone())
}

async fn load(guest: &mut Guest, Given { state }: Given) -> Result<Value> {
    guest.frames.app.world_mut()?.load(&Save::from_json(state)?)?;
    if !guest.frames.launch.headless {
        guest.frames.release_restored_keys()?;
    }
    restored(guest).await
}

async fn record(guest: &mut Guest, taking: Taking) -> Result<Value> {
    let state = snapshot(guest, taking).await?;
    guest.frames.app.record();
    guest.on_release("recording", |guest| {
        guest.frames.app.take_recording();
        Ok(())
    });
    Ok(state)
}

async fn recording(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let recording =
        guest.frames.app.take_recording().ok_or(codes::Usage { reason: "nothing is being recorded".into() })?;
    guest.bytes = recording.to_bytes();
    let app = &guest.frames.app;
    Ok(json!({ "tick": app.tick(), "hash": app.hash(), "frames": recording.frames() }))
}

async fn playback(guest: &mut Guest, _: Nothing) -> Result<Value> {
    let recording = Recording::from_bytes(&std::mem::take(&mut guest.bytes))?;
    guest.hold()?;
    guest.frames.take_input();
    guest.frames.app.replay(recording)?;
    let mut stopped = None;
    while guest.frames.app.is_replaying() && stopped != Some("error") {
        stopped = guest.tick().await;
    }
    guest.frames.app.settle().await.unwrap_or_else(|error| guest.survive(error));
    let app = &guest.frames.app;
    Ok(json!({ "tick": app.tick(), "hash": app.hash(), "stopped": stopped.unwrap_or("ticks") }))
}
