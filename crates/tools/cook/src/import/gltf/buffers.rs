//! The bytes behind a glTF file: the GLB container, buffers, their views, and URIs.

use std::{borrow::Cow, collections::BTreeMap};

use oriel_core::Result;

use super::{Document, FORMAT, extension, fault, meshopt, position};
use crate::{
    Node,
    import::{Import, base64, malformed, missing, unsupported},
};

/// The JSON of a file, and its binary chunk if it is a GLB that has one.
pub fn open_container(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let short = |end: usize| malformed("GLB", format!("it ends at byte {}, but should reach byte {end}", bytes.len()));
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| short(at + 4));
        word.map(|word| u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(unsupported(FORMAT, format!("version {version}")));
    }
    let (mut at, mut text, mut binary) = (12, None, None);
    while at < length {
        let end = at + 8 + word(at)?;
        let chunk = bytes.get(at + 8..end).ok_or_else(|| short(end.max(length)))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at = end;
    }
    let text = text.ok_or_else(|| malformed("GLB", "it has no JSON chunk at byte 12"))?;
    // Some exporters pad with zeros instead of spaces.
    Ok((&text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)], binary))
}

/// The bytes that a URI holds or names. None if it names a file that is missing.
pub fn read_uri(import: &mut Import, uri: &Node) -> Result<Option<Vec<u8>>> {
    let text: &str = uri.read()?;
    let Some((kind, data)) = text.strip_prefix("data:").and_then(|rest| rest.split_once(',')) else {
        return import.read(text).map_err(|error| uri.blame(error));
    };
    let data = Cow::from(percent_encoding::percent_decode_str(data));
    if !kind.ends_with(";base64") {
        return Ok(Some(data.into_owned()));
    }
    base64(&data).map(Some).map_err(|error| uri.blame(error))
}

fn compression(node: &Node) -> Option<&Node> {
    extension(node, "KHR_meshopt_compression").or(extension(node, "EXT_meshopt_compression"))
}

/// Every buffer of a file.
pub struct Buffers<'a> {
    buffers: Vec<Cow<'a, [u8]>>,
    /// The views that were compressed, by index.
    unpacked: BTreeMap<usize, Vec<u8>>,
}

impl<'a> Buffers<'a> {
    pub fn load(import: &mut Import, root: &Node, mut binary: Option<&'a [u8]>) -> Result<Self> {
        let mut buffers = Vec::new();
        let is_packed = root.list("bufferViews")?.iter().any(|view| compression(view).is_some());
        for buffer in root.list("buffers")? {
            // A buffer that only stands in for compressed views need not say so.
            let is_placeholder = is_packed && binary.is_none() && buffer.get("uri").is_none();
            let is_fallback = compression(buffer).map(|packed| packed.or("fallback", false)).transpose()? == Some(true);
            if is_placeholder || is_fallback {
                buffers.push(Cow::default());
                continue;
            }
            let (bytes, name): (Cow<[u8]>, &str) = match buffer.get("uri") {
                Some(uri) => {
                    let name = uri.read()?;
                    (read_uri(import, uri)?.ok_or_else(|| uri.blame(missing(name)))?.into(), name)
                }
                None => {
                    (binary.take().ok_or_else(|| fault(buffer, "a buffer has no `uri`"))?.into(), "the binary chunk")
                }
            };
            let length: usize = buffer.need("byteLength")?.read()?;
            if bytes.len() < length {
                let name = if name.starts_with("data:") { "the data URI" } else { name };
                return Err(fault(buffer, format!("{name} ends at byte {}, but should have {length}", bytes.len())));
            }
            buffers.push(bytes);
        }
        let mut all = Self { buffers, unpacked: BTreeMap::new() };
        for (index, view) in root.list("bufferViews")?.iter().enumerate() {
            if let Some(packed) = compression(view) {
                let bytes = meshopt::unpack(import, packed, all.range(packed)?)?;
                all.unpacked.insert(index, bytes);
            }
        }
        Ok(all)
    }

    /// The bytes that an object's `buffer`, `byteOffset` and `byteLength` describe.
    fn range(&self, view: &Node) -> Result<&[u8]> {
        let buffer = &self.buffers[position(&self.buffers, view.need("buffer")?)?];
        let (offset, length): (usize, usize) = (view.or("byteOffset", 0)?, view.need("byteLength")?.read()?);
        buffer.get(offset..offset + length).ok_or_else(|| {
            fault(view, format!("a buffer view ends at byte {}, but its buffer has {}", offset + length, buffer.len()))
        })
    }
}

impl Document<'_> {
    /// The bytes of the buffer view at `index`, and its stride if it has one.
    pub(super) fn view(&self, index: &Node) -> Result<(&[u8], Option<usize>)> {
        let view = self.follow("bufferViews", index)?;
        let unpacked = self.buffers.unpacked.get(&index.read()?);
        Ok((
            unpacked.map_or_else(|| self.buffers.range(view), |bytes| Ok(bytes))?,
            view.optional("byteStride")?.filter(|&stride| stride > 0),
        ))
    }
}
