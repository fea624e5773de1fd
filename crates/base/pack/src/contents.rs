//! Reads every asset that a pack yields.
//!
//! Invariant: an asset's GUID follows from its pack's id and its own name, so neither parameters nor order change it.

use std::collections::{BTreeMap, BTreeSet};

use oriel_assets::{
    AnimationClip, AnimationGraph, Audio, Cooked, Corners, Material, Mesh, MeshOutline, Reach, Scene, Skin, Texture,
    Topology, texels,
    written::{Node, graph, scene},
};
use oriel_core::{Asset, Error, Guid, Handle, Map, Place, Result, Value, at_most, codes, json, schema::float_value};

use crate::{Surroundings, Yield, arrays::Arrays, bounds, checked, clip, refuse};

const MOST_ASSETS: u64 = 10_000;

/// The assets of one kind in a pack.
#[derive(Clone, Copy)]
pub struct Group {
    /// The member that holds them.
    pub field: &'static str,
    /// How their keys start.
    prefix: &'static str,
    kind: &'static str,
}

/// In the order that they are read: a material needs the facts of its textures, and a clip its scene.
pub const GROUPS: [Group; 8] = [
    Group { field: "textures", prefix: "texture", kind: Texture::KIND },
    Group { field: "materials", prefix: "material", kind: Material::KIND },
    Group { field: "meshes", prefix: "mesh", kind: Mesh::KIND },
    Group { field: "sounds", prefix: "sound", kind: Audio::KIND },
    Group { field: "scenes", prefix: "scene", kind: Scene::KIND },
    Group { field: "clips", prefix: "clip", kind: AnimationClip::KIND },
    Group { field: "skins", prefix: "skin", kind: Skin::KIND },
    Group { field: "graphs", prefix: "graph", kind: AnimationGraph::KIND },
];

/// One cooked asset of a source.
pub struct Product {
    /// Its key in that source. Empty for the main asset.
    pub key: String,
    /// Its kind.
    pub kind: String,
    /// Its stored form.
    pub bytes: Vec<u8>,
    /// The assets that it names.
    pub dependencies: Vec<Guid>,
    /// What the catalog says of it.
    pub facts: Map<String, Value>,
    /// Other assets, by what they are to it.
    pub relations: BTreeMap<String, Vec<Guid>>,
}

impl Product {
    /// A valid asset. `facts` is an object, or null.
    pub fn new<T: Cooked>(key: &str, asset: &T, facts: Value) -> Self {
        let dependencies = Vec::from_iter(BTreeSet::from_iter(asset.dependencies()));
        let facts = if let Value::Object(facts) = facts { facts } else { Map::new() };
        Self {
            key: key.into(),
            kind: T::KIND.into(),
            bytes: asset.encode(),
            dependencies,
            facts,
            relations: BTreeMap::new(),
        }
    }

    /// Says what some assets are to it.
    pub fn relate(&mut self, relation: &str, guids: Vec<Guid>) {
        self.relations.extend((!guids.is_empty()).then(|| (relation.into(), guids)));
    }
}

/// Reads the assets of one pack.
pub struct Reader<'a> {
    id: Guid,
    pub arrays: Arrays<'a>,
    pub around: &'a mut dyn Surroundings,
    /// The kind of each asset and where it is written, by key.
    pub own: BTreeMap<String, (&'static str, &'a Node)>,
    pub products: BTreeMap<String, Product>,
    scenes: BTreeMap<String, Scene>,
    /// The bounds of its meshes.
    boxes: BTreeMap<Guid, Corners>,
}

/// Makes assets of what a pack yielded. The last is its main one: the scene called `main`, or its first, or else one
/// that shows each of its meshes.
pub fn build(yielded: &Yield, id: Guid, around: &mut dyn Surroundings) -> Result<Vec<Product>> {
    let Yield { root, arrays, parameters } = yielded;
    root.only("a pack", &GROUPS.map(|group| group.field))?;
    let members = |field| root.get(field).map_or(Ok(&[][..]), Node::members);
    let (mut reader, mut written) = (Reader::new(id, arrays, around), Vec::new());
    for Group { field, prefix, kind } in GROUPS {
        for node in members(field)? {
            if node.key().is_empty() || node.key().contains(['/', '#']) {
                return Err(refuse(
                    node,
                    "a name that is not empty and has no `/` or `#`",
                    json!(node.key()).to_string(),
                ));
            }
            written.push((format!("{prefix}/{}", node.key()), (kind, node)));
        }
    }
    at_most("assets in a pack", written.len(), MOST_ASSETS).map_err(|error| root.blame(error))?;
    reader.own = written.iter().cloned().collect();

    let scenes = members("scenes")?;
    let main = scenes.iter().find(|scene| scene.key() == "main").or(scenes.first());
    for (key, (kind, node)) in &written {
        // What code made has no line, so its key has to say where the fault is.
        let within = |error: Error| error.clone().with_expected(format!("{}, in `{key}`", error.expected));
        let product = reader.read(key, kind, node, main).map_err(within)?;
        reader.products.insert(key.clone(), product);
    }
    let shown = members("meshes")?.iter().map(Node::key);
    let entities =
        Value::from_iter(shown.map(|name| (name, json!({ "MeshRenderer": { "mesh": format!("#mesh/{name}") } }))));
    let mut main = reader.scene("", main.unwrap_or(&root.holding(json!({ "entities": entities }))))?;

    let products = reader.products.values();
    let clips = products.clone().filter(|product| product.kind == AnimationClip::KIND);
    let triangles: u64 = products.filter_map(|product| product.facts.get("triangles")?.as_u64()).sum();
    let facts = [
        ("triangles", triangles.into()),
        ("animations", clips.clone().count().into()),
        ("parameters", json!(parameters)),
    ];
    main.facts.extend(facts.map(|(name, fact)| (name.into(), fact)));
    main.relate("clips", clips.map(|clip| id.derive(&clip.key)).collect());
    Ok(reader.products.into_values().chain([main]).collect())
}

impl<'a> Reader<'a> {
    pub fn new(id: Guid, arrays: &'a [u8], around: &'a mut dyn Surroundings) -> Self {
        let (own, products, scenes, boxes) = Default::default();
        Self { id, arrays: Arrays::new(arrays), around, own, products, scenes, boxes }
    }

    /// The asset of this kind that a name means: `#KEY` in this pack, or anything else outside it.
    pub fn find(&mut self, name: &str, kind: &str, place: &Place) -> Result<Guid> {
        let Some(key) = name.strip_prefix('#') else { return self.around.asset(name, kind, place) };
        let error = match self.own.get(key) {
            Some(&(found, _)) if found == kind => return Ok(self.id.derive(key)),
            Some(&(found, _)) => {
                codes::AssetWrongKind { asset: name.into(), wanted: kind.into(), found: found.into() }.into()
            }
            None => {
                let real = Vec::from_iter(self.own.keys().map(|key| format!("#{key}")));
                let error = Error::from(codes::AssetNotFound { asset: name.into() });
                error
                    .with_hint("name an asset that this pack yields")
                    .with_nearest(name, real.iter().map(String::as_str))
            }
        };
        Err(error.at(place))
    }

    fn read(&mut self, key: &str, kind: &str, node: &Node, main: Option<&Node>) -> Result<Product> {
        Ok(match kind {
            Texture::KIND => self.texture(node).map(|texture| Product::new(key, &texture, texels::facts(&texture)))?,
            Material::KIND => self.material(node).map(|(material, facts)| Product::new(key, &material, facts))?,
            Mesh::KIND => {
                let mesh = self.mesh(node)?;
                let MeshOutline { bounds, vertices, slots, .. } = mesh.outline();
                self.boxes.insert(self.id.derive(key), bounds);
                let faces = mesh.parts.iter().filter(|part| part.topology == Topology::Triangles);
                let (triangles, bounds) =
                    (faces.map(|part| part.indices.len() / 3).sum::<usize>(), bounds::to_value(bounds));
                let facts = json!({ "triangles": triangles, "vertices": vertices, "bounds": bounds, "slots": slots });
                let mut product = Product::new(key, &mesh, facts);
                product.facts.extend(Reach::of(&mesh).map(|reach| ("reach".into(), reach.to_value())));
                product
            }
            Audio::KIND => self.sound(node).map(|sound| Product::new(key, &sound, sound.facts()))?,
            Scene::KIND => self.scene(key, node)?,
            AnimationGraph::KIND => {
                node.only("animation graph", graph::FIELDS)?;
                let graph = graph::read(node, &mut |name, kind, place| self.find(name, kind, place))?;
                let states = Vec::from_iter(graph.states().map(|state| &state.name));
                Product::new(key, &graph, json!({ "states": states }))
            }
            _ => {
                let name = node.or("scene", main.map_or("main", Node::key))?;
                let (scene_key, skeleton_key) = (format!("scene/{name}"), format!("skeleton/{name}"));
                self.find(&format!("#{scene_key}"), Scene::KIND, &node.place())?;
                let scene = self.scenes.remove(&scene_key).expect("scenes are read before skins and clips");
                let skeleton = Handle::new(self.id.derive(&skeleton_key));
                let product = if kind == Skin::KIND {
                    let skin = checked(node, clip::skin(node, &scene, skeleton)?)?;
                    Product::new(key, &skin, json!({ "joints": skin.joints.len() }))
                } else {
                    let clip = checked(node, self.clip(node, &scene, skeleton)?)?;
                    let facts = json!({ "seconds": float_value(clip.duration), "channels": clip.channels.len() });
                    Product::new(key, &clip, facts)
                };
                let joints = json!({ "joints": scene.entities.len() });
                self.products
                    .entry(skeleton_key)
                    .or_insert_with_key(|key| Product::new(key, &clip::skeleton(&scene), joints));
                self.scenes.insert(scene_key, scene);
                product
            }
        })
    }

    /// Also gives the scenes that it nests.
    pub fn entities(&mut self, node: &Node) -> Result<(Scene, Vec<Guid>)> {
        node.only("scene", &["entities"])?;
        scene::read(node, &self.around.schemas(), &mut |name, kind, place| self.find(name, kind, place))
    }

    fn scene(&mut self, key: &str, node: &Node) -> Result<Product> {
        let (scene, nested) = self.entities(node)?;
        let mut product = Product::new(key, &scene, json!({ "entities": scene.entities.len() }));
        product.facts.extend(bounds::of_scene(&scene, &self.boxes).map(|it| ("bounds".into(), bounds::to_value(it))));
        product.relate(scene::NESTS, nested);
        self.scenes.insert(key.into(), scene);
        Ok(product)
    }
}
