//! Typed lists of numbers: strided, normalised, sparse, or with no bytes at all.
//!
//! Invariant: a count is checked against the bytes that are there, or a limit, before memory is taken for it.

use bytemuck::Pod;
use oriel_core::{Result, at_most};

use super::{Document, fault};
use crate::{Node, import::Import};

/// The most elements in an accessor that no bytes stand behind.
const MOST_IMPLIED: u64 = 1 << 24;

/// How one number is stored.
#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Scalar {
    fn of(owner: &Node) -> Result<Self> {
        let code = owner.need("componentType")?;
        Ok(match code.read::<u32>()? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(code.invalid("5120, 5121, 5122, 5123, 5125 or 5126")),
        })
    }

    fn size(self) -> usize {
        [1, 1, 2, 2, 4, 4][self as usize]
    }

    /// What a normalised number is divided by.
    fn range(self) -> f64 {
        [127.0, 255.0, 32767.0, 65535.0, u32::MAX.into(), 1.0][self as usize]
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

/// How many numbers each element of an accessor has.
pub fn width(accessor: &Node) -> Result<usize> {
    accessor.need("type")?.choice(&[("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)])
}

/// What turns an accessor's stored numbers into those meant.
pub fn to_float(accessor: &Node) -> Result<impl Fn(f64) -> f32> {
    let scalar = Scalar::of(accessor)?;
    let normalised = scalar != Scalar::F32 && accessor.or("normalized", false)?;
    Ok(move |number: f64| if normalised { (number / scalar.range()).max(-1.0) as f32 } else { number as f32 })
}

/// Elements that are known to lie inside their bytes.
struct Run<'a> {
    bytes: &'a [u8],
    scalar: Scalar,
    width: usize,
    stride: usize,
}

impl Run<'_> {
    fn copy<T>(&self, element: usize, to: &mut [T], convert: &impl Fn(f64) -> T) {
        let numbers = self.bytes[element * self.stride..].chunks_exact(self.scalar.size()).take(self.width);
        to.iter_mut().zip(numbers).for_each(|(to, bytes)| *to = convert(self.scalar.read(bytes)));
    }
}

impl Document<'_> {
    /// The accessor at `index`, as elements made of `f32`s.
    pub(super) fn floats<T: Pod>(&self, import: &mut Import, index: &Node) -> Result<Vec<T>> {
        Ok(bytemuck::pod_collect_to_vec(&self.flat(import, index, size_of::<T>() / 4)?))
    }

    /// The accessor at `index`, whose elements must have `width` numbers.
    pub(super) fn flat(&self, import: &mut Import, index: &Node, width: usize) -> Result<Vec<f32>> {
        self.numbers(import, index, width, to_float(self.follow("accessors", index)?)?)
    }

    /// The accessor at `index`, as vertex indices.
    pub(super) fn indices(&self, import: &mut Import, index: &Node) -> Result<Vec<u32>> {
        self.numbers(import, index, 1, |number| if number < 0.0 { u32::MAX } else { number as u32 })
    }

    fn numbers<T: Pod>(
        &self,
        import: &mut Import,
        index: &Node,
        wanted: usize,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>> {
        let accessor = self.follow("accessors", index)?;
        let (scalar, width, count) = (Scalar::of(accessor)?, width(accessor)?, accessor.need("count")?.read()?);
        if width != wanted {
            return Err(fault(index, format!("`{}` needs {wanted} numbers an element, not {width}", index.key())));
        }
        let dense = accessor.get("bufferView").map(|_| self.run(accessor, scalar, width, count)).transpose()?;
        if dense.is_none() {
            at_most("elements in an accessor with no buffer view", count, MOST_IMPLIED)
                .map_err(|error| accessor.blame(error))?;
        }
        import.spend((count * width * 4) as u64)?;
        let mut numbers = vec![T::zeroed(); count * width];
        if let Some(dense) = dense {
            numbers.chunks_exact_mut(width).enumerate().for_each(|(element, to)| dense.copy(element, to, &convert));
        }
        if let Some(sparse) = accessor.get("sparse") {
            let (changed, indices) = (sparse.need("count")?.read()?, sparse.need("indices")?);
            let places = self.run(indices, Scalar::of(indices)?, 1, changed)?;
            let values = self.run(sparse.need("values")?, scalar, width, changed)?;
            for element in 0..changed {
                let mut place = [0];
                places.copy(element, &mut place, &|number| number as usize);
                let to = numbers.chunks_exact_mut(width).nth(place[0]);
                let to = to.ok_or_else(|| fault(indices, format!("sparse index {} is not below {count}", place[0])))?;
                values.copy(element, to, &convert);
            }
        }
        Ok(numbers)
    }

    fn run(&self, owner: &Node, scalar: Scalar, width: usize, count: usize) -> Result<Run<'_>> {
        let (bytes, stride) = self.view(owner.need("bufferView")?)?;
        let (offset, size) = (owner.or("byteOffset", 0)?, scalar.size() * width);
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(fault(owner, format!("a stride of {stride} bytes is less than an element's {size}")));
        }
        let end = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(size))
            .saturating_add(offset);
        let short = || fault(owner, format!("an accessor ends at byte {end}, but its buffer view has {}", bytes.len()));
        Ok(Run { bytes: bytes.get(offset..end).ok_or_else(short)?, scalar, width, stride })
    }
}
