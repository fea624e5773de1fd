//! The forms of a query. `model.rs` checks what each of them matches.

use oriel_core::schema::{Field, FieldType, Schema};

use super::*;

#[test]
fn only_a_write_counts_as_a_change_and_each_query_keeps_its_own_record() -> Result<()> {
    let mut world = World::new(0);
    let all = spawn_all(&mut world, (0..200).map(Health));
    let mut early = QueryState::<Entity, Changed<Health>>::new(&mut world)?;
    let mut late = QueryState::<Entity, Changed<Health>>::new(&mut world)?;
    assert_eq!((early.read(&world).count(), late.read(&world).count()), (200, 200));
    for mut health in world.query::<&mut Health, ()>()? {
        let wanted = if health.0 == 70 { Health(0) } else { *health };
        health.set_if_different(wanted);
    }
    assert_eq!(early.read(&world).single()?, all[70]);
    world.get_mut::<Health>(all[3])?.0 += 1;
    assert_eq!(early.read(&world).single()?, all[3]);
    assert_eq!(late.read(&world).iter().collect::<Vec<_>>(), [all[3], all[70]]);
    assert!(early.read(&world).is_empty());
    Ok(())
}

#[test]
fn a_system_does_not_see_its_own_writes_as_changes() -> Result<()> {
    let mut world = World::new(0);
    let entity = world.spawn(Health(0))?;
    world.add_system(Update, |rows: Query<&mut Health, Changed<Health>>| {
        rows.into_iter().for_each(|mut it| it.0 += 1)
    })?;
    (0..3).try_for_each(|_| world.step())?;
    assert_eq!(world.get(entity), Ok(&Health(1)));
    Ok(())
}

#[test]
fn changes_stay_exact_when_the_stamps_run_out() -> Result<()> {
    let mut world = World::new(0);
    let all = spawn_all(&mut world, (0..100).map(Health));
    let mut changed = QueryState::<Entity, Changed<Health>>::new(&mut world)?;
    changed.read(&world);
    for &entity in &all[..12] {
        let before = world.hash();
        world.get_mut::<Health>(entity)?.0 += 1;
        world.age(1 << 30);
        assert_eq!(changed.read(&world).single()?, entity);
        assert_ne!(world.hash(), before);
    }
    Ok(())
}

#[test]
fn a_filtered_query_gives_its_longest_runs_as_spans() -> Result<()> {
    let mut world = World::new(0);
    let all = spawn_all(&mut world, (0..300).map(Health));
    let mut changed = QueryState::<&Health, Changed<Health>>::new(&mut world)?;
    changed.read(&world);
    (60..200).chain([255, 299]).try_for_each(|row| world.get_mut::<Health>(all[row]).map(drop))?;
    let runs: Vec<_> = changed.read(&world).spans()?.map(|span| (span[0].0, span.len())).collect();
    assert_eq!(runs, [(60, 140), (255, 1), (299, 1)]);
    Ok(())
}

#[test]
fn a_sparse_filter_refuses_spans_and_gives_batches() -> Result<()> {
    let mut world = World::new(0);
    for (index, entity) in spawn_all(&mut world, (0..10).map(Health)).into_iter().enumerate() {
        if index % 2 == 0 {
            world.insert(entity, Stunned)?;
        }
    }
    let query = world.query::<&Health, With<Stunned>>()?;
    let error = failure(query.spans());
    assert_eq!((&error.code, &error.detail["reason"]), (&Code::QuerySpanUnavailable, &json!("sparse-tag")));
    let batches: Vec<Vec<_>> = query.batches::<3>().map(|batch| batch.iter().map(|it| it.0).collect()).collect();
    assert_eq!(batches, [vec![0, 2, 4], vec![6, 8]]);
    Ok(())
}

#[test]
fn combinations_give_each_set_once_across_tables() -> Result<()> {
    let mut world = World::new(0);
    spawn_all(&mut world, (1..3).map(Health));
    spawn_all(&mut world, (3..5).map(|number| (Health(number), Title::default())));
    let mut query = world.query::<&mut Health, ()>()?;
    let triples: Vec<_> = query.combinations::<3>().map(|rows| rows.map(|it| it.0)).collect();
    assert_eq!(triples, [[1, 2, 3], [1, 2, 4], [1, 3, 4], [2, 3, 4]]);
    assert_eq!(query.combinations::<5>().count(), 0);
    query.for_each_combination(|[mut a, mut b]| (a.0, b.0) = (a.0 + 10, b.0 + 100));
    assert_eq!(query.iter().map(|it| it.0).collect::<Vec<_>>(), [31, 122, 213, 304]);
    Ok(())
}

#[test]
fn get_and_single_say_why_they_have_no_row() -> Result<()> {
    let mut world = World::new(0);
    let (bare, gone) = (world.spawn(())?, world.spawn(Health(1))?);
    world.despawn(gone)?;
    spawn_all(&mut world, (0..2).map(Health));
    let query = world.query::<&Health, Without<Title>>()?;
    assert_eq!((code(query.get(bare)), code(query.get(gone))), (Code::QueryMismatch, Code::StaleEntity));
    assert_eq!(failure(query.single()).detail, fields(json!({ "query": "(&Health, Without<Title>)", "found": 2 })));
    Ok(())
}

#[test]
fn conflicting_access_is_refused_when_the_system_is_added() {
    fn add<M>(system: impl IntoSystem<M>) -> Result<SystemId> {
        World::new(0).add_system(Update, system)
    }
    let refused = [
        add(|_: Query<(&mut Health, Option<&Health>)>| {}),
        add(|_: Query<&mut Health>, _: Query<&Health, With<Title>>| {}),
        add(|_: Query<&mut Health>, _: Query<Entity, Changed<Health>>| {}),
        add(|_: Query<&mut Health, With<Stunned>>, _: Query<&Health, Without<Stunned>>| {}),
        add(|_: Query<(&mut Health, Option<&Title>)>, _: Query<&Health, Without<Title>>| {}),
        add(|_: ResMut<Score>, _: Res<Score>| {}),
        add(|_: Commands, _: Commands| {}),
        add((|| {}).run_if(|_: ResMut<Score>| true)),
    ];
    assert_eq!(refused.map(code), [Code::AccessConflict; 8]);
    assert!(add(|_: Query<&mut Health, With<Title>>, _: Query<&mut Health, Without<Title>>| {}).is_ok());
    assert_eq!(code(add(|_: Query<&mut ChildOf>| {})), Code::ComponentReadOnly);
    assert_eq!(code(add(|_: Query<&Stunned>| {})), Code::InvalidDeclaration);
}

#[test]
#[allow(unsafe_code)]
fn a_script_writes_columns_in_place_and_a_stale_span_is_refused() -> Result<()> {
    let mut world = World::new(0);
    let schema = Schema::new("Spin").with_field(Field::new("on", FieldType::Bool));
    let id = world.declare(Declaration::from_schema(schema.with_field(Field::new("angle", FieldType::F32)))?)?;
    let all = [(); 3].map(|()| world.spawn_fields([(id, &Map::new())], &mut ()).unwrap());
    let (mut spec, log) = (QuerySpec::default(), Log::new());
    spec.write.push(id);
    let span = DynamicQuery::new(&world, &spec)?.spans(&world).next().unwrap();
    spec.changed.push(id);
    let seen = log.writer();
    let watch = System::dynamic("watch", vec![spec], Vec::new(), move |DynamicTurn { world, queries, .. }| {
        queries[0].spans(world).try_for_each(|span| span.entities(world).map(|entities| seen(entities.to_vec())))
    });
    world.add_system(Update, watch)?;
    world.step()?;

    let (stride, angle) = (world.declaration(id).layout().size(), world.declaration(id).fields().nth(1).unwrap());
    assert_eq!((stride, angle.offset, angle.plain), (8, 4, true));
    // SAFETY: the span is fresh, has three rows, and the field is a plain `f32`.
    unsafe { span.address(&world, id)?.add(stride + angle.offset).cast::<f32>().write(1.5) };
    RawSpan::new(&world, span.place().0, Some(1..2))?.mark(&mut world, id)?;
    assert_eq!(world.get_field(all[1], "Spin", "angle")?, json!(1.5));
    world.restore(&world.snapshot()?)?;
    (0..2).try_for_each(|_| world.step())?;
    assert_eq!(log.take(), [&all[..], &all[1..2]]);
    assert_eq!(code(span.address(&world, id)), Code::StaleSpan);
    Ok(())
}

#[test]
fn a_span_of_a_one_field_component_reads_as_floats() -> Result<()> {
    let mut world = World::new(0);
    let all = world.spawn_batch([Position(Vec3::X), Position(Vec3::Z)])?;
    for span in world.query::<&mut Position, ()>()?.spans_mut()? {
        assert_eq!(floats(span), [1.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
        floats_mut(span)[4] = 2.0;
    }
    assert_eq!(world.get(all[1]), Ok(&Position(Vec3::new(0.0, 2.0, 1.0))));
    Ok(())
}

#[test]
fn rows_keep_their_values_whatever_the_size_and_alignment_of_a_component() -> Result<()> {
    #[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
    #[repr(align(32))]
    #[component(requires(Title))]
    struct Aligned(u8);
    let mut world = World::new(0);
    let all = world.spawn_batch((0..250).map(Aligned))?;
    let sizes = [1, 3, 4, 7, 8, 12, 15, 16, 17, 32, 33, 64, 65, 200];
    let value =
        |size: u32, row: usize| fields(json!({ "a": Vec::from_iter((0..size).map(|at| (at as usize + row) % 256)) }));
    let mut ids = Vec::new();
    for size in sizes {
        let field = Field::new("a", FieldType::Array(Box::new(FieldType::U8), size));
        let id =
            *ids.push_mut(world.declare(Declaration::from_schema(Schema::new(format!("S{size}")).with_field(field))?)?);
        (0..250).try_for_each(|row| world.insert_fields(all[row], [(id, &value(size, row))], &mut ()))?;
    }
    (0..250).step_by(3).try_for_each(|row| world.despawn(all[row]))?;
    for row in (0..250).filter(|row| row % 3 > 0) {
        let aligned = world.get::<Aligned>(all[row])?;
        assert_eq!((aligned.0, std::ptr::from_ref(aligned).is_aligned()), (row as u8, true));
        assert!(ids.iter().zip(sizes).all(|(&id, size)| world.get_fields(all[row], id) == Ok(value(size, row))));
    }
    Ok(())
}
