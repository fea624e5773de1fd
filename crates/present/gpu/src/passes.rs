//! Passes as data, and their submission.
//!
//! Invariant: encoding begins and ends inside [`Gpu::submit`]. A list of passes can be submitted again and again.

use std::rc::Rc;

use wgpu::{Operations, ShaderStages, StoreOp};

use crate::{BindGroup, Binding, Bundle, Entry, Gpu, Start, Submission, Texture, pending::Later, screen::Acquired};

/// One pass. Its name is in errors and timings.
#[allow(missing_docs)]
#[allow(clippy::large_enum_variant, reason = "a frame has a dozen, and they are kept")]
pub enum Pass {
    /// Kernels, each of which sees what those before it wrote.
    Compute { name: &'static str, dispatches: Vec<Dispatch> },
    /// Draws, within the left, top, width and height of `viewport` if it has one.
    Render {
        name: &'static str,
        color: Option<Attachment>,
        depth: Option<Attachment>,
        viewport: Option<[u32; 4]>,
        bundle: Bundle,
    },
    /// Copies a flat texture's first level to a column, row and layer of another's.
    Copy { from: Texture, to: Texture, at: [u32; 3] },
}

/// One run of a kernel.
#[derive(Clone)]
pub struct Dispatch {
    pub(crate) pipeline: Rc<Later<wgpu::ComputePipeline>>,
    /// Its bind groups, from `@group(0)`.
    pub groups: Vec<BindGroup>,
    /// How many workgroups run.
    pub workgroups: [u32; 3],
}

/// A render pass's target, and what becomes of its contents.
pub struct Attachment {
    /// What is drawn to.
    pub target: Target,
    /// What it starts as.
    pub start: Start,
    /// Whether the result is needed afterwards.
    pub store: bool,
}

/// What can be drawn to.
#[derive(Clone)]
pub enum Target {
    /// A texture.
    Texture(Texture),
    /// The device's output, at this width and height. It is presented after the submission.
    Screen([u32; 2]),
}

impl Pass {
    /// How many draws it makes.
    pub fn draws(&self) -> u32 {
        if let Self::Render { bundle, .. } = self { bundle.draws() } else { 0 }
    }

    /// Whether it draws to the screen.
    pub fn is_shown(&self) -> bool {
        matches!(self, Self::Render { color: Some(Attachment { target: Target::Screen(_), .. }), .. })
    }
}

impl Attachment {
    /// None if it is the screen, and there is none.
    fn bound<'a>(&'a self, screen: Option<&'a Acquired>) -> Option<Bound<'a>> {
        let (view, has_stencil) = match &self.target {
            Target::Texture(texture) => (&texture.view, texture.desc().format.has_stencil_aspect()),
            Target::Screen(_) => (&screen?.view, false),
        };
        Some(Bound { view, has_stencil, start: self.start, store: self.store })
    }
}

/// An attachment with its view, in a live pass or a replayed one.
pub(crate) struct Bound<'a> {
    pub view: &'a wgpu::TextureView,
    pub has_stencil: bool,
    pub start: Start,
    pub store: bool,
}

impl Bound<'_> {
    fn operations<T>(&self, value: impl FnOnce([f32; 4]) -> T) -> Operations<T> {
        Operations { load: self.start.load(value), store: if self.store { StoreOp::Store } else { StoreOp::Discard } }
    }
}

impl Gpu {
    /// Prepares a run of `kernel` over `bindings`.
    pub fn dispatch(&self, kernel: Entry, bindings: Vec<Binding>, workgroups: [u32; 3]) -> Dispatch {
        self.dispatch_groups(kernel, vec![bindings], workgroups)
    }

    /// Like [`Self::dispatch`], with the bindings of each group.
    pub fn dispatch_groups(&self, kernel: Entry, groups: Vec<Vec<Binding>>, workgroups: [u32; 3]) -> Dispatch {
        let groups: Vec<_> = groups.into_iter().map(|bindings| self.bind(ShaderStages::COMPUTE, bindings)).collect();
        Dispatch { pipeline: self.compute_pipeline(kernel, &groups), groups, workgroups }
    }

    /// Runs passes in order, and presents the screen if one drew to it. It does not wait for the GPU.
    pub fn submit<'a>(&self, passes: impl IntoIterator<Item = &'a Pass>) -> Submission {
        self.pipelines.pending.finish();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut fence = self.fences.take(&self.device);
        let mut screen: Option<Option<Acquired>> = None;
        for pass in passes {
            self.tap(|tape| tape.pass(self, pass));
            match pass {
                Pass::Compute { dispatches, .. } if dispatches.is_empty() => {}
                Pass::Compute { name, dispatches } => {
                    let timestamp_writes =
                        self.fences.time(&mut fence, name).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                            query_set,
                            beginning_of_pass_write_index: Some(first),
                            end_of_pass_write_index: Some(first + 1),
                        });
                    let mut pass = encoder
                        .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes });
                    for Dispatch { pipeline, groups, workgroups: [x, y, z] } in dispatches {
                        pass.set_pipeline(pipeline.get());
                        (0..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, &group.0.raw, &[]));
                        pass.dispatch_workgroups(*x, *y, *z);
                    }
                }
                Pass::Copy { from, to, at: [x, y, z] } => {
                    let ([width, height], origin) = (from.desc().size, wgpu::Origin3d { x: *x, y: *y, z: *z });
                    let to = wgpu::TexelCopyTextureInfo { origin, ..to.at(0, 0, 0) };
                    let extent = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
                    encoder.copy_texture_to_texture(from.at(0, 0, 0), to, extent);
                }
                Pass::Render { name, color, depth, viewport, bundle } => {
                    if let Some(Attachment { target: Target::Screen(size), .. }) = color
                        && screen.get_or_insert_with(|| self.fences.in_driver(|| self.acquire(*size))).is_none()
                    {
                        continue;
                    }
                    let screen = screen.as_ref().and_then(Option::as_ref);
                    let timestamps = self.fences.time(&mut fence, name);
                    let targets = [color, depth].map(|attachment| attachment.as_ref()?.bound(screen));
                    bundle.play(self, &mut begin(&mut encoder, name, targets, *viewport, timestamps));
                }
            }
        }
        self.tap(|tape| tape.submitted());
        self.fences.signal(&mut encoder, &fence);
        let commands = encoder.finish();
        self.fences.in_driver(|| {
            self.queue.submit([commands]);
            if let Some(frame) = screen.flatten().and_then(|screen| screen.to_present) {
                self.queue.present(frame);
            }
        });
        Submission(fence)
    }
}

/// Begins a render pass.
pub(crate) fn begin<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    name: &str,
    [color, depth]: [Option<Bound>; 2],
    viewport: Option<[u32; 4]>,
    timestamps: Option<(&wgpu::QuerySet, u32)>,
) -> wgpu::RenderPass<'e> {
    let color = color.map(|bound| {
        let ops = bound.operations(|clear| {
            let [r, g, b, a] = clear.map(f64::from);
            wgpu::Color { r, g, b, a }
        });
        wgpu::RenderPassColorAttachment { view: bound.view, depth_slice: None, resolve_target: None, ops }
    });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(name),
        color_attachments: if color.is_some() { std::slice::from_ref(&color) } else { &[] },
        depth_stencil_attachment: depth.map(|bound| wgpu::RenderPassDepthStencilAttachment {
            view: bound.view,
            depth_ops: Some(bound.operations(|clear| clear[0])),
            stencil_ops: bound.has_stencil.then(|| bound.operations(|_| 0)),
        }),
        timestamp_writes: timestamps.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        }),
        ..Default::default()
    });
    if let Some([x, y, width, height]) = viewport.map(|rect| rect.map(|side| side as f32)) {
        pass.set_viewport(x, y, width, height, 0.0, 1.0);
    }
    pass
}
