//! Cooked assets in memory, whose reads can be held back.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    future::poll_fn,
    ops::Range,
    rc::Rc,
    task::Poll,
};

use oriel_app::{AppSettings, Content};
use oriel_assets::{
    Catalog, Cooked, Digest, Location, Origin, Reading, Row, Scene, SceneComponent, SceneEntity, Source,
};
use oriel_core::{Error, Guid, Handle, Value};

#[derive(Clone, Default)]
pub struct Shelf {
    pub files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    pub rows: Rc<RefCell<BTreeMap<String, Row>>>,
    pub failures: Rc<RefCell<BTreeMap<String, Error>>>,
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
        shelf.publish();
        scenes.into_iter().for_each(|(name, entities)| shelf.put_scene(name, entities));
        shelf
    }

    pub fn put_scene(&self, name: &str, entities: Vec<SceneEntity>) {
        let mut scene = Scene::default();
        (scene.file, scene.entities) = (name.into(), entities);
        self.put(name, &scene);
    }

    pub fn put<T: Cooked>(&self, name: &str, asset: &T) -> Handle<T> {
        Handle::new(self.put_bytes(name, T::KIND, asset.encode(), asset.dependencies()))
    }

    /// Adds or replaces an asset, as a cook would.
    pub fn put_bytes(&self, name: &str, kind: &str, bytes: Vec<u8>, dependencies: Vec<Guid>) -> Guid {
        let location = Location { pack: name.into(), offset: 0, length: bytes.len() as u64 };
        let (guid, digest) = (handle(name).guid(), Digest::of(&bytes));
        self.files.borrow_mut().insert(name.into(), bytes);
        let (facts, origin) = (Default::default(), Origin { source: name.into(), ..Origin::default() });
        let row = Row { guid, kind: kind.into(), path: name.into(), digest, location, dependencies, facts, origin };
        self.rows.borrow_mut().insert(name.into(), row);
        self.publish();
        guid
    }

    pub fn publish(&self) {
        let catalog = Catalog::new(self.rows.borrow().values().cloned()).with_failures(self.failures.borrow().clone());
        self.files.borrow_mut().insert(Catalog::FILE.into(), catalog.encode());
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
