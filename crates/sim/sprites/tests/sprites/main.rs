//! Sprites and tiles in a bare World.

mod colliders;
mod frames;

use oriel_assets::{Atlas, AtlasClip, AtlasFrame, Catalog, Texture, TileCollision};
use oriel_core::{
    Code, Handle,
    math::{IVec2, ivec2, vec2, vec3, vec4},
};
use oriel_ecs::{Entity, World};
use oriel_plugin::{Plugins, Scope};
use oriel_scene::{Assets, GlobalTransform, Transform};
use oriel_sprites::{Sprite, SpriteAnimation, Tile, TileGrid, TileLayer};

/// What stands for each frame in rows of text: solid, one-way, a slope, a half block, and water that is animated.
const SYMBOLS: &str = "#=/_~";

fn lab() -> (World, Handle<Atlas>) {
    let mut world = World::new(1);
    let engine = |scope: &mut Scope| {
        oriel_scene::plugin(scope, Catalog::default())?;
        oriel_sprites::plugin(scope)?;
        oriel_physics::plugin(scope)
    };
    Plugins::new().start(&mut world, engine).unwrap();
    let assets = world.resource_mut::<Assets>().unwrap();
    let (texture, mut atlas) = (assets.add("sheet", &Texture::new(1, 1, [255; 4])).unwrap(), Atlas::default());
    let shape = |points: &[[f32; 2]]| TileCollision::Shapes(vec![points.iter().map(|&it| it.into()).collect()]);
    let slope = shape(&[[0.0, 16.0], [16.0, 16.0], [16.0, 0.0]]);
    let half = shape(&[[0.0, 8.0], [16.0, 8.0], [16.0, 16.0], [0.0, 16.0]]);
    for collision in [TileCollision::Solid, TileCollision::OneWay, slope, half, TileCollision::None] {
        let mut frame = AtlasFrame::default();
        (frame.texture, frame.region, frame.collision) = (texture, vec4(0.0, 0.0, 16.0, 16.0), collision);
        atlas.frames.push(frame);
    }
    for (name, looping) in [("round", true), ("once", false)] {
        let mut clip = AtlasClip::default();
        (clip.name, clip.looping, clip.frames) = (name.into(), looping, vec![(4, 0.05), (1, 0.05), (2, 0.1)]);
        atlas.clips.push(clip);
    }
    (atlas.pixels_per_unit, atlas.frames[4].clip) = (16.0, Some(0));
    let atlas = assets.add("atlas", &atlas).unwrap();
    (world, atlas)
}

fn layer(atlas: Handle<Atlas>, rows: &[&str]) -> TileLayer {
    let mut layer = TileLayer::new(atlas);
    for (y, row) in (0..).zip(rows) {
        for (x, symbol) in (0..).zip(row.chars()) {
            layer.set_tile(ivec2(x, y), SYMBOLS.find(symbol).map(|frame| Tile::new(frame as u32))).unwrap();
        }
    }
    layer
}

/// Steps as an App does, and gives the codes of what was reported.
fn suffer(world: &mut World, ticks: u32) -> Vec<Code> {
    for _ in 0..ticks {
        oriel_sprites::load_named(world).unwrap();
        world.step().unwrap();
    }
    world.take_errors().into_iter().map(|error| error.code.clone()).collect()
}

#[track_caller]
fn run(world: &mut World, ticks: u32) {
    assert_eq!(suffer(world, ticks), []);
}

#[test]
fn a_clip_loops_or_ends_and_starts_over_when_another_is_named() {
    let (mut world, atlas) = lab();
    let hero = world.spawn((Sprite::from_atlas(atlas, 0), SpriteAnimation::new("round"))).unwrap();
    let shown = |world: &mut World, hero: Entity| {
        let tick = |_| {
            run(world, 1);
            world.get::<Sprite>(hero).unwrap().frame.to_string()
        };
        String::from_iter((0..16).map(tick))
    };
    assert_eq!(shown(&mut world, hero), "4441112222224441");
    world.get_mut::<SpriteAnimation>(hero).unwrap().clip = "once".into();
    assert_eq!(shown(&mut world, hero), "4441112222222222");
    assert!(world.get::<SpriteAnimation>(hero).unwrap().finished);
    world.get_mut::<SpriteAnimation>(hero).unwrap().clip = "twice".into();
    assert_eq!(suffer(&mut world, 5), [Code::InvalidComponent]);
}

#[test]
fn a_layer_keeps_tiles_anywhere_and_refuses_what_is_too_far() {
    let mut layer = TileLayer::default();
    let tile = Tile::new(7).with_flips(true, false, true);
    let cells = [ivec2(-1, -17), ivec2(60_000, 3)];
    cells.into_iter().for_each(|cell| layer.set_tile(cell, Some(tile)).unwrap());
    assert_eq!(Vec::from_iter(layer.tiles()), cells.map(|cell| (cell, tile)));
    layer.set_tile(cells[0], None).unwrap();
    assert_eq!([cells[0], cells[1], IVec2::ZERO].map(|cell| layer.tile(cell)), [None, Some(tile), None]);
    assert_eq!(layer.set_tile(ivec2(0, 70_000), Some(tile)).unwrap_err().code, Code::InvalidValue);
}

#[test]
fn a_point_near_the_middle_of_a_cell_is_in_it_in_every_grid() {
    let (mut world, atlas) = lab();
    let entity = world.spawn(Transform::at(vec3(3.0, -2.0, 1.0)).with_scale(vec3(2.0, 2.0, 1.0))).unwrap();
    run(&mut world, 1);
    let place = world.get::<GlobalTransform>(entity).unwrap();
    for grid in [TileGrid::Orthogonal, TileGrid::Isometric, TileGrid::StaggeredRows, TileGrid::StaggeredColumns] {
        for (even, side) in [(false, 0.0), (true, 0.25)] {
            let layer =
                TileLayer::new(atlas).with_cell_size(vec2(1.0, 0.5)).with_grid(grid).with_even(even).with_side(side);
            for cell in (0..25).map(|nth| ivec2(nth % 5 - 2, nth / 5 - 2)) {
                for off in [vec3(0.9, 0.0, 0.0), vec3(-0.9, 0.0, 0.0), vec3(0.0, 0.45, 0.0), vec3(0.0, -0.45, 0.0)] {
                    assert_eq!(layer.cell_at(place, layer.center_of(place, cell) + off), cell, "{grid:?} {even}");
                }
            }
        }
    }
}
