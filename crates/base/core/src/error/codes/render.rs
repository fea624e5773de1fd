super::section! {
    /// Bytes given to the renderer are not a frame that it can apply.
    FrameInvalid = "frame-invalid" { reason: String }
    expected "a whole frame from the same build, following the last one"
    hint "publish a baseline; the last picture stays until one arrives";
}
