//! Draws a render workload with Bevy, offscreen, and prints its figures as one line of JSON.
//!
//! Usage: `bevy-render WORKLOAD_JSON [no-cpu-culling] [occlusion] [time-passes]`.

mod clock;
#[path = "../../../render/src/workload.rs"]
mod workload;

use std::{
    collections::BTreeMap,
    env,
    f32::consts::PI,
    sync::{Arc, mpsc},
};

use bevy::{
    camera::{Exposure, RenderTarget, visibility::NoCpuCulling},
    core_pipeline::{
        prepass::DepthPrepass,
        tonemapping::{DebandDither, Tonemapping},
    },
    diagnostic::DiagnosticsStore,
    prelude::*,
    render::{
        RenderPlugin,
        diagnostic::RenderDiagnosticsPlugin,
        occlusion_culling::OcclusionCulling,
        render_resource::TextureFormat,
        renderer::RenderAdapterInfo,
        view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk},
    },
    window::ExitCondition,
};
use clock::{Frame, Shared};
use workload::*;

fn main() {
    let workload = Workload::from_arguments();
    let has = |option: &str| env::args().skip(2).any(|word| word == option);
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(window).set(render));
    if has("time-passes") {
        app.add_plugins(RenderDiagnosticsPlugin);
    }
    let shared = Arc::new(Shared::default());
    clock::add(&mut app, &workload, shared.clone());
    app.add_systems(Update, turn_camera.run_if(resource_exists_and_changed::<Frame>));
    if workload.spin {
        app.add_systems(Update, spin.run_if(resource_exists_and_changed::<Frame>));
    }
    app.finish();
    app.cleanup();
    let target = populate(app.world_mut(), &workload, has("no-cpu-culling"), has("occlusion"));

    while !shared.is_ready() {
        app.update();
    }
    let mut passes = BTreeMap::<String, Vec<f64>>::new();
    for frame in 1..=workload.warmup + workload.frames {
        app.insert_resource(Frame(frame)).update();
        if frame > workload.warmup {
            pass_times(app.world()).for_each(|(name, seconds)| passes.entry(name).or_default().push(seconds));
        }
    }

    let (sender, captured) = mpsc::channel();
    let keep = move |shot: On<ScreenshotCaptured>| sender.send(shot.image.data.clone()).unwrap();
    app.world_mut().spawn(Screenshot::image(target)).observe(save_to_disk(workload.picture.clone())).observe(keep);
    let pixels = loop {
        app.update();
        if let Ok(pixels) = captured.try_recv() {
            break pixels.expect("a screenshot has pixels");
        }
    };
    let mean = |times: Vec<f64>| times.iter().sum::<f64>() / times.len() as f64;
    let passes: BTreeMap<_, _> = passes.into_iter().map(|(name, times)| (name, mean(times))).collect();
    let mut figures = shared.figures();
    figures["gpu"] = (!passes.is_empty()).then(|| passes.values().sum::<f64>()).into();
    figures["passes"] = serde_json::json!(passes);
    figures["adapter"] = app.world().resource::<RenderAdapterInfo>().name.clone().into();
    figures["thumbnail"] = thumbnail(&pixels, workload.size).into();
    println!("{figures}");
}

/// Spawns the scene, and gives the image that its camera draws to.
fn populate(world: &mut World, workload: &Workload, no_cpu_culling: bool, occlusion: bool) -> Handle<Image> {
    let mesh = world.add_asset::<Mesh>(Cuboid::default());
    let materials: Vec<Handle<StandardMaterial>> = (0..MATERIALS)
        .map(surface)
        .map(|Surface { linear_rgb: [r, g, b], metallic, roughness }| {
            let base_color = Color::linear_rgb(r, g, b);
            world.add_asset(StandardMaterial { base_color, metallic, perceptual_roughness: roughness, ..default() })
        })
        .collect();
    let cubes = workload.cubes().map(|(position, material)| {
        let transform = Transform::from_translation(position.into());
        (Mesh3d(mesh.clone()), MeshMaterial3d(materials[material].clone()), transform)
    });
    if no_cpu_culling {
        world.spawn_batch(cubes.map(|cube| (cube, NoCpuCulling)));
    } else {
        world.spawn_batch(cubes);
    }

    world.insert_resource(GlobalAmbientLight::NONE);
    let sun = DirectionalLight { illuminance: SUN_LUX, ..default() };
    world.spawn((sun, Transform::IDENTITY.looking_to(Vec3::from(SUN_DIRECTION), Vec3::Y)));
    let lamp = PointLight { intensity: LAMP_CANDELA * 4.0 * PI, range: LAMP_RANGE, ..default() };
    world.spawn_batch(workload.lamps().map(|position| (lamp, Transform::from_translation(position.into()))));

    let [width, height] = workload.size;
    let target = world.add_asset(Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None));
    let lens = PerspectiveProjection { fov: FOV_DEGREES.to_radians(), near: NEAR, far: FAR, ..default() };
    let mut camera = world.spawn((
        Camera3d::default(),
        Camera { clear_color: Color::BLACK.into(), ..default() },
        RenderTarget::from(target.clone()),
        Projection::Perspective(lens),
        (Msaa::Off, Tonemapping::None, DebandDither::Disabled, Exposure { ev100: EV100 }),
    ));
    if no_cpu_culling {
        camera.insert(NoCpuCulling);
    }
    if occlusion {
        camera.insert((DepthPrepass, OcclusionCulling));
    }
    target
}

fn turn_camera(mut camera: Single<&mut Transform, With<Camera>>) {
    camera.rotate_y(CAMERA_TURN);
}

fn spin(mut cubes: Query<&mut Transform, With<Mesh3d>>) {
    let turn = Quat::from_rotation_y(CUBE_TURN);
    cubes.par_iter_mut().for_each(|mut transform| transform.rotate(turn));
}

/// The latest GPU time of each outermost span that Bevy's own diagnostics record.
fn pass_times(world: &World) -> impl Iterator<Item = (String, f64)> {
    world.resource::<DiagnosticsStore>().iter().filter_map(|diagnostic| {
        let name = diagnostic.path().as_str().strip_prefix("render/")?.strip_suffix("/elapsed_gpu")?;
        (!name.contains('/')).then_some((name.into(), diagnostic.value()? / 1000.0))
    })
}
