//! Composes and validates the WGSL of materials.
