//! Opens the device and watches its health.
//!
//! Invariant: the first fault stays. What fails after it is its consequence, and would only hide it.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::{Arc, OnceLock},
};

use oriel_core::{
    Error, Result, codes,
    lean::{TOOLED, Tooled},
};
use serde::{Deserialize, Serialize};

use crate::{
    Census, LIMITS, Output, bindings::Layouts, completion::Fences, pipelines::Pipelines, screen::Screen, waiting::Line,
};

const INSTALL: &str = if cfg!(target_arch = "wasm32") {
    "a browser with WebGPU, such as a current Chrome, Edge or Safari, and open the page over HTTPS or on localhost"
} else if cfg!(target_os = "linux") {
    "a Vulkan driver; on Debian or Ubuntu, `apt install libvulkan1 mesa-vulkan-drivers`, which needs no GPU"
} else if cfg!(target_os = "windows") {
    "the graphics card's current driver, with DirectX 12 or Vulkan"
} else {
    "a version of the system that has Metal or Vulkan"
};

/// What draws the pictures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdapterInfo {
    /// Its name. Browsers may withhold it.
    pub name: String,
    /// `vulkan`, `metal`, `dx12` or `webgpu`.
    pub backend: String,
    /// Whether it runs on the CPU.
    pub software: bool,
}

/// The optional features that a device is asked for, or has. Everything works without them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    /// Timing each pass.
    pub timestamps: bool,
    /// Textures in BC formats.
    pub bc: bool,
    /// Textures in ASTC formats.
    pub astc: bool,
    /// Float depth beside a stencil.
    pub float_depth_stencil: bool,
    /// Recording a frame, for which textures can be copied and loaded shaders keep their source.
    pub tapes: bool,
    /// Checking indirect records, for work that is not the engine's own.
    pub guarded: bool,
}

/// One device, its queue and its output. One thread owns it.
pub struct Gpu {
    // First, so that the last callbacks have run before anything else goes.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) poller: crate::poller::Poller,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) screen: Screen,
    pub(crate) census: Census,
    pub(crate) layouts: Layouts,
    pub(crate) pipelines: Rc<Pipelines>,
    pub(crate) fences: Fences,
    pub(crate) line: Line,
    pub(crate) fault: Arc<OnceLock<Error>>,
    pub(crate) recorder: Tooled<RefCell<Option<crate::tape::Recorder>>>,
    adapter: AdapterInfo,
    features: Features,
}

/// The adapter that [`Gpu::new`] would use with no window.
pub async fn probe_adapter() -> Result<AdapterInfo> {
    Ok(describe(&find_adapter(&instance(false)?, None).await?))
}

impl Gpu {
    /// Opens a device that draws to `output`. It has those of the `wanted` features that the adapter does.
    pub async fn new(output: Output, mut wanted: Features) -> Result<Self> {
        let instance = instance(TOOLED && wanted.guarded)?;
        let surface = output.into_surface(&instance)?;
        let adapter = find_adapter(&instance, surface.as_ref()).await?;
        let mut required_features = wgpu::Features::empty();
        for (on, feature) in [
            (&mut wanted.timestamps, wgpu::Features::TIMESTAMP_QUERY),
            (&mut wanted.bc, wgpu::Features::TEXTURE_COMPRESSION_BC),
            (&mut wanted.astc, wgpu::Features::TEXTURE_COMPRESSION_ASTC),
            (&mut wanted.float_depth_stencil, wgpu::Features::DEPTH32FLOAT_STENCIL8),
        ] {
            *on &= adapter.features().contains(feature);
            required_features.set(feature, *on);
        }
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits: LIMITS,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(no_adapter)?;
        let line = Line::default();
        Ok(Self {
            fault: watch(&device),
            screen: Screen::new(surface, &adapter)?,
            #[cfg(not(target_arch = "wasm32"))]
            poller: crate::poller::Poller::start(&device, line.clone()),
            line,
            census: Census::default(),
            layouts: Layouts::default(),
            pipelines: Rc::default(),
            fences: Fences::new(&device, &queue),
            recorder: Tooled::default(),
            adapter: describe(&adapter),
            features: wanted,
            device,
            queue,
        })
    }

    /// The adapter in use.
    pub fn adapter(&self) -> &AdapterInfo {
        &self.adapter
    }

    /// The optional features that it has.
    pub fn features(&self) -> Features {
        self.features
    }

    /// What lives on this device.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// Why nothing that this device draws can be trusted any more, if that is so.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.get()
    }

    /// Loses the device on purpose, as a driver reset would.
    pub fn lose(&self) {
        self.device.destroy();
        // Natively the loss is announced by the next poll; calls made before it would seem merely invalid.
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }
}

fn instance(is_guarded: bool) -> Result<wgpu::Instance> {
    // A game's indirect records come only from the engine's own kernels, so wgpu's pass that checks them stays off.
    let flags = if is_guarded { wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL } else { wgpu::InstanceFlags::empty() };
    let descriptor = wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    #[cfg(target_arch = "wasm32")]
    if !has_webgpu() {
        return Err(no_adapter("`navigator.gpu` is missing"));
    }
    Ok(wgpu::Instance::new(descriptor.with_env()))
}

/// wgpu panics without it.
#[cfg(target_arch = "wasm32")]
fn has_webgpu() -> bool {
    use web_sys::js_sys::{Reflect, global};
    let gpu = Reflect::get(&global(), &"navigator".into()).and_then(|found| Reflect::get(&found, &"gpu".into()));
    gpu.is_ok_and(|gpu| gpu.is_object())
}

async fn find_adapter(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<wgpu::Adapter> {
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
    instance.request_adapter(&options).await.map_err(no_adapter)
}

fn describe(adapter: &wgpu::Adapter) -> AdapterInfo {
    let info = adapter.get_info();
    let software = info.device_type == wgpu::DeviceType::Cpu;
    AdapterInfo { name: info.name, backend: info.backend.to_str().into(), software }
}

fn watch(device: &wgpu::Device) -> Arc<OnceLock<Error>> {
    let fault = Arc::new(OnceLock::<Error>::new());
    let (on_error, on_loss) = (fault.clone(), fault.clone());
    device.on_uncaptured_error(Arc::new(move |error| {
        on_error.get_or_init(|| fault_of(error));
    }));
    device.set_device_lost_callback(move |reason, message| {
        on_loss.get_or_init(|| codes::GpuDeviceLost { reason: format!("{reason:?} {message}").trim().into() }.into());
    });
    fault
}

pub(crate) fn fault_of(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => codes::GpuOutOfMemory {}.into(),
        other => codes::GpuValidation { reason: other.to_string() }.into(),
    }
}

pub(crate) fn no_adapter(reason: impl ToString) -> Error {
    codes::NoGpuAdapter { install: INSTALL.into(), reason: reason.to_string() }.into()
}
