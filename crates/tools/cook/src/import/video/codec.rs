//! What the first bytes of a codec's packets say.
//!
//! Invariant: a key is a packet that nothing before it is needed after. One that a container merely calls so, as in an
//! open group of pictures, is not.

use symphonia::core::{
    codecs::{CodecParameters, video::well_known as ids},
    formats::Track,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Codec {
    H264,
    Hevc,
    Vp8,
    Vp9,
    Av1,
}

/// What a container says of its track of pictures.
#[derive(Clone, Copy)]
pub struct Pictures<'a> {
    pub track: u32,
    pub codec: Codec,
    pub setup: &'a [u8],
    pub size: [u32; 2],
}

impl<'a> Pictures<'a> {
    pub fn of(track: &'a Track) -> Option<Self> {
        let Some(CodecParameters::Video(parameters)) = &track.codec_params else { return None };
        let codec = match parameters.codec {
            ids::CODEC_ID_H264 => Codec::H264,
            ids::CODEC_ID_HEVC => Codec::Hevc,
            ids::CODEC_ID_VP8 => Codec::Vp8,
            ids::CODEC_ID_VP9 => Codec::Vp9,
            ids::CODEC_ID_AV1 => Codec::Av1,
            _ => return None,
        };
        let setup = parameters.extra_data.first().map_or(&[][..], |extra| &extra.data[..]);
        let size = [parameters.width, parameters.height].map(|side| u32::from(side.unwrap_or(0)));
        Some(Self { track: track.id, codec, setup, size })
    }
}

impl Codec {
    /// Its name in WebCodecs, given its setup and its first packet.
    pub fn name(self, setup: &[u8], first: &[u8]) -> Option<String> {
        Some(match (self, setup) {
            (Self::H264, [_, profile, constraints, level, _, _, ..]) => {
                format!("avc1.{profile:02x}{constraints:02x}{level:02x}")
            }
            (Self::Hevc, &[_, profile, a, b, c, d, constraints, _, _, _, _, _, level, ..]) if setup.len() > 22 => {
                let tier = if profile & 0x20 == 0 { 'L' } else { 'H' };
                let compatible = u32::from_be_bytes([a, b, c, d]).reverse_bits();
                format!("hvc1.{}.{compatible:X}.{tier}{level}.{constraints:X}", profile & 0x1f)
            }
            (Self::Vp8, _) => "vp8".into(),
            (Self::Vp9, _) => {
                let profile = vp9_profile(*first.first()?);
                format!("vp09.{profile:02}.41.{:02}", if profile < 2 { 8 } else { 10 })
            }
            (Self::Av1, [_, profile, flags, ..]) => {
                let (tier, depth) =
                    (if flags & 0x80 == 0 { 'M' } else { 'H' }, [8, 8, 10, 12][usize::from(flags >> 5 & 3)]);
                format!("av01.{}.{:02}{tier}.{depth:02}", profile >> 5, profile & 0x1f)
            }
            _ => return None,
        })
    }

    /// Whether a packet yields a picture. Only VP8 has packets of its own for what later ones refer to.
    pub fn is_shown(self, packet: &[u8]) -> bool {
        self != Self::Vp8 || packet.first().is_some_and(|first| first & 0x10 != 0)
    }

    pub fn is_key(self, setup: &[u8], packet: &[u8]) -> bool {
        let Some(&first) = packet.first() else { return false };
        match self {
            Self::H264 => units(setup.get(4), packet).any(|head| head & 0x1f == 5),
            Self::Hevc => units(setup.get(21), packet).any(|head| matches!(head >> 1 & 0x3f, 19 | 20)),
            Self::Vp8 => first & 1 == 0,
            // It neither shows an earlier picture again, nor refers to one.
            Self::Vp9 => first & (if vp9_profile(first) == 3 { 0x06 } else { 0x0c }) == 0,
            Self::Av1 => is_av1_key(packet).unwrap_or(false),
        }
    }
}

fn vp9_profile(first: u8) -> u8 {
    (first >> 5 & 1) | (first >> 3 & 2)
}

/// The first byte of each NAL unit. The low bits of `sizing` give the width of the length before each.
fn units<'a>(sizing: Option<&u8>, mut rest: &'a [u8]) -> impl Iterator<Item = u8> + use<'a> {
    let width = sizing.map_or(4, |sizing| usize::from(sizing & 3) + 1);
    std::iter::from_fn(move || {
        let (length, after) = rest.split_at_checked(width)?;
        let unit;
        (unit, rest) = after.split_at_checked(length.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))?;
        unit.first().copied()
    })
}

/// Whether it has a sequence header, and then a key frame that is shown.
fn is_av1_key(mut rest: &[u8]) -> Option<bool> {
    let mut has_sequence = false;
    loop {
        let head = *rest.first()?;
        rest = rest.get(1 + usize::from(head >> 2 & 1)..)?;
        let mut length = rest.len();
        if head & 2 != 0 {
            let digits;
            (digits, rest) = rest.split_at(rest.iter().take(5).position(|digit| digit & 0x80 == 0)? + 1);
            length = digits.iter().rfold(0, |sum, &digit| sum << 7 | usize::from(digit & 0x7f));
        }
        match head >> 3 & 15 {
            1 => has_sequence = true,
            3 | 6 => return Some(has_sequence && rest.first()? >> 4 == 1),
            _ => {}
        }
        rest = rest.get(length..)?;
    }
}
