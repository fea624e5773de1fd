//! Pictures that the browser has decoded.

use web_sys::wasm_bindgen::{JsCast, JsValue};

use crate::{Gpu, Texture};

impl Gpu {
    /// Copies a `VideoFrame` to a flat texture of its size, as sRGB. The texture must be one that can be drawn to.
    pub fn write_video_frame(&self, texture: &Texture, frame: &JsValue) {
        let [width, height] = texture.desc().size;
        self.census.upload(width as usize * height as usize * 4);
        self.tap(|tape| tape.texture_changed(texture));
        let source = wgpu::CopyExternalImageSourceInfo {
            source: wgpu::ExternalImageSource::VideoFrame(frame.clone().unchecked_into()),
            origin: wgpu::Origin2d::ZERO,
            flip_y: false,
        };
        let destination = wgpu::CopyExternalImageDestInfo {
            texture: &texture.memory.raw,
            mip_level: 0,
            origin: wgpu::Origin3d::ZERO,
            aspect: wgpu::TextureAspect::All,
            color_space: wgpu::PredefinedColorSpace::Srgb,
            premultiplied_alpha: false,
        };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.queue.copy_external_image_to_texture(&source, destination, size);
    }
}
