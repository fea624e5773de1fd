//! The `oriel` command, used as a user would.

mod animation;
mod assets;
mod command_line;
mod docs;
mod gallery;
mod hosts;
mod input;
mod lights;
mod loading;
mod manual;
mod materials;
mod navigation;
mod packs;
mod physics;
mod playtests;
mod project;
mod recovery;
mod render;
mod rpc;
mod run;
mod scripts;
mod sessions;
mod shipping;
mod sight;
mod sound;
mod sprites;
mod support;
mod third_person;
mod threads;
mod tiled;
mod typescript;
mod ui;
mod upkeep;
mod views;
#[cfg(unix)]
mod web;
