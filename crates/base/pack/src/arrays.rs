//! Lists of numbers, which are written out in JSON or are a typed array of a script's.

use bytemuck::Pod;
use oriel_assets::written::Node;
use oriel_core::{Result, at_most};

/// How many bytes of typed arrays one pack may yield. Several assets may name the same bytes.
const MOST_BYTES: u64 = 1 << 30;

/// The bytes of a script's typed arrays.
pub struct Arrays<'a> {
    bytes: &'a [u8],
    taken: u64,
}

/// The type of a typed array's items.
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    F32,
    U32,
    U8,
}

impl<'a> Arrays<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, taken: 0 }
    }

    /// Its type and its bytes, if the node stands for a typed array.
    pub fn typed(&mut self, node: &Node) -> Result<Option<(Item, &'a [u8])>> {
        let Some(item) = node.get("$array") else { return Ok(None) };
        let item = item.choice(&[("f32", Item::F32), ("u32", Item::U32), ("u8", Item::U8)])?;
        let (offset, length): (usize, usize) = (node.need("offset")?.read()?, node.need("length")?.read()?);
        let bytes = self.bytes.get(offset..).and_then(|rest| rest.get(..length));
        self.taken += length as u64;
        at_most("bytes in a pack's arrays", self.taken, MOST_BYTES).map_err(|error| node.blame(error))?;
        bytes.map(|bytes| Some((item, bytes))).ok_or_else(|| node.invalid("a list of numbers"))
    }

    /// Numbers that are flat, or in lists.
    fn numbers(&mut self, node: &Node) -> Result<Vec<f64>> {
        let Some((item, bytes)) = self.typed(node)? else {
            let groups = node.items()?.iter();
            let items =
                groups.flat_map(|it| if it.scalar().is_some() { std::slice::from_ref(it) } else { it.children() });
            return items.map(Node::read).collect();
        };
        let words = bytes.as_chunks().0.iter().copied();
        Ok(match item {
            Item::F32 => words.map(|word| f32::from_le_bytes(word).into()).collect(),
            Item::U32 => words.map(|word| u32::from_le_bytes(word).into()).collect(),
            Item::U8 => bytes.iter().map(|&byte| byte.into()).collect(),
        })
    }

    /// A member that may be absent, as values that are each made of `f32`s.
    pub fn floats<T: Pod>(&mut self, owner: &Node, key: &str) -> Result<Vec<T>> {
        let Some(node) = owner.get(key) else { return Ok(Vec::new()) };
        let floats: Vec<_> = self.numbers(node)?.into_iter().map(|number| number as f32).collect();
        let width = size_of::<T>() / 4;
        if let Some(at) = floats.iter().position(|number| !number.is_finite()) {
            return Err(crate::refuse(node, "finite numbers", format!("{} at position {at}", floats[at])));
        }
        if !floats.len().is_multiple_of(width) {
            return Err(crate::refuse(
                node,
                &format!("{width} numbers for each item"),
                format!("{} in all", floats.len()),
            ));
        }
        Ok(bytemuck::pod_collect_to_vec(&floats))
    }

    /// Whole numbers from 0 to `most`.
    pub fn wholes(&mut self, node: &Node, most: u32) -> Result<Vec<u32>> {
        let whole = |number: f64| {
            let fits = f64::from(number as u32) == number && number as u32 <= most;
            let refusal = || crate::refuse(node, &format!("whole numbers from 0 to {most}"), number.to_string());
            fits.then_some(number as u32).ok_or_else(refusal)
        };
        self.numbers(node)?.into_iter().map(whole).collect()
    }
}
