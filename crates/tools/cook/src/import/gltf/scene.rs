//! Nodes and what they carry, skins, and scenes.

use oriel_core::{
    Result,
    math::{Mat4, Vec3},
};

use super::{Document, FORMAT, extension, extension_list, fault, position};
use crate::{
    Node,
    import::{
        Import,
        model::{Model, ModelNode, Pose, parents_first, unit},
        unsupported,
    },
};

const LIGHTS: &str = "KHR_lights_punctual";

pub fn read(import: &mut Import, document: &Document, model: &mut Model) -> Result<()> {
    let (root, written) = (document.root, document.root.list("nodes")?);
    model.nodes = written.iter().map(|node| read_node(import, document, node)).collect::<Result<_>>()?;
    for (parent, node) in written.iter().enumerate() {
        for index in node.list("children")? {
            let child = position(written, index)?;
            if model.nodes[child].parent.replace(parent).is_some() {
                return Err(fault(index, format!("node {child} has two parents")));
            }
            model.nodes[parent].children.push(child);
        }
        read_lods(import, node, parent, model)?;
    }
    let mut reached = vec![false; written.len()];
    parents_first(&model.nodes).into_iter().for_each(|index| reached[index] = true);
    if let Some(index) = reached.iter().position(|reached| !reached) {
        return Err(fault(&written[index], format!("the parents of node {index} form a ring")));
    }

    let positions = |list: &[Node]| list.iter().map(|index| position(written, index)).collect::<Result<Vec<_>>>();
    for skin in root.list("skins")? {
        let joints = positions(skin.need("joints")?.items()?)?;
        let binds = skin.get("inverseBindMatrices").map(|index| document.floats(import, index)).transpose()?;
        let binds = binds.unwrap_or_else(|| vec![Mat4::IDENTITY; joints.len()]);
        if binds.len() < joints.len() {
            return Err(fault(skin, format!("a skin has {} joints, but {} matrices", joints.len(), binds.len())));
        }
        model.skins.push((skin.or("name", "")?.into(), joints.into_iter().zip(binds).collect()));
    }
    for scene in root.list("scenes")? {
        model.scenes.push((scene.or("name", "")?.into(), positions(scene.list("nodes")?)?));
    }
    if let Some(index) = root.get("scene").filter(|_| !model.scenes.is_empty()) {
        model.default_scene = position(&model.scenes, index)?;
    }
    Ok(())
}

fn read_node(import: &mut Import, document: &Document, node: &Node) -> Result<ModelNode> {
    node.members()?;
    let pose = match node.optional::<[f32; 16]>("matrix")? {
        Some(numbers) => {
            let matrix = Mat4::from_cols_array(&numbers);
            let pose = Pose::from_matrix(matrix);
            if !pose.matrix().abs_diff_eq(matrix, pose.scale.abs().max_element() / 100.0) {
                import.warn(node.blame(unsupported(FORMAT, "shear in a node's matrix, which is left out")));
            }
            pose
        }
        None => Pose {
            position: node.or("translation", [0.0; 3])?.into(),
            rotation: unit(node.or("rotation", [0.0, 0.0, 0.0, 1.0])?),
            scale: node.or("scale", [1.0; 3])?.into(),
        },
    };
    let mut read = ModelNode::new(node.or("name", "")?, pose);
    if let Some(index) = node.get("mesh") {
        let defaults = document.follow("meshes", index)?.or("weights", Vec::new())?;
        import.spend(defaults.len() as u64 * 4)?;
        (read.mesh, read.weights) = (Some(index.read()?), node.or("weights", defaults)?);
    }
    read.skin = node.get("skin").map(|index| position(document.root.list("skins")?, index)).transpose()?;
    if let Some(instancing) = extension(node, "EXT_mesh_gpu_instancing") {
        read.instances = instances(import, document, instancing.need("attributes")?)?;
    }
    if extension(node, "KHR_node_visibility").map(|state| state.or("visible", true)).transpose()? == Some(false) {
        read.hide();
    }
    if let Some(index) = node.get("camera") {
        let camera = document.follow("cameras", index)?;
        let perspective = camera.need("type")?.choice(&[("perspective", true), ("orthographic", false)])?;
        let lens = camera.need(camera.need("type")?.read()?)?;
        let extent: f32 = lens.need(if perspective { "yfov" } else { "ymag" })?.read()?;
        let extent = if perspective { extent.to_degrees() } else { extent.abs() * 2.0 };
        read.add_camera(perspective, extent, lens.need("znear")?.read()?, lens.or("zfar", 1e6)?);
    }
    if let Some(index) = extension(node, LIGHTS) {
        let lights = extension_list(document.root, LIGHTS, "lights")?;
        let light = &lights[position(lights, index.need("light")?)?];
        let (color, intensity) = (light.or("color", [1.0; 3])?.into(), light.or("intensity", 1.0)?);
        match light.need("type")?.read()? {
            "directional" => read.add_sun(color, intensity, Vec3::NEG_Z),
            "point" => read.add_lamp(color, intensity, light.optional("range")?),
            "spot" => {
                let angle = |key, default| light.get("spot").map_or(Ok(default), |cone| cone.or(key, default));
                let angles = [angle("innerConeAngle", 0.0)?, angle("outerConeAngle", std::f32::consts::FRAC_PI_4)?];
                read.add_spot(color, intensity, light.optional("range")?, Vec3::NEG_Z, angles);
            }
            other => import.warn(light.blame(unsupported(FORMAT, format!("a {other} light, which is left out")))),
        }
    }
    Ok(read)
}

fn instances(import: &mut Import, document: &Document, attributes: &Node) -> Result<Vec<Pose>> {
    let mut list =
        |name, width| attributes.get(name).map_or(Ok(Vec::new()), |index| document.flat(import, index, width));
    let (positions, rotations, scales) = (list("TRANSLATION", 3)?, list("ROTATION", 4)?, list("SCALE", 3)?);
    let (positions, rotations, scales) = (positions.as_chunks().0, rotations.as_chunks().0, scales.as_chunks().0);
    let counts = [positions.len(), rotations.len(), scales.len()];
    let count = counts.into_iter().max().unwrap_or(0);
    if counts.iter().any(|&other| other != 0 && other != count) {
        return Err(fault(attributes, "the lists of instances differ in length"));
    }
    import.spend((count * size_of::<Pose>()) as u64)?;
    let pose = |at: usize| Pose {
        position: positions.get(at).copied().map_or(Vec3::ZERO, Vec3::from),
        rotation: unit(rotations.get(at).copied().unwrap_or_default()),
        scale: scales.get(at).copied().map_or(Vec3::ONE, Vec3::from),
    };
    Ok((0..count).map(pose).collect())
}

/// `MSFT_lod`. Its coverages are shares of the screen's area.
fn read_lods(import: &mut Import, node: &Node, index: usize, model: &mut Model) -> Result<()> {
    let given =
        node.get("extras").map(|extras| extras.or::<Vec<f32>>("MSFT_screencoverage", Vec::new())).transpose()?;
    let mut lods = Vec::new();
    for (level, id) in extension_list(node, "MSFT_lod", "ids")?.iter().enumerate() {
        let meshes = model.nodes[index].mesh.zip(model.nodes[position(&model.nodes, id)?].mesh);
        let Some((fine, coarse)) = meshes else {
            import.warn(id.blame(unsupported(FORMAT, "a level of detail that is not one mesh, which is left out")));
            continue;
        };
        let finer = lods.last().map_or(0.5, |&(_, coverage)| coverage);
        let coverage = given.as_ref().and_then(|given| given.get(level)).map_or(finer / 2.0, |area| area.sqrt());
        if coarse != fine && coverage > 0.0 {
            lods.push((coarse, coverage));
            model.meshes[coarse].repeat = true;
            model.meshes[fine].lods.clone_from(&lods);
        }
    }
    Ok(())
}
