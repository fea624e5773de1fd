//! FBX and OBJ, both read by ufbx.
//!
//! Invariant: ufbx opens no file, and hands over metres with +Y up, with pivots and geometry transforms already folded
//! into plain nodes.

pub mod library;
mod material;
mod mesh;

use std::collections::BTreeMap;

use oriel_assets::{AnimationClip, Channel, Property};
use oriel_core::{
    Place, Result,
    math::{Mat4, Vec3, vec3},
};
use ufbx::{AllocatorOpts, CoordinateAxes, FileFormat, LoadOpts, Scene};

use super::{
    Import, malformed,
    model::{Model, ModelNode, Pose, unit},
    unsupported,
};

/// What a light of intensity 1 gives, since FBX has no unit for it: the defaults of the engine's own lights.
const SUN_LUX: f32 = 4000.0;
const LAMP_CANDELAS: f32 = 10_000.0;
/// Since 2.80, whose exporter has this version, Blender writes a lamp's watts. Its glTF exporter converts them so.
const BLENDER_WATTS: u32 = 4_012_000;
const WATT_CANDELAS: f32 = 683.0 / (4.0 * std::f32::consts::PI);

fn options<'a>(file_format: FileFormat) -> LoadOpts<'a> {
    let allocator = || AllocatorOpts { memory_limit: 2 << 30, ..Default::default() };
    LoadOpts {
        file_format,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        // Only some faces of an OBJ file may have UVs or normals.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        node_depth_limit: 4096,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        ..Default::default()
    }
}

pub fn import_fbx(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let options = LoadOpts {
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ..options(FileFormat::Fbx)
    };
    convert(import, "FBX", bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), options)
}

pub fn import_obj(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let text = library::lines(bytes);
    check_vertices(&text, &import.source.shown)?;
    let libraries = library::read_all(import, &text)?;
    convert(
        import,
        "OBJ",
        text.as_bytes(),
        LoadOpts { obj_mtl_data: libraries.as_bytes().into(), ..options(FileFormat::Obj) },
    )
}

/// ufbx does not say where a number is wrong.
fn check_vertices(text: &str, file: &str) -> Result<()> {
    for (line, text) in (1..).zip(text.lines()) {
        let mut words = text.split('#').next().unwrap_or_default().split_whitespace();
        if words.next() == Some("v") && !text.trim_end().ends_with('\\') {
            let numbers = words.take(3).take_while(|word| word.parse::<f32>().is_ok_and(f32::is_finite));
            if numbers.count() < 3 {
                let reason = format!("`{text:.60}` is not a vertex of three numbers with decimal points");
                return Err(malformed("OBJ", reason).at(&Place { file: file.into(), line, column: 1 }));
            }
        }
    }
    Ok(())
}

fn refusal(format: &str, error: &ufbx::Error) -> oriel_core::Error {
    malformed(format, format!("{} {}", error.description, error.info()).trim_end())
}

fn convert(import: &mut Import, format: &str, bytes: &[u8], options: LoadOpts) -> Result<()> {
    let scene = ufbx::load_memory(bytes, options).map_err(|error| refusal(format, &error))?;
    if scene.nodes.len() < 2 {
        return Err(malformed(format, "it holds no object"));
    }
    if !scene.nurbs_surfaces.is_empty() {
        import.warn(unsupported(format, "NURBS surfaces, which are left out"));
    }
    let materials = material::import_all(import, &scene)?;
    let mut model = Model::default();
    // A mesh is cooked once for each list of materials that its nodes give it.
    let (mut drafts, mut skins) = (BTreeMap::new(), BTreeMap::new());
    for node in scene.nodes.iter().filter(|node| !node.is_root) {
        let mut read = read_node(import, node);
        if let Some(mesh) = &node.mesh {
            let (id, used) =
                (mesh.element.typed_id, Vec::from_iter(node.materials.iter().map(|used| used.element.typed_id)));
            let repeat = drafts.range((id, Vec::new())..(id + 1, Vec::new())).next().is_some();
            let index = *drafts.entry((id, used)).or_insert(model.meshes.len());
            if index == model.meshes.len() {
                model.meshes.push(mesh::draft(import, node, mesh, &materials)?);
                model.meshes[index].repeat = repeat;
            }
            read.mesh = Some(index);
            read.weights = mesh::blend_channels(mesh).map(|channel| channel.weight as f32).collect();
            read.skin = mesh.skin_deformers.first().map(|skin| {
                *skins.entry(skin.element.typed_id).or_insert_with(|| {
                    let joint = |cluster: &ufbx::SkinCluster| cluster.bone_node.as_deref().and_then(index_of);
                    let joints = skin
                        .clusters
                        .iter()
                        .map(|cluster| (joint(cluster).unwrap_or(0), matrix(&cluster.geometry_to_bone)));
                    model.skins.push((node.element.name.to_string(), joints.collect()));
                    model.skins.len() - 1
                })
            });
        }
        model.nodes.push(read);
    }
    for group in &scene.lod_groups {
        group.element.instances.iter().for_each(|node| read_lods(import, &mut model, group, node));
    }
    for stack in &scene.anim_stacks {
        let baked =
            ufbx::bake_anim(&scene, &stack.anim, ufbx::BakeOpts { trim_start_time: true, ..Default::default() });
        let clip = read_clip(import, &scene, &*baked.map_err(|error| refusal(format, &error))?)?;
        // Exporters write an empty take into files with nothing animated.
        if !clip.channels.is_empty() {
            model.clips.push((stack.element.name.to_string(), clip));
        }
    }
    model.add_to(import)
}

fn vector(vector: ufbx::Vec3) -> Vec3 {
    vec3(vector.x as f32, vector.y as f32, vector.z as f32)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> [f32; 4] {
    [x, y, z, w].map(|part| part as f32)
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns =
        [m.m00, m.m10, m.m20, 0.0, m.m01, m.m11, m.m21, 0.0, m.m02, m.m12, m.m22, 0.0, m.m03, m.m13, m.m23, 1.0];
    Mat4::from_cols_array(&columns.map(|part| part as f32))
}

/// A node's position in the model, which leaves out the root that ufbx puts first.
fn index_of(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

fn read_node(import: &mut Import, node: &ufbx::Node) -> ModelNode {
    let ufbx::Transform { translation, rotation, scale } = node.local_transform;
    let pose = Pose { position: vector(translation), rotation: unit(quaternion(rotation)), scale: vector(scale) };
    let mut read = ModelNode::new(&node.element.name, pose);
    read.parent = node.parent.as_deref().and_then(index_of);
    read.children = node.children.iter().filter_map(|child| index_of(child)).collect();
    if !node.visible {
        read.hide();
    }
    if let Some(camera) = &node.camera {
        let perspective = camera.projection_mode == ufbx::ProjectionMode::Perspective;
        let extent = if perspective { camera.field_of_view_deg.y } else { camera.orthographic_size.y };
        read.add_camera(perspective, extent as f32, camera.near_plane as f32, camera.far_plane as f32);
    }
    if let Some(light) = &node.light {
        let (color, intensity) = (vector(light.color), light.intensity as f32);
        let metadata = &node.element.scene.metadata;
        let watts = metadata.exporter == ufbx::Exporter::BlenderBinary && metadata.exporter_version >= BLENDER_WATTS;
        let candelas = intensity * if watts { WATT_CANDELAS } else { LAMP_CANDELAS };
        match light.type_ {
            ufbx::LightType::Directional => read.add_sun(color, intensity * SUN_LUX, vector(light.local_direction)),
            ufbx::LightType::Point => read.add_lamp(color, candelas, None),
            ufbx::LightType::Spot => {
                // FBX measures a cone from side to side.
                let angles = [light.inner_angle, light.outer_angle].map(|degrees| (degrees as f32).to_radians() / 2.0);
                read.add_spot(color, candelas, None, vector(light.local_direction), angles);
            }
            other => import.warn(unsupported("FBX", format!("a light of the type {other:?}, which is left out"))),
        }
    }
    read
}

/// The children of a LOD group are its levels, finest first. Only the finest stays in the scene.
fn read_lods(import: &mut Import, model: &mut Model, group: &ufbx::LodGroup, node: &ufbx::Node) {
    let Some(index) = index_of(node) else { return };
    let Some((&first, coarser)) = model.nodes[index].children.split_first() else { return };
    let (mut waiting, mut finer) = (Vec::new(), f32::INFINITY);
    for (level, child) in (1..).zip(coarser.to_vec()) {
        let Some((fine, coarse)) = model.nodes[first].mesh.zip(model.nodes[child].mesh).filter(|pair| pair.0 != pair.1)
        else {
            import.warn(unsupported("FBX", "a level of detail that is not one mesh, which is left out"));
            waiting.push(child);
            continue;
        };
        let threshold = group.lod_levels.get(level).map_or(0.0, |level| level.distance as f32);
        // A distance becomes the coverage of the mesh from there, through a lens of 45 degrees.
        let size = model.meshes[fine].mesh.bounds().map_or(1.0, |(min, max)| min.distance(max));
        let metres = threshold * node.element.scene.metadata.geometry_scale as f32;
        let given = if group.relative_distances { threshold / 100.0 } else { size / (metres * 0.828) };
        finer = if given > 0.0 && given < finer { given } else { finer.min(0.5) / 2.0 };
        model.meshes[fine].lods.truncate(level - 1);
        model.meshes[fine].lods.push((coarse, finer));
        model.meshes[coarse].repeat = true;
        model.nodes[child].mesh = None;
    }
    while let Some(child) = waiting.pop() {
        model.nodes[child].mesh.take().into_iter().for_each(|mesh| model.meshes[mesh].repeat = true);
        waiting.extend(&model.nodes[child].children);
    }
}

fn read_clip(import: &mut Import, scene: &Scene, baked: &ufbx::BakedAnim) -> Result<AnimationClip> {
    let mut clip = AnimationClip::default();
    clip.duration = baked.playback_duration.max(0.0) as f32;
    let mut add = |node: &ufbx::Node, property: Property, keys: &mut dyn Iterator<Item = (f64, [f32; 4])>| {
        let mut channel = Channel::default();
        for (time, value) in keys {
            channel.times.push(time as f32);
            channel.values.extend(&value[..property.width()]);
        }
        import.spend(channel.times.len() as u64 * 20)?;
        if let Some(joint) = index_of(node).filter(|_| !channel.times.is_empty()) {
            (channel.joint, channel.property) = (joint as u32, property);
            clip.channels.push(channel);
        }
        Ok::<_, oriel_core::Error>(())
    };
    let triple = |key: &ufbx::BakedVec3| (key.time, vector(key.value).extend(0.0).into());
    for keys in &baked.nodes {
        let node = &scene.nodes[keys.typed_id as usize];
        add(node, Property::Position, &mut keys.translation_keys.iter().map(triple))?;
        add(node, Property::Rotation, &mut keys.rotation_keys.iter().map(|key| (key.time, quaternion(key.value))))?;
        add(node, Property::Scale, &mut keys.scale_keys.iter().map(triple))?;
    }
    let weights = baked.elements.iter().flat_map(|element| element.props.iter().map(|prop| (element.element_id, prop)));
    let weights: BTreeMap<_, _> = weights.filter(|(_, prop)| prop.name == "DeformPercent").collect();
    for node in &scene.nodes {
        for (target, channel) in (0..).zip(node.mesh.iter().flat_map(|mesh| mesh::blend_channels(mesh))) {
            let keys = weights.get(&channel.element.element_id).into_iter().flat_map(|prop| &prop.keys);
            add(node, Property::Weight(target), &mut keys.map(|key| (key.time, [key.value.x as f32 / 100.0; 4])))?;
        }
    }
    Ok(clip)
}
