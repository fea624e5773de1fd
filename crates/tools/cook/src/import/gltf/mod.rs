//! glTF 2.0 and GLB.
//!
//! Invariant: the JSON is never trusted. Every index goes through [`Document::follow`] and every range is checked, so
//! a fault is an error at the line and column that holds it.

mod accessor;
mod animation;
mod buffers;
mod draco;
mod material;
mod mesh;
mod meshopt;
mod scene;

use oriel_core::{Error, Result};

use self::buffers::Buffers;
pub use self::buffers::open_container;
use super::{Import, keys::Keys, malformed, model::Model, unsupported};
use crate::{Node, references::decoded_name};

const FORMAT: &str = "glTF";

/// The extensions that a file may require.
const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",
    "MSFT_lod",
];

/// A file's JSON and the bytes that it describes.
struct Document<'a> {
    root: &'a Node,
    buffers: Buffers<'a>,
}

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let (text, binary) = open_container(bytes)?;
    let root = Node::parse(text, &import.source.shown, FORMAT)?;
    check_support(&root)?;
    let document = Document { buffers: Buffers::load(import, &root, binary)?, root: &root };
    let materials = material::import_all(import, &document)?;
    let mut model = Model { meshes: mesh::read_all(import, &document, &materials)?, ..Model::default() };
    scene::read(import, &document, &mut model)?;
    animation::read(import, &document, &mut model)?;
    model.add_to(import)
}

fn check_support(root: &Node) -> Result<()> {
    let asset = root.get("asset").ok_or_else(|| fault(root, "it has no `asset`"))?;
    let version = asset.need("version")?;
    if version.read::<&str>()?.split('.').next() != Some("2") {
        return Err(version.blame(unsupported(FORMAT, format!("version {}", version.read::<&str>()?))));
    }
    if let Some(least) = asset.get("minVersion")
        && least.read::<&str>()? != "2.0"
    {
        return Err(least.blame(unsupported(FORMAT, format!("version {}", least.read::<&str>()?))));
    }
    for required in root.list("extensionsRequired")? {
        let name = required.read()?;
        if !EXTENSIONS.contains(&name) {
            return Err(required.blame(unsupported(FORMAT, format!("the extension {name}"))));
        }
    }
    Ok(())
}

fn fault(node: &Node, reason: impl std::fmt::Display) -> Error {
    node.blame(malformed(FORMAT, reason))
}

fn extension<'a>(node: &'a Node, name: &str) -> Option<&'a Node> {
    node.get("extensions")?.get(name)
}

/// A list inside an extension, which may be absent.
fn extension_list<'a>(node: &'a Node, name: &str, list: &str) -> Result<&'a [Node]> {
    extension(node, name).map_or(Ok(&[]), |extension| extension.list(list))
}

/// The position in `list` that `index` holds.
fn position<T>(list: &[T], index: &Node) -> Result<usize> {
    let position = index.read()?;
    if position < list.len() { Ok(position) } else { Err(index.invalid(&format!("an index below {}", list.len()))) }
}

impl<'a> Document<'a> {
    /// The object at `index` in the top-level list called `list`.
    fn follow(&self, list: &str, index: &Node) -> Result<&'a Node> {
        let items = self.root.list(list)?;
        Ok(&items[position(items, index)?])
    }

    /// The objects of a top-level list, each with its key.
    fn keyed(&self, list: &str) -> Result<Vec<(String, &'a Node)>> {
        let mut keys = Keys::default();
        let keyed = self.root.list(list)?.iter().map(|item| {
            item.members()?;
            let file = item.optional::<&str>("uri")?.filter(|uri| !uri.starts_with("data:")).map(decoded_name);
            let name = item.optional::<&str>("name")?.filter(|name| !name.is_empty());
            Ok((keys.next(name.or(file.as_deref()).unwrap_or_default()), item))
        });
        keyed.collect()
    }
}
