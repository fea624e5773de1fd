//! `shot`, `resize` and `filmstrip`.

use std::{path::PathBuf, time::Instant};

use oriel_core::{Result, Value, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments, guest};
use oriel_native::write_png;
use oriel_render::Picture;

use super::time::MOST_TICKS;
use crate::{
    input::Scripted,
    project::LARGEST_SIDE,
    session::{
        Session,
        drawing::{BLACK, Canvas, LETTER, PALETTE, WHITE},
    },
};

/// Seconds. A software GPU may take minutes over a large first frame.
const PATIENCE: f64 = 600.0;
pub const SECONDS: Kind = Kind::Number(0.001, 86_400.0);

arguments!(Shot {
    /// Where to save it; by default `.oriel/pictures/shot.png`.
    out: Option<PathBuf> = Parameter::option("PNG", Kind::Path),
    /// Its size in pixels, if not the viewport's.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(LARGEST_SIDE)),
    /// What it shows in place of colour.
    view: Option<String> = Parameter::option("VIEW", Kind::Choice(guest::VIEWS)),
    /// Draws a box and a name on each of the 32 largest things, and lists them as `labels`.
    labels: bool = Parameter::flag(),
    /// In a session with clients, whose view it is: a client's, counting from 1, or the server's for 0.
    client: Option<u32> = Parameter::option("N", Kind::Whole(0, 63)),
    /// For a viewer that asks again and again. Nothing is kept for `pick`, the reply has the `observer` in place of `errors`, and the default file is the connection's own.
    live: bool = Parameter::flag(),
    /// The most seconds to wait; 600 by default.
    timeout: Option<f64> = Parameter::option("SECONDS", SECONDS),
});

arguments!(Resize {
    /// The width and height in pixels.
    size: [u32; 2] = Parameter::positional("WxH", Kind::Size(LARGEST_SIDE)).required(),
    /// As for `shot`.
    timeout: Option<f64> = Parameter::option("SECONDS", SECONDS),
});

arguments!(Filmstrip {
    /// How many ticks lie between the first frame and the last; 60 by default.
    ticks: Option<u64> = Parameter::positional("N", Kind::Whole(1, MOST_TICKS)),
    /// How many frames; 6 by default.
    frames: Option<u64> = Parameter::option("N", Kind::Whole(2, 36)),
    /// Where to save it; by default `.oriel/pictures/filmstrip.png`.
    out: Option<PathBuf> = Parameter::option("PNG", Kind::Path),
    /// The size of one frame; by default the viewport's shape, 400 pixels wide at most.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(2048)),
    /// As for `step`.
    input: Option<PathBuf> = Parameter::option("FILE", Kind::Path),
    /// As for `step`.
    events: Option<Value> = Parameter::option("JSON", Kind::Json),
    /// As for `step`.
    hold: Vec<String> = Parameter::option("KEYS", Kind::List),
});

pub fn operations() -> Vec<Operation<Session>> {
    vec![
        Operation::new("shot", "Saves a picture of the game as it is now, once all of its assets are there.", shot)
            .with_description(
                "Time does not move. The reply has the `picture`'s path, its `width` and `height`, the `tick`, and new \
                 `errors`. A picture of depth also has the `distances` that white and the darkest grey stand for, and \
                 that of a preview the `version` of its asset.",
            )
            .with_example("oriel shot --out now.png --size 640x360"),
        Operation::new("resize", "Changes the viewport, as a window's edge would.", resize)
            .with_description("It returns once a frame of that `size` has completed. `frames` counts those so far.")
            .with_example("oriel resize 640x360"),
        Operation::new("filmstrip", "Runs ticks, and saves evenly spaced frames of them in one picture.", filmstrip)
            .with_description("The reply is that of `step`, with the `picture`'s path and the `ticks` that it shows.")
            .with_example("oriel filmstrip 90 --hold Space --out jump.png"),
    ]
}

impl Session {
    /// The game's picture, and what it says of it.
    pub fn picture(&self, arguments: Value) -> Result<(Value, Picture)> {
        let (reply, bytes) = self.exchange("picture", arguments, &[])?;
        Ok((reply, Picture::from_readback(&bytes).ok_or(codes::NoPicture {})?))
    }

    /// Runs what `draws` a frame. If the time runs out, the error says how far it had come.
    pub(super) fn framed<T>(
        &self,
        size: Option<[u32; 2]>,
        timeout: Option<f64>,
        draws: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (start, seconds) = (Instant::now(), timeout.unwrap_or(PATIENCE));
        self.within(start, seconds, "the game to be between ticks, with its assets loaded", || {
            self.ask("settle", Value::Null)
        })?;
        let size = size.map_or("the viewport's size".into(), |[width, height]| format!("{width}x{height}"));
        self.within(start, seconds, &format!("the GPU to complete a frame of {size}"), draws)
    }

    /// Where the pictures of `shot --live` go for whoever is asking.
    pub fn live_picture(&self) -> PathBuf {
        self.project.cache().join(format!("pictures/live-{}.png", self.owner.get()))
    }

    /// Writes a picture where it was asked for, or else under a name in the project's cache, and gives its path.
    pub(super) fn save_picture(&self, out: Option<PathBuf>, name: &str, picture: &Picture) -> Result<Value> {
        let path = self.project.root.join(out.unwrap_or_else(|| format!(".oriel/pictures/{name}.png").into()));
        write_png(&path, picture).map(|()| path.to_string_lossy().into())
    }
}

fn resize(session: &Session, Resize { size, timeout }: Resize) -> Result<Reply> {
    session.framed(Some(size), timeout, || session.ask("resize", json!({ "size": size }))).map(Reply::of)
}

fn shot(session: &Session, mut shot: Shot) -> Result<Reply> {
    if let Some(peer) = shot.client.take() {
        let seen = session.ask("net view", json!({ "peer": peer }))?;
        let taken = self::shot(session, shot);
        return session.ask("net view", json!({ "peer": seen["was"] })).and(taken);
    }
    let Shot { out, size, view, labels, live, timeout, .. } = shot;
    let arguments = json!({ "size": size, "view": view, "labels": labels, "keep": !live, "observer": live });
    let (mut reply, picture) = session.framed(size, timeout, || session.picture(arguments))?;
    let mut canvas = Canvas(picture);
    for (label, &color) in reply["labels"].as_array().into_iter().flatten().zip(PALETTE.iter().cycle()) {
        let area @ [left, top, ..] = [0, 1, 2, 3].map(|at| label["box"][at].as_i64().unwrap_or_default());
        let name = label["name"].as_str().unwrap_or_default().rsplit('/').next().unwrap_or_default();
        let furthest = i64::from(canvas.0.width) - LETTER * name.chars().count() as i64;
        canvas.frame(area, color);
        canvas.text([left.min(furthest).max(0), (top - LETTER - 2).max(0)], name, WHITE, color);
    }
    reply["picture"] = session.save_picture(out.or(live.then(|| session.live_picture())), "shot", &canvas.0)?;
    (reply["width"], reply["height"]) = (canvas.0.width.into(), canvas.0.height.into());
    if live { Ok(Reply::of(reply)) } else { session.with_errors(reply) }
}

fn filmstrip(session: &Session, strip: Filmstrip) -> Result<Reply> {
    const GAP: u32 = 2;
    let ticks = strip.ticks.unwrap_or(60);
    let frames = strip.frames.unwrap_or(6).min(ticks + 1);
    let [wide, high] = session.plan.job.launch.viewport;
    let size @ [width, height] = strip.size.unwrap_or([wide.min(400), (high * wide.min(400) / wide).max(1)]);
    let columns = (frames as f64).sqrt().ceil() as u32;
    let rows = (frames as u32).div_ceil(columns);
    let mut canvas = Canvas::new(columns * (width + GAP) - GAP, rows * (height + GAP) - GAP, WHITE);

    let Scripted { mut input, hold } =
        Scripted::read(&session.project, strip.input.as_deref(), strip.events, &strip.hold)?;
    input.extend(Scripted::holding(&hold, ticks));
    let (mut reply, mut shown) = (session.ask("step", json!({ "ticks": 0, "input": input }))?, Vec::new());
    for frame in 0..frames {
        let corner = [frame as u32 % columns * (width + GAP), frame as u32 / columns * (height + GAP)].map(i64::from);
        canvas.paste(corner, &session.picture(json!({ "size": size }))?.1);
        canvas.text(corner, &format!("tick {}", reply["tick"]), WHITE, BLACK);
        shown.push(reply["tick"].clone());
        if frame + 1 == frames || reply["stopped"] != "ticks" {
            break;
        }
        let at = |frame| ticks * frame / (frames - 1);
        reply = session.ask("step", json!({ "ticks": at(frame + 1) - at(frame) }))?;
    }
    reply["ticks"] = shown.into();
    reply["picture"] = session.save_picture(strip.out, "filmstrip", &canvas.0)?;
    session.with_errors(reply)
}
