use oriel::{App, AppSettings, Offscreen, Picture, prelude::*};

/// A World with one unlit square at `x`, and a camera above that spot.
fn square(name: &'static str, color: Color, x: f32) -> impl FnOnce(&mut Scope) -> Result<()> {
    move |scope| {
        let (world, material) = (scope.world(), Material::default().with_base_color(color).with_unlit(true));
        let material = world.resource_mut::<Assets>()?.add(name, &material)?;
        let mesh = MeshRenderer::new(BuiltinMesh::Quad).with_material(material);
        world.spawn((Name::new(name), mesh, Transform::at(Vec3::X * x)))?;
        let lens = Camera::default().with_projection(Projection::Orthographic).with_height(1.0);
        let camera = lens.with_tonemap(Tonemap::Linear).with_background(Color::BLACK);
        world.spawn((camera, Transform::at(vec3(x, 0.0, 5.0)))).map(drop)
    }
}

/// The colour at the middle of each of the picture's three squares.
fn thirds(picture: Picture) -> String {
    let name = |x: usize| match picture.rgba[(8 * 48 + x) * 4..][..3] {
        [255, 0, 0] => 'r',
        [0, 255, 0] => 'g',
        [0, 0, 0] => '.',
        _ => '?',
    };
    [8, 24, 40].map(name).iter().collect()
}

#[test]
fn a_caller_updates_and_draws_two_worlds_in_one_picture() {
    let settings = AppSettings::default().with_viewport([48, 16]);
    let mut app = App::with_settings(settings, square("red", Color::rgb(1.0, 0.0, 0.0), 0.0)).unwrap();
    app.add_world("other", square("green", Color::rgb(0.0, 1.0, 0.0), 1.0)).unwrap();
    let mut renderer = Offscreen::new(&mut app).unwrap();
    app.step_frame().unwrap();
    assert_eq!(thirds(renderer.draw(&mut app).unwrap()), ".rg");

    let before = app.world().unwrap().snapshot().unwrap();
    let world = app.world_mut().unwrap();
    let red = world.find("red").unwrap();
    world.insert(red, [-1.0, 0.0].map(|x| Transform::at(Vec3::X * x)).into_iter().collect::<Instances>()).unwrap();
    assert_eq!(thirds(renderer.draw(&mut app).unwrap()), "rrg");
    app.world_mut().unwrap().restore(&before).unwrap();
    assert_eq!(thirds(renderer.draw(&mut app).unwrap()), ".rg");

    app.set_camera_world("other").unwrap();
    assert_eq!(thirds(renderer.draw(&mut app).unwrap()), "rg.");
    app.set_policy("other", WorldPolicy::default().with_drawn(false)).unwrap();
    assert_eq!(thirds(renderer.draw(&mut app).unwrap()), "r..");
}

#[test]
fn a_caller_reads_back_light_in_physical_units_and_the_time_of_each_pass() {
    let mut app = App::with_settings(AppSettings::default().with_viewport([3, 3]), |scope| {
        let world = scope.world();
        let chalk = Material::default().with_base_color(Color::WHITE).with_roughness(1.0);
        let chalk = world.resource_mut::<Assets>()?.add("chalk", &chalk)?;
        world.spawn(MeshRenderer::new(BuiltinMesh::Quad).with_material(chalk))?;
        world.spawn((Camera::default(), Transform::at(Vec3::Z), PointLight::default().with_intensity(1000.0))).map(drop)
    })
    .unwrap();
    let mut renderer = Offscreen::new(&mut app).unwrap();
    renderer.draw(&mut app).unwrap();

    // 1,000 lux on a white matte surface.
    let luminance = renderer.hdr().unwrap().pixels[4][1];
    assert!((luminance * std::f32::consts::PI / 1000.0 - 1.0).abs() < 0.05, "{luminance}");
    assert!(renderer.pass_times().any(|(name, seconds)| name == "opaque" && seconds >= 0.0));
}

#[test]
fn a_child_made_by_code_follows_its_parent_and_bad_values_are_refused() {
    let [red, green] = [Color::rgb(1.0, 0.0, 0.0), Color::rgb(0.0, 1.0, 0.0)];
    let mut app = App::with_settings(AppSettings::default().with_viewport([48, 16]), square("red", red, 0.0)).unwrap();
    let mut renderer = Offscreen::new(&mut app).unwrap();
    let world = app.world_mut().unwrap();
    let parent = world.get::<MeshRenderer>(world.find("red").unwrap()).unwrap().material;
    let child = Material::child_of(parent);
    for (name, material, x) in [("same", child.clone(), -1.0), ("other", child.with_value("baseColor", green), 1.0)] {
        let material = world.resource_mut::<Assets>().unwrap().add(name, &material).unwrap();
        world
            .spawn((MeshRenderer::new(BuiltinMesh::Quad).with_material(material), Transform::at(Vec3::X * x)))
            .unwrap();
    }
    assert_eq!(thirds(renderer.draw(&mut app).unwrap()), "rrg");

    let mut add = |material| app.world_mut().unwrap().resource_mut::<Assets>().unwrap().add("red", &material);
    add(Material::default().with_base_color(green).with_unlit(true)).unwrap();
    for (bad, said) in [("roughnes", "did you mean `roughness`"), ("metallic", "at most 1"), ("normalMap", "a texture")]
    {
        let error = add(Material::default().with_value(bad, 2.0)).unwrap_err();
        assert!(error.to_string().contains(said), "{error}");
    }
    assert!(add(Material::child_of(parent).with_value("any", f32::NAN)).is_err());
    assert_eq!(thirds(renderer.draw(&mut app).unwrap()), "ggg");
}

#[test]
fn a_mesh_made_by_code_has_levels_of_detail_which_a_component_biases() {
    let [red, green] = [Color::rgb(1.0, 0.0, 0.0), Color::rgb(0.0, 1.0, 0.0)];
    let mut app = App::with_settings(AppSettings::default().with_viewport([48, 16]), square("red", red, 0.0)).unwrap();
    let mut renderer = Offscreen::new(&mut app).unwrap();
    let world = app.world_mut().unwrap();
    let assets = world.resource_mut::<Assets>().unwrap();
    let [near, far] = [("near", red), ("far", green)].map(|(name, color)| {
        let (mut mesh, material) = (BuiltinMesh::Quad.mesh(), Material::default().with_base_color(color));
        mesh.parts[0].material = assets.add(name, &material.with_unlit(true)).unwrap();
        mesh
    });
    let far = assets.add("far mesh", &far).unwrap();
    let mesh = MeshRenderer::new(assets.add("near mesh", &near.with_lod(far, 1.0)).unwrap());
    world.spawn((mesh, Transform::at(Vec3::NEG_X))).unwrap();
    world.spawn((mesh, Transform::at(Vec3::X).with_scale(Vec3::splat(0.5)))).unwrap();
    assert_eq!(thirds(renderer.draw(&mut app).unwrap()), "rrg");
    let settings = app.world_mut().unwrap().spawn(LevelOfDetail::default()).unwrap();
    for (bias, wanted) in [(0.0, "rrr"), (2.0, "grg")] {
        app.world_mut().unwrap().insert(settings, LevelOfDetail::default().with_bias(bias)).unwrap();
        assert_eq!(thirds(renderer.draw(&mut app).unwrap()), wanted);
    }
}

#[test]
fn a_game_reads_a_target_and_a_recording_repeats_that_with_no_renderer() {
    let game = |scope: &mut Scope| {
        square("red", Color::rgb(1.0, 0.0, 0.0), 0.0)(scope)?;
        let (lens, film) = (Camera::default().with_tonemap(Tonemap::Linear), RenderTarget::default());
        let film = scope.world().spawn((lens, Transform::at(Vec3::Z * 0.5), film.with_width(2).with_height(1)))?;
        scope.system(Update, move |world: &mut World| {
            let targets = world.resource_mut::<Targets>()?;
            targets.read(film);
            let Some(pixels) = targets.receive() else { return Ok(()) };
            let seen = format!("{:?} {:?}", targets.state(pixels.target()), &pixels.rgba[..4]);
            world.spawn(Name::new(seen)).map(drop)
        })
    };
    let [mut app, mut again] =
        [game; 2].map(|game| App::with_settings(AppSettings::default().with_viewport([4, 4]), game).unwrap());
    let mut renderer = Offscreen::new(&mut app).unwrap();
    app.record();
    for _ in 0..2 {
        app.step_frame().unwrap();
        renderer.draw(&mut app).unwrap();
    }
    app.world().unwrap().find("Drawn [255, 0, 0, 255]").unwrap();
    again.replay(app.take_recording().unwrap()).unwrap();
    (0..2).for_each(|_| again.step_frame().unwrap());
    assert_eq!(again.hash(), app.hash());
}
