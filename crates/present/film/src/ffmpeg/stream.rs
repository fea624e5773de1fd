//! Writes a video's packets in a form that needs no index, and so has no end.

use std::io::{self, BufWriter, Write};

use oriel_assets::Video;

const START_CODE: [u8; 4] = [0, 0, 0, 1];

#[derive(Clone, Copy)]
pub enum Stream {
    H264,
    Hevc,
    /// With its codec's four letters.
    Ivf(&'static [u8; 4]),
}

impl Stream {
    pub fn of(video: &Video) -> Self {
        match video.codec.split('.').next() {
            Some("avc1") => Self::H264,
            Some("hvc1") => Self::Hevc,
            Some("vp8") => Self::Ivf(b"VP80"),
            Some("vp09") => Self::Ivf(b"VP90"),
            _ => Self::Ivf(b"AV01"),
        }
    }

    /// What ffmpeg calls it.
    pub fn format(self) -> &'static str {
        match self {
            Self::H264 => "h264",
            Self::Hevc => "hevc",
            Self::Ivf(_) => "ivf",
        }
    }

    /// Writes from a key packet on, round and round, until `to` fails.
    pub fn write(self, video: &Video, key: usize, to: impl Write) -> io::Result<()> {
        let (mut to, packets) = (BufWriter::new(to), video.packets.iter().cycle().skip(key));
        if let Self::Ivf(letters) = self {
            let size = video.height << 16 | video.width;
            to.write_all(
                &[&b"DKIF\0\0\x20\0"[..], letters, &[size, 25, 1, 0, 0].map(u32::to_le_bytes).concat()].concat(),
            )?;
            for (number, packet) in (0u64..).zip(packets) {
                to.write_all(&packet.length.to_le_bytes())?;
                to.write_all(&number.to_le_bytes())?;
                to.write_all(video.bytes(packet))?;
            }
            return Ok(());
        }
        let (width, sets) = self.parameter_sets(&video.setup).ok_or(io::ErrorKind::InvalidData)?;
        for packet in packets {
            let mut rest = video.bytes(packet);
            let mut units = if packet.key != 0 { sets.clone() } else { Vec::new() };
            units.extend(std::iter::from_fn(|| take_unit(&mut rest, width)));
            if units.is_empty() {
                return Err(io::ErrorKind::InvalidData.into());
            }
            units.iter().try_for_each(|unit| to.write_all(&START_CODE).and_then(|()| to.write_all(unit)))?;
        }
        Ok(())
    }

    /// From an `avcC` or an `hvcC`: the width of the length before each NAL unit, and the units that a key needs.
    fn parameter_sets(self, setup: &[u8]) -> Option<(usize, Vec<&[u8]>)> {
        let is_hevc = matches!(self, Self::Hevc);
        let (mut rest, mut sets) = (setup.get(if is_hevc { 21 } else { 4 }..)?, Vec::new());
        let width = (take_number(&mut rest, 1)? & 3) + 1;
        for list in 0..if is_hevc { take_number(&mut rest, 1)? } else { 2 } {
            let count = match list {
                _ if is_hevc => take_number(&mut rest, 3)? & 0xffff,
                0 => take_number(&mut rest, 1)? & 0x1f,
                _ => take_number(&mut rest, 1)?,
            };
            for _ in 0..count {
                sets.push(take_unit(&mut rest, 2)?);
            }
        }
        Some((width, sets))
    }
}

fn take_number(rest: &mut &[u8], width: usize) -> Option<usize> {
    Some(rest.split_off(..width)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

fn take_unit<'a>(rest: &mut &'a [u8], width: usize) -> Option<&'a [u8]> {
    let length = take_number(rest, width)?;
    rest.split_off(..length)
}
