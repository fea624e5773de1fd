//! The errors of light and shadows.

super::section! {
    /// A light's shadow maps do not fit beside those of the lights before it. It shines without shadows.
    ShadowBudgetExceeded = "shadow-budget-exceeded" { entity: String, what: String, needed: u64, free: u64 }
    expected "room for the shadows of `{entity}`: it needs {needed} {what}, and {free} are free"
    hint "lower a `Shadows.resolution`, or take `Shadows` off a light; `shadows.check` tells beforehand";

    /// A material sets part of a layer that it does not have.
    MaterialLayerIncomplete = "material-layer-incomplete" { field: String, needs: String }
    expected "`{needs}` beside `{field}`, since a layer is declared whole or not at all"
    hint "set `{needs}` in this material or in a parent, or remove `{field}`";
}
