//! A pack's materials. Each is a child, so it needs no shader compiler.

use oriel_assets::{
    Material, Sampler, Texture,
    material::{Declaration, Dimension, Resolved},
    texels,
    written::{
        Node,
        material::{self as written, STANDARD, Wanted},
    },
};
use oriel_core::{Asset, Guid, Handle, Map, Result, Value};

use crate::{checked, contents::Reader};

impl Reader<'_> {
    /// Also gives its facts, which say what its root declares.
    pub fn material(&mut self, node: &Node) -> Result<(Material, Value)> {
        node.only("material", &[&["parent"], &written::fields()[..]].concat())?;
        let mut facts = self.inherited(node)?;
        let parent = parent_name(node)?.map(|(name, at)| self.find(name, Material::KIND, &at.place())).transpose()?;
        let (child, declaration) =
            (Material::child_of(Handle::new(parent.unwrap_or_default())), Declaration::from_facts(&facts)?);
        let material = written::with_values(child, node, &declaration, &mut |name, wanted| self.slot(name, wanted))?;
        facts.retain(|key, _| !["lineage", "layers", "passes"].contains(&key.as_str()));
        Ok((checked(node, material)?, facts.into()))
    }

    /// The facts of its nearest ancestor outside the pack. The standard material has none.
    fn inherited(&mut self, node: &Node) -> Result<Map<String, Value>> {
        let mut child = node;
        for _ in 1..Resolved::DEEPEST {
            let Some((name, at)) = parent_name(child)? else { return Ok(Map::new()) };
            self.find(name, Material::KIND, &at.place())?;
            match name.strip_prefix('#') {
                Some(key) => child = self.own[key].1,
                None => return self.around.facts(name, Material::KIND, &at.place()),
            }
        }
        Err(node.need("parent")?.invalid(&format!("parents that end within {} materials", Resolved::DEEPEST)))
    }

    fn slot(&mut self, node: &Node, wanted: Wanted) -> Result<Guid> {
        let (name, place) = (node.read()?, node.place());
        let Wanted::Texture(dimension, is_data) = wanted else { return self.find(name, Sampler::KIND, &place) };
        let guid = self.find(name, Texture::KIND, &place)?;
        let facts = match name.strip_prefix('#') {
            Some(key) => self.products[key].facts.clone(),
            None => self.around.facts(name, Texture::KIND, &place)?,
        };
        // Nothing is known of a texture that `assets.add` made. The renderer checks it.
        if !facts.is_empty() && Dimension::of(texels::shape_in(&facts)) != dimension {
            return Err(node.invalid(dimension.described()));
        }
        if is_data && facts.get("colorSpace").is_some_and(|space| space == "srgb") {
            let hint = "give the texture, or its sidecar, `\"colorSpace\": \"linear\"`";
            return Err(node.invalid("a texture that holds data, not colour").with_hint(hint));
        }
        Ok(guid)
    }
}

fn parent_name(material: &Node) -> Result<Option<(&str, &Node)>> {
    let Some(node) = material.get("parent") else { return Ok(None) };
    Ok(Some((node.read()?, node)).filter(|&(name, _)| name != STANDARD))
}
