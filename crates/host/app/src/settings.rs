//! What an App is made with.

use std::{ops::Range, rc::Rc};

use oriel_assets::{Catalog, Reading, Source};
use oriel_core::{Result, Value, codes};

/// What an App is made with. `oriel run` fills it in from `oriel.toml`.
#[derive(Clone)]
#[non_exhaustive]
pub struct AppSettings {
    /// Seeds every random stream.
    pub seed: u64,
    /// The fixed step, in seconds.
    pub fixed_step: f64,
    /// The picture's width and height in pixels.
    pub viewport: [u32; 2],
    /// How many threads a World may use; all of them by default.
    pub threads: Option<usize>,
    /// The cooked assets. By default there are only the built-in ones.
    pub content: Content,
    /// A scene to spawn into the main World before `Startup`, by its path under `assets/`.
    pub scene: Option<String>,
    /// What the game finds in `Page::data`.
    pub data: Value,
    /// The `actions` and `axes` tables of `oriel.toml`, in one object. Null for none.
    pub bindings: Value,
}

/// Cooked assets, and the way to their bytes.
#[derive(Clone)]
pub struct Content {
    pub(crate) catalog: Catalog,
    source: Rc<dyn Source>,
}

impl Default for AppSettings {
    fn default() -> Self {
        let content = Content { catalog: Catalog::default(), source: Rc::new(Nothing) };
        Self {
            seed: 0,
            fixed_step: 1.0 / 60.0,
            viewport: [1280, 720],
            threads: None,
            content,
            scene: None,
            data: Value::Null,
            bindings: Value::Null,
        }
    }
}

impl AppSettings {
    /// Sets the seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the fixed step.
    pub fn with_fixed_step(self, fixed_step: f64) -> Self {
        Self { fixed_step, ..self }
    }

    /// Sets the picture's size.
    pub fn with_viewport(self, viewport: [u32; 2]) -> Self {
        Self { viewport, ..self }
    }

    /// Sets the number of threads.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets the cooked assets.
    pub fn with_content(self, content: Content) -> Self {
        Self { content, ..self }
    }

    /// Sets what the game finds in `Page::data`.
    pub fn with_data(self, data: impl Into<Value>) -> Self {
        Self { data: data.into(), ..self }
    }

    /// Sets the actions and axes, such as `json!({"actions": {"jump": ["Space"]}})`.
    pub fn with_bindings(self, bindings: Value) -> Self {
        Self { bindings, ..self }
    }

    /// Sets the first scene.
    pub fn with_scene(self, scene: impl Into<String>) -> Self {
        Self { scene: Some(scene.into()), ..self }
    }
}

impl Content {
    #[doc(hidden)]
    pub async fn read(source: Rc<dyn Source>) -> Result<Self> {
        Ok(Self { catalog: Catalog::read(&*source).await?, source })
    }

    #[doc(hidden)]
    pub fn source(&self) -> Rc<dyn Source> {
        self.source.clone()
    }
}

struct Nothing;

impl Source for Nothing {
    fn read(&self, file: &str, _: Option<Range<u64>>) -> Reading {
        Box::pin(std::future::ready(Err(codes::FileNotFound { file: file.into() }.into())))
    }
}
