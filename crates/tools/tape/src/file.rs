//! A tape's file: a version, then records that each follow from the one before by their digests.
//!
//! Invariant: a file under a tape's own name is whole. Until then it is a draft beside it, of which every record that
//! passes its check can be kept.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek, Write},
    path::{Path, PathBuf},
};

use blake3::Hash;
use oriel_core::{Error, Result, at_most, codes, file_error};
use oriel_gpu::tape::{CHUNK_BYTES, MOST_BYTES};

use crate::{Head, Tape};

const MAGIC: &[u8; 8] = b"ORIELTAP";
const FORMAT: u32 = 1;
const MOST_HEAD_BYTES: usize = 256 << 20;

/// A tape that is being written.
pub struct Draft {
    /// Its first record.
    pub head: Head,
    /// How many chunks it has so far.
    pub received: u64,
    path: PathBuf,
    file: File,
    digest: Hash,
}

struct Records<'a> {
    path: &'a Path,
    from: BufReader<File>,
    digest: Hash,
}

impl Head {
    /// How many chunks its contents take.
    pub fn chunks(&self) -> u64 {
        self.frame.bytes.div_ceil(CHUNK_BYTES)
    }

    /// The length of one.
    pub fn chunk_bytes(&self, chunk: u64) -> usize {
        (self.frame.bytes - chunk * CHUNK_BYTES).min(CHUNK_BYTES) as usize
    }
}

impl Tape {
    /// Reads a file, and checks all of it.
    pub fn open(path: &Path) -> Result<Self> {
        let (mut records, head) =
            Records::open(path).map_err(|error| match draft_of(path).exists() && !path.exists() {
                true => error.with_hint("its capture is not complete: go on with `oriel capture --resume`"),
                false => error,
            })?;
        let mut contents = Vec::new();
        for chunk in 0..head.chunks() {
            contents.append(&mut records.chunk(&head, chunk)?);
        }
        match records.from.read(&mut [0]).map_err(|error| file_error(path.display(), &error))? {
            0 => Ok(Self { head, contents }),
            _ => Err(malformed(path, "it goes on after its last chunk")),
        }
    }
}

impl<'a> Records<'a> {
    fn open(path: &'a Path) -> Result<(Self, Head)> {
        let from = BufReader::new(File::open(path).map_err(|error| file_error(path.display(), &error))?);
        let mut records = Self { path, from, digest: blake3::hash(&[]) };
        let opening = records.take(12, "its opening")?;
        let version = opening.strip_prefix(MAGIC).and_then(|version| version.try_into().ok()).map(u32::from_le_bytes);
        match version {
            Some(FORMAT) => records.digest = blake3::hash(&opening),
            Some(found @ 1..) => {
                let too_new = codes::FormatTooNew { format: "tape".into(), found: found.into(), newest: FORMAT.into() };
                return Err(Error::from(too_new).in_file(path.display()));
            }
            _ => return Err(malformed(path, "it does not start as a tape does")),
        }
        let head = records.next(MOST_HEAD_BYTES, "its first record")?;
        let head: Head = serde_json::from_slice(&head).map_err(|error| malformed(path, &error.to_string()))?;
        // What a frame writes, and its picture, come on top of what its resources held.
        at_most("bytes in a tape", head.frame.bytes, 2 * MOST_BYTES).map_err(|error| error.in_file(path.display()))?;
        head.frame.check().map_err(|reason| malformed(path, &reason))?;
        Ok((records, head))
    }

    fn take(&mut self, length: u32, what: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (&mut self.from)
            .take(length.into())
            .read_to_end(&mut bytes)
            .map_err(|error| file_error(self.path.display(), &error))?;
        if bytes.len() == length as usize {
            Ok(bytes)
        } else {
            Err(malformed(self.path, &format!("it ends inside {what}")))
        }
    }

    fn next(&mut self, most: usize, what: &str) -> Result<Vec<u8>> {
        let lead = self.take(36, what)?;
        let (length, digest) = lead.split_first_chunk().expect("it has 36 bytes");
        let stored = self.take(u32::from_le_bytes(*length), what)?;
        let found = chained(self.digest, &stored);
        if found.as_bytes() != digest {
            return Err(malformed(self.path, &format!("{what} does not match its digest")));
        }
        let bytes = miniz_oxide::inflate::decompress_to_vec_with_limit(&stored, most)
            .map_err(|_| malformed(self.path, &format!("{what} does not inflate to {most} bytes or fewer")))?;
        self.digest = found;
        Ok(bytes)
    }

    fn chunk(&mut self, head: &Head, chunk: u64) -> Result<Vec<u8>> {
        let (length, what) = (head.chunk_bytes(chunk), format!("chunk {chunk}"));
        let bytes = self.next(length, &what)?;
        if bytes.len() == length { Ok(bytes) } else { Err(malformed(self.path, &format!("{what} is too short"))) }
    }
}

impl Draft {
    /// Starts the draft of the tape at `path`, and makes the folders above it.
    pub fn create(path: &Path, head: Head) -> Result<Self> {
        let opening = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
        let start = || -> io::Result<File> {
            path.parent().map(fs::create_dir_all).transpose()?;
            let mut file = File::create(draft_of(path))?;
            file.write_all(&opening).map(|()| file)
        };
        let file = start().map_err(|error| file_error(path.display(), &error))?;
        let first = serde_json::to_vec(&head).expect("it was read from JSON");
        let mut draft = Self { head, received: 0, path: path.into(), file, digest: blake3::hash(&opening) };
        draft.write(&first).map(|()| draft)
    }

    /// Opens that draft again, without its first damaged chunk and what follows.
    pub fn resume(path: &Path) -> Result<Self> {
        let part = draft_of(path);
        let failed = |error| file_error(part.display(), &error);
        let (mut records, head) = Records::open(&part)?;
        let (mut received, mut end, mut digest) = (0, records.from.stream_position().map_err(failed)?, records.digest);
        while received < head.chunks() && records.chunk(&head, received).is_ok() {
            (received, end, digest) = (received + 1, records.from.stream_position().map_err(failed)?, records.digest);
        }
        let cut = File::options().write(true).open(&part).and_then(|file| file.set_len(end));
        let file = cut.and_then(|()| File::options().append(true).open(&part)).map_err(failed)?;
        Ok(Self { head, received, path: path.into(), file, digest })
    }

    /// Removes that draft, and says whether there was one.
    pub fn discard(path: &Path) -> Result<bool> {
        match fs::remove_file(draft_of(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true).map_err(|error| file_error(path.display(), &error)),
        }
    }

    /// Adds the next chunk.
    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        self.write(chunk).map(|()| self.received += 1)
    }

    /// Gives it the tape's own name, if it has every chunk. Says whether it had.
    pub fn finish(self) -> Result<bool> {
        let (is_whole, path) = (self.received == self.head.chunks(), self.path);
        drop(self.file);
        if is_whole {
            fs::rename(draft_of(&path), &path).map_err(|error| file_error(path.display(), &error))?;
        }
        Ok(is_whole)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let stored = miniz_oxide::deflate::compress_to_vec(bytes, 1);
        self.digest = chained(self.digest, &stored);
        let record = [&(stored.len() as u32).to_le_bytes()[..], self.digest.as_bytes(), &stored].concat();
        self.file.write_all(&record).map_err(|error| file_error(self.path.display(), &error))
    }
}

fn chained(before: Hash, stored: &[u8]) -> Hash {
    blake3::Hasher::new().update(before.as_bytes()).update(stored).finalize()
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_added_extension("part")
}

fn malformed(path: &Path, reason: &str) -> Error {
    let error = Error::from(codes::FileMalformed { format: "tape".into(), reason: reason.into() });
    error.with_hint("copy it again, or take another with `oriel capture`").in_file(path.display())
}
