//! TrueType and OpenType fonts.

use oriel_assets::Font;
use oriel_core::{Result, json};
use ttf_parser::{Face, name_id};

use super::{Import, malformed};

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let face = Face::parse(bytes, 0).map_err(|error| malformed("font", error))?;
    // The parser treats a table that is cut short as absent.
    for table in face.raw_face().table_records {
        if u64::from(table.offset) + u64::from(table.length) > bytes.len() as u64 {
            return Err(malformed(
                "font",
                format!("it ends at byte {}, inside or before its `{}` table", bytes.len(), table.tag),
            ));
        }
    }
    if face.tables().cmap.is_none() {
        return Err(malformed("font", "it has no table of characters"));
    }
    let name = |id| face.names().into_iter().filter(|name| name.name_id == id).find_map(|name| name.to_string());
    let mut font = Font::default();
    font.family = name(name_id::TYPOGRAPHIC_FAMILY).or_else(|| name(name_id::FAMILY)).unwrap_or_default();
    (font.weight, font.italic) = (face.weight().to_number(), face.is_italic());
    font.axes = face.variation_axes().into_iter().map(|axis| axis.tag.to_string()).collect();
    font.data = bytes.into();
    let facts =
        json!({ "family": font.family, "weight": font.weight, "glyphs": face.number_of_glyphs(), "axes": font.axes });
    import.add("", &font, facts).map(drop)
}
