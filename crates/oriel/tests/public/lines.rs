//! Debug lines, from a game's systems to the picture.

use oriel::{App, AppSettings, Offscreen, Picture, prelude::*};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);

/// The middle of a pixel, in a picture of 32 that shows a metre for each.
fn spot(x: u32, y: u32, z: f32) -> Vec3 {
    vec3(x as f32 - 15.5, 15.5 - y as f32, z)
}

fn at(picture: &Picture, x: usize, y: usize) -> [u8; 3] {
    std::array::from_fn(|channel| picture.rgba[(y * 32 + x) * 4 + channel])
}

#[test]
fn lines_and_colliders_are_drawn_faintly_behind_surfaces_and_go_when_they_are_not_asked_for() {
    let mut app = App::with_settings(AppSettings::default().with_viewport([32, 32]), |scope| {
        scope.system(Update, |time: Res<FixedTime>, mut debug: ResMut<DebugDraw>| {
            if time.tick < 3 {
                debug.line(spot(0, 4, 0.0), spot(31, 4, 0.0), RED);
                debug.line(spot(0, 9, 1.0), spot(31, 9, 1.0), RED);
                // Its second half is behind the camera.
                debug.line(spot(0, 14, 3.0), spot(31, 14, 7.0), RED);
            }
        })?;
        let world = scope.world();
        let black = Material::default().with_base_color(Color::BLACK).with_unlit(true);
        let black = world.resource_mut::<Assets>()?.add("black", &black)?;
        let right = Transform::at(vec3(8.0, 0.0, 1.0)).with_scale(vec3(16.0, 32.0, 1.0));
        world.spawn((MeshRenderer::new(BuiltinMesh::Quad).with_material(black), right))?;
        world.spawn((Transform::at(spot(7, 24, 0.0)), Collider2d::cuboid(vec2(8.0, 8.0))))?;
        let lens = Camera::default().with_projection(Projection::Orthographic).with_height(32.0);
        world.spawn((lens.with_background(Color::BLACK), Transform::at(Vec3::Z * 5.0))).map(drop)
    })
    .unwrap();
    let mut renderer = Offscreen::new(&mut app).unwrap();
    app.step_frame().unwrap();
    let picture = &renderer.draw(&mut app).unwrap();
    let reds = [(8, 4), (24, 4), (24, 9), (8, 6), (8, 14), (24, 14)].map(|(x, y)| at(picture, x, y)[0] / 8);
    assert_eq!((reds, at(picture, 3, 24)), ([31, 8, 31, 0, 31, 0], [0; 3]));

    let settings = app.world_mut().unwrap().spawn(PhysicsSettings::default().with_show_colliders(true)).unwrap();
    (0..4).for_each(|_| app.step_frame().unwrap());
    let picture = &renderer.draw(&mut app).unwrap();
    let (blue, black) = ([0x4a, 0x90, 0xff], [0; 3]);
    assert_eq!([(3, 24), (7, 28), (7, 24), (8, 4)].map(|(x, y)| at(picture, x, y)), [blue, blue, black, black]);

    app.world_mut().unwrap().despawn(settings).unwrap();
    assert_eq!(at(&renderer.draw(&mut app).unwrap(), 3, 24), black);
    assert!(renderer.pass_times().all(|(name, _)| name != "lines"));
    assert_eq!(app.take_errors(), []);
}
