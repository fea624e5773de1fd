//! `.cube` tables from colours to colours, as grading tools write them. Each becomes a volume of half floats.
//!
//! Red changes fastest in the file, as X does in a volume.

use oriel_assets::{TexelFormat, Texture, TextureShape, texels};
use oriel_core::{Place, Result, at_most};

use super::{Import, malformed, unsupported};
use crate::files;

const FORMAT: &str = "cube";
const LONGEST_SIDE: u32 = 129;

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let text = files::text(bytes).0.replace("\r\n", "\n");
    let (mut side, mut data) = (None, Vec::new());
    for (line, text) in (1..).zip(text.split(['\n', '\r'])) {
        let place = || Place { file: import.source.shown.clone(), line, column: 1 };
        let words: Vec<_> = text.split('#').next().unwrap_or_default().split_whitespace().collect();
        read_line(&words, &mut side, &mut data).map_err(|error| error.at(&place()))?;
    }
    let side = side.ok_or_else(|| malformed(FORMAT, "it has no `LUT_3D_SIZE`"))?;
    if data.len() != side.pow(3) as usize * 8 {
        return Err(malformed(FORMAT, format!("it has {} of its {} colours", data.len() / 8, side.pow(3))));
    }
    let table = Texture::new(side, side, data).with_format(TexelFormat::Rgba16Float);
    let table = table.with_shape(TextureShape::Volume(side));
    import.add("", &table, texels::facts(&table)).map(drop)
}

fn read_line(words: &[&str], side: &mut Option<u32>, data: &mut Vec<u8>) -> Result<()> {
    let numbers = |words: &[&str]| -> Option<Vec<f32>> {
        words.iter().map(|word| word.parse().ok().filter(|it: &f32| it.is_finite())).collect()
    };
    let domain = |words: &[&str], wanted: &[f32]| match numbers(words).is_some_and(|found| found == wanted) {
        true => Ok(()),
        false => Err(unsupported(FORMAT, "a domain other than 0 to 1")),
    };
    match words {
        ["LUT_3D_SIZE", size] if side.is_none() => {
            let size = size.parse().ok().filter(|&size| size >= 2);
            let size = size.ok_or_else(|| malformed(FORMAT, "`LUT_3D_SIZE` is not a whole number of 2 or more"))?;
            *side = Some(size);
            at_most("colours along a table's side", size, LONGEST_SIDE)
        }
        ["LUT_3D_SIZE", ..] => Err(malformed(FORMAT, "`LUT_3D_SIZE` comes once, with one number")),
        ["LUT_1D_SIZE", ..] => Err(unsupported(FORMAT, "a 1D table")),
        ["DOMAIN_MIN", rest @ ..] => domain(rest, &[0.0; 3]),
        ["DOMAIN_MAX", rest @ ..] => domain(rest, &[1.0; 3]),
        ["LUT_3D_INPUT_RANGE", rest @ ..] => domain(rest, &[0.0, 1.0]),
        [] => Ok(()),
        // Such as `TITLE`.
        [keyword, ..] if data.is_empty() && keyword.bytes().all(|it| it.is_ascii_uppercase() || it == b'_') => Ok(()),
        _ => {
            let color = numbers(words).filter(|color| color.len() == 3);
            let color = color.ok_or_else(|| malformed(FORMAT, "a colour is not three numbers"))?;
            if data.len() >= side.unwrap_or(0).pow(3) as usize * 8 {
                return Err(malformed(FORMAT, "it has more colours than a `LUT_3D_SIZE` before them allows"));
            }
            data.extend(color.into_iter().chain([1.0]).flat_map(|it| texels::half(it).to_le_bytes()));
            Ok(())
        }
    }
}
