//! The container: a header, then named channels.
//!
//! Invariant: each channel's bytes start at a multiple of 8, so rows are read in place.

use std::{borrow::Cow, marker::PhantomData};

use bytemuck::Pod;
use oriel_core::{Error, Result, codes};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

const MAGIC: &[u8; 8] = b"ORIELF\x01\0";
const HEADER: Channel<Header> = Channel::new("header");

/// What every frame says of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// One more than the last frame's.
    pub frame: u64,
    /// Whether it describes everything, and replaces all that came before.
    pub baseline: bool,
    /// Whether it must be drawn whole: the renderer waits for its assets and keeps its picture for reading back.
    pub exact: bool,
    /// The picture's width and height in pixels.
    pub size: [u32; 2],
}

/// The name of a channel that holds one value. A frame without it leaves that value as it was.
pub struct Channel<T>(&'static str, PhantomData<T>);

/// The name of a channel that holds plain rows, for what changes in bulk.
pub struct Rows<T>(&'static str, PhantomData<T>);

impl<T> Channel<T> {
    /// Declares a channel.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// Its name in a frame.
    pub const fn name(&self) -> &'static str {
        self.0
    }
}

impl<T> Rows<T> {
    /// Declares a channel of rows.
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    /// Its name in a frame.
    pub const fn name(&self) -> &'static str {
        self.0
    }
}

/// Builds one frame.
pub struct FrameWriter(Vec<u8>);

impl FrameWriter {
    /// Starts a frame in a recycled buffer.
    pub fn new(mut buffer: Vec<u8>, header: Header) -> Self {
        buffer.clear();
        buffer.extend(MAGIC);
        let mut writer = Self(buffer);
        writer.value(HEADER, &header);
        writer
    }

    /// Writes a channel's value.
    pub fn value<T: Serialize>(&mut self, channel: Channel<T>, value: &T) {
        self.channel(channel.0, |bytes| {
            *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("channels hold plain data");
        });
    }

    /// Writes a channel's rows, unless there are none.
    pub fn rows<T: Pod>(&mut self, channel: Rows<T>, rows: &[T]) {
        if !rows.is_empty() {
            self.channel(channel.0, |bytes| bytes.extend_from_slice(bytemuck::cast_slice(rows)));
        }
    }

    /// Writes a channel's rows from several lists, unless there are no lists.
    pub fn joined_rows<'a, T: Pod>(&mut self, channel: Rows<T>, lists: impl ExactSizeIterator<Item = &'a [T]>) {
        if lists.len() > 0 {
            self.channel(channel.0, |bytes| lists.for_each(|rows| bytes.extend_from_slice(bytemuck::cast_slice(rows))));
        }
    }

    /// The frame's bytes.
    pub fn finish(self) -> Vec<u8> {
        self.0
    }

    fn channel(&mut self, name: &str, write: impl FnOnce(&mut Vec<u8>)) {
        self.piece(|bytes| bytes.extend(name.as_bytes()));
        self.piece(write);
    }

    /// Writes a length, then the bytes, then padding.
    fn piece(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.0.len() + 8;
        self.0.resize(start, 0);
        write(&mut self.0);
        let end = self.0.len();
        self.0[start - 8..start].copy_from_slice(&((end - start) as u64).to_le_bytes());
        self.0.resize(end.next_multiple_of(8), 0);
    }
}

/// The start of a frame, whose first channel's rows are written where they are sent from, and so are never copied.
#[derive(Default)]
pub struct OpenRows {
    /// Past `end` it keeps an earlier frame's bytes, so that making room writes nothing.
    bytes: Vec<u8>,
    end: usize,
    /// All that comes before the rows.
    head: Vec<u8>,
    /// Where in that the channel starts.
    channel: usize,
}

impl OpenRows {
    /// Starts a frame in a recycled buffer.
    pub fn open(&mut self, buffer: Vec<u8>, header: Header, channel: &str) {
        let mut head = FrameWriter::new(std::mem::take(&mut self.head), header);
        self.channel = head.0.len();
        head.channel(channel, |_| {});
        (self.bytes, self.end) = (buffer, 0);
        self.room(head.0.len()).copy_from_slice(&head.0);
        self.head = head.0;
    }

    /// Appends this many bytes, which the caller must write.
    #[inline]
    pub fn room(&mut self, length: usize) -> &mut [u8] {
        self.end += length;
        if self.end > self.bytes.len() {
            self.grow();
        }
        self.last(length)
    }

    fn grow(&mut self) {
        if self.end > self.bytes.capacity() {
            // Enough for the other channels of a baseline, which doubling would far exceed.
            self.bytes.reserve_exact(self.end + self.end / 4 - self.bytes.len());
        }
        self.bytes.resize(self.end, 0);
    }

    /// The last bytes so far.
    #[inline]
    pub fn last(&mut self, length: usize) -> &mut [u8] {
        &mut self.bytes[self.end - length..self.end]
    }

    /// Takes back the last bytes.
    pub fn take_back(&mut self, length: usize) {
        self.end -= length;
    }

    /// Ends the channel, which is left out if it has no rows.
    pub fn close(&mut self) -> FrameWriter {
        let (mut bytes, start) = (std::mem::take(&mut self.bytes), self.head.len());
        bytes[start - 8..start].copy_from_slice(&((self.end - start) as u64).to_le_bytes());
        bytes.truncate(if self.end == start { self.channel } else { self.end });
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        FrameWriter(bytes)
    }
}

/// One frame, read in place.
pub struct Frame<'a> {
    /// Its header.
    pub header: Header,
    channels: &'a [u8],
}

impl<'a> Frame<'a> {
    /// Checks that `bytes` are a whole frame.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let channels = bytes.strip_prefix(MAGIC).ok_or_else(|| invalid("it does not start as a frame does"))?;
        let mut rest = channels;
        while !rest.is_empty() {
            take_channel(&mut rest).ok_or_else(|| invalid("it ends inside a channel"))?;
        }
        let frame = Self { header: Header::default(), channels };
        Ok(Self { header: frame.value(HEADER)?.ok_or_else(|| invalid("it has no header"))?, channels })
    }

    /// Every channel's name and bytes.
    pub fn channels(&self) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        let mut rest = self.channels;
        std::iter::from_fn(move || take_channel(&mut rest))
    }

    /// A channel's value, if this frame has it.
    pub fn value<T: DeserializeOwned>(&self, channel: Channel<T>) -> Result<Option<T>> {
        let value = self.bytes(channel.0).map(postcard::from_bytes).transpose();
        value.map_err(|error| invalid(&format!("`{}`: {error}", channel.0)))
    }

    /// A channel's rows; none if this frame lacks it. They are copied only if the frame's buffer is misaligned.
    pub fn rows<T: Pod>(&self, channel: Rows<T>) -> Result<Cow<'a, [T]>> {
        let bytes = self.bytes(channel.0).unwrap_or_default();
        if !bytes.len().is_multiple_of(size_of::<T>()) {
            return Err(invalid(&format!("`{}` ends inside a row", channel.0)));
        }
        Ok(bytemuck::try_cast_slice(bytes).map_or_else(|_| bytemuck::pod_collect_to_vec(bytes).into(), Cow::from))
    }

    fn bytes(&self, name: &str) -> Option<&'a [u8]> {
        self.channels().find(|(found, _)| *found == name.as_bytes()).map(|(_, bytes)| bytes)
    }
}

fn take_channel<'a>(rest: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    Some((take_piece(rest)?, take_piece(rest)?))
}

fn take_piece<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, after) = rest.split_first_chunk()?;
    let piece = after.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
    *rest = after.get(piece.len().next_multiple_of(8)..)?;
    Some(piece)
}

#[cold]
fn invalid(reason: &str) -> Error {
    codes::InvalidFrame { reason: reason.into() }.into()
}
