//! Shaders that come from assets, which a device's own compiler may refuse.
//!
//! Invariant: a refusal is an answer and never the device's fault. A shader's module and pipelines go when it does.

use std::rc::Rc;

use wgpu::{CompilationMessageType, ErrorFilter};

use crate::{Entry, Gpu, Raster, Shader, census::Tally, pipelines::Pipelines, tape};

/// A shader that compiled, for as long as this is held.
pub struct LoadedShader {
    shader: Shader,
    pipelines: Rc<Pipelines>,
    _tally: Tally,
}

/// Why a device did not take a shader.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// What its compiler said.
    pub reason: String,
    /// The line at fault, or 0.
    pub line: u32,
}

impl LoadedShader {
    /// What pipelines name it by.
    pub fn shader(&self) -> Shader {
        self.shader
    }
}

impl Drop for LoadedShader {
    fn drop(&mut self) {
        self.pipelines.forget(self.shader);
    }
}

impl Gpu {
    /// Compiles WGSL that is not the engine's own, and proves it by making the pipeline that `trial` describes. A tape
    /// calls it by its `file`.
    pub async fn load_shader(
        &self,
        file: &str,
        wgsl: &str,
        trial: impl FnOnce(Shader) -> Raster,
    ) -> Result<LoadedShader, Refusal> {
        self.load(file, wgsl, |shader| drop(self.render_maker(trial(shader), None)())).await
    }

    /// Like [`Self::load_shader`], for a kernel.
    pub async fn load_kernel(
        &self,
        file: &str,
        wgsl: &str,
        trial: impl FnOnce(Shader) -> Entry,
    ) -> Result<LoadedShader, Refusal> {
        self.load(file, wgsl, |shader| drop(self.compute_maker(trial(shader), None)())).await
    }

    async fn load(&self, file: &str, wgsl: &str, prove: impl FnOnce(Shader)) -> Result<LoadedShader, Refusal> {
        let tally = self.census.enter(0);
        let loaded =
            LoadedShader { shader: Shader::loaded(tally.id), pipelines: self.pipelines.clone(), _tally: tally };
        let scopes = [ErrorFilter::Internal, ErrorFilter::Validation].map(|kind| self.device.push_error_scope(kind));
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some("material"), source: wgpu::ShaderSource::Wgsl(wgsl.into()) };
        let module = self.device.create_shader_module(descriptor);
        self.pipelines.modules.borrow_mut().insert(loaded.shader, module.clone());
        if let Some(sources) = self.pipelines.sources.get().filter(|_| self.features().tapes) {
            sources.borrow_mut().insert(loaded.shader, tape::Shader { name: file.into(), wgsl: wgsl.into() });
        }
        prove(loaded.shader);
        let [internal, validation] = scopes;
        let (validation, internal) = (validation.pop(), internal.pop());
        let Some(error) = validation.await.or(internal.await) else { return Ok(loaded) };

        let messages = module.get_compilation_info().await.messages;
        Err(match messages.into_iter().find(|message| message.message_type == CompilationMessageType::Error) {
            Some(first) => Refusal { line: first.location.map_or(0, |place| place.line_number), reason: first.message },
            None => Refusal { reason: error.to_string(), line: 0 },
        })
    }
}
