//! A game that never stops making and dropping things does not grow.
#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    collections::VecDeque,
    env, fs,
    process::Command,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};

use oriel::{App, AppSettings, Code, Offscreen, Texture, prelude::*};

/// Counts the bytes that the process holds.
struct Counted;

static HELD: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counted = Counted;

// SAFETY: both calls go to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: likewise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Whether the test of this name has the process to itself. If not, it is run in one of its own.
fn is_alone(name: &str) -> bool {
    if env::var_os("ORIEL_TEST_ALONE").is_some() {
        return true;
    }
    let mut test = Command::new(env::current_exe().unwrap());
    test.args(["--exact", &format!("soak::{name}"), "--include-ignored", "--nocapture"]).env("ORIEL_TEST_ALONE", "1");
    let output = test.output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    println!("{said}");
    assert!(output.status.success() && said.contains("1 passed"));
    false
}

/// In each frame it makes a texture, a material, a mesh and some objects, all new, and drops the oldest of each.
fn churn(scope: &mut Scope) -> Result<()> {
    scope.world().spawn((Camera::default().with_background(Color::BLACK), Transform::at(Vec3::Z * 6.0)))?;
    scope.world().spawn((DirectionalLight::default(), Shadows::default().with_resolution(64).with_cascades(1)))?;
    let (mut alive, mut made) = (VecDeque::new(), 0_u32);
    scope.system(Update, move |world: &mut World| {
        made += 1;
        let (assets, side) = (world.resource_mut::<Assets>()?, 4 << (made % 3));
        let image = Texture::new(side, side, vec![made as u8 | 128; (side * side * 4) as usize]);
        let texture = assets.add(&format!("texture-{made:09}"), &image)?;
        let material = Material::default().with_value("baseColorMap", texture);
        let material = assets.add(&format!("material-{made:09}"), &material)?;
        let shape = if made % 2 == 0 { BuiltinMesh::Cube } else { BuiltinMesh::Quad };
        let mesh = assets.add(&format!("mesh-{made:09}"), &shape.mesh())?;
        let spawn = |nth| {
            let place = Transform::at(vec3(nth as f32 * 0.2 - 2.0, (made % 5) as f32 - 2.0, 0.0));
            world.spawn((Name::new(format!("{made:09}-{nth}")), place, MeshRenderer::new(mesh).with_material(material)))
        };
        let entities = (0..10 + made % 4 * 5).map(spawn).collect::<Result<Vec<_>>>()?;
        alive.push_back((entities, [mesh.guid(), material.guid(), texture.guid()]));
        if alive.len() > 6
            && let Some((entities, guids)) = alive.pop_front()
        {
            entities.into_iter().try_for_each(|entity| world.despawn(entity).map(drop))?;
            let assets = world.resource_mut::<Assets>()?;
            assert!(guids.into_iter().all(|guid| assets.remove(guid)));
        }
        Ok(())
    })
}

struct Soak {
    app: App,
    renderer: Offscreen,
}

impl Soak {
    fn new() -> Self {
        let mut app = App::with_settings(AppSettings::default().with_viewport([8, 8]), churn).unwrap();
        Self { renderer: Offscreen::new(&mut app).unwrap(), app }
    }

    /// Plays some frames, and gives the least that the heap held after one, and the most that the GPU did.
    fn play(&mut self, frames: u32) -> (usize, u64) {
        (0..frames).fold((usize::MAX, 0), |(heap, gpu), _| {
            self.app.step_frame().unwrap();
            let picture = self.renderer.draw(&mut self.app).unwrap();
            assert_eq!(picture.rgba.len(), 8 * 8 * 4);
            drop(picture);
            (heap.min(HELD.load(Relaxed)), gpu.max(self.renderer.gpu_bytes()))
        })
    }
}

/// The bytes that the process has in memory, the driver's too, where the system tells.
fn resident() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
}

#[test]
fn making_and_dropping_objects_and_assets_leaves_memory_flat() {
    if is_alone("making_and_dropping_objects_and_assets_leaves_memory_flat") {
        let mut soak = Soak::new();
        soak.play(60);
        let mut held = vec![soak.play(60)];
        // wgpu's pools fill when its thread happens to need them, which may be late. A leak shows in every stretch,
        // even in a list that doubles, since each is longer than all before it.
        let is_flat = [120, 420, 1080].into_iter().any(|between| {
            soak.play(between);
            let (early, late) = (held[held.len() - 1], soak.play(60));
            held.push(late);
            assert!(late.1 <= early.1, "{held:?}");
            // Less than eight bytes for each asset, or one for each object, that came and went in the shortest.
            late.0 < early.0 + 3000
        });
        assert!(is_flat, "{held:?}");
    }
}

#[test]
#[ignore = "takes ten minutes, or `ORIEL_SOAK_SECONDS`"]
fn ten_minutes_of_that_leave_memory_flat() {
    if is_alone("ten_minutes_of_that_leave_memory_flat") {
        let (mut soak, start) = (Soak::new(), Instant::now());
        let seconds = env::var("ORIEL_SOAK_SECONDS").map_or(600, |seconds| seconds.parse().unwrap());
        soak.play(1200);
        let (early, was_resident, mut frames) = (soak.play(240), resident(), 1440);
        while start.elapsed() < Duration::from_secs(seconds) {
            let late = soak.play(240);
            frames += 240;
            assert!(late.0 < early.0 + 32_000 && late.1 <= early.1, "{early:?}, then {late:?} after {frames} frames");
        }
        let (late, is_resident) = (soak.play(240), resident());
        println!(
            "{frames} frames; heap and GPU {early:?}, then {late:?}; resident {was_resident:?}, then {is_resident:?}"
        );
        assert!(is_resident <= was_resident.map(|bytes| bytes + (16 << 20)));
    }
}

#[test]
fn a_scene_past_a_limit_gets_a_coded_error_and_the_game_goes_on() {
    let Soak { mut app, mut renderer } = Soak::new();
    let world = app.world_mut().unwrap();
    let lamp = |_| world.spawn((PointLight::default(), Transform::at(Vec3::Y * 900.0))).unwrap();
    let lamps = Vec::from_iter((0..16_385).map(lamp));
    app.step_frame().unwrap();
    assert_eq!(renderer.draw(&mut app).unwrap_err().code, Code::LimitExceeded);
    for is_within in [false, true] {
        if is_within {
            lamps.iter().for_each(|&lamp| app.world_mut().unwrap().despawn(lamp).unwrap());
        }
        app.step_frame().unwrap();
        assert!(renderer.draw(&mut app).unwrap().rgba.chunks(4).any(|pixel| pixel[..3] != [0; 3]));
    }
}
