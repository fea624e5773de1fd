//! `NAME.material.json` and `NAME.sampler.json`.
//!
//! Invariant: a material that cooks fits its root: its values are accepted, and its shaders are composed against that
//! root's parameters. It is cooked again when an ancestor or a file of its own shaders changes.

mod facts;
pub mod passes;

use oriel_assets::{
    Material, Sampler, Texture,
    material::{Declaration, Dimension, Resolved},
    written::material::{self as written, Find, STANDARD, Wanted},
};
use oriel_core::{Asset, Guid, Handle, Result, Value, at_most};

pub use self::facts::of_standard;
use super::{Import, image};
use crate::{Node, link::Linker};

/// What a child is laid over.
struct Parent {
    handle: Handle<Material>,
    resolved: Resolved,
    /// The paths of its ancestors from the root, then its own.
    lineage: Vec<String>,
}

pub fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let fields = [&["parent", "parameters", "passes"], &written::fields()[..]].concat();
    let file = Node::parse_own(bytes, &import.source.shown, "material", &fields)?;
    let mut parent = parent(&file, linker)?;
    let mut find = |name: &Node, wanted| find(import, linker, name, wanted);
    let is_root = file.get("parameters").is_some();
    let (material, declaration) = match file.get("parameters") {
        Some(own) if file.get("parent").is_some() => {
            return Err(own.invalid("none, since a child adds no parameter").with_hint("declare it in the root"));
        }
        Some(own) => {
            parent.lineage.clear();
            root(own, &mut find)?
        }
        None => (Material::child_of(parent.handle), (*parent.resolved.declaration).clone()),
    };
    let mut material = written::with_values(material, &file, &declaration, &mut find)?;
    for pass in passes::read(import, &file, &declaration, (!is_root).then_some(&parent.resolved))? {
        material = material.with_pass(pass);
    }
    let resolved = parent.resolved.strict_child(&material).map_err(|error| file.blame(error))?;
    import.add("", &material, facts::of(&resolved, &parent.lineage, &Vec::from_iter(resolved.layer_names()))).map(drop)
}

pub fn import_sampler(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let file = Node::parse_own(bytes, &import.source.shown, "sampler", written::SAMPLER_FIELDS)?;
    import.add("", &written::sampler(&file)?, Value::Null).map(drop)
}

/// A root with its parameters' defaults and no pass yet, and its declaration.
fn root(parameters: &Node, find: Find) -> Result<(Material, Declaration)> {
    let declaration = Declaration::read(parameters)?;
    let mut material = Material::root(declaration.clone());
    for (member, parameter) in parameters.members()?.iter().zip(&declaration.parameters) {
        if let Some(default) = member.get("default") {
            material = material.with_value(&parameter.name, written::value(default, parameter, find)?);
        }
    }
    Ok((material, declaration))
}

fn parent(file: &Node, linker: &mut Linker) -> Result<Parent> {
    let mut parent =
        Parent { handle: Handle::NONE, resolved: Resolved::standard().clone(), lineage: vec![STANDARD.into()] };
    let Some(node) = file.get("parent") else { return Ok(parent) };
    let (mut next, mut ancestors) = (Some(node.read::<&str>()?.to_owned()).filter(|name| name != STANDARD), Vec::new());
    while let Some(name) = next {
        at_most("materials from a child up to its root", ancestors.len() + 2, Resolved::DEEPEST)
            .map_err(|error| node.blame(error))?;
        let (row, material) = linker.load::<Material>(&name, &node.place())?;
        next = (!material.parent().is_none()).then(|| material.parent().guid().to_string());
        ancestors.push((row, material));
    }
    for (row, material) in ancestors.into_iter().rev() {
        // A value that an ancestor's last good version has lost is that ancestor's problem.
        parent.resolved = parent.resolved.child(&material, &mut Vec::new()).map_err(|error| node.blame(error))?;
        if material.is_root() {
            parent.lineage.clear();
        }
        parent.lineage.push(row.path);
        parent.handle = Handle::new(row.guid);
    }
    Ok(parent)
}

pub fn find(import: &mut Import, linker: &mut Linker, name: &Node, wanted: Wanted) -> Result<Guid> {
    let Wanted::Texture(dimension, is_data) = wanted else {
        return Ok(linker.asset(name.read()?, Sampler::KIND, &name.place())?.guid);
    };
    let target = linker.asset(name.read()?, Texture::KIND, &name.place())?;
    if Dimension::of(target.shape) != dimension {
        return Err(name.invalid(dimension.described()).with_hint("an image's sidecar gives its `shape`"));
    }
    if is_data {
        image::as_data(import, &target).map(Handle::guid).map_err(|it| name.blame(it))
    } else {
        Ok(target.guid)
    }
}
