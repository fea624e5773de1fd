//! Relationships, of which `ChildOf` is one.

use super::*;

#[derive(Component, Default)]
#[component(relationship(Hunters))]
struct Hunts(Entity);

#[derive(Component, Default)]
struct Hunters(Vec<Entity>);

fn children(world: &World, parent: Entity) -> Option<Vec<Entity>> {
    world.get::<Children>(parent).ok().map(|children| children.to_vec())
}

#[test]
fn a_targets_list_follows_its_sources_in_the_same_step() -> Result<()> {
    let mut world = World::new(0);
    let (old, new) = (world.spawn(())?, world.spawn(())?);
    let all = spawn_all(&mut world, [ChildOf(old); 3]);
    world.insert(all[0], ChildOf(old))?;
    assert_eq!(children(&world, old), Some(all.clone()), "the same parent again keeps the order");
    world.set_field(all[1], "ChildOf", "value", &new.to_bits().into())?;
    world.insert(all[0], ChildOf(new))?;
    world.despawn(all[2])?;
    assert_eq!((children(&world, old), children(&world, new)), (None, Some(vec![all[1], all[0]])));
    Ok(())
}

#[test]
fn cycles_dead_targets_and_writes_in_place_are_refused_before_anything_changes() -> Result<()> {
    let mut world = World::new(0);
    let (top, dead) = (world.spawn(())?, world.spawn(())?);
    let middle = world.spawn(ChildOf(top))?;
    let leaf = world.spawn(ChildOf(middle))?;
    world.despawn(dead)?;
    world.register::<Health>()?;
    let before = world.snapshot()?;
    assert_eq!(code(world.insert(top, (Health(1), ChildOf(leaf)))), Code::RelationshipCycle);
    assert_eq!(code(world.insert(leaf, ChildOf(leaf))), Code::RelationshipCycle);
    assert_eq!(code(world.insert(leaf, ChildOf(dead))), Code::StaleEntity);
    assert_eq!(code(world.spawn(ChildOf(dead))), Code::StaleEntity);
    assert_eq!(code(world.get_mut::<ChildOf>(leaf)), Code::ComponentReadOnly);
    assert_eq!(code(world.insert(leaf, Children::default())), Code::ComponentReadOnly);
    assert_eq!(code(world.set_field(top, "Children", "value", &json!([]))), Code::ComponentReadOnly);
    assert_eq!(world.snapshot()?, before);
    Ok(())
}

#[test]
fn a_despawn_takes_a_subtree_of_any_depth() -> Result<()> {
    let mut world = World::new(0);
    let root = world.spawn(())?;
    let (top, sibling) = (world.spawn(ChildOf(root))?, world.spawn(ChildOf(root))?);
    (0..50_000).try_fold(top, |parent, _| world.spawn(ChildOf(parent)))?;
    world.despawn(top)?;
    assert_eq!((world.entity_count(), children(&world, root)), (2, Some(vec![sibling])));
    Ok(())
}

#[test]
fn without_cascade_the_sources_only_lose_the_relationship() -> Result<()> {
    let mut world = World::new(0);
    let prey = world.spawn(())?;
    let hunters = spawn_all(&mut world, [Hunts(prey), Hunts(prey)]);
    assert_eq!(world.get::<Hunters>(prey)?.0, hunters);
    world.despawn(prey)?;
    assert_eq!(matching::<Without<Hunts>>(&mut world).len(), 2);
    Ok(())
}

#[test]
fn two_cascading_relationships_may_loop_and_still_end() -> Result<()> {
    #[derive(Component, Default)]
    #[component(relationship(Owns), cascade)]
    struct OwnedBy(Entity);
    #[derive(Component, Default)]
    struct Owns(Vec<Entity>);
    let mut world = World::new(0);
    let parent = world.spawn(())?;
    let child = world.spawn(ChildOf(parent))?;
    world.insert(parent, OwnedBy(child))?;
    world.despawn(child)?;
    assert_eq!(world.entity_count(), 0);
    Ok(())
}

#[test]
fn a_list_filled_by_hand_cannot_serve_a_relationship() -> Result<()> {
    let mut world = World::new(0);
    let prey = world.spawn(Hunters(vec![Entity::NONE]))?;
    assert_eq!(code(world.spawn(Hunts(prey))), Code::InvalidDeclaration);
    Ok(())
}
