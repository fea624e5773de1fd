//! A material's render state, as the GPU layer spells it.
//!
//! Invariant: materials speak of distance, where less is nearer. Depth is reversed, so their tests turn round here.

use oriel_assets::{
    AlphaMode, Sampler, Topology, Wrap,
    material::{Compare, Cull, Stencil, StencilOperation},
};
use oriel_gpu::{
    AddressMode, BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction, Face, FrontFace, Gpu,
    PrimitiveState, PrimitiveTopology, Raster, SamplerDesc, StencilFaceState, StencilUse,
};

use crate::scene::style::Style;

/// `raster`, drawing as `style` says.
pub fn styled(raster: Raster, style: &Style) -> Raster {
    let state = &style.state;
    let depth_test = match state.depth_test {
        Compare::Less => Compare::Greater,
        Compare::LessEqual => Compare::GreaterEqual,
        Compare::Greater => Compare::Less,
        Compare::GreaterEqual => Compare::LessEqual,
        even => even,
    };
    Raster {
        primitive: primitive(style),
        blend: blend(state.blend),
        depth_test: compare(depth_test),
        depth_write: state.depth_write,
        depth_bias: state.depth_bias,
        color_write: state.color_write,
        stencil: state.stencil.map(stencil),
        ..raster
    }
}

pub fn primitive(style: &Style) -> PrimitiveState {
    PrimitiveState {
        topology: match style.topology {
            Topology::Lines => PrimitiveTopology::LineList,
            Topology::Points => PrimitiveTopology::PointList,
            _ => PrimitiveTopology::TriangleList,
        },
        front_face: if style.mirrored { FrontFace::Cw } else { FrontFace::Ccw },
        cull_mode: match style.state.cull {
            Cull::Back => Some(Face::Back),
            Cull::Front => Some(Face::Front),
            Cull::None => None,
        },
        ..Default::default()
    }
}

pub fn sampler(gpu: &Gpu, sampler: Sampler) -> oriel_gpu::Sampler {
    let mode = |wrap| match wrap {
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
        _ => AddressMode::Repeat,
    };
    gpu.sampler(SamplerDesc {
        wrap: sampler.wrap.map(mode),
        wrap_depth: mode(sampler.wrap_depth),
        nearest: sampler.nearest,
        largest_only: !sampler.mipmaps,
        // Software rasterisers are slow at anisotropic filtering, and each does it in its own way.
        anisotropy: if gpu.adapter().software { 1 } else { sampler.anisotropy },
    })
}

/// Shaders give colour that is premultiplied by alpha. Adding and multiplying cover nothing.
pub fn blend(mode: AlphaMode) -> Option<BlendState> {
    let sum = |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let alpha = sum(BlendFactor::Zero, BlendFactor::One);
    match mode {
        AlphaMode::Blend => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        AlphaMode::Add => Some(BlendState { color: sum(BlendFactor::One, BlendFactor::One), alpha }),
        AlphaMode::Multiply => Some(BlendState { color: sum(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha), alpha }),
        _ => None,
    }
}

fn compare(test: Compare) -> CompareFunction {
    match test {
        Compare::Never => CompareFunction::Never,
        Compare::Less => CompareFunction::Less,
        Compare::Equal => CompareFunction::Equal,
        Compare::LessEqual => CompareFunction::LessEqual,
        Compare::Greater => CompareFunction::Greater,
        Compare::NotEqual => CompareFunction::NotEqual,
        Compare::GreaterEqual => CompareFunction::GreaterEqual,
        Compare::Always => CompareFunction::Always,
    }
}

fn stencil(Stencil { reference, compare: test, pass, fail, depth_fail, read_mask, write_mask }: Stencil) -> StencilUse {
    let [pass_op, fail_op, depth_fail_op] = [pass, fail, depth_fail].map(|operation| match operation {
        StencilOperation::Keep => oriel_gpu::StencilOperation::Keep,
        StencilOperation::Zero => oriel_gpu::StencilOperation::Zero,
        StencilOperation::Replace => oriel_gpu::StencilOperation::Replace,
        StencilOperation::Invert => oriel_gpu::StencilOperation::Invert,
        StencilOperation::Increment => oriel_gpu::StencilOperation::IncrementClamp,
        StencilOperation::Decrement => oriel_gpu::StencilOperation::DecrementClamp,
        StencilOperation::IncrementWrap => oriel_gpu::StencilOperation::IncrementWrap,
        StencilOperation::DecrementWrap => oriel_gpu::StencilOperation::DecrementWrap,
    });
    let face = StencilFaceState { compare: compare(test), fail_op, depth_fail_op, pass_op };
    StencilUse { reference, face, read_mask, write_mask }
}
