//! The byte form of values, behind hashes and snapshots.
//!
//! Invariant: the bytes do not depend on the platform. Numbers are little-endian, and lengths take 32 bits.

use bytemuck::Pod;

const _: () = assert!(cfg!(target_endian = "little"));

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
    /// Whether all NaNs are written alike. Platforms disagree on their bits.
    pub canonical: bool,
}

impl Writer {
    pub fn put<T: Pod>(&mut self, value: T) {
        self.bytes.extend_from_slice(bytemuck::bytes_of(&value));
    }

    pub fn count(&mut self, count: usize) {
        self.put(u32::try_from(count).expect("fewer than 2^32 items"));
    }

    pub fn list<T: Pod>(&mut self, items: &[T]) {
        self.count(items.len());
        self.bytes.extend_from_slice(bytemuck::cast_slice(items));
    }

    /// Writes what `write` does, as a list of bytes.
    pub fn sized<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        self.put(0u32);
        let start = self.bytes.len();
        let result = write(self);
        let size = u32::try_from(self.bytes.len() - start).expect("a column under 4 GiB");
        self.bytes[start - 4..start].copy_from_slice(&size.to_le_bytes());
        result
    }

    pub fn text(&mut self, text: &str) {
        self.list(text.as_bytes());
    }
}

/// Every read gives `None` if the bytes run out or make no sense.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn get<T: Pod>(&mut self) -> Option<T> {
        self.take(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// A number of items that take a byte or more each, so a damaged one cannot ask for much memory.
    pub fn count(&mut self) -> Option<usize> {
        self.get::<u32>().map(|count| count as usize).filter(|&count| count <= self.0.len())
    }

    /// The bytes of a list of `T`, which may not be aligned.
    pub fn list<T: Pod>(&mut self) -> Option<&'a [u8]> {
        let count = self.count()?;
        self.take(count.checked_mul(size_of::<T>())?)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.list::<u8>()?).ok()
    }
}
