//! Lists of entities: `tree`, `origin`, `find` and `query`.
//!
//! Invariant: entities come in order of index, disabled and unnamed ones too, and pages never skip or repeat one:
//! a cursor from before a structural change is refused.

use oriel_core::{Map, Result, Value, json};
use oriel_ecs::{ChildOf, Children, Entity, World};
use oriel_scene::{Assets, Hierarchy, Name, lineage};

use super::{Guest, GuestOperation, condition::Condition, field::Member, names::Names};
use crate::{Kind, Parameter, arguments, fill};

arguments!(Tree {
    /// The entity to start from. Without one, every root.
    name: Option<String> = Parameter::positional("NAME", Kind::Text),
    /// How many levels to show below the first; 2 by default.
    depth: Option<u64> = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
    /// With no cursor, starts after this many items.
    skip: usize = Parameter::option("N", Kind::Whole(0, u32::MAX.into())),
    /// The `next` of the page before.
    cursor: Option<String> = Parameter::option("CURSOR", Kind::Text),
});

arguments!(Origin {
    /// A path, a unique end of one, or an id.
    name: String = Parameter::positional("NAME", Kind::Text).required(),
});

arguments!(Find {
    /// Part of a name in any case, or of a path if it has a `/`.
    text: String = Parameter::positional("TEXT", Kind::Text).required(),
    /// The `next` of the page before.
    cursor: Option<String> = Parameter::option("CURSOR", Kind::Text),
});

arguments!(Query {
    /// Components that an entity must have.
    with: Vec<String> = Parameter::positional("COMPONENT", Kind::Words),
    /// Components that it must lack.
    without: Vec<String> = Parameter::option("COMPONENTS", Kind::List),
    /// A condition on it, such as `Transform.position.y < 0`.
    filter: Option<String> = Parameter::option("EXPR", Kind::Text),
    /// What to give for each, such as `Transform.position`. By default, the components that it must have.
    fields: Option<Vec<String>> = Parameter::option("FIELDS", Kind::List),
    /// The most items on a page.
    limit: Option<usize> = Parameter::option("N", Kind::Whole(1, 1000)),
    /// The `next` of the page before.
    cursor: Option<String> = Parameter::option("CURSOR", Kind::Text),
});

pub fn operations() -> Vec<GuestOperation> {
    vec![
        GuestOperation::new("tree", "Lists the hierarchy, each parent before its children.", tree).offered(
            "An item has its own `name` or null, its `id`, `depth`, the `components` that set it apart, and how many \
             `children` it has. `roots` counts those at depth 0.",
            "oriel tree fox --depth 3",
        ),
        GuestOperation::new("origin", "Says which scene an entity is written in, and likewise its ancestors.", origin)
            .offered(
                "The first item is the entity. Each has its own `name`, its `id`, its `place` among its siblings and how \
                 many `children` it has. Unless code spawned it, it has its `scene`, that scene's count of `instances`, \
                 and the id of this one's `holder`.",
                "oriel origin fox",
            ),
        GuestOperation::new("find", "Lists the entities whose names hold some text.", find)
            .offered("An item has `name`, `id` and `components`. `total` counts all pages.", "oriel find wheel"),
        GuestOperation::new("query", "Lists the entities that have some components, with chosen fields.", query)
            .offered(
                "An item has `name`, `id` and `fields`. `total` counts all pages.",
                "oriel query Spin --filter \"Spin.speed > 1\" --fields Transform.position",
            ),
    ]
}

fn sorted(world: &World, keep: impl Fn(Entity) -> bool) -> Vec<Entity> {
    let mut entities: Vec<_> = world.entities().filter(|&entity| keep(entity)).collect();
    entities.sort_by_key(|entity| entity.index());
    entities
}

fn children(world: &World, entity: Entity) -> &[Entity] {
    world.try_get::<Children>(entity).map_or(&[], |children| children)
}

fn paged<T>(
    names: &Names,
    items: impl Iterator<Item = T>,
    (cursor, limit): (Option<&str>, Option<usize>),
    show: impl Fn(T) -> Value,
) -> Result<Value> {
    let placed = items.enumerate().skip(names.place(cursor)?).map(|(place, item)| (place, show(item)));
    let (items, next) = fill(placed, limit.unwrap_or(usize::MAX));
    Ok(json!({ "items": items, "next": next.map(|place| names.cursor(place)) }))
}

async fn tree(guest: &mut Guest, tree: Tree) -> Result<Value> {
    let names = guest.names()?;
    let (world, deepest) = (&*names.world, tree.depth.unwrap_or(2));
    let roots = match &tree.name {
        Some(name) => vec![names.find(name)?],
        None => sorted(world, |entity| !world.has::<ChildOf>(entity)),
    };
    let (count, cursor) = (roots.len(), tree.cursor.unwrap_or_else(|| names.cursor(tree.skip)));
    let mut stack: Vec<_> = roots.into_iter().rev().map(|root| (root, 0)).collect();
    let walk = std::iter::from_fn(|| {
        let (entity, depth) = stack.pop()?;
        let below = if depth < deepest { children(world, entity) } else { &[] };
        stack.extend(below.iter().rev().map(|&child| (child, depth + 1)));
        Some((entity, depth))
    });
    let mut page = paged(&names, walk, (Some(&cursor), None), |(entity, depth)| {
        json!({
            "name": world.try_get::<Name>(entity).map(|name| &name.0), "id": names.id(entity), "depth": depth,
            "components": names.notable(entity).ok(), "children": children(world, entity).len(),
        })
    })?;
    page["roots"] = count.into();
    Ok(page)
}

async fn origin(guest: &mut Guest, Origin { name }: Origin) -> Result<Value> {
    let names = guest.names()?;
    let line = Vec::from_iter(lineage(names.world, names.find(&name)?));
    let origins = Vec::from_iter(line.iter().map(|&entity| guest.frames.app.origin_of(&guest.seen, entity)));
    let names = guest.names()?;
    let (world, assets) = (&*names.world, names.world.resource::<Assets>()?);
    let item = |(&entity, origin): (&Entity, Option<oriel_scene::Origin>)| {
        let place = match world.try_get::<ChildOf>(entity) {
            Some(parent) => children(world, parent.0).iter().take_while(|&&it| it != entity).count(),
            None => world.entities().filter(|&it| it.index() < entity.index() && !world.has::<ChildOf>(it)).count(),
        };
        let mut item = json!({
            "name": world.try_get::<Name>(entity).map(|name| &name.0), "id": names.id(entity), "place": place,
            "children": children(world, entity).len(),
        });
        if let Some(origin) = origin {
            (item["scene"], item["instances"]) = (assets.path(origin.scene).into(), origin.instances.into());
            item["holder"] = origin.holder.map(|holder| names.id(holder)).into();
        }
        item
    };
    Ok(json!({ "items": Value::from_iter(line.iter().zip(origins).map(item)), "next": null }))
}

async fn find(guest: &mut Guest, find: Find) -> Result<Value> {
    let names = guest.names()?;
    let (world, text) = (&*names.world, find.text.to_lowercase());
    let found = sorted(world, |entity| match world.try_get::<Name>(entity) {
        Some(_) if text.contains('/') => world.path(entity).to_lowercase().contains(&text),
        name => name.is_some_and(|name| name.0.to_lowercase().contains(&text)),
    });
    let mut page = paged(
        &names,
        found.iter(),
        (find.cursor.as_deref(), None),
        |&entity| json!({ "name": names.name(entity), "id": names.id(entity), "components": names.notable(entity).ok() }),
    )?;
    page["total"] = found.len().into();
    Ok(page)
}

async fn query(guest: &mut Guest, query: Query) -> Result<Value> {
    let names = guest.names()?;
    let wanted: Vec<String> = query.with.iter().flat_map(|word| word.split(',')).map(String::from).collect();
    let (world, with, without) = (&*names.world, names.components(&wanted)?, names.components(&query.without)?);
    let filter = query.filter.map(|text| Condition::parse(&names, &text, true)).transpose()?;
    let paths = query.fields.unwrap_or(wanted);
    let members: Vec<_> = paths.iter().map(|path| Member::parse(&names, path)).collect::<Result<_>>()?;

    let found = sorted(world, |entity| {
        with.iter().all(|&id| world.has_id(entity, id))
            && !without.iter().any(|&id| world.has_id(entity, id))
            && filter.as_ref().is_none_or(|filter| filter.holds(&names, entity))
    });
    let mut page = paged(&names, found.iter(), (query.cursor.as_deref(), query.limit), |&entity| {
        let values = members.iter().map(|member| member.read(&names, entity).into());
        let fields: Map<_, _> = paths.iter().cloned().zip(values).collect();
        json!({ "name": names.name(entity), "id": names.id(entity), "fields": fields })
    })?;
    page["total"] = found.len().into();
    Ok(page)
}
