//! Questions about the hierarchy: names, paths and visibility.

use oriel_core::{Error, Result, codes};
use oriel_ecs::{ChildOf, Children, Component, Disabled, Entity, World};

use crate::{Name, Visibility, VisibilityState};

/// An entity, disabled or not: naming `Disabled` keeps those in a query.
pub(crate) type Any = (Entity, Option<&'static Disabled>);

/// What a World can say about its hierarchy.
pub trait Hierarchy: sealed::Sealed {
    /// The entity with this `/` path, or the only one whose path ends so. It looks at every named entity, so keep
    /// the result.
    fn find(&self, name: &str) -> Result<Entity>;

    /// The names from an entity's root down to it, joined by `/`. One with no `Name` is written as its id.
    fn path(&self, entity: Entity) -> String;

    /// Whether its own `Visibility`, or else its nearest ancestor's that decides, shows it.
    fn is_visible(&self, entity: Entity) -> bool;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for oriel_ecs::World {}
}

impl Hierarchy for World {
    fn find(&self, name: &str) -> Result<Entity> {
        find_among(self, || self.entities(), "", name)
    }

    fn path(&self, entity: Entity) -> String {
        let name = |entity| self.get::<Name>(entity).map_or_else(|_| entity.to_string(), |name| name.0.clone());
        let mut names: Vec<_> = lineage(self, entity).map(name).collect();
        names.reverse();
        names.join("/")
    }

    fn is_visible(&self, entity: Entity) -> bool {
        let mut states = lineage(self, entity).filter_map(|entity| Some(self.try_get::<Visibility>(entity)?.state));
        states.find(|&state| state != VisibilityState::Inherited) != Some(VisibilityState::Hidden)
    }
}

/// Like [`Hierarchy::find`], among some entities whose paths all start with `above`.
pub(crate) fn find_among<I: Iterator<Item = Entity>>(
    world: &World,
    entities: impl Fn() -> I,
    above: &str,
    name: &str,
) -> Result<Entity> {
    let named = || entities().filter_map(|entity| Some((entity, world.try_get::<Name>(entity)?.0.as_str())));
    let ends_so = |path: &str| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    let likely = named()
        .filter(|(_, own)| name.ends_with(own))
        .map(|(entity, _)| (world.path(entity)[above.len()..].to_owned(), entity));
    let mut found: Vec<_> = likely.filter(|(path, _)| ends_so(path)).collect();
    if found.iter().any(|(path, _)| path == name) {
        found.retain(|(path, _)| path == name);
    }
    match found.as_slice() {
        [(_, entity)] => Ok(*entity),
        [] => {
            let last = name.rsplit('/').next().unwrap_or(name);
            let error = Error::from(codes::EntityNotFound { name: name.into() });
            Err(error.with_nearest(last, named().map(|(_, own)| own).filter(|own| *own != last)))
        }
        _ => {
            found.sort_unstable();
            let paths = found.into_iter().take(20).map(|(path, _)| path).collect();
            Err(codes::AmbiguousName { name: name.into(), paths }.into())
        }
    }
}

/// An entity, then its ancestors.
pub fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&entity| world.try_get::<ChildOf>(entity).map(|parent| parent.0))
}

/// Appends the descendants of the entities in `list`, each once.
pub fn add_descendants(world: &World, list: &mut Vec<Entity>) {
    list.sort_unstable();
    list.dedup();
    let (given, mut next) = (list.len(), 0);
    while let Some(&entity) = list.get(next) {
        for child in world.try_get::<Children>(entity).into_iter().flat_map(|children| children.iter()) {
            if list[..given].binary_search(child).is_err() {
                list.push(*child);
            }
        }
        next += 1;
    }
}

/// Whether an entity's meshes and lights belong in the picture.
pub(crate) fn is_shown(world: &World, entity: Entity) -> bool {
    !world.has::<Disabled>(entity) && world.is_visible(entity)
}

/// Each entity that has a `T` and is not disabled. It needs no query, so it takes a shared World.
pub fn enabled<T: Component>(world: &World) -> impl Iterator<Item = (Entity, &T)> {
    let all = world.id_of::<T>().into_iter().flat_map(move |id| world.holders(id));
    all.filter(move |&it| !world.has::<Disabled>(it)).filter_map(move |it| Some((it, world.try_get(it)?)))
}

/// The error for an entity whose component should have had what is `wanted`.
#[cold]
pub fn invalid(world: &World, entity: Entity, component: &str, wanted: &str) -> Error {
    codes::InvalidComponent { entity: world.path(entity), component: component.into(), wanted: wanted.into() }.into()
}
