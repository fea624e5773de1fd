//! The errors of text and UI.

super::section! {
    /// No font that a text may use has one of its characters, so a box is drawn in its place.
    GlyphMissing = "glyph-missing" { entity: String, character: String }
    expected "a font with the character {character}, for the text of `{entity}`"
    hint "add such a font to the `fonts` of the `UiTheme`";

    /// A player's pointer could not reach the part of the UI that was to be clicked.
    UiUnreachable = "ui-unreachable" { entity: String, reason: String }
    expected "`{entity}` to be within reach of the pointer, but {reason}"
    hint "`oriel ui tree` lists what is shown, and what covers or clips it";
}
