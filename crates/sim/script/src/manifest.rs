//! What a script declares and adds, as plain data. The `oriel` module writes these shapes.

use oriel_core::{
    Map, Result, Value, codes,
    schema::{Field, FieldType, Schema},
};
use oriel_ecs::{ComponentId, Declaration, Entity, QuerySpec, Role, World};
use serde::Deserialize;

use crate::context::misuse;

/// The most items in an array field, which is as many bytes as a value may take.
const MOST_ITEMS: u64 = 1 << 20;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Kind {
    #[default]
    Component,
    Resource,
    Event,
}

impl From<Kind> for Role {
    fn from(kind: Kind) -> Self {
        [Self::Component, Self::Resource, Self::Event][kind as usize]
    }
}

/// A component, resource or event, or the parameters of an operation.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TypeSpec {
    pub role: Kind,
    pub name: String,
    doc: String,
    fields: Vec<FieldSpec>,
    requires: Vec<String>,
    sparse: bool,
    limit: Option<u32>,
    relationship: Option<String>,
    cascade: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FieldSpec {
    name: String,
    #[serde(rename = "type")]
    ty: FieldType,
    default: Option<Value>,
    doc: Option<String>,
    unit: Option<String>,
    min: Option<f64>,
    max: Option<f64>,
    derived: Option<bool>,
}

fn items(ty: &FieldType) -> u64 {
    if let FieldType::Array(item, length) = ty { items(item).saturating_mul((*length).into()) } else { 1 }
}

impl FieldSpec {
    fn field(&self) -> Result<Field> {
        let found = items(&self.ty);
        if found > MOST_ITEMS {
            return Err(codes::LimitExceeded { what: "items in an array".into(), found, limit: MOST_ITEMS }.into());
        }
        let field = Field::new(&self.name, self.ty.clone())
            .with_doc(self.doc.clone().unwrap_or_default())
            .with_unit(self.unit.clone().unwrap_or_default())
            .with_range(self.min, self.max)
            .with_derived(self.derived.unwrap_or_default());
        Ok(self.default.clone().into_iter().fold(field, Field::with_default))
    }
}

impl TypeSpec {
    /// Its declaration, without the rules that need a World.
    pub fn layout(&self) -> Result<Declaration> {
        let mut schema = Schema::new(&self.name).with_doc(&self.doc);
        schema.fields = self.fields.iter().map(FieldSpec::field).collect::<Result<_>>()?;
        Declaration::from_schema(schema)
    }

    pub fn declaration(&self, world: &World) -> Result<Declaration> {
        let mut declaration = self.limit.into_iter().fold(self.layout()?, Declaration::limit);
        for name in &self.requires {
            declaration = declaration.requires_id(world.component_id(name)?);
        }
        if let Some(list) = &self.relationship {
            declaration = declaration.relationship_id(world.component_id(list)?);
        }
        let declaration = if self.sparse { declaration.sparse() } else { declaration };
        Ok(if self.cascade { declaration.cascade() } else { declaration })
    }
}

/// A query, with components by number.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Terms {
    read: Vec<u32>,
    write: Vec<u32>,
    optional: Vec<u32>,
    with: Vec<u32>,
    without: Vec<u32>,
    changed: Vec<u32>,
    added: Vec<u32>,
    any_changed: Vec<u32>,
}

pub(crate) fn types_at(world: &World, indices: &[u32]) -> Result<Vec<ComponentId>> {
    indices.iter().map(|&index| world.type_at(index).ok_or_else(|| misuse("a type of this World"))).collect()
}

impl Terms {
    pub fn spec(&self, world: &World) -> Result<QuerySpec> {
        Ok(QuerySpec {
            read: types_at(world, &self.read)?,
            write: types_at(world, &self.write)?,
            optional: types_at(world, &self.optional)?,
            with: types_at(world, &self.with)?,
            without: types_at(world, &self.without)?,
            changed: types_at(world, &self.changed)?,
            added: types_at(world, &self.added)?,
            any_changed: types_at(world, &self.any_changed)?,
        })
    }
}

/// A system, a kernel or, with neither, a set. Its functions are numbered by the `oriel` module.
#[derive(Deserialize)]
pub(crate) struct SystemSpec {
    pub schedule: String,
    pub name: String,
    pub sets: Vec<String>,
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub conditions: Vec<u32>,
    pub queries: Vec<Terms>,
    /// The events, and the components whose removals, it reads.
    pub logs: Vec<u32>,
    pub callback: Option<u32>,
    /// A module and its export.
    pub kernel: Option<(String, String)>,
}

pub(crate) struct Hook {
    pub component: ComponentId,
    pub adding: bool,
    pub callback: u32,
}

/// All that a plugin function asked for.
#[derive(Default)]
pub(crate) struct Manifest {
    pub systems: Vec<SystemSpec>,
    pub hooks: Vec<Hook>,
    pub operations: Vec<(Schema, u32)>,
    /// The first values of resources.
    pub values: Vec<(ComponentId, Map<String, Value>)>,
    pub entities: Vec<Entity>,
}
