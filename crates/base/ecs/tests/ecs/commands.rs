//! Deferred commands.

use super::*;

fn apply(world: &mut World, queue: impl FnMut(Commands) + Send + 'static) -> Result<Vec<Error>> {
    let id = world.add_system(Schedule::new("Once"), queue.named("queue"))?;
    world.run_schedule(Schedule::new("Once"))?;
    world.remove_system(id);
    Ok(world.take_errors())
}

#[test]
fn a_deferred_spawn_gives_a_handle_that_its_batch_can_use() -> Result<()> {
    let mut world = World::new(0);
    let freed = world.spawn(())?;
    world.despawn(freed)?;
    let errors = apply(&mut world, |mut commands| {
        let parent = commands.spawn(Title("parent".into()));
        let child = commands.spawn((ChildOf(parent), Stunned));
        commands.insert(child, Health(3));
        commands.remove::<Stunned>(child);
        commands.run(move |world| world.get_mut::<Health>(child).map(|health| health.0 *= 2));
    })?;
    let (parent, health) =
        world.query::<(&ChildOf, &Health), Without<Stunned>>()?.single().map(|it| (it.0.0, it.1.0))?;
    assert_eq!((errors, health, world.get::<Title>(parent)?.0.as_str()), (vec![], 6, "parent"));
    Ok(())
}

#[test]
fn a_rejected_batch_changes_nothing_and_leaves_the_world_healthy() -> Result<()> {
    type Mistake = fn(&mut Commands, Entity, Entity);
    let mistakes: [(Mistake, Code); 5] = [
        (|commands, _, _| commands.insert(Entity::NONE, Title("lost".into())), Code::StaleEntity),
        (|commands, parent, child| commands.insert(parent, ChildOf(child)), Code::RelationshipCycle),
        (|commands, parent, _| commands.remove::<Children>(parent), Code::ComponentReadOnly),
        (
            |commands, parent, child| {
                commands.despawn(parent);
                commands.insert(child, Health(1));
            },
            Code::StaleEntity,
        ),
        (
            |commands, _, _| {
                let first = commands.spawn(());
                let second = commands.spawn(ChildOf(first));
                commands.insert(first, ChildOf(second));
            },
            Code::RelationshipCycle,
        ),
    ];
    for (mistake, cause) in mistakes {
        let (mut world, promised) = (World::new(0), Log::new());
        let parent = world.spawn(Health(5))?;
        let (child, keep) = (world.spawn(ChildOf(parent))?, promised.writer());
        let before = world.hash();
        let errors = apply(&mut world, move |mut commands| {
            keep(commands.spawn(Title("new".into())));
            commands.insert(parent, Health(0));
            commands.run(|_| panic!("work of a rejected batch ran"));
            mistake(&mut commands, parent, child);
        })?;
        assert_eq!((chain(&errors[0]), world.hash()), (vec![Code::CommandsRejected, cause], before));
        assert_eq!(errors[0].detail["system"], "queue");
        assert!(!spawn_all(&mut world, [(); 4]).contains(&promised.take()[0]), "a promised handle goes stale");
        world.step()?;
    }
    Ok(())
}

#[test]
fn a_batch_is_judged_as_its_own_earlier_commands_leave_the_world() -> Result<()> {
    let mut world = World::new(0);
    let parent = world.spawn(())?;
    let [kept, lost] = [(); 2].map(|()| world.spawn(ChildOf(parent)).unwrap());
    let errors = apply(&mut world, move |mut commands| {
        commands.remove::<ChildOf>(kept);
        commands.insert(parent, ChildOf(kept));
        [parent, lost, parent].into_iter().for_each(|entity| commands.despawn(entity));
        commands.insert(kept, Health(1));
    })?;
    assert_eq!((errors, world.entities().collect()), (vec![], vec![kept]));
    Ok(())
}

#[test]
fn every_value_is_dropped_exactly_once() -> Result<()> {
    let churn = || -> Result<()> {
        let mut world = World::new(0);
        let title = || Title("on the heap".into());
        let all = spawn_all(&mut world, (0..100).map(|number| (title(), Health(number))));
        world.insert(all[0], title())?;
        world.remove::<Health>(all[1])?;
        world.remove::<Title>(all[2])?;
        world.despawn(all[3])?;
        failure(world.insert(all[3], title()));
        let gone = all[3];
        apply(&mut world, move |mut commands| _ = commands.spawn((Health(0), title())))?;
        apply(&mut world, move |mut commands| commands.insert(gone, title()))?;
        let id = world.component_id("Title")?;
        failure(world.insert_fields(gone, [(id, &fields(json!({ "value": "text" })))], &mut ()));
        world.restore(&world.snapshot()?)
    };
    assert_eq!(allocation_counter::measure(|| churn().unwrap()).bytes_current, 0);
    Ok(())
}

#[test]
fn a_hook_that_panics_poisons_the_world_and_frees_nothing_twice() -> Result<()> {
    let mut world = World::new(0);
    world.on_add::<Title>(|_, _, _| panic!("in a hook"))?;
    let healthy = world.snapshot()?;
    failure(catch_panic(|| world.spawn(Title("direct".into()))));
    let error = failure(apply(&mut world, |mut commands| (0..2).for_each(|_| _ = commands.spawn(Title("a".into())))));
    assert_eq!(chain(&error), [Code::SystemFailed, Code::Panicked]);
    world.recover(&healthy)?;
    assert_eq!(world.entity_count(), 0);
    Ok(())
}
