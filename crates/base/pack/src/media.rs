//! A pack's textures and sounds.

use oriel_assets::{Audio, TexelFormat, Texture, TextureShape, texels, written::Node};
use oriel_core::{Result, Value};

use crate::{arrays::Item, checked, contents::Reader, refuse};

impl Reader<'_> {
    pub fn texture(&mut self, node: &Node) -> Result<Texture> {
        node.only("texture", &["width", "height", "texels", "colorSpace", "shape", "layers", "mipmaps"])?;
        let side = |key| node.need(key)?.within(1..=8192);
        let spaces = [("srgb", TexelFormat::Rgba8Srgb), ("linear", TexelFormat::Rgba8)];
        let mut format = node.get("colorSpace").map_or(Ok(spaces[0].1), |space| space.choice(&spaces))?;
        let written = node.need("texels")?;
        let data: Vec<u8> = match self.arrays.typed(written)? {
            Some((Item::U8, bytes)) => bytes.into(),
            Some((Item::F32, _)) => {
                format = TexelFormat::Rgba16Float;
                let floats = self.arrays.floats::<f32>(node, "texels")?;
                floats.into_iter().flat_map(|value| texels::half(value).to_le_bytes()).collect()
            }
            None if written.items()?.first().and_then(Node::scalar).is_some_and(Value::is_string) => {
                written.items()?.iter().map(color).collect::<Result<Vec<_>>>()?.into_flattened()
            }
            _ => self.arrays.wholes(written, 255)?.into_iter().map(|byte| byte as u8).collect(),
        };
        let texture = Texture::new(side("width")?, side("height")?, data).with_format(format);
        let texture = checked(node, texture.with_shape(TextureShape::read(node)?.unwrap_or_default()))?;
        Ok(if node.or("mipmaps", true)? { texture.with_mipmaps() } else { texture })
    }

    /// It is stored as a 16-bit WAV file, so that it plays as any other sound does.
    pub fn sound(&mut self, node: &Node) -> Result<Audio> {
        node.only("sound", &["samples", "sampleRate", "channels"])?;
        let rate: u32 = node.get("sampleRate").map_or(Ok(48_000), |rate| rate.within(3000..=384_000))?;
        let channels: u32 = node.get("channels").map_or(Ok(1), |channels| channels.within(1..=8))?;
        let samples = self.arrays.floats::<f32>(node, "samples")?;
        if samples.is_empty() || !samples.len().is_multiple_of(channels as usize) {
            let wanted = format!("some frames of {channels} samples each");
            return Err(refuse(node.need("samples")?, &wanted, format!("{} samples", samples.len())));
        }
        let (length, frame, mut audio) = (samples.len() as u32 * 2, channels * 2, Audio::default());
        let tag = |name: &[u8; 4]| u32::from_le_bytes(*name);
        let format = [tag(b"fmt "), 16, channels << 16 | 1, rate, rate * frame, 16 << 16 | frame];
        let header = [&[tag(b"RIFF"), length + 36, tag(b"WAVE")][..], &format, &[tag(b"data"), length]].concat();
        let pcm = samples.iter().flat_map(|sample| ((sample.clamp(-1.0, 1.0) * 32767.0).round() as i16).to_le_bytes());
        audio.data = header.into_iter().flat_map(u32::to_le_bytes).chain(pcm).collect();
        (audio.sample_rate, audio.channels, audio.frames) = (rate, channels, (length / frame).into());
        Ok(audio)
    }
}

/// `#rrggbb` or `#rrggbbaa`.
fn color(node: &Node) -> Result<[u8; 4]> {
    let digits = node.read::<&str>()?.strip_prefix('#').filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let rgba = digits.filter(|digits| [6, 8].contains(&digits.len())).map(|digits| format!("{digits:f<8}"));
    let number = rgba.and_then(|digits| u32::from_str_radix(&digits, 16).ok());
    number.map(u32::to_be_bytes).ok_or_else(|| node.invalid("\"#rrggbb\" or \"#rrggbbaa\""))
}
