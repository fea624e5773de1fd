//! Brings a buffer's or a texture's contents back to the CPU.
//!
//! Invariant: a read sees all that was submitted before it. A device with a fault gives that fault, never bytes.

use oriel_core::{Result, codes};

use crate::{Buffer, Gpu, MaybeSend, Texture};

/// A large texture is read in strips of about this many bytes, since a buffer cannot hold every texture.
const STRIP_BYTES: u32 = 32 << 20;

impl Gpu {
    /// A buffer's bytes.
    pub async fn read_buffer(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        self.read(buffer.size(), |encoder, to| encoder.copy_buffer_to_buffer(&buffer.0.raw, 0, to, 0, None)).await
    }

    /// Gives `done` a buffer's bytes as they are now, without waiting. It is called before any later callback, and not
    /// at all if the device is lost.
    pub fn read_later(&self, buffer: &Buffer, done: impl FnOnce(&[u8]) + MaybeSend + 'static) {
        let copy =
            self.copy_out(buffer.size(), |encoder, to| encoder.copy_buffer_to_buffer(&buffer.0.raw, 0, to, 0, None));
        self.when_mapped(&copy.clone(), move |mapped| {
            if let Some(bytes) = mapped.then(|| copy.get_mapped_range(..).ok()).flatten().map(|it| it.to_vec()) {
                done(&bytes);
            }
            copy.destroy();
        });
    }

    /// A texture's first level and layer, top row first, with no padding. It needs the usage `COPY_SRC`.
    pub async fn read_texture(&self, texture: &Texture) -> Result<Vec<u8>> {
        let ([width, height], row) = (texture.desc().size, texture.desc().row_bytes(0));
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let mut texels = Vec::with_capacity(row as usize * height as usize);
        for top in (0..height).step_by((STRIP_BYTES / stride) as usize) {
            let extent =
                wgpu::Extent3d { width, height: (height - top).min(STRIP_BYTES / stride), depth_or_array_layers: 1 };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let strip = self.read((stride * extent.height).into(), |encoder, buffer| {
                encoder.copy_texture_to_buffer(
                    texture.at(0, top, 0),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    extent,
                );
            });
            strip.await?.chunks(stride as usize).for_each(|padded| texels.extend(&padded[..row as usize]));
        }
        Ok(texels)
    }

    /// A buffer that can be mapped, once `copy` has filled it.
    fn copy_out(&self, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some("readback"), size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        self.run_now(|encoder| copy(encoder, &buffer));
        buffer
    }

    pub(crate) async fn read(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>> {
        let buffer = self.copy_out(size, copy);
        let (sender, mapped) = futures_channel::oneshot::channel();
        self.when_mapped(&buffer, |mapped| _ = sender.send(mapped));
        let mapped = mapped.await == Ok(true);
        let bytes = mapped.then(|| buffer.get_mapped_range(..).ok()).flatten().map(|bytes| bytes.to_vec());
        buffer.destroy();
        match self.fault() {
            Some(fault) => Err(fault.clone()),
            None => bytes.ok_or_else(|| codes::GpuDeviceLost { reason: "a read did not finish".into() }.into()),
        }
    }
}
