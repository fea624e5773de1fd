//! Group 1 of whatever is lit: the light of its surroundings.

use oriel_gpu::Binding;

use super::Inputs;

/// The bindings of `indirect.wgsl`, and the bits of `LIGHTING` that go with them.
pub fn bindings(inputs: &Inputs) -> (Vec<Binding>, u32) {
    (inputs.ambient.lighting().into(), 0)
}
