//! Compares a game's picture with one that is kept, as an eye would.
//!
//! The measure is the share of pixels that look different, since a mean would let a small thing vanish unnoticed.

use std::path::Path;

use image::{DynamicImage, RgbImage, RgbaImage};
use oriel_core::{Error, Result, Value, codes, json};
use oriel_native::write_png;
use serde::Deserialize;

use crate::{files, session::Session};

const WIDTH: u32 = 320;
const TOLERANCE: f64 = 0.005;
/// A pixel looks different past either of these, which run from 0 to 1.
const HUE: f32 = 0.04;
const BRIGHTNESS: f32 = 0.06;
/// Where the structure around it has changed by this much, a smaller change of brightness shows.
const STRUCTURE: f32 = 0.2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Asked {
    name: String,
    size: Option<[u32; 2]>,
    tolerance: Option<f64>,
}

pub fn expect(session: &Session, asked: Value, [wide, high]: [u32; 2], update: bool, stem: &Path) -> Result<Value> {
    let misuse = |wanted: String| Error::from(codes::ScriptMisuse { wanted });
    let Asked { name, size, tolerance } =
        serde_json::from_value(asked).map_err(|error| misuse(format!("a picture's name and options: {error}")))?;
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter)) {
        return Err(misuse("a picture's name to be of letters, digits, spaces, `-` and `_`".into()));
    }
    let size = size.unwrap_or([WIDTH, (high * WIDTH / wide).max(1)]);
    let (_, picture) = session.picture(json!({ "size": size }))?;
    let wanted = format!("tests/pictures/{name}.png");
    let file = session.project.root.join(&wanted);

    let now = RgbaImage::from_raw(picture.width, picture.height, picture.rgba.clone()).expect("it has all its pixels");
    let difference = read(&file).map(|kept| difference(&kept, &DynamicImage::from(now).into_rgb8()));
    let tolerance = tolerance.unwrap_or(TOLERANCE);
    match difference {
        // One that still passes is left alone, so that another GPU's rounding makes no change to commit.
        Ok(difference) if difference <= tolerance => Ok(Value::Null),
        _ if update => write_png(&file, &picture).map(|()| Value::Null),
        Ok(difference) => {
            let found = stem.with_added_extension("found.png");
            write_png(&found, &picture)?;
            let (found, difference) = (found.display().to_string(), (difference * 1e4).ceil() / 1e4);
            Err(codes::PictureDiffers { wanted, found, difference, tolerance }.into())
        }
        Err(error) => Err(error.with_hint("run `oriel test --update` to write it, and look at it")),
    }
}

fn read(file: &Path) -> Result<RgbImage> {
    let bytes = std::fs::read(file).map_err(|error| files::failure(file, &error))?;
    let malformed = |error: image::ImageError| codes::FileMalformed { format: "PNG".into(), reason: error.to_string() };
    Ok(image::load_from_memory(&bytes)
        .map_err(|error| Error::from(malformed(error)).in_file(file.display()))?
        .into_rgb8())
}

/// 1 for pictures of two sizes.
fn difference(kept: &RgbImage, now: &RgbImage) -> f64 {
    let Ok(similarity) = image_compare::rgb_hybrid_compare(kept, now) else { return 1.0 };
    let brightness = |pixel: &image::Rgb<u8>| pixel.0.iter().map(|&level| f32::from(level)).sum::<f32>() / 765.0;
    let apart = similarity.image.to_color_map().into_rgb32f();
    let unlike = apart.pixels().zip(kept.pixels().zip(now.pixels())).filter(|(apart, (kept, now))| {
        let [structure, u, v] = apart.0;
        let most = if structure > STRUCTURE { BRIGHTNESS / 3.0 } else { BRIGHTNESS };
        u.max(v) > HUE || (brightness(kept) - brightness(now)).abs() > most
    });
    unlike.count() as f64 / f64::from(kept.width() * kept.height())
}
