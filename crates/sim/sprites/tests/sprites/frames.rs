use oriel_core::{
    Code,
    math::{Vec2, ivec2},
};
use oriel_ecs::{ChildOf, World};
use oriel_frame::{Frame, sprites};
use oriel_scene::{Mirror, Publisher, Shown, Transform, Visibility};
use oriel_sprites::{Sprite, Sprites, Tile, TileLayer};

use crate::{lab, layer, run, suffer};

struct Wire(Publisher, Option<Mirror>);

impl Wire {
    fn new() -> Self {
        Self(Publisher::new(|| vec![Box::<Sprites>::default()]), None)
    }

    /// How many looks, positions, axes, pages and frames the next frame has.
    fn counts(&mut self, world: &mut World) -> [usize; 5] {
        oriel_sprites::load_named(world).unwrap();
        let shown = Shown { world, mirror: &mut self.1, drawn: true, gives_camera: false, subject: &[] };
        let bytes = self.0.publish(Vec::new(), [8, 8], false, Vec::new(), [shown].into_iter()).unwrap();
        let frame = Frame::parse(&bytes).unwrap();
        [
            frame.rows(sprites::LOOKS).unwrap().len(),
            frame.rows(sprites::POSITIONS).unwrap().len(),
            frame.rows(sprites::AXES).unwrap().len(),
            frame.rows(sprites::PAGES).unwrap().len(),
            frame.rows(sprites::FRAMES).unwrap().len(),
        ]
    }
}

#[test]
fn a_frame_has_only_what_changed_of_sprites() {
    let ((mut world, _), mut wire) = (lab(), Wire::new());
    let all = world.spawn_batch(vec![Sprite::default(); 100]).unwrap();
    world.insert(all[9], ChildOf(all[8])).unwrap();
    assert_eq!(wire.counts(&mut world), [100, 100, 100, 0, 0]);
    assert_eq!(wire.counts(&mut world), [0; 5]);
    world.get_mut::<Transform>(all[0]).unwrap().position.x = 1.0;
    world.get_mut::<Transform>(all[1]).unwrap().rotate_z(1.0);
    world.get_mut::<Sprite>(all[2]).unwrap().flip_x = true;
    assert_eq!(wire.counts(&mut world), [1, 3, 1, 0, 0]);
    world.insert(all[8], Visibility::HIDDEN).unwrap();
    world.despawn(all[3]).unwrap();
    assert_eq!(wire.counts(&mut world), [3, 0, 0, 0, 0]);
}

#[test]
fn an_edit_sends_one_chunk_and_an_animated_tile_one_frame() {
    let ((mut world, atlas), mut wire) = (lab(), Wire::new());
    let sea = world.spawn(layer(atlas, &[&"~".repeat(64)])).unwrap();
    assert_eq!(wire.counts(&mut world), [1, 1, 1, 4, 5]);
    world.get_mut::<TileLayer>(sea).unwrap().set_tile(ivec2(20, 3), Some(Tile::new(0))).unwrap();
    assert_eq!(wire.counts(&mut world), [1, 1, 0, 1, 0]);
    run(&mut world, 4);
    assert_eq!(wire.counts(&mut world), [0, 0, 0, 0, 1]);
}

#[test]
fn what_cannot_be_drawn_is_reported_once_and_left_out() {
    let ((mut world, atlas), mut wire) = (lab(), Wire::new());
    world.spawn(Sprite::from_atlas(atlas, 5)).unwrap();
    world.spawn(Sprite::default().with_size(Vec2::NAN)).unwrap();
    world.spawn(TileLayer::default()).unwrap();
    assert_eq!(wire.counts(&mut world)[0], 0);
    wire.counts(&mut world);
    assert_eq!(suffer(&mut world, 1), vec![Code::InvalidComponent; 3]);
}
