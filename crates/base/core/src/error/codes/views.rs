//! The errors of views and effects.

super::section! {
    /// A render target was read that holds no picture.
    TargetNotDrawn = "target-not-drawn" {}
    expected "an entity with a `RenderTarget` that a camera has drawn to"
    hint "give it an active `Camera`, or name it in a camera's `Viewport.target`; a run with no GPU draws none";
}
