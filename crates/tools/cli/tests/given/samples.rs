//! What the manual's Rust takes for granted. Each sample becomes a function with the parameters of `given`.
#![allow(unused, non_local_definitions)]

use std::{ops::Range, sync::Arc};

use oriel::{prelude::*, *};

fn given(
    scope: &mut Scope,
    world: &mut World,
    mut commands: Commands,
    mut assets: ResMut<Assets>,
    mut movers: Query<(&mut Position, &Velocity)>,
    (animator, layer, terrain): (&mut Animator, &mut TileLayer, &mut Terrain),
    (car, coin, lamp): (Entity, Entity, Entity),
    (red, water, lava): (Handle<Material>, Handle<Material>, Handle<Material>),
    (texture, dust): (Handle<Texture>, Handle<FeatureProgram>),
    (global_transform, point, feet): (&GlobalTransform, Vec3, Vec3),
    (png_or_jpeg, before, seed, dt): (Vec<u8>, Save, u64, f32),
    mut seen: ListVersion,
) {}

#[derive(Component, Default)]
struct Ball;
#[derive(Component, Default)]
struct Coin;
#[derive(Component, Default)]
struct Lamp;
#[derive(Component, Default)]
struct Position(Vec3);
#[derive(Component, Default)]
struct Velocity(Vec3);
#[derive(Component, Default)]
struct Terrain {
    heights: TrackedList<f32>,
}
#[derive(Resource, Default)]
struct Score(u32);

#[derive(Default)]
struct Leaderboard;
impl Leaderboard {
    fn submit(&self, _: u32) {}
}

struct Fluid;
impl Fluid {
    fn new() -> Self {
        Self
    }
}

fn game(_: &mut Scope) -> Result<()> {
    Ok(())
}
use {game as menu_plugin, game as ranking};

fn travel() {}
use {travel as chase, travel as collect, travel as collide, travel as rebuild_map, travel as steer, travel as wander};

fn upload(_: Range<usize>) {}
