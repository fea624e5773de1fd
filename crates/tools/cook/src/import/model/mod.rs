//! A model as any format describes it, and how that becomes assets.
//!
//! Invariant: an importer fills a [`Model`] with indices that are in range and nodes that form a forest. From there on
//! every format is cooked alike.

mod mesh;
mod pose;
mod tree;

use std::{
    collections::{BTreeMap, BTreeSet},
    f32::consts::FRAC_PI_2,
};

pub use oriel_assets::shading::normalise_weights;
use oriel_assets::{AnimationClip, Joint, Skeleton, Skin};
use oriel_core::{
    Guid, Handle, Result, Value, json,
    math::{Mat4, Vec3},
    schema::float_value,
};

use self::tree::Builder;
pub use self::{
    mesh::Draft,
    pose::{Pose, unit},
};
use super::{Import, keys::Keys};
use crate::geometry::{self, numbers};

/// Everything but the materials and textures, which are added as they are read.
#[derive(Default)]
pub struct Model {
    pub nodes: Vec<ModelNode>,
    pub meshes: Vec<Draft>,
    /// Each with its name, and for each joint a node and its inverse bind matrix.
    pub skins: Vec<(String, Vec<(usize, Mat4)>)>,
    /// Each with its name. Their channels hold positions in `nodes`.
    pub clips: Vec<(String, AnimationClip)>,
    /// Each with its name and its roots. With none, every root is shown.
    pub scenes: Vec<(String, Vec<usize>)>,
    pub default_scene: usize,
}

pub struct ModelNode {
    pub name: String,
    pub pose: Pose,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// Of its mesh's morph targets.
    pub weights: Vec<f32>,
    /// Where its mesh is drawn, if not just once at the node.
    pub instances: Vec<Pose>,
    /// Built-in components, by name.
    pub components: Vec<(&'static str, Value)>,
}

impl ModelNode {
    pub fn new(name: &str, pose: Pose) -> Self {
        let (parent, children, mesh, skin, weights, instances, components) = Default::default();
        Self { name: name.into(), pose, parent, children, mesh, skin, weights, instances, components }
    }

    pub fn hide(&mut self) {
        self.components.push(("Visibility", json!({ "state": "hidden" })));
    }

    /// `extent` is the vertical field of view in degrees, or an orthographic camera's height.
    pub fn add_camera(&mut self, perspective: bool, extent: f32, near: f32, far: f32) {
        let near = within(near, 1e-4, 1e30);
        let (projection, field, extent) = match perspective {
            true => ("perspective", "fovDegrees", within(extent, 0.01, 179.0)),
            false => ("orthographic", "height", within(extent, 1e-3, 1e30)),
        };
        let [near, far, extent] = [near, within(far, near * 1.001, f32::MAX), extent].map(float_value);
        let fields = json!({ "projection": projection, "near": near, "far": far, "active": false, field: extent });
        self.components.push(("Camera", fields));
    }

    pub fn add_sun(&mut self, color: Vec3, lux: f32, direction: Vec3) {
        let direction = numbers(direction.normalize_or(Vec3::NEG_Z).to_array());
        let fields = json!({ "direction": direction, "color": light_color(color), "illuminance": float_value(within(lux, 0.0, 1e30)) });
        self.components.push(("DirectionalLight", fields));
    }

    /// With no range, it reaches as far as it gives a hundredth of a lux.
    pub fn add_lamp(&mut self, color: Vec3, candelas: f32, range: Option<f32>) {
        self.components.push(("PointLight", lamp(color, candelas, range)));
    }

    /// A lamp that is full within `inner` radians of `direction`, and dark past `outer`.
    pub fn add_spot(
        &mut self,
        color: Vec3,
        candelas: f32,
        range: Option<f32>,
        direction: Vec3,
        [inner, outer]: [f32; 2],
    ) {
        // The nearest `f32` to a right angle is a little over it.
        let (mut fields, outer) = (lamp(color, candelas, range), within(outer, 1e-3, FRAC_PI_2.next_down()));
        fields["direction"] = numbers(direction.normalize_or(Vec3::NEG_Z).to_array());
        (fields["innerAngle"], fields["outerAngle"]) = (float_value(within(inner, 0.0, outer)), float_value(outer));
        self.components.push(("SpotLight", fields));
    }
}

fn lamp(color: Vec3, candelas: f32, range: Option<f32>) -> Value {
    let [intensity, range] =
        [candelas, range.unwrap_or(candelas.sqrt() * 10.0)].map(|n| float_value(within(n, 0.0, 1e30)));
    json!({ "color": light_color(color), "intensity": intensity, "range": range })
}

/// Clamps, and turns NaN into `least`.
pub fn within(number: f32, least: f32, most: f32) -> f32 {
    if number >= least { number.min(most) } else { least }
}

fn light_color(color: Vec3) -> Value {
    numbers(color.extend(1.0).to_array().map(|part| within(part, 0.0, 1e30)))
}

/// The nodes that hang from a root, each before its children. One in a ring is left out.
pub fn parents_first(nodes: &[ModelNode]) -> Vec<usize> {
    let mut waiting: Vec<_> = (0..nodes.len()).rev().filter(|&index| nodes[index].parent.is_none()).collect();
    let mut order = Vec::new();
    while let Some(index) = waiting.pop() {
        order.push(index);
        waiting.extend(nodes[index].children.iter().rev());
    }
    order
}

impl Model {
    /// Adds its assets. The default scene is the main one.
    pub fn add_to(mut self, import: &mut Import) -> Result<()> {
        for (index, mesh) in self.meshes.iter().enumerate().filter(|_| self.nodes.is_empty()).collect::<Vec<_>>() {
            self.nodes.push(ModelNode { mesh: Some(index), ..ModelNode::new(&mesh.name, Pose::IDENTITY) });
        }
        // Keys are unique in the model, and names among siblings.
        let (mut unique, mut siblings) = (Keys::default(), BTreeMap::<_, Keys>::new());
        let keys: Vec<_> = self.nodes.iter().map(|node| unique.next(&node.name)).collect();
        for node in &mut self.nodes {
            node.name =
                siblings.entry(node.parent).or_default().next(if node.name.is_empty() { "node" } else { &node.name });
        }
        let triangles: usize =
            self.meshes.iter().filter(|draft| !draft.repeat).map(|draft| geometry::triangles(&draft.mesh)).sum();
        let mut facts = json!({ "triangles": triangles, "animations": self.clips.len() });
        let parts = self.meshes.iter().flat_map(|draft| &draft.mesh.parts);
        let variants: BTreeSet<_> = parts.flat_map(|part| part.variants.keys()).collect();
        if !variants.is_empty() {
            facts["variants"] = json!(variants);
        }

        let order = parents_first(&self.nodes);
        let (skins, clips) = self.add_rig(import, &order)?;
        let meshes = mesh::add_all(import, std::mem::take(&mut self.meshes))?;
        let mut builder = Builder::new(&self, &order, keys, meshes, &skins);
        let mut keys = Keys::default();
        for (name, roots) in self.scenes.iter().filter(|_| self.scenes.len() > 1) {
            builder.add_scene(import, &format!("scene/{}", keys.next(name)), roots, json!({}))?;
        }
        let all: Vec<_> = order.into_iter().filter(|&index| self.nodes[index].parent.is_none()).collect();
        builder.add_scene(import, "", self.scenes.get(self.default_scene).map_or(&all, |scene| &scene.1), facts)?;
        import.relate("skins", skins);
        import.relate("clips", clips);
        Ok(())
    }

    /// Adds the skeleton, if anything needs one, then the skins and the clips.
    fn add_rig(&mut self, import: &mut Import, order: &[usize]) -> Result<(Vec<Guid>, Vec<Guid>)> {
        if self.skins.is_empty() && self.clips.is_empty() {
            return Ok(Default::default());
        }
        let (mut skeleton, mut places) = (Skeleton::default(), vec![0; self.nodes.len()]);
        for (place, &index) in (0..).zip(order) {
            let (ModelNode { name, pose, parent, .. }, mut joint) = (&self.nodes[index], Joint::default());
            (joint.name, joint.parent) = (name.clone(), parent.map(|parent| places[parent]));
            (joint.position, joint.rotation, joint.scale) = (pose.position, pose.rotation, pose.scale);
            skeleton.joints.push(joint);
            places[index] = place;
        }
        let skeleton = import.add("skeleton", &skeleton, json!({ "joints": order.len() }))?;
        let mut keys = Keys::default();
        let skins = self.skins.iter().map(|(name, joints)| {
            let mut skin = Skin::default();
            skin.skeleton = skeleton;
            (skin.joints, skin.inverse_binds) = joints.iter().map(|&(node, bind)| (places[node], bind)).unzip();
            import.add(&format!("skin/{}", keys.next(name)), &skin, json!({ "joints": joints.len() })).map(Handle::guid)
        });
        let (skins, mut keys) = (skins.collect::<Result<_>>()?, Keys::default());
        let clips = std::mem::take(&mut self.clips).into_iter().map(|(name, mut clip)| {
            clip.skeleton = skeleton;
            clip.channels.iter_mut().for_each(|channel| channel.joint = places[channel.joint as usize]);
            let facts = json!({ "seconds": float_value(clip.duration), "channels": clip.channels.len() });
            import.add(&format!("clip/{}", keys.next(&name)), &clip, facts).map(Handle::guid)
        });
        Ok((skins, clips.collect::<Result<_>>()?))
    }
}
