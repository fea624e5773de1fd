//! Types, and single fields of one entity's component or of a resource.
//!
//! Invariant: a number is read and written as a typed array over the column would, so both ways agree.

use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use oriel_core::{Result, Value, json, schema::FieldType};
use oriel_ecs::{ComponentId, Entity};

use crate::{Context, Json, context::misuse, functions, manifest::Kind};

/// The type of a field that exists.
fn field_type<'a>(cx: &'a Context, id: ComponentId, field: u32) -> Result<&'a FieldType> {
    let fields = &cx.world()?.declaration(id).schema().fields;
    fields.get(field as usize).map(|field| &field.ty).ok_or_else(|| misuse("a field of that type"))
}

/// How one number of a field is stored.
struct Number {
    size: usize,
    read: fn(&[u8]) -> f64,
    write: fn(f64, &mut [u8]),
}

impl Number {
    fn of(ty: &FieldType) -> Self {
        fn read<T: Pod + Into<f64>>(bytes: &[u8]) -> f64 {
            pod_read_unaligned::<T>(bytes).into()
        }
        // JavaScript wraps a whole number, and takes one that is not finite for zero.
        let wrap = |number: f64, bytes: &mut [u8]| {
            bytes.copy_from_slice(&((number % 4_294_967_296.0) as i64).to_le_bytes()[..bytes.len()]);
        };
        match ty {
            FieldType::U8 => Self { size: 1, read: read::<u8>, write: wrap },
            FieldType::U16 => Self { size: 2, read: read::<u16>, write: wrap },
            FieldType::U32 => Self { size: 4, read: read::<u32>, write: wrap },
            FieldType::I32 => Self { size: 4, read: read::<i32>, write: wrap },
            FieldType::F64 => Self { size: 8, read: read::<f64>, write: |it, to| to.copy_from_slice(bytes_of(&it)) },
            _ => Self { size: 4, read: read::<f32>, write: |it, to| to.copy_from_slice(bytes_of(&(it as f32))) },
        }
    }
}

functions! { fields:
    /// The number, stride and fields of the type that a name means.
    fn layout(cx, role: Json<Kind> as "string", name: String) -> Value {
        let world = cx.world()?;
        let id = world.type_named(role.0.into(), &name)?;
        let declaration = world.declaration(id);
        let fields = declaration.schema().fields.iter().zip(declaration.fields());
        let fields = fields.map(|(it, at)| json!({ "name": it.name, "type": it.ty, "offset": at.offset, "plain": at.plain }));
        Ok(json!({ "id": id.index(), "stride": declaration.layout().size(), "fields": fields.collect::<Value>() }))
    }

    /// A field, in canonical form.
    fn read(cx, entity: Entity, id: ComponentId, field: u32) -> Value {
        field_type(cx, id, field)?;
        cx.world()?.field(entity, id, field as usize)
    }

    /// Checks a value, and writes it to a field.
    fn write(cx, entity: Entity, id: ComponentId, field: u32, value: Value) -> () {
        field_type(cx, id, field)?;
        let mut value = value;
        cx.resolve(id, &cx.world()?.declaration(id).schema().fields[field as usize].name, &mut value)?;
        cx.world_mut()?.write_field(entity, id, field as usize, &value)
    }

    /// Writes items of an array field, from `start` on.
    fn write_range(cx, entity: Entity, id: ComponentId, field: String, start: u32, items: Json<Vec<Value>>) -> () {
        let world = cx.world_mut()?;
        let component = world.component_name(id).to_owned();
        world.set_range(entity, &component, &field, start as usize, &items.0)
    }

    /// One of the numbers of a plain field.
    fn read_number(cx, entity: Entity, id: ComponentId, field: u32, part: u32) -> f64 {
        let number = Number::of(field_type(cx, id, field)?);
        let bytes = cx.world()?.plain_field(entity, id, field as usize)?.unwrap_or_default();
        bytes.chunks_exact(number.size).nth(part as usize).map(number.read).ok_or_else(|| misuse("a plain number"))
    }

    /// Writes one of the numbers of a plain field. As in Rust, its range is not checked.
    fn write_number(cx, entity: Entity, id: ComponentId, field: u32, part: u32, value: f64) -> () {
        let number = Number::of(field_type(cx, id, field)?);
        let bytes = cx.world_mut()?.plain_field_mut(entity, id, field as usize)?.unwrap_or_default();
        let bytes = bytes.chunks_exact_mut(number.size).nth(part as usize).ok_or_else(|| misuse("a plain number"))?;
        (number.write)(value, bytes);
        Ok(())
    }
}
