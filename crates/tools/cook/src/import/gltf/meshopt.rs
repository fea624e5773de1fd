//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.
//!
//! The library's safe functions take the stride as a type, and here it is data, so its C functions are called.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

use meshopt::ffi;
use oriel_core::Result;

use super::fault;
use crate::{Node, import::Import};

type Decode = unsafe extern "C" fn(*mut c_void, usize, usize, *const u8, usize) -> c_int;
type Filter = unsafe extern "C" fn(*mut c_void, usize, usize);

/// No stream unpacks to more than this many times its length.
const BEST_RATIO: usize = 2048;

/// Decodes the buffer view that `packed` describes.
pub fn unpack(import: &mut Import, packed: &Node, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride): (usize, usize) = (packed.need("count")?.read()?, packed.need("byteStride")?.within(1..=256)?);
    let (words, of_index, of_four) = (stride.is_multiple_of(4), stride == 2 || stride == 4, stride == 4 || stride == 8);
    let (decode, decodes) = packed.need("mode")?.choice(&[
        ("ATTRIBUTES", (ffi::meshopt_decodeVertexBuffer as Decode, words)),
        ("TRIANGLES", (ffi::meshopt_decodeIndexBuffer, of_index && count.is_multiple_of(3))),
        ("INDICES", (ffi::meshopt_decodeIndexSequence, of_index)),
    ])?;
    let filters = [
        ("NONE", (None, true)),
        ("OCTAHEDRAL", (Some(ffi::meshopt_decodeFilterOct as Filter), of_four)),
        ("QUATERNION", (Some(ffi::meshopt_decodeFilterQuat), stride == 8)),
        ("EXPONENTIAL", (Some(ffi::meshopt_decodeFilterExp), words)),
        ("COLOR", (Some(ffi::meshopt_decodeFilterColor), of_four)),
    ];
    let (filter, filters) = packed.get("filter").map_or(Ok((None, true)), |filter| filter.choice(&filters))?;
    let length = count.saturating_mul(stride);
    if !decodes || !filters || length / BEST_RATIO > bytes.len() {
        return Err(fault(packed, format!("meshopt data of this kind cannot hold {count} items of {stride} bytes")));
    }
    import.spend(length as u64)?;
    let mut unpacked = vec![0u32; length.div_ceil(4)];
    // SAFETY: `unpacked` holds `count * stride` bytes and is aligned for 32-bit items. The count and the stride meet
    // the chosen decoder's preconditions, checked above. It reads only the slice given, and is made for untrusted data.
    let status = unsafe { decode(unpacked.as_mut_ptr().cast(), count, stride, bytes.as_ptr(), bytes.len()) };
    if status != 0 {
        return Err(fault(packed, "the meshopt data is damaged or cut short"));
    }
    if let Some(filter) = filter {
        // SAFETY: the same buffer, with a stride that was checked for this filter.
        unsafe { filter(unpacked.as_mut_ptr().cast(), count, stride) };
    }
    Ok(bytemuck::cast_slice(&unpacked)[..length].to_vec())
}
