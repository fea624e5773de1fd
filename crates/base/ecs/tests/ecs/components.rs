//! Entities, components, and their fields by name.

use oriel_core::{
    Asset, Color, Guid, Handle,
    math::Quat,
    schema::{Field, FieldType, Schema},
};

use super::*;

struct Sound;

impl Asset for Sound {
    const KIND: &'static str = "sound";
}

#[derive(Label, Clone, Copy, Debug, Default, PartialEq)]
enum Mood {
    #[default]
    Calm,
    VeryCross,
}

/// A lamp
/// that talks.
#[derive(Component, Debug, PartialEq)]
#[component(builders)]
struct Lamp {
    /// How far it shines.
    #[field(unit = "m", min = 0, max = 100)]
    max_range: f32,
    on: bool,
    tint: Color,
    turn: Quat,
    mood: Mood,
    words: String,
    owner: Option<Entity>,
    hum: Handle<Sound>,
    steps: [u16; 3],
    path: Vec<Vec3>,
    #[field(derived)]
    cache: u32,
}

impl Default for Lamp {
    fn default() -> Self {
        let (on, tint, turn, mood, words, owner, hum, steps, path, cache) = Default::default();
        Self { max_range: 0.1, on, tint, turn, mood, words, owner, hum, steps, path, cache }
    }
}

fn lamp_schema() -> Schema {
    <Lamp as Component>::declaration().schema().clone()
}

fn lamp_fields(owner: Entity) -> Map<String, Value> {
    fields(json!({
        "maxRange": 2.5, "on": true, "tint": [1.0, 0.5, 0.0, 1.0], "turn": [0.0, 1.0, 0.0, 0.0], "mood": "veryCross",
        "words": "héllo", "owner": owner.to_bits(), "hum": Guid::NONE.derive("hum"), "steps": [1, 2, 3],
        "path": [[1.0, 2.0, 3.0]], "cache": 0,
    }))
}

#[test]
fn a_despawned_handle_never_reaches_the_next_occupant() -> Result<()> {
    let mut world = World::new(0);
    let old = world.spawn(Health(10))?;
    world.despawn(old)?;
    let new = world.spawn(Health(99))?;
    assert_eq!(new.index(), old.index(), "the slot is reused");
    assert_eq!(code(world.get::<Health>(old)), Code::StaleEntity);
    assert_eq!(code(world.despawn(old)), Code::StaleEntity);
    assert_eq!(code(world.get::<Title>(new)), Code::ComponentMissing);
    assert_eq!(world.get::<Health>(Entity::from_bits(new.to_bits()))?, &Health(99));
    assert!(!world.contains(Entity::NONE));
    Ok(())
}

#[test]
fn a_slot_whose_generations_have_run_out_is_retired() -> Result<()> {
    let mut world = World::new(0);
    let mut save = world.save()?.as_json().clone();
    save["vacant"] = json!([(1u64 << 53) - (1 << 32)]);
    world.load(&Save::from_json(save)?)?;
    let last = world.spawn(())?;
    world.despawn(last)?;
    world.restore(&world.snapshot()?)?;
    assert_eq!((last.index(), world.spawn(())?.index()), (0, 1));
    Ok(())
}

#[test]
fn a_derive_gives_names_defaults_units_and_docs() {
    let schema = lamp_schema();
    let range = Field::new("maxRange", FieldType::F32).with_default(0.1).with_doc("How far it shines.");
    assert_eq!((schema.name.as_str(), schema.doc.as_str()), ("Lamp", "A lamp that talks."));
    assert_eq!(schema.fields[0], range.with_unit("m").with_range(Some(0.0), Some(100.0)));
    assert_eq!(schema.fields[4].ty, FieldType::Enum(vec!["calm".into(), "veryCross".into()]));
    assert_eq!(schema.fields[7].ty, FieldType::Asset("sound".into()));
    assert!(schema.fields[10].derived);
}

#[test]
fn a_run_time_component_holds_and_hashes_as_its_rust_twin() -> Result<()> {
    let (mut rust, mut script) = (World::new(0), World::new(0));
    let ids = [rust.register::<Lamp>()?, script.declare(Declaration::from_schema(lamp_schema())?)?];
    for (world, id) in [&mut rust, &mut script].into_iter().zip(ids) {
        let plain = world.spawn_fields([(id, &Map::new())], &mut ())?;
        let full = world.spawn_fields([(id, &lamp_fields(plain))], &mut ())?;
        assert_eq!(world.get_field(plain, "Lamp", "maxRange")?, json!(0.1));
        world.insert(full, Health(1))?;
        world.restore(&world.snapshot()?)?;
        assert_eq!(world.get_fields(full, id)?, lamp_fields(plain));
    }
    assert_eq!(rust.hash(), script.hash());
    assert_eq!(rust.query::<&Lamp, With<Health>>()?.single()?.mood, Mood::VeryCross);
    Ok(())
}

#[test]
fn a_bad_write_by_name_says_why_and_changes_nothing() -> Result<()> {
    let mut world = World::new(0);
    let lamp = world.spawn(Lamp::default().with_words("hi").with_max_range(3.0))?;
    let before = world.hash();
    let mut set = |component, field, value| failure(world.set_field(lamp, component, field, &value));
    assert_eq!(set("Lanp", "on", json!(true)).detail["nearest"], "Lamp");
    assert_eq!(set("Lamp", "maxRnge", json!(1)).detail["nearest"], "maxRange");
    assert_eq!(set("Lamp", "mood", json!("verycross")).detail["nearest"], "veryCross");
    assert_eq!(set("Lamp", "maxRange", json!(101)).code, Code::InvalidValue);
    assert_eq!(set("Lamp", "steps", json!([1, 2])).code, Code::InvalidValue);
    let id = world.component_id("Lamp")?;
    assert_eq!(
        code(world.spawn_fields([(id, &fields(json!({ "words": "a", "on": 1 })))], &mut ())),
        Code::InvalidValue
    );
    assert_eq!(world.hash(), before);
    world.set_field(lamp, "Lamp", "tint", &json!("#000000"))?;
    assert_eq!(world.get::<Lamp>(lamp)?.tint, Color::BLACK);
    Ok(())
}

#[test]
fn a_bad_declaration_is_refused() {
    let declare = |schema: Schema| Declaration::from_schema(schema).and_then(|it| World::new(0).declare(it));
    let with = |ty| Schema::new("Bad").with_field(Field::new("a", ty));
    let list = |ty| FieldType::List(Box::new(ty));
    assert_eq!(code(declare(Schema::new("oriel.ChildOf"))), Code::InvalidDeclaration);
    assert_eq!(code(declare(with(FieldType::U8).with_field(Field::new("a", FieldType::U8)))), Code::InvalidDeclaration);
    assert_eq!(code(declare(with(list(list(FieldType::U8))))), Code::InvalidDeclaration);
    assert_eq!(code(declare(with(FieldType::Array(Box::new(FieldType::F64), 1 << 18)))), Code::LimitExceeded);
    let wrong_default = Schema::new("Bad").with_field(Field::new("a", FieldType::U8).with_default("x"));
    assert_eq!(code(declare(wrong_default)), Code::InvalidValue);
}

#[test]
fn a_games_component_shadows_a_built_in_but_not_another_of_its_own() -> Result<()> {
    #[derive(Component, Default)]
    struct Disabled(u8);
    #[derive(Component, Default)]
    struct Health;
    let mut world = World::new(0);
    let (built_in, own) = (world.component_id("Disabled")?, world.register::<Disabled>()?);
    assert_eq!((world.component_id("Disabled")?, world.component_id("oriel.Disabled")?), (own, built_in));
    assert!(world.schemas().iter().any(|schema| schema.name == "oriel.Disabled"));
    world.register::<crate::Health>()?;
    assert_eq!(code(world.spawn(Health)), Code::InvalidDeclaration);
    Ok(())
}

#[test]
fn requirements_are_transitive_explicit_data_wins_and_removal_never_cascades() -> Result<()> {
    #[derive(Component, Default)]
    #[component(requires(Body))]
    struct Knight;
    #[derive(Component, Default)]
    #[component(requires(Health, Position, Stunned, Knight))]
    struct Body;
    let mut world = World::new(0);
    let knight = world.spawn(Position(Vec3::X))?;
    world.insert(knight, (Knight, Health(7)))?;
    assert_eq!((world.get(knight)?, world.get(knight)?), (&Health(7), &Position(Vec3::X)));
    world.remove::<Body>(knight)?;
    assert!(world.has::<Knight>(knight) && world.has::<Health>(knight) && world.has::<Stunned>(knight));
    assert_eq!(code(world.spawn((Health(1), (Body, Health(2))))), Code::DuplicateComponent);
    Ok(())
}

#[test]
fn a_sparse_tag_flips_without_moving_a_row() -> Result<()> {
    let mut world = World::new(0);
    let all = spawn_all(&mut world, (0..3).map(Health));
    let place = std::ptr::from_ref(world.get::<Health>(all[0])?);
    world.insert(all[0], Stunned)?;
    assert_eq!(matching::<With<Stunned>>(&mut world), all[..1]);
    assert_eq!((matching::<()>(&mut world), std::ptr::from_ref(world.get(all[0])?)), (all.clone(), place));
    world.despawn(all[0])?;
    let next = world.spawn(())?;
    assert!(!world.has::<Stunned>(next));
    Ok(())
}

#[test]
fn hooks_see_the_value_and_their_commands_follow_the_operation() -> Result<()> {
    let (mut world, log) = (World::new(0), Log::new());
    let (added, removed) = (log.writer(), log.writer());
    let first = world.spawn(Health(1))?;
    let hook = world.on_add::<Health>(move |world, entity, commands| {
        added(format!("+{}", world.get::<Health>(entity).unwrap().0));
        commands.spawn(ChildOf(entity));
    })?;
    world
        .on_remove::<Health>(move |world, entity, _| removed(format!("-{}", world.get::<Health>(entity).unwrap().0)))?;
    let second = world.spawn(Health(2))?;
    assert_eq!(world.get::<Children>(second)?.len(), 1);
    world.insert(second, Health(3))?;
    world.remove::<Health>(first)?;
    world.despawn(second)?;
    world.remove_hook(hook);
    world.spawn(Health(4))?;
    assert_eq!(log.take(), ["+2", "-1", "-3"]);
    Ok(())
}

#[test]
fn hooks_that_never_settle_are_stopped_and_reported() -> Result<()> {
    for brood in [1, 2] {
        let mut world = World::new(0);
        world.on_add::<Health>(move |_, _, commands| (0..brood).for_each(|_| _ = commands.spawn(Health(0))))?;
        world.spawn(Health(0))?;
        assert_eq!(world.take_errors()[0].code, Code::LimitExceeded);
    }
    Ok(())
}

#[test]
fn a_limit_counts_holders_and_a_batch_may_hand_one_over() -> Result<()> {
    #[derive(Component, Default)]
    #[component(limit = 1)]
    struct Crown;
    let mut world = World::new(0);
    assert_eq!((code(world.spawn_batch([Crown, Crown])), world.entity_count()), (Code::ComponentLimit, 0));
    let (king, heir) = (world.spawn(Crown)?, world.spawn(())?);
    world.insert(king, Crown)?;
    assert_eq!(code(world.insert(heir, (Crown, Health(1)))), Code::ComponentLimit);
    assert!(!world.has::<Health>(heir));
    world.add_system(Startup, move |mut commands: Commands| {
        commands.despawn(king);
        commands.insert(heir, Crown);
    })?;
    world.start()?;
    assert!(world.has::<Crown>(heir));
    Ok(())
}

#[test]
fn a_tracked_list_gives_the_ranges_written_since_a_version_or_whole() -> Result<()> {
    #[derive(Component, Default)]
    struct Heights(TrackedList<f32>);
    let mut world = World::new(0);
    let field = world.spawn(Heights(vec![0.0; 100].into()))?;
    let version = world.get::<Heights>(field)?.0.version();
    let changes =
        |world: &World| Some(world.get::<Heights>(field).ok()?.0.changed_since(&version)?.collect::<Vec<_>>());
    assert_eq!(changes(&world), Some(vec![]));
    world.get_mut::<Heights>(field)?.0.write(98, [1.0, 2.0, 3.0])?;
    world.set_range(field, "Heights", "value", 5, &[json!(7), json!(8)])?;
    assert_eq!(changes(&world), Some(vec![98..101, 5..7]));
    assert_eq!(code(world.set_range(field, "Heights", "value", 100, &[json!(1), json!(1)])), Code::InvalidValue);
    assert_eq!(code(world.get_mut::<Heights>(field)?.0.write(102, [0.0])), Code::InvalidValue);
    let heights = &world.get::<Heights>(field)?.0;
    assert_eq!((&heights[4..8], &heights[97..]), (&[0.0, 7.0, 8.0, 0.0][..], &[0.0, 1.0, 2.0, 3.0][..]));
    (0..70).for_each(|_| world.get_mut::<Heights>(field).unwrap().0.push(0.0));
    assert_eq!(changes(&world), None, "the log is bounded");
    world.insert(field, Heights(vec![0.0; 100].into()))?;
    assert_eq!(changes(&world), None, "it is another list");
    Ok(())
}

#[test]
fn the_hash_follows_state_and_nothing_else() -> Result<()> {
    struct Cache;
    impl Resource for Cache {}
    let (mut one, mut other) = (World::new(5), World::new(5));
    other.register::<Title>()?;
    other.insert_resource(Cache);
    let entity = one.spawn((Lamp::default(), Position(Vec3::splat(f32::NAN))))?;
    other.spawn((Position(Vec3::splat(-f32::NAN)), Lamp::default().with_cache(9)))?;
    assert_eq!(one.hash(), other.hash());
    let mut seen = vec![one.hash(), World::new(6).hash(), World::new(5).hash()];
    let edits: [&dyn Fn(&mut World); 5] = [
        &|world| world.get_mut::<Lamp>(entity).unwrap().path.push(Vec3::X),
        &|world| world.insert(entity, Stunned).unwrap(),
        &|world| _ = world.spawn(()),
        &|world| world.insert_resource(Score(0)),
        &|world| _ = world.resource_mut::<Random>().unwrap().stream("a").u64(),
    ];
    for edit in edits {
        edit(&mut one);
        assert!(!seen.contains(&one.hash()));
        seen.push(one.hash());
    }
    assert_eq!(one.hash().to_string().len(), 16);
    Ok(())
}
