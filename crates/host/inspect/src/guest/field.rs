//! Paths to values, such as `player.Transform.position.y` or `Score.value`.
//!
//! Invariant: every name in a path is checked when it is read, so a misspelling is an error and never a null. Null
//! means that the entity or the component is not there now.

use oriel_core::{
    Error, Result, Value, codes, json,
    schema::{Field, FieldType, Schema},
};
use oriel_ecs::{ComponentId, Entity, FixedTime};
use oriel_scene::GlobalTransform;

use super::names::Names;

/// A whole component or resource, one of its fields, or a part of one.
pub struct Inside {
    pub schema: Schema,
    pub field: Option<usize>,
    /// Indices into vectors and lists.
    pub parts: Vec<usize>,
    /// The type at the end of the path, unless that is the whole.
    ty: Option<FieldType>,
}

/// A path inside whichever entity it is applied to.
pub struct Member {
    pub component: ComponentId,
    pub inside: Inside,
}

/// Anything that has a value in a World.
pub enum Subject {
    Tick,
    /// How many entities have this component.
    Count(ComponentId),
    /// A member of this entity or, with none, of the row that a query is at.
    Entity(Option<Entity>, Member),
    Resource(Inside),
}

pub fn invalid(expression: &str, reason: impl Into<String>) -> Error {
    codes::InvalidExpression { expression: expression.into(), reason: reason.into() }.into()
}

/// The words of a path. `a[2]` is `a.2`, and `oriel.Name` is one word.
fn words(path: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in path.trim().split('.') {
        match words.last_mut() {
            Some(last) if last == "oriel" => *last = format!("oriel.{word}"),
            _ => words.push(word.into()),
        }
    }
    words
}

impl Inside {
    fn new(schema: Schema, words: &[String], path: &str) -> Result<Self> {
        let mut words = words.iter().flat_map(|word| word.split('[')).map(|word| word.trim_end_matches(']'));
        let field = words.next().map(|name| schema.field_index(name)).transpose()?;
        let (mut ty, mut parts) = (field.map(|field| schema.fields[field].ty.clone()), Vec::new());
        for word in words {
            let (letters, length, item) = match ty {
                Some(FieldType::Vec2) => ("xy", 2, FieldType::F32),
                Some(FieldType::Vec3) => ("xyz", 3, FieldType::F32),
                Some(FieldType::Vec4 | FieldType::Quat) => ("xyzw", 4, FieldType::F32),
                Some(FieldType::Color) => ("rgba", 4, FieldType::F32),
                Some(FieldType::Array(item, length)) => ("", length as usize, *item),
                Some(FieldType::List(item)) => ("", usize::MAX, *item),
                _ => ("", 0, FieldType::F32),
            };
            let index = word.parse().ok().or_else(|| letters.find(word).filter(|_| word.len() == 1));
            parts.push(
                index.filter(|&at| at < length).ok_or_else(|| invalid(path, format!("it has no part `{word}`")))?,
            );
            ty = Some(item);
        }
        Ok(Self { schema, field, parts, ty })
    }

    /// A path that starts with a resource's name.
    pub fn of_resource(names: &Names, path: &str) -> Result<Self> {
        let words = words(path);
        names.world.get_resource_fields(&words[0])?;
        let named = |schema: &Schema| [schema.name.clone(), format!("oriel.{}", schema.name)].contains(&words[0]);
        let schema = names.world.resource_schemas().into_iter().find(named);
        Self::new(schema.ok_or_else(|| invalid(path, "that resource has no fields"))?, &words[1..], path)
    }

    /// The name of its field, unless it is the whole.
    pub fn field_name(&self) -> Option<&str> {
        self.field.map(|field| self.schema.fields[field].name.as_str())
    }

    /// Its part of its field's value.
    pub fn part<'a>(&self, value: &'a mut Value) -> Option<&'a mut Value> {
        self.parts.iter().try_fold(value, |value, &index| value.get_mut(index))
    }

    fn show_part(&self, names: &Names, mut value: Value) -> Option<Value> {
        Some(names.show(self.ty.as_ref()?, self.part(&mut value)?.take()))
    }

    /// Its value, if it is a resource's.
    pub fn read_resource(&self, names: &Names) -> Option<Value> {
        let mut fields = names.world.get_resource_fields(&self.schema.name).ok()?;
        match self.field_name() {
            Some(field) => self.show_part(names, fields.get_mut(field)?.take()),
            None => Some(names.show_all(&self.schema, fields)),
        }
    }
}

impl Member {
    /// A path that starts with a component's name.
    pub fn parse(names: &Names, path: &str) -> Result<Self> {
        Self::of_words(names, &words(path), path)
    }

    fn of_words(names: &Names, words: &[String], path: &str) -> Result<Self> {
        let component = names.world.component_id(&words[0])?;
        let mut schema = names.world.declaration(component).schema().clone();
        schema.name = names.world.component_name(component).into();
        if words.len() > 1 && names.world.id_of::<GlobalTransform>() == Some(component) {
            schema.fields.extend([Field::new("position", FieldType::Vec3), Field::new("rotation", FieldType::Quat)]);
        }
        Ok(Self { component, inside: Inside::new(schema, &words[1..], path)? })
    }

    /// Its value in one entity.
    pub fn read(&self, names: &Names, entity: Entity) -> Option<Value> {
        let Self { component, inside } = self;
        names.world.has_id(entity, *component).then_some(())?;
        let Some(field) = inside.field_name() else {
            return Some(names.show_all(&inside.schema, names.world.get_fields(entity, *component).ok()?));
        };
        let worked_out = || {
            let place = names.world.try_get::<GlobalTransform>(entity)?;
            Some(if field == "position" { json!(place.position()) } else { json!(place.rotation()) })
        };
        inside.show_part(names, names.world.get_field(entity, &inside.schema.name, field).ok().or_else(worked_out)?)
    }
}

impl Subject {
    /// Reads a path. `in_query` lets one start with a component, which is then the row's.
    pub fn parse(names: &Names, path: &str, in_query: bool) -> Result<Self> {
        let (path, world) = (path.trim(), &*names.world);
        if path == "tick" {
            return Ok(Self::Tick);
        } else if let Some(component) = path.strip_prefix("count(").and_then(|rest| rest.strip_suffix(')')) {
            return world.component_id(component.trim()).map(Self::Count);
        }
        let words = words(path);
        let components: Vec<String> = world.schemas().into_iter().map(|schema| schema.name).collect();
        let is_component = |word: &String| components.contains(word) || word.starts_with("oriel.");
        let is_resource = world.resource_schemas().iter().any(|schema| schema.name == words[0]);
        match (1..words.len()).find(|&at| is_component(&words[at])) {
            Some(at) => {
                let entity = names.find(&words[..at].join("."))?;
                Ok(Self::Entity(Some(entity), Member::of_words(names, &words[at..], path)?))
            }
            None if is_resource => Inside::of_resource(names, path).map(Self::Resource),
            None if in_query => Ok(Self::Entity(None, Member::of_words(names, &words, path)?)),
            // The entity is there, so it is the component that is misspelt.
            None if words.len() > 1 && names.find(&words[0]).is_ok() => {
                Err(world.component_id(&words[1]).expect_err("no word is a component"))
            }
            None => Err(invalid(
                path,
                format!("`{path}` is none of NAME.Component.field, Resource.field, count(Component) and tick"),
            )),
        }
    }

    /// What it can be, if it is an enum.
    pub fn labels(&self) -> Option<&[String]> {
        let (Self::Entity(_, Member { inside, .. }) | Self::Resource(inside)) = self else { return None };
        if let Some(FieldType::Enum(labels)) = &inside.ty { Some(labels) } else { None }
    }

    /// Its value now. `row` is the entity that a query is at.
    pub fn read(&self, names: &Names, row: Entity) -> Value {
        let world = &*names.world;
        match self {
            Self::Tick => world.resource::<FixedTime>().ok().map(|time| time.tick).into(),
            Self::Count(component) => world.entities().filter(|&it| world.has_id(it, *component)).count().into(),
            Self::Entity(entity, member) => member.read(names, entity.unwrap_or(row)).into(),
            Self::Resource(inside) => inside.read_resource(names).into(),
        }
    }
}
