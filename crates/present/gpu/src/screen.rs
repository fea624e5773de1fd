//! Where pictures go: a window, a canvas, or a texture that nobody sees.
//!
//! Invariant: the screen's format is eight bits a channel and not sRGB, so shaders encode alike on every output.

use std::cell::RefCell;

use oriel_core::{Error, Result, codes};
use wgpu::{CompositeAlphaMode, CurrentSurfaceTexture, TextureFormat, TextureUsages};

use crate::{Gpu, Texture, TextureDesc};

/// What a device draws to.
pub enum Output {
    /// Nothing that can be seen.
    Offscreen,
    /// A desktop window.
    #[cfg(not(target_arch = "wasm32"))]
    Window(std::sync::Arc<dyn WindowHandle>),
    /// A canvas.
    #[cfg(target_arch = "wasm32")]
    Canvas(web_sys::OffscreenCanvas),
}

/// Any window of a library that speaks `raw-window-handle`.
#[cfg(not(target_arch = "wasm32"))]
pub trait WindowHandle: wgpu::rwh::HasWindowHandle + wgpu::rwh::HasDisplayHandle + Send + Sync {}

#[cfg(not(target_arch = "wasm32"))]
impl<T: wgpu::rwh::HasWindowHandle + wgpu::rwh::HasDisplayHandle + Send + Sync> WindowHandle for T {}

pub(crate) enum Screen {
    Hidden(RefCell<Option<Texture>>),
    Shown(wgpu::Surface<'static>, wgpu::SurfaceConfiguration),
}

/// The screen's texture for one submission.
pub(crate) struct Acquired {
    pub view: wgpu::TextureView,
    pub to_present: Option<wgpu::SurfaceTexture>,
}

impl Output {
    pub(crate) fn into_surface(self, instance: &wgpu::Instance) -> Result<Option<wgpu::Surface<'static>>> {
        let surface = match self {
            Self::Offscreen => return Ok(None),
            #[cfg(not(target_arch = "wasm32"))]
            Self::Window(window) => instance.create_surface(window),
            #[cfg(target_arch = "wasm32")]
            Self::Canvas(canvas) => instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas)),
        };
        // It fails like this when there is no driver at all.
        surface.map(Some).map_err(crate::device::no_adapter)
    }
}

impl Screen {
    pub fn new(surface: Option<wgpu::Surface<'static>>, adapter: &wgpu::Adapter) -> Result<Self> {
        let Some(surface) = surface else { return Ok(Self::Hidden(RefCell::default())) };
        let mut formats = surface.get_capabilities(adapter).formats.into_iter();
        let format = formats.find(|format| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm));
        let (format, default) = format
            .zip(surface.get_default_config(adapter, 0, 0))
            .ok_or_else(|| unusable("it offers no format of eight bits a channel"))?;
        // A page shows through a transparent background; a desktop does not.
        let alpha_mode =
            if cfg!(target_arch = "wasm32") { CompositeAlphaMode::PreMultiplied } else { default.alpha_mode };
        let present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self::Shown(surface, wgpu::SurfaceConfiguration { format, alpha_mode, present_mode, ..default }))
    }
}

impl Gpu {
    /// The format of [`Target::Screen`](crate::Target::Screen).
    pub fn screen_format(&self) -> TextureFormat {
        match &self.screen {
            Screen::Hidden(_) => TextureFormat::Rgba8Unorm,
            Screen::Shown(_, config) => config.format,
        }
    }

    /// Whether the screen is a window or a canvas.
    pub fn has_display(&self) -> bool {
        matches!(self.screen, Screen::Shown(..))
    }

    /// The texture to draw this frame to; none while the window cannot be seen.
    pub(crate) fn acquire(&self, size: [u32; 2]) -> Option<Acquired> {
        let (surface, template) = match &self.screen {
            Screen::Shown(surface, template) => (surface, template),
            Screen::Hidden(texture) => {
                let desc = TextureDesc::new("screen", size, self.screen_format(), TextureUsages::RENDER_ATTACHMENT);
                let kept = texture.take().filter(|texture| *texture.desc() == desc);
                let view = texture.borrow_mut().insert(kept.unwrap_or_else(|| self.texture(desc))).view.clone();
                return Some(Acquired { view, to_present: None });
            }
        };
        let config = wgpu::SurfaceConfiguration { width: size[0], height: size[1], ..template.clone() };
        let resized = surface.get_configuration().is_none_or(|now| [now.width, now.height] != size);
        for configure in [resized, true] {
            if configure {
                surface.configure(&self.device, &config);
            }
            if self.fault().is_some() {
                break;
            }
            match surface.get_current_texture() {
                CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                    return Some(Acquired {
                        view: frame.texture.create_view(&Default::default()),
                        to_present: Some(frame),
                    });
                }
                CurrentSurfaceTexture::Outdated => {}
                CurrentSurfaceTexture::Lost => _ = self.fault.get_or_init(|| unusable("it was lost")),
                CurrentSurfaceTexture::Timeout
                | CurrentSurfaceTexture::Occluded
                | CurrentSurfaceTexture::Validation => break,
            }
        }
        None
    }
}

fn unusable(reason: &str) -> Error {
    codes::GpuSurface { reason: reason.into() }.into()
}
