//! Draws on pictures: labels, strips and plots.

use font8x8::legacy::BASIC_LEGACY;
use oriel_render::Picture;

pub type Color = [u8; 3];

pub const WHITE: Color = [255; 3];
pub const BLACK: Color = [0; 3];
/// Colours that are told apart on both black and white.
pub const PALETTE: [Color; 6] =
    [[230, 60, 50], [40, 160, 60], [50, 110, 240], [220, 150, 0], [180, 70, 200], [0, 170, 180]];
/// The side of a letter.
pub const LETTER: i64 = 8;

/// Whatever falls outside the picture is left out.
pub struct Canvas(pub Picture);

impl Canvas {
    pub fn new(width: u32, height: u32, [r, g, b]: Color) -> Self {
        Self(Picture::new(width, height, [r, g, b, 255].repeat(width as usize * height as usize)))
    }

    fn put(&mut self, x: i64, y: i64, pixel: [u8; 4]) {
        let (width, height) = (i64::from(self.0.width), i64::from(self.0.height));
        if (0..width).contains(&x) && (0..height).contains(&y) {
            self.0.rgba.as_chunks_mut().0[(y * width + x) as usize] = pixel;
        }
    }

    pub fn paste(&mut self, [left, top]: [i64; 2], picture: &Picture) {
        let width = i64::from(picture.width);
        (0..).zip(picture.rgba.as_chunks().0).for_each(|(at, &it)| self.put(left + at % width, top + at / width, it));
    }

    pub fn line(&mut self, [x, y]: [i64; 2], to: [i64; 2], [r, g, b]: Color) {
        let (across, down) = (to[0] - x, to[1] - y);
        let steps = across.abs().max(down.abs()).max(1);
        (0..=steps).for_each(|step| self.put(x + across * step / steps, y + down * step / steps, [r, g, b, 255]));
    }

    /// The outline of a box, given as left, top, width and height.
    pub fn frame(&mut self, [left, top, width, height]: [i64; 4], color: Color) {
        let (right, bottom) = (left + width - 1, top + height - 1);
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
        corners.windows(2).for_each(|side| self.line(side[0], side[1], color));
    }

    /// Writes on a patch of `paper`, from its top left. What is not ASCII becomes `?`.
    pub fn text(&mut self, [left, top]: [i64; 2], text: &str, ink: Color, paper: Color) {
        for (place, letter) in (0..).zip(text.chars()) {
            let glyph = BASIC_LEGACY.get(letter as usize).unwrap_or(&BASIC_LEGACY[usize::from(b'?')]);
            for (y, row) in (0..).zip([&[0], &glyph[..], &[0]].concat()) {
                for x in 0..LETTER {
                    let [r, g, b] = if row >> x & 1 == 1 { ink } else { paper };
                    self.put(left + place * LETTER + x, top + y, [r, g, b, 255]);
                }
            }
        }
    }
}

/// Named lines of points `[tick, value]`, on shared axes.
pub fn plot(series: &[(String, Vec<[f64; 2]>)]) -> Picture {
    const SIZE: [i64; 2] = [720, 400];
    let range = |axis: usize| {
        let all = series.iter().flat_map(|(_, points)| points).map(|point| point[axis]);
        let (least, most) = all.fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)));
        if least < most { [least, most] } else { [least - 1.0, least + 1.0] }
    };
    let ([first, last], [low, high]) = (range(0), range(1));
    let (left, right, top, bottom) = (96, SIZE[0] - 32, 16 + 12 * series.len().min(12) as i64, SIZE[1] - 36);
    let place = |[tick, value]: [f64; 2]| {
        let (across, up) = ((tick - first) / (last - first), (value - low) / (high - low));
        [left + (across * (right - left) as f64).round() as i64, bottom - (up * (bottom - top) as f64).round() as i64]
    };

    let mut canvas = Canvas::new(SIZE[0] as u32, SIZE[1] as u32, WHITE);
    let decimals = (2.0 - (high - low).log10().floor()).clamp(0.0, 7.0) as usize;
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let (tick, value) = ((first + share * (last - first)).round(), low + share * (high - low));
        let ([x, y], labels) = (place([tick, value]), [format!("{tick}"), format!("{value:.decimals$}")]);
        canvas.line([left, y], [right, y], [220; 3]);
        canvas.line([x, top], [x, bottom], [220; 3]);
        canvas.text([x - labels[0].len() as i64 * LETTER / 2, bottom + 6], &labels[0], BLACK, WHITE);
        canvas.text([left - 6 - labels[1].len() as i64 * LETTER, y - 5], &labels[1], BLACK, WHITE);
    }
    canvas.text([(left + right) / 2 - 2 * LETTER, bottom + 20], "tick", BLACK, WHITE);
    for (row, ((name, points), &color)) in (0..).zip(series.iter().zip(PALETTE.iter().cycle())) {
        if row < 12 {
            canvas.text([left, 4 + 12 * row], name, color, WHITE);
        }
        for (&from, &to) in points.iter().zip(points.iter().skip(1).chain(points.last())) {
            let (from, to) = (place(from), place(to));
            canvas.line(from, to, color);
            canvas.line([from[0], from[1] + 1], [to[0], to[1] + 1], color);
        }
    }
    canvas.0
}
