//! A tape's own picture, and pictures of its other textures.

use oriel_core::{Result, Value, codes, json};
use oriel_gpu::{
    TextureFormat,
    tape::{Contents, Replay, Texels, Texture},
};
use pollster::block_on;

use crate::{Tape, number};

/// Four bytes to a pixel, top row first, encoded for a display and then premultiplied.
pub struct Image {
    /// Its width and height.
    pub size: [u32; 2],
    /// Its pixels.
    pub rgba: Vec<u8>,
}

/// The ends of the finite values in each channel of some texels.
pub struct Range {
    channels: usize,
    least: [f64; 4],
    most: [f64; 4],
    pub not_finite: u64,
}

pub fn channels(texture: &Texture) -> usize {
    if texture.format.0.has_depth_aspect() { 1 } else { texture.format.0.components().into() }
}

pub fn byte(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

impl Range {
    pub fn new(texture: &Texture) -> Self {
        Self { channels: channels(texture), least: [f64::INFINITY; 4], most: [f64::NEG_INFINITY; 4], not_finite: 0 }
    }

    pub fn take(&mut self, texels: &Texels) {
        for texel in texels.values() {
            self.not_finite += u64::from(!texel.iter().all(|value| value.is_finite()));
            for (channel, value) in texel.into_iter().enumerate().filter(|(_, value)| value.is_finite()) {
                self.least[channel] = self.least[channel].min(value);
                self.most[channel] = self.most[channel].max(value);
            }
        }
    }

    /// Null for a channel with no finite value.
    pub fn ends(&self) -> [Value; 2] {
        [self.least, self.most]
            .map(|end| end[..self.channels].iter().map(|&it| it.is_finite().then(|| number(it))).collect())
    }
}

/// An opaque picture of any texels. One channel is grey, and what is not finite is magenta.
pub fn image(texture: &Texture, size: [u32; 2], texels: &Texels) -> Image {
    let (format, mut range) = (texture.format.0, Range::new(texture));
    range.take(texels);
    let is_stretched = format.has_depth_aspect() || texels.are_whole() || format == TextureFormat::R32Float;
    let is_encoded = matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm);
    let shown = |channel: usize, value: f64| match value {
        _ if is_stretched => (value - range.least[channel]) / (range.most[channel] - range.least[channel]),
        _ if is_encoded => value,
        ..0.003_130_8 => value * 12.92,
        _ => 1.055 * value.powf(1.0 / 2.4) - 0.055,
    };
    let pixels = texels.values().flat_map(|texel| {
        let [r, g, b] = if range.channels == 1 { [0; 3] } else { [0, 1, 2] }.map(|it| byte(shown(it, texel[it])));
        if texel.iter().all(|value| value.is_finite()) { [r, g, b, 255] } else { [255, 0, 255, 255] }
    });
    Image { size, rgba: pixels.collect() }
}

impl Tape {
    /// The texture that shows its frame.
    pub(crate) fn shown(&self) -> Result<(usize, &Texture)> {
        let (place, _) = self.head.frame.picture.ok_or(codes::NoPicture {})?;
        Ok((place, &self.head.frame.textures[place]))
    }

    /// The bytes of a left, top, width and height of that.
    pub(crate) fn read_shown(&self, replay: &Replay, rect: [u32; 4]) -> Result<Vec<u8>> {
        Ok(block_on(replay.texels(self.shown()?.0, 0, 0, rect))?.values().flatten().map(byte).collect())
    }

    /// Runs all of it on a fresh device. Gives the picture, and how that compares with the one that was recorded.
    pub fn replay(&self) -> Result<(Value, Image)> {
        let (size @ [width, height], replay) = (self.shown()?.1.size, self.start()?);
        self.head.frame.commands.iter().for_each(|command| replay.perform(command));
        let rgba = self.read_shown(&replay, [0, 0, width, height])?;
        let mut reply = json!({ "width": width, "height": height, "adapter": replay.adapter(), "difference": self.difference(&rgba) });
        self.head.tell_left_out(&mut reply);
        Ok((reply, Image { size, rgba }))
    }

    fn difference(&self, rgba: &[u8]) -> Option<Value> {
        let (place, Contents::Kept(span)) = self.head.frame.picture? else { return None };
        let texture = &self.head.frame.textures[place];
        let level = texture.levels().next().filter(|_| texture.format.0 == TextureFormat::Rgba8Unorm)?;
        let rows = span.of(&self.contents).chunks(level.stride as usize);
        let recorded = rows.flat_map(|row| row.as_chunks::<4>().0.iter().take(texture.size[0] as usize));
        let (mut pixels, mut most, mut sum) = (0u64, 0, 0u64);
        for (recorded, replayed) in recorded.zip(rgba.as_chunks::<4>().0).filter(|(one, other)| one != other) {
            let apart = [0, 1, 2, 3].map(|channel| recorded[channel].abs_diff(replayed[channel]));
            (pixels, most) = (pixels + 1, apart.into_iter().fold(most, u8::max));
            sum += apart.into_iter().map(u64::from).sum::<u64>();
        }
        Some(json!({ "pixels": pixels, "most": most, "mean": number(sum as f64 / rgba.len() as f64) }))
    }
}
