super::section! {
    /// Something is to be drawn, but no camera is active.
    NoCamera = "no-camera" {}
    expected "an entity with an active `Camera`"
    hint "add one to the scene, with a `Transform` that looks at the subject";
}
