//! A scene, in a file or in a pack: entities by key, each with components by name.
//!
//! Invariant: a cooked scene holds only fields that passed their schemas, with every name turned into a GUID or a
//! position, and parents before their children.

use std::collections::{BTreeMap, BTreeSet};

use oriel_core::{
    Asset, Error, Guid, Handle, Place, Result, Value, codes, json,
    schema::{References, Schema},
};

use super::Node;
use crate::{Scene, SceneComponent, SceneEntity};

/// The relation of a scene to those that are spawned with it.
pub const NESTS: &str = "nests";
const MOST_ENTITIES: u64 = 4_000_000;
/// The members of an entity that are not components.
const MEMBERS: [&str; 3] = ["parent", "scene", "overrides"];

/// Gives the asset of a kind that a name, written at a place, means.
pub type Find<'a> = &'a mut dyn FnMut(&str, &str, &Place) -> Result<Guid>;

/// Reads an object's `entities`. `schemas` has components by every name that they may use. Also gives the scenes that
/// this one nests.
pub fn read(root: &Node, schemas: &BTreeMap<String, Schema>, find: Find) -> Result<(Scene, Vec<Guid>)> {
    let written = root.need("entities")?.members()?;
    let (found, limit) = (written.len() as u64, MOST_ENTITIES);
    if found > limit {
        return Err(root.blame(codes::LimitExceeded { what: "entities in a scene".into(), found, limit }));
    }
    let ordered = parents_first(written)?;
    let positions = ordered.iter().zip(0..).map(|(node, position)| (node.key(), position)).collect();
    let (named, nested) = Default::default();
    let mut names = Names { schemas, find, positions, place: root.place(), named, nested };
    let entities = ordered.iter().map(|node| names.entity_of(node)).collect::<Result<_>>()?;
    let scene = Scene { file: root.place().file, entities, dependencies: Vec::from_iter(names.named) };
    Ok((scene, Vec::from_iter(names.nested)))
}

fn unknown_key<'a>(key: &str, real: impl IntoIterator<Item = &'a str>) -> Error {
    Error::from(codes::UnknownSceneKey { key: key.into() }).with_nearest(key, real)
}

/// The entities in the order written, except that each one's ancestors are moved ahead of it.
fn parents_first(written: &[Node]) -> Result<Vec<&Node>> {
    let by_key: BTreeMap<_, _> = written.iter().enumerate().map(|(index, node)| (node.key(), index)).collect();
    // The entity whose ancestors were being followed when each was met.
    let mut met_from = vec![None; written.len()];
    let mut ordered = Vec::with_capacity(written.len());
    for start in 0..written.len() {
        let (first, mut next) = (ordered.len(), Some(start));
        while let Some(index) = next.filter(|&index| met_from[index].is_none()) {
            met_from[index] = Some(start);
            ordered.push(&written[index]);
            let Some(parent) = written[index].get("parent") else { break };
            let key = parent.read()?;
            let &found = by_key.get(key).ok_or_else(|| parent.blame(unknown_key(key, by_key.keys().copied())))?;
            if met_from[found] == Some(start) {
                let ring = ordered[first..].iter().map(|node| node.key()).skip_while(|&name| name != key);
                let chain = ring.take(64).chain([key]).map(String::from).collect();
                return Err(parent.blame(codes::SceneCycle { chain }));
            }
            next = Some(found);
        }
        ordered[first..].reverse();
    }
    Ok(ordered)
}

struct Names<'a, 'b> {
    schemas: &'a BTreeMap<String, Schema>,
    find: Find<'b>,
    positions: BTreeMap<&'a str, u32>,
    /// Of the field that is being checked.
    place: Place,
    named: BTreeSet<Guid>,
    nested: BTreeSet<Guid>,
}

impl Names<'_, '_> {
    fn find(&mut self, name: &str, kind: &str, place: &Place) -> Result<Guid> {
        (self.find)(name, kind, place).inspect(|&guid| self.named.extend([guid]))
    }

    fn entity_of(&mut self, node: &Node) -> Result<SceneEntity> {
        if node.key().is_empty() || node.key().contains('/') {
            let (wanted, found) = ("a key that is not empty and has no `/`".into(), json!(node.key()).to_string());
            return Err(node.blame(codes::InvalidValue { field: "entities".into(), wanted, found }));
        }
        let parent = node.optional::<&str>("parent")?.map(|key| self.positions[key]);
        let mut entity = SceneEntity { name: node.key().into(), parent, ..SceneEntity::default() };
        if let Some(scene) = node.get("scene") {
            entity.scene = Handle::new(self.find(scene.read()?, Scene::KIND, &scene.place())?);
            self.nested.insert(entity.scene.guid());
        }
        if let Some(overrides) = node.get("overrides") {
            node.need("scene")?;
            for target in overrides.members()? {
                for member in target.members()? {
                    entity.overrides.push((target.key().into(), self.component_of(member)?));
                }
            }
        }
        for member in node.members()?.iter().filter(|member| !MEMBERS.contains(&member.key())) {
            entity.components.push(self.component_of(member)?);
        }
        Ok(entity)
    }

    fn component_of(&mut self, node: &Node) -> Result<SceneComponent> {
        let (name, schemas) = (node.key(), self.schemas);
        let schema = schemas.get(name).ok_or_else(|| {
            let real = schemas.keys().map(String::as_str).chain(MEMBERS);
            node.blame(codes::UnknownComponent { component: name.into() }).with_nearest(name, real)
        })?;
        let mut component = SceneComponent::default();
        let Place { line, column, .. } = node.place();
        (component.name, component.place) = (name.into(), (line, column));
        for field in node.members()? {
            self.place = field.place();
            let value = schema.check(field.key(), &field.to_value(), self).map_err(|error| field.blame(error))?;
            if schema.name == "SceneInstance" {
                self.nested.extend(value.as_str().and_then(Guid::parse));
            }
            let ty = &schema.fields[schema.field_index(field.key())?].ty;
            if holds_entities(ty) && holds_numbers(&field.to_value()) {
                return Err(field.invalid("an entity's key, or null"));
            }
            component.fields.insert(field.key().into(), value);
        }
        Ok(component)
    }
}

fn holds_entities(ty: &oriel_core::schema::FieldType) -> bool {
    use oriel_core::schema::FieldType::{Array, Entity, List};
    if let Array(item, _) | List(item) = ty { holds_entities(item) } else { *ty == Entity }
}

/// A World accepts an entity's bits, which in a file would silently mean a position.
fn holds_numbers(value: &Value) -> bool {
    value.as_array().map_or(value.is_number(), |items| items.iter().any(holds_numbers))
}

impl References for Names<'_, '_> {
    fn entity(&mut self, key: &str) -> Option<Result<u64>> {
        let position = self.positions.get(key).map(|&position| position.into());
        Some(position.ok_or_else(|| unknown_key(key, self.positions.keys().copied())))
    }

    fn asset(&mut self, name: &str, kind: &str) -> Option<Result<Guid>> {
        Some(self.find(name, kind, &self.place.clone()))
    }
}
