//! Real models and packs, posed through the cooker, an App and the GPU.

use std::{path::Path, rc::Rc};

use oriel::{App, AppSettings, Content, Offscreen, prelude::*};
use oriel_assets::AnimationClip;
use oriel_cook::{Schemas, cook_files};
use oriel_native::Folder;
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Picture, corpus, folder, new_ts_project, oriel, write};

/// A file, one of its animations, a time, and where its outermost vertices then are. These come from a separate
/// evaluation of the glTF specification's formulas, in double precision and from the files' own bytes.
#[rustfmt::skip]
#[expect(clippy::approx_constant, reason = "a cube that is turned by 45 degrees reaches that far")]
const WORKED: &[(&str, usize, f32, &[[f32; 3]])] = &[
    ("Fox.glb", 0, 1.37, &[[23.26, 74.95, 40.19], [-0.13, 59.07, -35.48], [5.13, 55.95, 55.48], [-9.32, -0.1, -30.78]]),
    ("Fox.glb", 1, 0.31, &[[12.51, 75.29, 53.74], [0.03, 59.58, -35.37], [-1.64, 51.58, 69.97], [-9.32, -1.02, -28.26]]),
    ("Fox.glb", 2, 0.77, &[[12.59, 64.74, 47.68], [0.0, 69.59, -96.89], [-1.54, 42.99, 66.46], [-12.23, 16.97, -58.29]]),
    ("CesiumMan.glb", 0, 0.83, &[[0.1765, 1.3475, 0.1352], [-0.0685, 1.4351, -0.0597], [-0.1682, 0.593, 0.4688], [-0.1445, 0.1023, -0.4633]]),
    ("RiggedSimple.glb", 0, 0.93, &[[2.7066, 3.7304, 0.0878], [1.9684, 4.1662, -0.1722], [-0.3827, -4.5751, 0.9239], [-0.9239, -4.5751, -0.3827]]),
    ("SimpleSkin.gltf", 0, 1.2, &[[0.5, 0.75, 0.0], [-1.0, 1.5, 0.0], [-1.0, 0.5, 0.0]]),
    ("SimpleMorph.gltf", 0, 2.3, &[[1.0, 0.0, 0.0], [0.2, 2.2, 0.0], [0.0, 0.0, 0.0]]),
    ("AnimatedMorphCube.glb", 0, 1.7, &[[1.0, 1.0, -0.8947], [-1.0, 1.0, -1.0], [-1.0, -1.0, -0.8641], [-1.0, -1.0, -1.0]]),
    ("AnimatedMorphCube.glb", 0, 2.9, &[[1.0, 1.0, -0.9718], [-1.0, 1.0, -1.0], [-1.0, -1.0, 0.6582], [-1.0, -1.0, -1.0]]),
    ("AnimatedTriangle.gltf", 0, 0.4, &[[0.0, 0.0, 0.0], [-0.8091, 0.5877, 0.0], [-0.5877, -0.8091, 0.0]]),
    ("InterpolationTest.glb", 0, 0.6, &[[0.5, 0.5, 0.5], [-0.5, 0.5, -0.5]]),
    ("InterpolationTest.glb", 1, 0.6, &[[-2.5963, 0.7, 0.7001], [-3.9963, 0.7, -0.6999]]),
    ("InterpolationTest.glb", 2, 0.6, &[[4.0161, 0.676, 0.6849], [2.6641, 0.676, -0.6671]]),
    ("InterpolationTest.glb", 3, 0.6, &[[1.4142, 3.3564, 1.0], [0.0, 4.7706, -1.0]]),
    ("InterpolationTest.glb", 4, 0.6, &[[4.7033, 2.9988, 1.0], [3.6927, 4.7247, -1.0]]),
    ("InterpolationTest.glb", 5, 0.6, &[[-1.9664, 2.9194, 1.0], [-2.8744, 4.7014, -1.0]]),
    ("InterpolationTest.glb", 6, 0.6, &[[1.0, 11.0, 1.0], [-1.0, 11.0, -1.0]]),
    ("InterpolationTest.glb", 7, 0.6, &[[4.3052, 9.3583, 1.0], [2.3052, 9.3583, -1.0]]),
    ("InterpolationTest.glb", 8, 0.6, &[[-2.2976, 9.24, 1.0], [-4.2976, 9.24, -1.0]]),
];

/// An App that has one cooked model under an entity.
struct Stand {
    app: App,
    holder: Entity,
    clips: Vec<Handle<AnimationClip>>,
    _cooked: TempDir,
}

impl Stand {
    fn new(file: &Path) -> Self {
        let (cooked, builtin) = (folder(), oriel_app::schemas(|_| Ok(())).unwrap());
        let (catalog, guids, _) = cook_files(&[file], cooked.path(), Schemas { builtin, game: None }).unwrap();
        let clips = catalog.get(guids[0]).unwrap().origin.relations.get("clips").cloned().unwrap_or_default();
        let content = pollster::block_on(Content::read(Rc::new(Folder(cooked.path().into())))).unwrap();
        let settings = AppSettings::default().with_content(content).with_viewport([96, 64]);
        let mut app = App::with_settings(settings, |_| Ok(())).unwrap();
        let holder = app.world_mut().unwrap().spawn(SceneInstance::new(Handle::new(guids[0]))).unwrap();
        Self { app, holder, clips: clips.into_iter().map(Handle::new).collect(), _cooked: cooked }
    }

    fn pose(&mut self, clip: usize, time: f32) -> Vec<Vec3> {
        let player = AnimationPlayer::new(self.clips[clip]).with_time(time).with_speed(0.0).with_fade(0.0);
        let fresh = (player.with_looping(false), oriel_animation::Playback::default());
        self.app.world_mut().unwrap().insert(self.holder, fresh).unwrap();
        self.vertices()
    }

    /// After one more tick, in the world.
    fn vertices(&mut self) -> Vec<Vec3> {
        self.app.step_frame().unwrap();
        let world = self.app.world_mut().unwrap();
        let meshes =
            Vec::from_iter(world.entities().filter_map(|it| Some((it, world.try_get::<MeshRenderer>(it)?.mesh))));
        meshes.iter().for_each(|it| world.resource_mut::<Assets>().unwrap().load(it.1));
        pollster::block_on(self.app.settle()).unwrap();
        assert_eq!(self.app.take_errors(), []);
        let (world, mut all) = (self.app.world().unwrap(), Vec::new());
        for (entity, mesh) in meshes {
            let mesh = world.resource::<Assets>().unwrap().get(mesh).unwrap().unwrap();
            let (weights, joints) = oriel_animation::mesh_pose(world, entity);
            let own = Vec::from_iter(mesh.parts.iter().flat_map(|part| part.posed(weights, &joints)));
            if let Some(bounds) = oriel_animation::posed_bounds(world, entity) {
                let slack = bounds.min.distance(bounds.max) * 1e-4;
                assert!(own.iter().all(|point| point.clamp(bounds.min, bounds.max).distance(*point) <= slack));
            }
            let place = world.get::<GlobalTransform>(entity).unwrap().matrix();
            all.extend(own.into_iter().map(|point| place.transform_point3(point)));
        }
        all
    }
}

/// How far the worst of `points` is from the nearest of `cloud`, as a share of that's size.
fn miss(points: &[Vec3], cloud: &[Vec3]) -> f32 {
    let nearest = |point: &Vec3| cloud.iter().map(|other| point.distance(*other)).fold(f32::MAX, f32::min);
    points.iter().map(nearest).fold(0.0, f32::max) / cloud.iter().map(|it| it.distance(cloud[0])).fold(0.0, f32::max)
}

#[test]
fn gltf_models_take_the_poses_that_the_specification_gives() {
    let Some(models) = corpus("gltf") else { return };
    for cases in WORKED.chunk_by(|a, b| a.0 == b.0) {
        let file = cases[0].0;
        let mut stand = Stand::new(&models.join(file.split('.').next().unwrap()).join(file));
        for &(_, clip, time, expected) in cases {
            let expected = Vec::from_iter(expected.iter().copied().map(Vec3::from));
            let missed = miss(&expected, &stand.pose(clip, time));
            assert!(missed < 2e-4, "{file}, animation {clip}: {missed}");
        }
    }
}

/// A file, a clip, the frame that was exported, and its OBJ file.
const EXPORTED: &[(&str, usize, f32, &str)] = &[
    ("blender_279_sausage_7400", 0, 0.0, "blender_279_sausage_base_0"),
    ("blender_279_sausage_7400", 1, 15.0 / 24.0, "blender_279_sausage_spin_15"),
    // The take ends at 19, and holds.
    ("blender_279_sausage_7400", 2, 19.0 / 24.0, "blender_279_sausage_wiggle_20"),
    ("blender440_shape_weight_anim_7400", 0, 5.0 / 24.0, "blender440_shape_weight_anim_5"),
    ("blender440_shape_weight_anim_7400", 0, 15.0 / 24.0, "blender440_shape_weight_anim_15"),
    ("blender440_shape_weight_anim_7400", 0, 25.0 / 24.0, "blender440_shape_weight_anim_25"),
    ("maya_kenney_character_7700", 0, 4.0 / 24.0, "maya_kenney_character_4"),
    ("maya_kenney_character_7700", 0, 9.0 / 24.0, "maya_kenney_character_9"),
];

#[test]
fn fbx_models_take_the_poses_that_their_authoring_tools_exported() {
    let Some(models) = corpus("fbx") else { return };
    for &(file, clip, time, reference) in EXPORTED {
        let mut stand = Stand::new(&models.join(format!("{file}_binary.fbx")));
        let exported = Stand::new(&models.join(format!("reference/{reference}.obj"))).vertices();
        // Maya writes OBJ files in centimetres.
        let exported = Vec::from_iter(exported.iter().map(|it| it * if file.starts_with("maya") { 0.01 } else { 1.0 }));
        let (other, posed) = (stand.pose(clip, time + if time < 0.5 { 0.3 } else { -0.3 }), stand.pose(clip, time));
        let missed = miss(&exported, &posed).max(miss(&posed, &exported));
        println!("{reference} is missed by {missed:e} of its size");
        assert!(missed < 1e-3, "{reference}: {missed}");
        // The first take is one still pose.
        assert!(time == 0.0 || miss(&exported, &other) > 5e-3, "{reference} also fits another moment");
    }
}

fn silhouette(folder: &Path, file: &Path, flags: &[&str]) -> Vec<bool> {
    let common = ["render", file.to_str().unwrap(), "--out", "a.png", "--size", "96x96", "--background", "transparent"];
    assert_eq!(oriel(folder, &[&common, flags].concat()).value()["errors"], json!([]));
    Picture::read(&folder.join("a.png")).pixels.iter().map(|pixel| pixel[3] > 127).collect()
}

#[test]
fn the_gpu_draws_a_posed_model_as_it_draws_the_exported_pose() {
    let Some(models) = corpus("fbx") else { return };
    let here = folder();
    for (row, clip) in [(1, "Spin"), (4, "")] {
        let (file, _, time, reference) = EXPORTED[row];
        let (file, time) = (models.join(format!("{file}_binary.fbx")), time.to_string());
        let exported = silhouette(here.path(), &models.join(format!("reference/{reference}.obj")), &[]);
        let differing = |flags: &[&str]| {
            silhouette(here.path(), &file, flags).iter().zip(&exported).filter(|it| it.0 != it.1).count()
        };
        let posed = differing(&["--time", &time, "--clip", clip][..if clip.is_empty() { 2 } else { 4 }]);
        assert!(posed < 12 && differing(&[]) > 60, "{reference}: {posed}");
    }
}

#[test]
fn a_crowd_is_drawn_with_as_many_draws_as_one() {
    let Some(fox) = corpus("gltf/Fox/Fox.glb") else { return };
    let mut stand = Stand::new(&fox);
    let world = stand.app.world_mut().unwrap();
    let scene = world.get::<SceneInstance>(stand.holder).unwrap().scene;
    world.spawn((Camera::default(), Transform::at(vec3(0.0, 200.0, 700.0)).looking_at(Vec3::ZERO))).unwrap();
    let (sender, receipts) = std::sync::mpsc::channel();
    let (output, source) = (oriel_render::Output::Offscreen, stand.app.content().source());
    let renderer = oriel_render::Renderer::new(output, source, Default::default(), move |it| drop(sender.send(it)));
    let mut renderer = pollster::block_on(renderer).unwrap();
    let mut stats = |app: &mut App| {
        app.step_frame().unwrap();
        pollster::block_on(renderer.draw(&app.publish(Vec::new(), true).unwrap()));
        let [submitted, _] = [(); 2].map(|()| receipts.recv().unwrap());
        assert_eq!((submitted.errors, app.take_errors()), (vec![], vec![]));
        submitted.stats
    };
    let one = stats(&mut stand.app);
    for at in 0..100 {
        let player = AnimationPlayer::new(stand.clips[at % 3]).with_speed(0.0).with_time(at as f32 / 100.0);
        let place = Transform::at(vec3(at as f32 * 8.0 - 400.0, 0.0, 0.0));
        stand.app.world_mut().unwrap().spawn((SceneInstance::new(scene), player, place)).unwrap();
    }
    let [.., many] = [(); 4].map(|()| stats(&mut stand.app));
    assert_eq!((many.instances, many.draws), (101, one.draws));
    assert!(many.uploaded_bytes < 2048, "they are still, yet {} bytes went up", many.uploaded_bytes);
}

#[test]
fn bounds_and_outlines_follow_a_pose_that_leaves_its_entity_behind() {
    let Some(file) = corpus("gltf/RiggedSimple/RiggedSimple.glb") else { return };
    let mut stand = Stand::new(&file);
    stand.vertices();
    let world = stand.app.world_mut().unwrap();
    let camera = Camera::default().with_background(Color::TRANSPARENT);
    world.spawn((camera, Taa::default().with_samples(2), Transform::at(vec3(100.0, 0.0, 15.0)))).unwrap();
    let mut offscreen = Offscreen::new(&mut stand.app).unwrap();
    let mut covered = |app: &mut App| offscreen.draw(app).unwrap().rgba.chunks(4).filter(|it| it[3] > 0).count();
    assert_eq!(covered(&mut stand.app), 0);
    let world = stand.app.world_mut().unwrap();
    let bone = world.find("Bone").unwrap();
    let above = world.get::<GlobalTransform>(world.get::<ChildOf>(bone).unwrap().0).unwrap().matrix();
    world.get_mut::<Transform>(bone).unwrap().position += above.inverse().transform_vector3(Vec3::X * 100.0);
    assert!(covered(&mut stand.app) > 200);
    let outline = Outline::default().with_color(Color::WHITE).with_width(2.0);
    stand.app.world_mut().unwrap().insert(stand.holder, outline).unwrap();
    let white = offscreen.draw(&mut stand.app).unwrap().rgba.chunks(4).filter(|it| it[0] > 250).count();
    assert!(white > 50, "it has no light, so only its outline is white: {white}");
}

#[test]
fn a_skinned_ragdoll_comes_to_lie_on_the_floor_head_and_all() {
    let Some(file) = corpus("gltf/CesiumMan/CesiumMan.glb") else { return };
    let mut stand = Stand::new(&file);
    let ragdoll = Ragdoll::new("Skeleton_torso_joint_1").with_radius(0.07).with_velocity(Vec3::Z);
    let world = stand.app.world_mut().unwrap();
    world.spawn((Transform::at(Vec3::Y * -0.6), Collider::cuboid(vec3(20.0, 1.0, 20.0)))).unwrap();
    world.insert(stand.holder, ragdoll).unwrap();
    (0..180).for_each(|_| stand.app.step_frame().map(drop).unwrap());
    let heights = Vec::from_iter(stand.vertices().iter().map(|it| it.y + 0.1));
    let (lowest, highest) = heights.iter().fold((f32::MAX, f32::MIN), |(low, high), &y| (low.min(y), high.max(y)));
    println!("it lies from {lowest} to {highest}");
    assert!((-0.06..0.02).contains(&lowest) && highest < 0.8, "{lowest} to {highest}");
}

const WORM: &str = "import { box, pack } from 'oriel/pack';
export default pack({}, () => ({
  meshes: { worm: box(1, 2, 1).translate(0, 1, 0).withJoints(([, y]) => [[y > 1 ? 1 : 0, 1]]) },
  skins: { worm: { joints: ['foot', 'head'] } },
  clips: {
    low: { channels: [{ entity: 'head', property: 'position', times: [0], values: [0, 2, 0] }] },
    high: {
      channels: [{ entity: 'head', property: 'position', times: [0, 0.5], values: [0, 6, 0, 0, 6, 0] }],
      events: [{ name: 'peak', time: 0.1 }],
    },
  },
  graphs: { calm: { states: { low: { clip: '#clip/low' } } } },
  scenes: { main: { entities: {
    foot: {},
    head: { parent: 'foot', Transform: { position: [0, 2, 0] } },
    body: { MeshRenderer: { mesh: '#mesh/worm' }, SkinnedMesh: { skin: '#skin/worm' } },
  } } },
}));";

const GAME: &str = "import { Animator, FixedUpdate, type Scope } from 'oriel';
export default function game(scope: Scope): void {
  scope.system(FixedUpdate, 'scare', { read: [Animator] }, (rows, { animation, fixedTime }) => {
    for (const row of rows) animation.set(row.entity, 'scared', fixedTime.tick >= 3);
  });
}";

#[test]
fn a_script_drives_a_graph_file_on_a_skinned_pack_and_tools_see_the_pose() {
    let project = new_ts_project();
    let states = json!({ "low": { "clip": "worm.pack.ts#clip/low" }, "high": { "clip": "worm.pack.ts#clip/high" } });
    let transitions = json!([{ "to": "high", "when": "scared", "fade": 0.05 }]);
    let graph = json!({ "format": 1, "parameters": { "scared": false }, "states": states, "transitions": transitions });
    let entities = json!({
        "camera": { "Transform": { "position": [0, 5.5, 3] }, "Camera": {} },
        "sun": { "DirectionalLight": { "direction": [0, 0, -1] } },
        "worm": { "scene": "worm.pack.ts", "Animator": { "graph": "worm.animation.json" } },
    });
    write(project.path(), "assets/worm.pack.ts", WORM);
    write(project.path(), "assets/worm.animation.json", graph.to_string());
    write(project.path(), "assets/main.scene.json", json!({ "format": 1, "entities": entities }).to_string());
    write(project.path(), "src/game.ts", GAME);
    let session = crate::support::Session::start(project.path(), &[]);
    session.run(&["step", "2"]).value();
    assert_eq!(session.run(&["why", "body"]).value()["reason"], "outside-frustum");
    assert_eq!(session.run(&["step", "8"]).value()["errors"], json!([]));
    assert_eq!(session.run(&["get", "worm"]).value()["components"]["Animator"]["states"], json!(["high"]));
    assert_eq!(session.run(&["why", "body"]).value()["visible"], true);
}
