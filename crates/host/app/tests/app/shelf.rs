//! Cooked scenes in memory, whose reads can be held back.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    future::poll_fn,
    ops::Range,
    rc::Rc,
    task::Poll,
};

use oriel_app::{AppSettings, Content};
use oriel_assets::{Catalog, Cooked, Digest, Location, Reading, Row, Scene, SceneComponent, SceneEntity, Source};
use oriel_core::{Guid, Handle, Value};

#[derive(Clone, Default)]
pub struct Shelf {
    pub files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    pub held: Rc<RefCell<BTreeSet<String>>>,
}

pub fn handle(name: &str) -> Handle<Scene> {
    Handle::new(Guid::NONE.derive("shelf").derive(name))
}

/// An entity, with components as in a cooked scene.
pub fn entity(name: &str, parent: Option<u32>, nested: Option<&str>, components: Value) -> SceneEntity {
    let mut entity = SceneEntity::default();
    (entity.name, entity.parent, entity.scene) = (name.into(), parent, nested.map(handle).unwrap_or_default());
    for (name, fields) in components.as_object().unwrap() {
        let mut component = SceneComponent::default();
        (component.name, component.fields, component.place) =
            (name.clone(), fields.as_object().unwrap().clone(), (7, 3));
        entity.components.push(component);
    }
    entity
}

impl Shelf {
    pub fn new<const N: usize>(scenes: [(&str, Vec<SceneEntity>); N]) -> Self {
        let shelf = Self::default();
        let rows = scenes.map(|(name, entities)| {
            let mut scene = Scene::default();
            (scene.file, scene.entities) = (name.into(), entities);
            let bytes = scene.encode();
            let location = Location { pack: name.into(), offset: 0, length: bytes.len() as u64 };
            let (guid, digest) = (handle(name).guid(), Digest::of(&bytes));
            shelf.files.borrow_mut().insert(name.into(), bytes);
            let (dependencies, facts, origin) = Default::default();
            Row { guid, kind: "scene".into(), path: name.into(), digest, location, dependencies, facts, origin }
        });
        shelf.files.borrow_mut().insert(Catalog::FILE.into(), Catalog::new(rows).encode());
        shelf
    }

    pub fn settings(&self) -> AppSettings {
        AppSettings::default().with_content(pollster::block_on(Content::read(Rc::new(self.clone()))).unwrap())
    }
}

impl Source for Shelf {
    fn read(&self, file: &str, _: Option<Range<u64>>) -> Reading {
        let (shelf, file) = (self.clone(), file.to_owned());
        Box::pin(poll_fn(move |_| match shelf.held.borrow().contains(&file) {
            true => Poll::Pending,
            false => Poll::Ready(Ok(shelf.files.borrow()[&file].clone())),
        }))
    }
}
