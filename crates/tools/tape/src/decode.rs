//! Reads a buffer's bytes by the type that a shader gives it.
//!
//! Invariant: offsets are the shader compiler's own, so a value is the one that the shader saw.

use std::rc::Rc;

use naga::{
    ArraySize, Handle, Module, Scalar, ScalarKind, Type, TypeInner, VectorSize,
    valid::{Capabilities, ValidationFlags, Validator},
};
use oriel_core::{Error, Map, Result, Value, codes};
use oriel_gpu::tape::Stage;
use oriel_shade::as_written;

use crate::number;

/// The most items of a list that are decoded at once.
const PAGE: usize = 512;

/// A resource that an entry point uses.
pub struct Variable {
    pub name: String,
    /// Its group and binding.
    pub at: [u32; 2],
    module: Rc<Module>,
    ty: Handle<Type>,
}

/// A part of a buffer.
pub enum Decoded {
    /// Anything but a list.
    One(Value),
    /// A list's length, and some of its items, each with its place.
    Many(usize, Vec<(usize, Value)>),
}

/// The resources that a stage uses.
pub fn variables(wgsl: &str, stage: &Stage) -> Result<Vec<Variable>> {
    let refuse = |reason: String| Error::from(codes::TapeUnplayable { reason });
    let module = Rc::new(naga::front::wgsl::parse_str(wgsl).map_err(|error| refuse(error.to_string()))?);
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    let info = info.map_err(|error| refuse(error.to_string()))?;
    let entry = module.entry_points.iter().position(|entry| entry.name == stage.entry);
    let uses =
        info.get_entry_point(entry.ok_or_else(|| refuse(format!("no entry point is called `{}`", stage.entry)))?);
    let used = module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
    let variables = used.filter_map(|(_, global)| {
        let at = global.binding.as_ref().map(|binding| [binding.group, binding.binding])?;
        Some(Variable { name: as_written(global.name.as_ref()?).into(), at, module: module.clone(), ty: global.ty })
    });
    Ok(variables.collect())
}

impl Variable {
    /// All of it, with at most `most` items of each list.
    pub fn decode(&self, bytes: &[u8], most: usize) -> Value {
        self.value(self.ty, bytes, most)
    }

    /// What these fields and places lead to. A list starts at `cursor`.
    pub fn find(&self, mut bytes: &[u8], path: &[&str], cursor: usize) -> Result<Decoded> {
        let (mut ty, mut owner) = (self.ty, self.name.clone());
        for &step in path {
            let (next, offset) = match (&self.module.types[ty].inner, self.list(ty, bytes)) {
                (_, Some((base, count, stride))) => {
                    let place = step.parse::<usize>().ok().filter(|place| *place < count).ok_or_else(|| {
                        let (field, wanted) = (owner.clone(), format!("a place below {count}"));
                        codes::InvalidValue { field, wanted, found: step.into() }
                    })?;
                    (base, place * stride)
                }
                (inner, None) => {
                    let members = if let TypeInner::Struct { members, .. } = inner { &members[..] } else { &[] };
                    let names = || members.iter().map(name_of);
                    let member = members.iter().find(|member| name_of(member) == step).ok_or_else(|| {
                        let (owner, fields) = (owner.clone(), names().map(String::from).collect());
                        Error::from(codes::UnknownField { owner, field: step.into(), fields })
                            .with_nearest(step, names())
                    })?;
                    (member.ty, member.offset as usize)
                }
            };
            (ty, bytes, owner) = (next, from(bytes, offset), format!("{owner}.{step}"));
        }
        let Some((base, count, stride)) = self.list(ty, bytes) else {
            return Ok(Decoded::One(self.value(ty, bytes, 16)));
        };
        let item = |place: usize| (place, self.value(base, from(bytes, place * stride), 16));
        Ok(Decoded::Many(count, (cursor..count).take(PAGE).map(item).collect()))
    }

    /// If a type is a list: its items' type, their count and their stride.
    fn list(&self, ty: Handle<Type>, bytes: &[u8]) -> Option<(Handle<Type>, usize, usize)> {
        let TypeInner::Array { base, size, stride } = self.module.types[ty].inner else { return None };
        let stride = stride.max(1) as usize;
        Some((
            base,
            if let ArraySize::Constant(count) = size { count.get() as usize } else { bytes.len() / stride },
            stride,
        ))
    }

    fn value(&self, ty: Handle<Type>, bytes: &[u8], most: usize) -> Value {
        if let Some((base, count, stride)) = self.list(ty, bytes) {
            let items = (0..count.min(most)).map(|place| self.value(base, from(bytes, place * stride), most));
            return items.chain((count > most).then(|| format!("… {} more", count - most).into())).collect();
        }
        match self.module.types[ty].inner {
            TypeInner::Scalar(kind) | TypeInner::Atomic(kind) => scalar(kind, bytes),
            TypeInner::Vector { size, scalar } => vector(scalar, size, bytes),
            TypeInner::Matrix { columns, rows, scalar } => {
                let stride = (rows as usize).next_power_of_two() * usize::from(scalar.width);
                (0..columns as usize).map(|column| vector(scalar, rows, from(bytes, column * stride))).collect()
            }
            TypeInner::Struct { ref members, .. } => {
                let field = |it: &naga::StructMember| {
                    (name_of(it).into(), self.value(it.ty, from(bytes, it.offset as usize), most))
                };
                members.iter().map(field).collect::<Map<_, _>>().into()
            }
            _ => Value::Null,
        }
    }
}

fn name_of(member: &naga::StructMember) -> &str {
    member.name.as_deref().map_or("", as_written)
}

fn from(bytes: &[u8], offset: usize) -> &[u8] {
    bytes.get(offset..).unwrap_or_default()
}

fn vector(kind: Scalar, size: VectorSize, bytes: &[u8]) -> Value {
    (0..size as usize).map(|part| scalar(kind, from(bytes, part * usize::from(kind.width)))).collect()
}

/// Null past the buffer's end.
fn scalar(Scalar { kind, width }: Scalar, bytes: &[u8]) -> Value {
    match (kind, bytes.first_chunk::<4>().filter(|_| width == 4)) {
        (ScalarKind::Float, Some(&word)) => number(f32::from_le_bytes(word).into()),
        (ScalarKind::Sint, Some(&word)) => i32::from_le_bytes(word).into(),
        (ScalarKind::Uint, Some(&word)) => u32::from_le_bytes(word).into(),
        _ => Value::Null,
    }
}
