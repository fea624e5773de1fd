//! TrueType and OpenType fonts.

use oriel_assets::Font;
use oriel_core::{Result, json};
use read_fonts::{
    FontRef, TableProvider,
    model::{self, attribute::Style},
    types::NameId,
};

use super::{Import, malformed};

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let file = FontRef::from_index(bytes, 0).map_err(|error| malformed("font", error))?;
    // The parser treats a table that is cut short as absent.
    for table in file.table_directory().table_records() {
        if u64::from(table.offset()) + u64::from(table.length()) > bytes.len() as u64 {
            return Err(malformed(
                "font",
                format!("it ends at byte {}, inside or before its `{}` table", bytes.len(), table.tag()),
            ));
        }
    }
    file.cmap().map_err(|_| malformed("font", "it has no table of characters"))?;
    let face = model::Font::new(bytes.to_vec(), 0).filter(|face| face.units_per_em() > 0 && face.num_glyphs() > 0);
    let face = face.ok_or_else(|| malformed("font", "it has no size or no glyphs"))?;
    let name = |id| Some(face.names().get(id)?.english_or_first()?.name().to_string());
    let (mut font, attributes) = (Font::default(), face.default_attributes());
    font.family = name(NameId::TYPOGRAPHIC_FAMILY_NAME).or_else(|| name(NameId::FAMILY_NAME)).unwrap_or_default();
    (font.weight, font.italic) = (attributes.weight.value() as u16, attributes.style != Style::Normal);
    font.axes = face.axes().iter().map(|axis| axis.tag().to_string()).collect();
    font.data = bytes.into();
    let facts = json!({ "family": font.family, "weight": font.weight, "glyphs": face.num_glyphs(), "axes": font.axes });
    import.add("", &font, facts).map(drop)
}
