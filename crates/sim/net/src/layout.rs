//! Reads the replicated fields of an entity into a row, and writes them back, by schema.
//!
//! Invariant: a row holds whole numbers and JSON only, so two ends that have applied the same differences hold the same
//! row. A write touches only the fields that differ. A layout belongs to the World that it was made for.

use std::ops::Range;

use oriel_core::{Map, Result, Value, codes, json, schema::FieldType};
use oriel_ecs::{ComponentId, Entity, Role, World};

use crate::Multiplayer;

/// What a part of a rotation is rounded to a multiple of.
const TURN_STEP: f64 = 1.0 / 8192.0;
/// Where `ChildOf` is among those that always go out, of which the owner is first.
const PARENT: usize = 2;
const ALWAYS: [&str; 3] = ["oriel.Replicated.owner", "oriel.Name", "oriel.ChildOf"];

/// One component or resource: its rounded numbers, and its other fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub numbers: Vec<i64>,
    pub values: Vec<Value>,
}

/// One for each of the layout's types. The row of [`Entity::NONE`] has the resources.
pub type Row = Vec<Option<Part>>;

/// The player who predicts a row's entity, or 0.
pub fn owner(row: &Row) -> u32 {
    row[0].as_ref().and_then(|part| part.values[0].as_u64()).unwrap_or(0) as u32
}

pub struct Layout {
    types: Vec<Type>,
    /// `Multiplayer.leap`, in steps.
    leap: u64,
}

struct Type {
    id: ComponentId,
    name: String,
    is_resource: bool,
    runs: Vec<Run>,
    others: Vec<Other>,
}

/// A field of `f32`s.
struct Run {
    field: usize,
    name: String,
    at: Range<usize>,
    step: f64,
    is_turn: bool,
}

struct Other {
    field: usize,
    name: String,
    ty: FieldType,
}

impl Run {
    fn floats(&self, part: &Part) -> Vec<f32> {
        let steps = part.numbers[self.at.clone()].iter().map(|&count| count as f64 * self.step);
        let length = if self.is_turn { steps.clone().map(|it| it * it).sum::<f64>().sqrt() } else { 1.0 };
        steps.map(|it| if length > 0.0 { (it / length) as f32 } else { 0.5 }).collect()
    }

    fn value(&self, part: &Part) -> Value {
        let floats: Vec<_> = self.floats(part).into_iter().map(oriel_core::schema::float_value).collect();
        if let [lone] = &floats[..] { lone.clone() } else { floats.into() }
    }

    /// In steps, the furthest that two are apart.
    fn distance(&self, a: &Part, b: &Part) -> u64 {
        let apart = |sign| self.at.clone().map(|at| a.numbers[at].abs_diff(b.numbers[at].wrapping_mul(sign))).max();
        apart(1).min(apart(if self.is_turn { -1 } else { 1 })).unwrap_or(0)
    }
}

impl Layout {
    pub fn new(world: &World, settings: &Multiplayer) -> Result<Self> {
        let mut this = Self { types: Vec::new(), leap: (f64::from(settings.leap) / settings.precision) as u64 };
        for name in ALWAYS.into_iter().chain(settings.components.iter().map(String::as_str)) {
            this.add(world, Role::Component, name, settings.precision)?;
        }
        settings.resources.iter().try_for_each(|name| this.add(world, Role::Resource, name, settings.precision))?;
        Ok(this)
    }

    fn add(&mut self, world: &World, role: Role, entry: &str, step: f64) -> Result<()> {
        let (name, only) = match entry.rsplit_once('.') {
            Some((name, field)) if name != "oriel" => (name, Some(field)),
            _ => (entry, None),
        };
        let id = world.type_named(role, name)?;
        let declaration = world.declaration(id);
        let only = only.map(|field| declaration.schema().field_index(field)).transpose()?;
        if !self.types.iter().any(|ty| ty.id == id) {
            let (name, is_resource) = (world.component_name(id).into(), role == Role::Resource);
            self.types.push(Type { id, name, is_resource, runs: Vec::new(), others: Vec::new() });
        }
        let Some(ty) = self.types.iter_mut().find(|ty| ty.id == id) else { return Ok(()) };
        let is_instance = world.id_of::<oriel_scene::SceneInstance>() == Some(id);
        for (field, (about, layout)) in declaration.schema().fields.iter().zip(declaration.fields()).enumerate() {
            // Each end spawns an instance's scene itself.
            let is_own = about.derived || is_instance && ["spawned", "roots"].contains(&about.name.as_str());
            let is_there = ty.runs.iter().any(|it| it.field == field) || ty.others.iter().any(|it| it.field == field);
            if is_there || only.map_or(is_own, |only| only != field) {
                continue;
            }
            let (name, start) = (about.name.clone(), ty.runs.last().map_or(0, |run| run.at.end));
            match about.ty {
                FieldType::F32 | FieldType::Vec2 | FieldType::Vec3 | FieldType::Vec4 | FieldType::Color
                    if layout.plain =>
                {
                    ty.runs.push(Run { field, name, at: start..start + layout.size / 4, step, is_turn: false });
                }
                FieldType::Quat if layout.plain => {
                    ty.runs.push(Run { field, name, at: start..start + 4, step: TURN_STEP, is_turn: true });
                }
                _ => ty.others.push(Other { field, name, ty: about.ty.clone() }),
            }
        }
        Ok(())
    }

    /// What two ends must agree on.
    pub fn describe(&self) -> Value {
        let runs = |ty: &Type| Value::from_iter(ty.runs.iter().map(|it| json!([it.name, it.at.end])));
        let others = |ty: &Type| Value::from_iter(ty.others.iter().map(|it| json!([it.name, it.ty])));
        self.types.iter().map(|ty| json!([ty.name, runs(ty), others(ty)])).collect()
    }

    /// A row with nothing in it.
    pub fn empty(&self) -> Row {
        vec![None; self.types.len()]
    }

    /// What a new part's differences start from.
    pub fn blank(&self, place: usize) -> Option<Part> {
        let ty = self.types.get(place)?;
        let count = ty.runs.last().map_or(0, |run| run.at.end);
        Some(Part { numbers: vec![0; count], values: vec![Value::Null; ty.others.len()] })
    }

    pub fn read(&self, world: &World, entity: Entity) -> Row {
        self.types.iter().map(|ty| ty.read(world, entity)).collect()
    }

    /// Makes an entity as a row says. One type's failure does not keep the others from being written.
    pub fn write(&self, world: &mut World, entity: Entity, row: &Row) -> Result<()> {
        let mut outcome = Ok(());
        for (ty, part) in self.types.iter().zip(row).filter(|(ty, _)| ty.is_resource == (entity == Entity::NONE)) {
            outcome = outcome.and(ty.write(world, entity, part.as_ref()));
        }
        outcome
    }

    /// The same row, with the entities that `map` gives for those that it names.
    pub fn mapped(&self, mut row: Row, map: &dyn Fn(u64) -> Option<u64>) -> Row {
        for (ty, part) in self.types.iter().zip(&mut row) {
            let values = part.iter_mut().flat_map(|part| &mut part.values);
            ty.others.iter().zip(values).for_each(|(other, value)| map_entities(&other.ty, value, map));
        }
        row[PARENT].take_if(|parent| parent.values[0].is_null());
        row
    }

    /// `from`, with its numbers moved this share of the way to those of `to`.
    pub fn blend(&self, from: &Row, to: &Row, share: f64) -> Row {
        let mut row = from.clone();
        for ((ty, part), to) in self.types.iter().zip(&mut row).zip(to) {
            let (Some(part), Some(to)) = (part, to) else { continue };
            for run in &ty.runs {
                if run.name == "position" && run.distance(part, to) > self.leap {
                    continue;
                }
                let dot: f64 = run.at.clone().map(|at| part.numbers[at] as f64 * to.numbers[at] as f64).sum();
                let sign = if run.is_turn && dot < 0.0 { -1.0 } else { 1.0 };
                for at in run.at.clone() {
                    let (start, end) = (part.numbers[at] as f64, to.numbers[at] as f64 * sign);
                    part.numbers[at] = (start + (end - start) * share).round() as i64;
                }
            }
        }
        row
    }

    /// The first field in which two rows are more than `slack` steps apart, and its value in each.
    pub fn difference(&self, a: &Row, b: &Row, slack: u64) -> Option<(String, [Value; 2])> {
        self.types.iter().zip(a.iter().zip(b)).find_map(|(ty, parts)| match parts {
            (Some(a), Some(b)) => {
                let run = ty.runs.iter().find(|run| run.distance(a, b) > slack);
                let mut others = ty.others.iter().zip(a.values.iter().zip(&b.values));
                let other = others.find(|(_, (a, b))| a != b).map(|(it, (a, b))| (&it.name, [a.clone(), b.clone()]));
                let (field, values) = run.map(|run| (&run.name, [run.value(a), run.value(b)])).or(other)?;
                Some((format!("{}.{field}", ty.name), values))
            }
            (None, None) => None,
            (a, b) => Some((ty.name.clone(), [a, b].map(|part| json!(part.as_ref().map(|it| ty.fields(it)))))),
        })
    }
}

impl Type {
    fn read(&self, world: &World, entity: Entity) -> Option<Part> {
        if self.is_resource != (entity == Entity::NONE) || !world.holds(entity, self.id) {
            return None;
        }
        let mut numbers = Vec::with_capacity(self.runs.last().map_or(0, |run| run.at.end));
        for run in &self.runs {
            let floats = world.plain_field(entity, self.id, run.field).ok()??.as_chunks::<4>().0;
            numbers.extend(floats.iter().map(|&it| (f64::from(f32::from_le_bytes(it)) / run.step).round() as i64));
        }
        let values = self.others.iter().map(|other| world.field(entity, self.id, other.field).ok());
        Some(Part { numbers, values: values.collect::<Option<_>>()? })
    }

    fn fields(&self, part: &Part) -> Map<String, Value> {
        let others = self.others.iter().zip(&part.values).map(|(other, value)| (other.name.clone(), value.clone()));
        self.runs.iter().map(|run| (run.name.clone(), run.value(part))).chain(others).collect()
    }

    fn write(&self, world: &mut World, entity: Entity, part: Option<&Part>) -> Result<()> {
        let (now, part) = match (self.read(world, entity), part) {
            (Some(now), Some(part)) => (now, part),
            (None, Some(_)) if self.is_resource => {
                return Err(codes::ResourceMissing { resource: self.name.clone() }.into());
            }
            (None, Some(part)) => return world.insert_fields(entity, [(self.id, &self.fields(part))], &mut ()),
            (Some(_), None) if !self.is_resource => return world.remove_id(entity, self.id),
            (_, None) => return Ok(()),
        };
        // A rotation is scaled to unit length as it is written, which can move it by a step.
        for run in self.runs.iter().filter(|run| run.distance(&now, part) > u64::from(run.is_turn)) {
            let bytes = world.plain_field_mut(entity, self.id, run.field)?.unwrap_or_default();
            bytes.as_chunks_mut::<4>().0.iter_mut().zip(run.floats(part)).for_each(|(to, it)| *to = it.to_le_bytes());
        }
        for (other, (_, value)) in
            self.others.iter().zip(now.values.iter().zip(&part.values)).filter(|(_, (a, b))| a != b)
        {
            match self.is_resource {
                true => world.write_field(entity, self.id, other.field, value)?,
                // By name, which can also move a relationship.
                false => world.set_field(entity, &self.name, &other.name, value)?,
            }
        }
        Ok(())
    }
}

/// Replaces each entity in a value of this type, with null where `map` gives none.
pub fn map_entities(ty: &FieldType, value: &mut Value, map: &dyn Fn(u64) -> Option<u64>) {
    match (ty, value) {
        (FieldType::Entity, value) => *value = value.as_u64().and_then(map).into(),
        (FieldType::Array(item, _) | FieldType::List(item), Value::Array(items)) => {
            items.iter_mut().for_each(|value| map_entities(item, value, map));
        }
        _ => {}
    }
}
