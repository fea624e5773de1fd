//! What the catalog says of a program, and what is wrong with a component that names one.
//!
//! Invariant: a row's facts are read once for each version of it, and a fault is reported once for as long as it lasts.

use std::sync::Arc;

use oriel_assets::{
    Digest, FeatureProgram, MaterialValue,
    material::{Declaration, ParameterType},
    written::Node,
};
use oriel_core::{Asset, Error, Guid, Place, Result, SortedMap, Value, codes, math::Vec3};
use oriel_ecs::{Entity, World};
use oriel_scene::{Assets, Hierarchy};

/// What becomes of a feature's steps while no camera sees its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum WhenCulled {
    Continue,
    Pause,
    Restart,
}

/// What a simulation knows of a program.
pub struct Facts {
    declaration: Declaration,
    /// The seconds of steps that are kept, or 0 if it has none.
    pub memory: f32,
    /// Whether a buffer is read back.
    pub has_feedback: bool,
    /// The least and the greatest corner of what it draws.
    pub bounds: Option<[Vec3; 2]>,
    /// What it does while those are not seen.
    pub when_culled: WhenCulled,
}

/// Something that is read from a program's facts.
pub trait FromFacts: Sized {
    /// Reads it.
    fn read(facts: &Node) -> Result<Self>;
}

impl FromFacts for Facts {
    fn read(facts: &Node) -> Result<Self> {
        let choices =
            [("continue", WhenCulled::Continue), ("pause", WhenCulled::Pause), ("restart", WhenCulled::Restart)];
        let corners = |it: &Node| Ok::<_, Error>([it.need("min")?.read::<[f32; 3]>()?, it.need("max")?.read()?]);
        Ok(Self {
            declaration: Declaration::read(facts.need("parameters")?)?,
            memory: facts.or("memory", 0.0)?,
            has_feedback: facts.get("feedback").is_some(),
            bounds: facts.get("bounds").map(corners).transpose()?.map(|it| it.map(Vec3::from)),
            when_culled: facts.need("whenCulled")?.choice(&choices)?,
        })
    }
}

impl Facts {
    /// What these values should be, unless the program accepts them all.
    pub fn check(&self, parameters: &[String], values: &[Vec<f32>]) -> Result<(), String> {
        if parameters.len() != values.len() {
            return Err("as many `values` as `parameters`".into());
        }
        let numeric = || self.declaration.parameters.iter().filter(|it| !matches!(it.ty, ParameterType::Texture(_)));
        parameters.iter().zip(values).try_for_each(|(name, numbers)| {
            let Some(parameter) = numeric().find(|it| it.name == *name) else {
                let names = Vec::from_iter(numeric().map(|it| it.name.as_str())).join("`, `");
                return Err(format!("numeric parameters that its asset declares (`{names}`), and not `{name}`"));
            };
            let wanted = |error: Error| error.detail.get("wanted").and_then(Value::as_str).map(String::from);
            let accepted = parameter.accept(&MaterialValue::Numbers(numbers.clone()));
            accepted.map(drop).map_err(|error| format!("{} for `{name}`", wanted(error).unwrap_or_default()))
        })
    }
}

/// What has been read of programs' facts.
pub struct Library<T>(SortedMap<Guid, (Digest, Option<Arc<T>>)>);

impl<T> Default for Library<T> {
    fn default() -> Self {
        Self(SortedMap::new())
    }
}

impl<T: FromFacts> Library<T> {
    /// That of a program, if the World has one of this GUID with such facts.
    pub fn get(&mut self, world: &World, program: Guid) -> Option<Arc<T>> {
        let catalog = world.resource::<Assets>().ok()?.known().catalog();
        let row = catalog.get(program).filter(|row| row.kind == FeatureProgram::KIND)?;
        if let Some((_, read)) = self.0.get(&program).filter(|it| it.0 == row.digest) {
            return read.clone();
        }
        let read = T::read(&Node::from_value("facts", row.facts.clone().into(), &Place::default())).ok().map(Arc::new);
        self.0.insert(program, (row.digest, read.clone()));
        read
    }
}

/// The faults that have been reported.
#[derive(Default)]
pub struct Faults(SortedMap<Entity, String>);

impl Faults {
    /// Notes what an entity's component should have, if anything, and returns the error if that is news.
    pub fn note(&mut self, world: &World, entity: Entity, component: &str, wanted: Option<String>) -> Option<Error> {
        let (known, wanted) = (self.0.remove(&entity), wanted?);
        self.0.retain(|&it, _| world.contains(it));
        self.0.insert(entity, wanted.clone());
        let is_news = known.as_ref() != Some(&wanted);
        is_news
            .then(|| codes::InvalidComponent { entity: world.path(entity), component: component.into(), wanted }.into())
    }
}
