//! Draws a render workload with Bevy, offscreen, and prints its figures as one line of JSON.
//!
//! Usage: `bevy-render WORKLOAD_JSON ASSETS PICTURE [no-cpu-culling] [occlusion] [time-passes]`.

mod clock;
mod solids;
mod sprites;
#[path = "../../../render/game/src/workload.rs"]
mod workload;

use std::{
    collections::BTreeMap,
    env,
    sync::{Arc, mpsc},
    time::Duration,
};

use bevy::{
    camera::RenderTarget,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    diagnostic::DiagnosticsStore,
    prelude::*,
    render::{
        RenderPlugin,
        diagnostic::RenderDiagnosticsPlugin,
        pipelined_rendering::RenderAppChannels,
        render_resource::{PollType, TextureFormat},
        renderer::{RenderAdapterInfo, RenderDevice},
        view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
};
use clock::{Frame, Shared};
use serde_json::Value;
use workload::Workload;

fn has(option: &str) -> bool {
    env::args().skip(4).any(|word| word == option)
}

fn load<T: Asset>(app: &mut App, file: &'static str) -> Handle<T> {
    let server = app.world().resource::<AssetServer>().clone();
    let asset = server.load(file);
    while !server.is_loaded_with_dependencies(&asset) {
        assert!(!server.load_state(&asset).is_failed(), "{file} did not load");
        app.update();
    }
    asset
}

fn main() {
    let argument = |index| env::args().nth(index).expect("`./x bench render` gives this program its arguments");
    let workload = Workload::new(&argument(1).parse().expect("the workload is JSON"));
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(window).set(render).set(AssetPlugin { file_path: argument(2), ..default() }));
    if has("time-passes") {
        app.add_plugins(RenderDiagnosticsPlugin);
    }
    let shared = Arc::new(Shared::default());
    clock::add(&mut app, &workload, shared.clone());
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO)).finish();
    app.cleanup();

    let populate = if workload.kind == "sprites" { sprites::populate } else { solids::populate };
    let camera = populate(&mut app, &workload);
    let [width, height] = workload.size;
    let target = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
    let target = app.world_mut().add_asset(target);
    app.world_mut().entity_mut(camera).insert((
        Camera { clear_color: Color::BLACK.into(), ..default() },
        RenderTarget::from(target.clone()),
        (Msaa::Off, Tonemapping::None, DebandDither::Disabled),
    ));
    shared.unsettle();
    while !shared.is_ready() {
        app.update();
    }

    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    let mut passes = BTreeMap::<String, Vec<f64>>::new();
    for frame in 1..=workload.warmup + workload.frames {
        app.insert_resource(Frame(frame)).update();
        if frame > workload.warmup {
            pass_times(app.world()).for_each(|(name, seconds)| passes.entry(name).or_default().push(seconds));
        }
    }
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));

    let (sender, captured) = mpsc::channel();
    let tell = move |_: On<ScreenshotCaptured>| sender.send(()).unwrap();
    app.world_mut().spawn(Screenshot::image(target)).observe(save_to_disk(argument(3))).observe(tell);
    while captured.try_recv().is_err() {
        app.update();
    }
    let mean = |times: Vec<f64>| times.iter().sum::<f64>() / times.len() as f64;
    let mut figures = shared.figures();
    figures["passes"] = passes.into_iter().map(|(name, times)| (name, mean(times))).collect();
    figures["adapter"] = app.world().resource::<RenderAdapterInfo>().name.clone().into();
    println!("{figures}");
    // The render thread must stop before the driver is unloaded, or the GPU is sent freed commands and may hang.
    let device = app.world().resource::<RenderDevice>().clone();
    app.world_mut().remove_resource::<RenderAppChannels>();
    device.poll(PollType::wait_indefinitely()).expect("the GPU finishes its frames");
}

/// The latest GPU time of each outermost span that Bevy's own diagnostics record.
fn pass_times(world: &World) -> impl Iterator<Item = (String, f64)> {
    world.resource::<DiagnosticsStore>().iter().filter_map(|diagnostic| {
        let name = diagnostic.path().as_str().strip_prefix("render/")?.strip_suffix("/elapsed_gpu")?;
        (!name.contains('/')).then_some((name.into(), diagnostic.value()? / 1000.0))
    })
}
