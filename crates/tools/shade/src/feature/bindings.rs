//! Numbers the bindings that a pass uses, and measures the game's buffers.
//!
//! Invariant: each group is numbered from 0 with no gap, so a pass counts against a limit only what it uses.

use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, Scalar, ScalarKind, Type, TypeInner};
use oriel_assets::feature::{Bound, Buffer, Number};
use oriel_core::{Result, at_most};

use super::prune::Pruned;
use crate::module::Module;

/// The most bytes in a buffer that is read back.
pub const MOST_FEEDBACK: u32 = 4096;

/// What each used binding of the shared groups was, as bits, and what each of the pass's own is.
pub fn number(
    module: &naga::Module,
    used: &[&GlobalVariable],
    files: &[Module],
    pruned: &mut Pruned,
    buffers: &mut Vec<Buffer>,
) -> Result<([u32; 2], Vec<Bound>)> {
    let bound = used.iter().filter_map(|it| it.binding.as_ref().map(|place| (place.group, place.binding, *it)));
    let mut bound = Vec::from_iter(bound);
    bound.sort_by_key(|it| (it.0, it.1));
    let (mut shared, mut own) = ([0_u32; 2], Vec::new());
    for (group, binding, variable) in bound {
        let name = variable.name.as_deref().unwrap_or_default();
        if let Some(bits) = shared.get_mut(group as usize) {
            pruned.bind(name, bits.count_ones() as usize);
            *bits |= 1 << binding;
            continue;
        }
        pruned.bind(name, own.len());
        let (owner, rest) = name.split_once('_').unwrap_or_default();
        let index = |text: &str| text.split('_').next().and_then(|it| it.parse::<u32>().ok()).unwrap_or_default();
        own.push(match (owner, rest) {
            ("feature", "running") => Bound::Running,
            ("feature", "data") => Bound::Data,
            ("feature", "round") => Bound::Round,
            ("feature", "depths") => Bound::Depths,
            ("feature", "picture") => Bound::Picture,
            ("feature", _) => Bound::Smoothly,
            ("parameter", _) if rest.ends_with("texture") => Bound::Texture(index(rest)),
            ("parameter", _) => Bound::Sampler(index(rest)),
            _ => Bound::Buffer(buffer(module, variable.ty, &files[index(&owner[1..]) as usize], rest, buffers)?),
        });
    }
    Ok((shared, own))
}

/// The place among `buffers` of the one that `file` declares as `name`.
fn buffer(
    module: &naga::Module,
    ty: Handle<Type>,
    file: &Module,
    name: &str,
    buffers: &mut Vec<Buffer>,
) -> Result<u32> {
    if let Some(known) = buffers.iter().position(|it| it.file == file.name && it.name == name) {
        return Ok(known as u32);
    }
    let (at, inner) = (file.declared[name], &module.types[ty].inner);
    if inner.is_dynamically_sized(&module.types) {
        return Err(file.invalid(at, "a buffer is as large as its type, so write `array<T, LENGTH>`"));
    }
    let (bytes, mut numbers) = (inner.size(module.to_ctx()), Vec::new());
    at_most("bytes in a feature's buffer", bytes, Buffer::MOST_BYTES)
        .and(at_most("buffers in one feature", buffers.len() + 1, Buffer::MOST))
        .map_err(|error| error.at(&file.place(at)))?;
    if bytes <= MOST_FEEDBACK {
        list(module, ty, 0, &mut numbers);
    }
    buffers.push(Buffer { file: file.name.clone(), name: name.into(), bytes, numbers });
    Ok(buffers.len() as u32 - 1)
}

/// Lists the numbers of a value that starts at this word.
fn list(module: &naga::Module, ty: Handle<Type>, start: u32, numbers: &mut Vec<(u32, Number)>) {
    let mut run = |first: u32, count: u32, scalar: Scalar| {
        let number = match scalar.kind {
            ScalarKind::Sint => Number::I32,
            ScalarKind::Uint => Number::U32,
            _ => Number::F32,
        };
        numbers.extend((first..first + count).map(|word| (word, number)));
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => run(start, 1, scalar),
        TypeInner::Vector { size, scalar } => run(start, size as u32, scalar),
        TypeInner::Matrix { columns, rows, scalar } => (0..columns as u32)
            .for_each(|column| run(start + column * (rows as u32).next_power_of_two(), rows as u32, scalar)),
        TypeInner::Array { base, size: ArraySize::Constant(length), stride } => {
            (0..length.get()).for_each(|nth| list(module, base, start + nth * stride / 4, numbers));
        }
        TypeInner::Struct { ref members, .. } => {
            members.iter().for_each(|member| list(module, member.ty, start + member.offset / 4, numbers));
        }
        _ => {}
    }
}

/// Refuses a pass that uses more than WebGPU's default limits allow.
pub fn check(module: &naga::Module, used: &[&GlobalVariable]) -> Result<()> {
    let inner = |it: &GlobalVariable| &module.types[it.ty].inner;
    let buffers = used.iter().filter(|it| matches!(it.space, AddressSpace::Storage { .. })).count();
    let textures = used.iter().filter(|it| matches!(inner(it), TypeInner::Image { .. })).count();
    let shared = used.iter().filter(|it| it.space == AddressSpace::WorkGroup);
    at_most("buffers in one pass, the engine's included", buffers, 8)?;
    at_most("textures in one pass, the engine's included", textures, 16)?;
    at_most(
        "bytes of `var<workgroup>`",
        shared.map(|it| inner(it).size(module.to_ctx()) as usize).sum::<usize>(),
        16_384,
    )
}
