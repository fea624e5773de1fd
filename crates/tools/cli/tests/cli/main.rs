//! The `oriel` command, used as a user would.

mod animation;
mod arena;
mod assets;
mod command_line;
mod docs;
mod drawings;
mod examples;
mod features;
mod gallery;
mod hosts;
mod input;
mod lights;
mod loading;
mod manual;
mod marks;
mod materials;
mod navigation;
mod packs;
mod particles;
mod physics;
mod platformer;
mod playtests;
mod profiles;
mod project;
mod recovery;
mod render;
mod rpc;
mod run;
mod samples;
mod scene_edits;
mod scripts;
#[cfg(unix)]
mod serve;
mod sessions;
mod shipping;
mod sight;
mod sound;
mod sprites;
mod steering;
mod stored;
mod support;
mod tapes;
mod templates;
mod third_person;
mod threads;
mod tiled;
mod typescript;
mod ui;
mod upkeep;
mod video;
mod views;
#[cfg(unix)]
mod web;
#[cfg(unix)]
mod workspace;
