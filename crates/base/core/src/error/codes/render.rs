//! The errors of rendering.

super::section! {
    /// Bytes given to the renderer are not a frame that it can apply.
    InvalidFrame = "invalid-frame" { reason: String }
    expected "a whole frame from the same build, following the last one"
    hint "publish a baseline; the last picture stays until one arrives";

    /// No GPU, real or in software, can be used.
    NoGpuAdapter = "no-gpu-adapter" { install: String, reason: String }
    expected "a GPU adapter with WebGPU's default limits"
    hint "install {install}";

    /// The GPU went away: its driver was reset or updated, or the browser took it back.
    GpuDeviceLost = "gpu-device-lost" { reason: String }
    expected "the GPU device to stay"
    hint "a running game replaces its renderer, twice at most; in a program of your own, make a new one";

    /// The GPU has no memory left.
    GpuOutOfMemory = "gpu-out-of-memory" {}
    expected "enough GPU memory for the scene"
    hint "use fewer or smaller textures and meshes, or a smaller picture; this renderer draws no more";

    /// The GPU refused a call that the engine made.
    GpuValidation = "gpu-validation" { reason: String }
    expected "every GPU call to be valid"
    hint "report this as a bug in Oriel, with the output of `oriel doctor`; this renderer draws no more";

    /// A game's WGSL does not compile, or does not fit its material or its feature.
    InvalidShader = "invalid-shader" { reason: String }
    expected "valid WGSL that fits its use: {reason}"
    hint "correct the shader at the place named; `docs/materials.md` and `docs/features.md` list what `oriel::` offers";

    /// A shader that cooked was refused by this browser's or this driver's own compiler.
    ShaderRefused = "shader-refused" { reason: String }
    expected "a shader that this device compiles: {reason}"
    hint "correct the shader at the place named; its last good version, if it has one, is drawn meanwhile";

    /// The window or canvas cannot be drawn to.
    GpuSurface = "gpu-surface" { reason: String }
    expected "a window or canvas that the GPU can draw to"
    hint "update the graphics driver, or run with `--headless`";

    /// A picture was asked for before one was kept.
    NoPicture = "no-picture" {}
    expected "an exact frame, at least one pixel across, to have been drawn"
    hint "draw such a frame first, and look at the errors in its receipt";
}
