//! The table of all error codes, a file per section. `docs/errors.md` is generated from it.
//!
//! A row is a struct: `Err(codes::UnknownField { component, field }.into())`. Codes and detail fields are kept
//! for good. Detail fields are single words, so that Rust and JSON spell them alike.

mod animation;
mod assets;
mod data;
mod host;
mod light;
mod link;
mod navigation;
mod physics;
mod render;
mod rooms;
mod scene;
mod script;
mod session;
mod ship;
mod sound;
mod tape;
mod tools;
mod ui;
mod video;
mod views;
mod web;
mod workspace;
mod world;

pub use self::{
    animation::*, assets::*, data::*, host::*, light::*, link::*, navigation::*, physics::*, render::*, rooms::*,
    scene::*, script::*, session::*, ship::*, sound::*, tape::*, tools::*, ui::*, video::*, views::*, web::*,
    workspace::*, world::*,
};
use super::table::{CodeInfo, section};

/// Every section's title and rows.
pub const TABLE: &[(&str, &[CodeInfo])] = &[
    ("Files and values", data::ROWS),
    ("World and plugins", world::ROWS),
    ("Scenes", scene::ROWS),
    ("Scripts", script::ROWS),
    ("Assets and cooking", assets::ROWS),
    ("TypeScript and playtests", link::ROWS),
    ("Rendering", render::ROWS),
    ("Physics", physics::ROWS),
    ("Animation", animation::ROWS),
    ("Paths and navigation", navigation::ROWS),
    ("Sound", sound::ROWS),
    ("Video", video::ROWS),
    ("Text and UI", ui::ROWS),
    ("Views and effects", views::ROWS),
    ("Light", light::ROWS),
    ("Running a game", host::ROWS),
    ("The browser", web::ROWS),
    ("Sessions", session::ROWS),
    ("Tapes", tape::ROWS),
    ("Workspace", workspace::ROWS),
    ("Rooms", rooms::ROWS),
    ("Shipping", ship::ROWS),
    ("Commands", tools::ROWS),
];
