//! Lettering, wide lines and points, measured in pictures of 64 pixels that show a metre for each.

use oriel::{App, AppSettings, Bundle, MeshPart, Offscreen, Topology, cooked_content, prelude::*};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Picture, Session, new_ts_project, oriel, write};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);

struct Bench {
    app: App,
    renderer: Offscreen,
    camera: Entity,
    _project: TempDir,
}

impl Bench {
    fn new() -> Self {
        let project = new_ts_project();
        write(project.path(), "assets/main.scene.json", r#"{ "format": 1, "entities": { "a": { "Lettering": {} } } }"#);
        oriel(project.path(), &["cook"]).value();
        let settings = AppSettings::default().with_content(cooked_content(project.path()).unwrap());
        let mut app = App::with_settings(settings.with_viewport([64, 64]), |_| Ok(())).unwrap();
        let lens = Camera::default().with_projection(Projection::Orthographic).with_height(64.0);
        let camera = (lens.with_background(Color::BLACK), Transform::at(Vec3::Z * 64.0));
        let camera = app.world_mut().unwrap().spawn(camera).unwrap();
        Self { renderer: Offscreen::new(&mut app).unwrap(), app, camera, _project: project }
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut().unwrap()
    }

    fn draw(&mut self) -> Picture {
        self.app.step_frame().unwrap();
        Picture { size: [64, 64], pixels: self.renderer.draw(&mut self.app).unwrap().rgba.as_chunks().0.to_vec() }
    }

    /// The picture with this in it, which then goes.
    fn with(&mut self, bundle: impl Bundle) -> Picture {
        let entity = self.world().spawn(bundle).unwrap();
        let picture = self.draw();
        self.world().despawn(entity).unwrap();
        picture
    }

    /// A black wall over the right half, 15 metres nearer than the origin.
    fn add_wall(&mut self) {
        let black = Material::default().with_base_color(Color::BLACK).with_unlit(true);
        let black = self.world().resource_mut::<Assets>().unwrap().add("black", &black).unwrap();
        let right = Transform::at(vec3(16.0, 0.0, 15.0)).with_scale(vec3(32.0, 64.0, 1.0));
        self.world().spawn((MeshRenderer::new(BuiltinMesh::Quad).with_material(black), right)).unwrap();
    }

    fn use_perspective(&mut self) {
        let camera = self.camera;
        let lens = self.world().get_mut::<Camera>(camera).unwrap();
        // A metre at the origin is still a pixel.
        (lens.projection, lens.fov_degrees) = (Projection::Perspective, 53.13);
    }
}

/// The pixels that white or red covers.
fn area(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| f32::from(pixel[0]) / 255.0).sum()
}

#[track_caller]
fn near(found: f32, wanted: f32, within: f32) {
    assert!((found - wanted).abs() <= within, "{found} is not {wanted}");
}

#[test]
fn joins_and_caps_cover_their_areas_and_blend_no_pixel_twice() {
    let mut bench = Bench::new();
    // A right angle with two arms of 30, turned so that every edge is slanted.
    let corner = [vec3(-15.0, 15.0, 0.0), vec3(15.0, 15.0, 0.0), vec3(15.0, -15.0, 0.0)];
    let (line, turned) =
        (Polyline::new(corner).with_width(12.0), Transform::default().with_rotation(Quat::from_rotation_z(0.2)));
    let (arms, disc) = (2.0 * 30.0 * 12.0 - 36.0, 36.0 * std::f32::consts::PI);
    for (join, cap, more) in [
        (LineJoin::Miter, LineCap::Butt, 36.0),
        (LineJoin::Bevel, LineCap::Butt, 18.0),
        (LineJoin::Round, LineCap::Butt, disc / 4.0),
        (LineJoin::Miter, LineCap::Round, 36.0 + disc),
        (LineJoin::Miter, LineCap::Square, 36.0 + 144.0),
    ] {
        let picture = bench.with((line.clone().with_join(join).with_cap(cap), turned));
        near(area(&picture), arms + more, 3.0);
        assert!(picture.pixels.iter().filter(|pixel| (40..215).contains(&pixel[0])).count() > 80, "edges are soft");
    }
    let square = Polyline::new(corner.into_iter().chain([vec3(-15.0, -15.0, 0.0)])).with_closed(true);
    let picture = bench.with(square.with_width(6.0).with_join(LineJoin::Miter).with_color(RED.with_alpha(0.4)));
    let levels = [0, 102].map(|level| picture.pixels.iter().filter(|pixel| pixel[0].abs_diff(level) <= 1).count());
    assert_eq!(levels, [64 * 64 - 720, 720]);
    near(area(&bench.with(line.with_width(0.25))), 15.0, 1.0);
    assert_eq!(area(&bench.draw()), 0.0);
    assert_eq!(bench.app.take_errors(), []);
}

#[test]
fn metres_shrink_with_distance_and_pixels_do_not() {
    let mut bench = Bench::new();
    bench.use_perspective();
    let far = Transform::at(Vec3::Z * -64.0);
    for (unit, shrunk) in [(SizeUnit::Metres, 0.25), (SizeUnit::Pixels, 1.0)] {
        let point = PointCloud::new([Vec3::ZERO]).with_size(16.0).with_unit(unit);
        near(area(&bench.with((point.clone(), far))), 201.0 * shrunk, 2.0);
        near(area(&bench.with((point.with_round(false), far))), 256.0 * shrunk, 2.0);
        let text = Lettering::new("Og").with_size(32.0).with_unit(unit);
        near(area(&bench.with((text.clone(), far))) / area(&bench.with(text)), shrunk, 0.02);
    }
    // One that passes the eye is cut there, and runs off the bottom of the picture.
    let picture = bench.with(Polyline::new([vec3(0.0, -8.0, 0.0), vec3(0.0, -8.0, 200.0)]).with_cap(LineCap::Butt));
    near(area(&picture), 4.0 * 24.0, 2.0);
}

#[test]
fn lettering_is_sharp_however_large_and_keeps_its_weight_however_small_or_slanted() {
    let mut bench = Bench::new();
    let text = |size: f32| Lettering::new("Og8").with_size(size);
    let ink = area(&bench.with(text(30.0))) / 900.0;
    near(area(&bench.with(text(6.0))) / 36.0, ink, ink * 0.08);
    let slanted = Transform::default().with_rotation(Quat::from_rotation_z(0.7) * Quat::from_rotation_y(1.3));
    near(area(&bench.with((text(30.0), slanted))) / 900.0, ink * math::cos(1.3), ink * 0.02);
    for facing in [Facing::Camera, Facing::Upright] {
        near(area(&bench.with((text(30.0).with_facing(facing), slanted))) / 900.0, ink, 0.001);
    }
    // Part of one stroke, of a letter six times as high as the picture: each row has two edges, of a pixel or two.
    let huge = bench.with(Lettering::new("/").with_size(400.0).with_weight(300));
    for row in huge.pixels.chunks(64) {
        let count = |levels: std::ops::RangeInclusive<u8>| row.iter().filter(|it| levels.contains(&it[0])).count();
        assert!(count(255..=255) > 10 && count(0..=0) > 10 && count(1..=254) <= 4, "{row:?}");
    }
    let rimmed = bench.with(text(30.0).with_outline(0.1).with_outline_color(RED));
    let white: f32 = rimmed.pixels.iter().map(|pixel| f32::from(pixel[1]) / 255.0).sum();
    assert!((white / 900.0 - ink).abs() < 0.002 && area(&rimmed) > white * 2.0, "{white} {}", area(&rimmed));
    assert_eq!(bench.app.take_errors(), []);
}

#[test]
fn marks_are_hidden_by_surfaces_by_each_other_and_by_visibility_and_layers() {
    let mut bench = Bench::new();
    let (text, line) = (Lettering::new("HH").with_size(30.0), Polyline::new([Vec3::X * -20.0, Vec3::X * 20.0]));
    let whole = [area(&bench.with(text.clone())), area(&bench.with(line.clone()))];
    bench.add_wall();
    near(area(&bench.with(text.clone())), whole[0] / 2.0, 3.0);
    near(area(&bench.with(line.clone())), whole[1] / 2.0, 1.0);
    near(area(&bench.with(text.clone().with_through(true))), whole[0], 0.1);
    near(area(&bench.with((text.clone(), Transform::at(Vec3::Z * 15.0)))), whole[0], 0.1);
    assert_eq!(area(&bench.with((text.clone(), Visibility::HIDDEN))), 0.0);
    let camera = bench.camera;
    bench.world().insert(camera, Layers::default()).unwrap();
    assert_eq!(area(&bench.with((text, Layers::default().with_mask(2)))), 0.0);

    // The nearer is first, so order alone would hide it.
    let pair = PointCloud::new([vec3(-9.0, 0.0, 9.0), vec3(-9.0, 0.0, 0.0)]).with_colors(vec![RED, Color::WHITE]);
    assert_eq!(bench.with(pair).at(23, 32), [255, 0, 0, 255]);
}

#[test]
fn marks_follow_their_components_and_meshes_and_bad_ones_are_reported_once() {
    let mut bench = Bench::new();
    let label = bench.world().spawn(Lettering::new("I").with_size(30.0)).unwrap();
    let one = area(&bench.draw());
    bench.world().get_mut::<Lettering>(label).unwrap().value = "I I\nI".into();
    bench.world().get_mut::<Lettering>(label).unwrap().line_height = 0.9;
    near(area(&bench.draw()), one * 3.0, 2.0);
    bench.world().get_mut::<Transform>(label).unwrap().position.x = 99.0;
    assert_eq!(area(&bench.draw()), 0.0);

    let mut part = MeshPart::triangles([vec3(-10.0, 0.0, 0.0), Vec3::ZERO, vec3(0.0, 10.0, 0.0)], [0, 1, 1, 2]);
    part.topology = Topology::Lines;
    let wire = bench.world().resource_mut::<Assets>().unwrap().add("wire", &Mesh::default().with_part(part)).unwrap();
    let line = Polyline::default().with_mesh(wire).with_join(LineJoin::Miter).with_cap(LineCap::Butt);
    near(area(&bench.with(line)), 80.0, 0.5);
    assert_eq!(bench.app.take_errors(), []);

    bench.world().spawn(Polyline::new([Vec3::ZERO, Vec3::NAN])).unwrap();
    bench.world().spawn(PointCloud::default().with_mesh(wire)).unwrap();
    bench.world().spawn(Lettering::new("a").with_outline(2.0)).unwrap();
    bench.world().spawn(Lettering::new("字")).unwrap();
    (0..3).for_each(|_| drop(bench.draw()));
    let errors = bench.app.take_errors();
    let mut codes = Vec::from_iter(errors.iter().map(|error| error.code.as_str()));
    codes.sort_unstable();
    assert_eq!(codes, ["glyph-missing", "invalid-component", "invalid-component", "invalid-component"]);

    bench.world().spawn(Polyline::new([Vec3::ZERO, Vec3::X, Vec3::Y]).with_colors(vec![RED; 2])).unwrap();
    bench.draw();
    let error = bench.app.take_errors().remove(0);
    assert!(error.expected.contains("its 3 `points`, or none, and not 2"), "{error}");
}

#[test]
fn marks_are_the_same_under_any_anti_aliasing_and_show_in_a_target_of_light() {
    let mut bench = Bench::new();
    bench.world().spawn(Lettering::new("Og").with_size(30.0)).unwrap();
    let (plain, camera) = (bench.draw(), bench.camera);
    let is_plain = |picture: Picture| picture.pixels.iter().zip(&plain.pixels).all(|(a, b)| a[0].abs_diff(b[0]) <= 3);
    bench.world().insert(camera, (Msaa::default(), Taa::default())).unwrap();
    assert!(is_plain(bench.draw()));

    let (lens, target) = (*bench.world().get::<Camera>(camera).unwrap(), RenderTarget::default().with_hdr(true));
    let mirror = (lens, Transform::at(Vec3::Z * 64.0), target.with_width(64).with_height(64));
    let mirror = bench.world().spawn(mirror).unwrap();
    bench.world().resource_mut::<Targets>().unwrap().read(mirror);
    (0..2).for_each(|_| drop(bench.draw()));
    let read = bench.world().resource_mut::<Targets>().unwrap().receive().unwrap();
    let light = read.rgba.chunks(4).map(|pixel| Color::srgb(f32::from(pixel[0]) / 255.0, 0.0, 0.0).r);
    near(light.sum(), area(&plain), 3.0);
}

#[test]
fn pick_and_why_see_marks() {
    let project = new_ts_project();
    write(project.path(), "src/game.ts", "export default () => {};");
    let entities = json!({
        "camera": { "Transform": { "position": [0, 0, 9] }, "Camera": { "projection": "orthographic", "height": 8 } },
        "wall": { "Transform": { "position": [0, 2, 1], "scale": [2, 2, 1] }, "MeshRenderer": { "mesh": "builtin:quad" } },
        "secret": { "Transform": { "position": [0, 2, 0] }, "Lettering": { "value": "H", "size": 1.5 } },
        "sign": { "Transform": { "position": [0, 2, 1.5] }, "Lettering": { "value": "H", "size": 1.5 } },
        "rope": { "Polyline": { "points": [[-2, -2, 0], [2, -2, 0]], "cap": "butt" } },
        "away": { "Transform": { "position": [50, 0, 0] }, "PointCloud": { "points": [[0, 0, 0]] } },
    });
    write(project.path(), "assets/main.scene.json", json!({ "format": 1, "entities": entities }).to_string());
    let session = Session::start(project.path(), &["--size", "64x64"]);
    assert_eq!(session.run(&["pick", "20", "48"]).value()["name"], "rope");
    let why = |name: &str| session.run(&["why", name]).value();
    assert_eq!(json!([why("rope")["box"], why("sign")["visible"]]), json!([[16, 46, 32, 4], true]));
    assert_eq!(json!([why("secret")["reason"], why("away")["reason"]]), json!(["occluded", "outside-frustum"]));
}
