//! Where pictures go: a window, a canvas, or a texture that nobody sees.
//!
//! Invariant: the screen's format is eight bits a channel and not sRGB, so shaders encode alike on every output.

use std::cell::{Cell, RefCell};

use oriel_core::{Error, Result, codes};
use wgpu::{
    CompositeAlphaMode, CurrentSurfaceTexture, SurfaceColorSpace, SurfaceColorSpaces, TextureFormat, TextureUsages,
};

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
    /// With whether it is to show Display-P3, if it can.
    Shown(wgpu::Surface<'static>, wgpu::SurfaceConfiguration, Option<Cell<bool>>),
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
        let offered = surface.get_capabilities(adapter);
        let mut formats = offered.formats.iter().copied();
        let format = formats.find(|format| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm));
        let (format, default) = format
            .zip(surface.get_default_config(adapter, 0, 0))
            .ok_or_else(|| unusable("it offers no format of eight bits a channel"))?;
        // A page shows through a transparent background; a desktop does not.
        let alpha_mode =
            if cfg!(target_arch = "wasm32") { CompositeAlphaMode::PreMultiplied } else { default.alpha_mode };
        let present_mode = wgpu::PresentMode::AutoVsync;
        let wide = offered.color_spaces(format).contains(SurfaceColorSpaces::DISPLAY_P3).then(Cell::default);
        Ok(Self::Shown(surface, wgpu::SurfaceConfiguration { format, alpha_mode, present_mode, ..default }, wide))
    }
}

impl Gpu {
    /// The format of [`Target::Screen`](crate::Target::Screen).
    pub fn screen_format(&self) -> TextureFormat {
        match &self.screen {
            Screen::Hidden(_) => TextureFormat::Rgba8Unorm,
            Screen::Shown(_, config, _) => config.format,
        }
    }

    /// Whether the screen is a window or a canvas.
    pub fn has_display(&self) -> bool {
        matches!(self.screen, Screen::Shown(..))
    }

    /// Asks that the screen shows Display-P3, or else sRGB, and says whether it will show Display-P3.
    pub fn negotiate_p3(&self, wanted: bool) -> bool {
        match &self.screen {
            Screen::Hidden(_) => wanted,
            Screen::Shown(.., wide) => wide.as_ref().map(|wide| wide.set(wanted)).is_some() && wanted,
        }
    }

    /// What was last drawn to a screen that nobody sees.
    pub fn hidden_screen(&self) -> Option<Texture> {
        if let Screen::Hidden(texture) = &self.screen { texture.borrow().clone() } else { None }
    }

    /// The texture to draw this frame to; none while the window cannot be seen.
    pub(crate) fn acquire(&self, size: [u32; 2]) -> Option<Acquired> {
        let (surface, template, is_wide) = match &self.screen {
            Screen::Shown(surface, template, wide) => (surface, template, wide.as_ref().is_some_and(Cell::get)),
            Screen::Hidden(texture) => {
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
                let desc = TextureDesc::new("screen", size, self.screen_format(), usage);
                let kept = texture.take().filter(|texture| *texture.desc() == desc);
                let view = texture.borrow_mut().insert(kept.unwrap_or_else(|| self.texture(desc))).view.clone();
                return Some(Acquired { view, to_present: None });
            }
        };
        let color_space = if is_wide { SurfaceColorSpace::DisplayP3 } else { template.color_space };
        let config = wgpu::SurfaceConfiguration { width: size[0], height: size[1], color_space, ..template.clone() };
        let differs =
            |now: wgpu::SurfaceConfiguration| [now.width, now.height] != size || now.color_space != color_space;
        for configure in [surface.get_configuration().is_none_or(differs), true] {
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
