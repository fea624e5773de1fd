//! What a running game can load, ask and hear about its assets.

use std::sync::{Arc, Mutex};

use oriel_app::App;
use oriel_assets::{Artifact, BuiltinMesh, Catalog, Cooked, Freshness, LoadState, Material, Texture, TextureSlot};
use oriel_core::{Asset, Code, Error, Guid, Handle, Result, json};
use oriel_ecs::{Component, EventReader, Startup, Update, World};
use oriel_plugin::{Plugins, Scope};
use oriel_scene::{AssetChange::*, *};
use pollster::block_on;

use crate::{
    assets, codes, refresh,
    replica::Replica,
    shelf::{Shelf, entity},
};

/// What the game has heard.
type Heard = Arc<Mutex<Vec<(String, AssetChange)>>>;

fn listening(shelf: &Shelf) -> (App, impl Fn() -> Vec<(String, AssetChange)> + use<>) {
    let heard = Heard::default();
    let shared = heard.clone();
    let listen = move |events: EventReader<AssetEvent>| {
        shared.lock().unwrap().extend(events.iter().map(|event| (event.path.clone(), event.change)));
    };
    let app = App::with_settings(shelf.settings(), move |scope| scope.system(Update, listen)).unwrap();
    (app, move || std::mem::take(&mut *heard.lock().unwrap()))
}

fn grey(code: u8) -> Texture {
    Texture::new(1, 1, [code; 4])
}

fn painted(texture: Handle<Texture>) -> Material {
    Material::default().with_base_color_map(TextureSlot::new(texture))
}

#[test]
fn loads_arrive_whole_between_ticks_in_the_order_asked() {
    let shelf = Shelf::new([]);
    let (slow, quick) = (shelf.put("slow", &grey(1)), shelf.put("quick", &grey(2)));
    let material = shelf.put("material", &painted(slow));
    let (mut app, heard) = listening(&shelf);
    shelf.held.borrow_mut().insert("slow".into());
    assets(&mut app).load(material);
    assets(&mut app).load(quick);
    app.step_frame().unwrap();
    assert_eq!((assets(&mut app).state(quick), heard()), (LoadState::Loading, vec![]));
    assert_eq!(json!(assets(&mut app).progress()), json!({ "done": 0, "total": 3 }));

    shelf.held.borrow_mut().clear();
    app.step_frame().unwrap();
    assert_eq!(heard(), [("material".into(), Loaded), ("quick".into(), Loaded)]);
    assert_eq!(assets(&mut app).get(slow).unwrap().unwrap().data, [1; 4]);
    assets(&mut app).release(material);
    assert_eq!(json!([slow, quick].map(|it| assets(&mut app).state(it))), json!(["released", "loaded"]));
}

#[test]
fn a_replay_delivers_each_load_on_the_frame_that_it_first_came() {
    let play = |recording: Option<_>| {
        let shelf = Shelf::new([]);
        let texture = shelf.put("texture", &grey(1));
        let (mut app, heard) = listening(&shelf);
        assets(&mut app).load(texture);
        match recording {
            Some(recording) => app.replay(recording).unwrap(),
            None => _ = shelf.held.borrow_mut().insert("texture".into()),
        }
        app.record();
        let counts = [0, 1, 2, 3].map(|frame| {
            shelf.held.borrow_mut().retain(|_| frame < 2);
            app.update(0.02).unwrap();
            heard().len()
        });
        (counts, app.take_recording())
    };
    let (counts, recording) = play(None);
    assert_eq!((counts, play(recording).0), ([0, 0, 1, 0], [0, 0, 1, 0]));
}

#[test]
fn every_world_hears_what_was_added_changed_and_removed_and_a_bad_catalog_changes_nothing() {
    let shelf = Shelf::new([]);
    for name in ["same", "edited", "gone"] {
        shelf.put(name, &grey(0));
    }
    let (mut app, heard) = listening(&shelf);
    app.add_world("menu", |_| Ok(())).unwrap();
    assert!(!block_on(app.refresh_content()).unwrap());
    shelf.rows.borrow_mut().remove("gone");
    shelf.put("edited", &grey(1));
    shelf.put("new", &grey(2));
    refresh(&mut app);
    assert_eq!(heard(), [("new".into(), Added), ("edited".into(), Changed), ("gone".into(), Removed)]);

    shelf.files.borrow_mut().get_mut(Catalog::FILE).unwrap().pop();
    assert_eq!(block_on(app.refresh_content()).unwrap_err().code, Code::FileMalformed);
    app.add_world("later", |_| Ok(())).unwrap();
    for (_, world) in app.worlds_mut() {
        let rows = world.resource::<Assets>().unwrap().list();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| &row.path)), ["edited", "new", "same"]);
    }
}

#[test]
fn a_broken_edit_keeps_the_old_asset_and_says_why() {
    let shelf = Shelf::new([]);
    let texture = shelf.put("texture", &grey(1));
    let material = shelf.put("material", &painted(texture));
    let (mut app, heard) = listening(&shelf);
    let judged = |app: &mut App, guid: Guid| assets(app).evidence(guid).map(|it| (it.freshness, it.artifact)).unwrap();
    assert_eq!(judged(&mut app, texture.guid()), (Freshness::Unknown, Artifact::NotChecked));
    assert_eq!(assets(&mut app).evidence(texture).unwrap().dependents, ["material"]);
    assert_eq!(judged(&mut app, BuiltinMesh::Cube.handle().guid()), (Freshness::NotNeeded, Artifact::NotChecked));
    assets(&mut app).load(material);
    app.step_frame().unwrap();
    assert_eq!(judged(&mut app, texture.guid()), (Freshness::Unknown, Artifact::Passed));

    // The new material is sound, but the texture that it now needs does not decode.
    let lost = shelf.put_bytes("lost", Texture::KIND, Texture::new(9, 9, [0; 4]).encode(), Vec::new());
    shelf.put("material", &painted(Handle::new(lost)));
    refresh(&mut app);
    assert_eq!(heard().last(), Some(&("material".into(), Failed)));
    assert_eq!(*assets(&mut app).get(material).unwrap().unwrap(), painted(texture));
    assert_eq!(assets(&mut app).problem(material).unwrap().code, Code::AssetCorrupt);
    assert_eq!(judged(&mut app, material.guid()), (Freshness::LastKnownGood, Artifact::Failed));
    assert_eq!(codes(&mut app), [Code::AssetCorrupt]);

    shelf.put("lost", &grey(2));
    refresh(&mut app);
    assert_eq!((assets(&mut app).state(material), assets(&mut app).problem(material)), (LoadState::Loaded, None));
    assert_eq!(heard().last(), Some(&("material".into(), Loaded)));

    shelf.failures.borrow_mut().extend(["material", "never"].map(|source| (source.into(), Error::game("typo"))));
    shelf.publish();
    refresh(&mut app);
    assert_eq!(heard(), [("material".into(), Failed), ("never".into(), Failed)]);
    assert_eq!(assets(&mut app).problem(material), Some(Error::game("typo")));
    assert_eq!(judged(&mut app, material.guid()), (Freshness::LastKnownGood, Artifact::Passed));
    assert_eq!(assets(&mut app).resolve("never").unwrap_err().cause, Some(Error::game("typo")));
}

#[derive(Debug, PartialEq)]
struct Dialogue(String);

impl Asset for Dialogue {
    const KIND: &'static str = "dialogue";
}

fn dialogues(scope: &mut Scope) -> Result<()> {
    scope.asset_loader(|bytes| String::from_utf8(bytes.into()).map(Dialogue).map_err(Error::game))
}

#[test]
fn a_games_own_kind_is_read_for_as_long_as_its_plugin_runs() {
    let shelf = Shelf::new([]);
    let put = |bytes: &[u8]| Handle::<Dialogue>::new(shelf.put_bytes("hello", "dialogue", bytes.into(), Vec::new()));
    let hello = put(b"Hi");
    let (mut app, mut plugins) = (listening(&shelf).0, Plugins::new());
    assets(&mut app).load(hello);
    app.step_frame().unwrap();
    assert_eq!(*assets(&mut app).bytes(hello).unwrap().unwrap(), *b"Hi");
    assert_eq!(assets(&mut app).evidence(hello).unwrap().artifact, Artifact::NotChecked);

    let plugin = plugins.start(app.world_mut().unwrap(), dialogues).unwrap();
    let again = plugins.start(app.world_mut().unwrap(), dialogues).unwrap_err();
    assert_eq!(again.cause.as_ref().unwrap().code, Code::DuplicateAssetLoader);
    put(&[0xff]);
    refresh(&mut app);
    assert_eq!(*assets(&mut app).get(hello).unwrap().unwrap(), Dialogue("Hi".into()));
    assert_eq!(assets(&mut app).problem(hello).unwrap().detail["file"], "hello");

    plugins.stop(app.world_mut().unwrap(), plugin);
    assert_eq!(assets(&mut app).get(hello).unwrap_err().code, Code::AssetLoaderMissing);
}

#[derive(Component, Default)]
struct Late;

#[test]
fn a_follower_gets_each_version_and_the_first_before_any_scene_or_system() {
    let shelf = Shelf::new([("main", vec![entity("late", None, None, json!({ "Late": {} }))])]);
    let code = shelf.put("code", &grey(1));
    let log = Arc::new(Mutex::new(Vec::new()));
    let (of_follower, of_system) = (log.clone(), log.clone());
    let game = move |scope: &mut Scope| {
        scope.world().resource_mut::<Assets>()?.follow(code, move |world: &mut World, texture: Arc<Texture>| {
            of_follower.lock().unwrap().push(texture.data[0]);
            world.register::<Late>().map(drop)
        });
        scope.system(Startup, move || of_system.lock().unwrap().push(0))
    };
    let mut app = App::with_settings(shelf.settings().with_scene("main"), game).unwrap();
    shelf.held.borrow_mut().insert("code".into());
    app.step_frame().unwrap();
    assert_eq!(app.tick(), 0);
    shelf.held.borrow_mut().clear();
    app.start().unwrap();
    app.world().unwrap().find("late").unwrap();

    app.pause();
    assets(&mut app).release(code);
    shelf.put("code", &grey(2));
    block_on(app.refresh_content()).unwrap();
    app.advance(1.0).unwrap();
    assets(&mut app).unfollow(code);
    shelf.put("code", &grey(3));
    refresh(&mut app);
    assert_eq!(*log.lock().unwrap(), [1, 0, 2]);
}

#[test]
fn the_renderer_gets_each_new_version_and_gives_up_what_is_released() {
    let shelf = Shelf::new([]);
    let texture = shelf.put("texture", &grey(1));
    let material = shelf.put("material", &painted(texture));
    let (mut app, mut replica) = (listening(&shelf).0, Replica::default());
    app.world_mut().unwrap().spawn(Camera::default()).unwrap();
    let cube = app.world_mut().unwrap().spawn(MeshRenderer::new(BuiltinMesh::Cube).with_material(material)).unwrap();
    replica.follow(&mut app);
    shelf.put("texture", &grey(2));
    refresh(&mut app);
    assert_eq!(replica.follow(&mut app).assets[&texture.guid()].digest, shelf.rows.borrow()["texture"].digest);

    assets(&mut app).release(material);
    assert_eq!(replica.follow(&mut app).assets.len(), 3, "what is drawn stays");
    app.world_mut().unwrap().despawn(cube).unwrap();
    assert_eq!(replica.follow(&mut app).assets.len(), 3, "it may be drawn again soon");
    assets(&mut app).release(material);
    assert_eq!(replica.follow(&mut app).assets.len(), 0);
    assert_eq!(codes(&mut app), []);
}

#[test]
fn a_package_joins_the_catalog_whole_or_not_at_all_and_outlives_a_refresh() {
    let (shelf, other) = (Shelf::new([]), Shelf::new([]));
    let packed = other.put("packed", &grey(1));
    shelf.put("taken", &grey(2));
    other.put("taken", &grey(2));
    let take = |name: &str| (other.rows.borrow()[name].clone(), other.files.borrow()[name].clone());
    let (mut app, heard) = listening(&shelf);
    assets(&mut app).registry().put_packages(vec![("mod".into(), vec![take("packed"), take("taken")])]).unwrap_err();
    assert_eq!(assets(&mut app).state(packed), LoadState::NotFound);

    assets(&mut app).registry().put_packages(vec![("mod".into(), vec![take("packed")])]).unwrap();
    shelf.put("taken", &grey(3));
    refresh(&mut app);
    assert_eq!(heard(), [("packed".into(), Added), ("taken".into(), Changed)]);
    assets(&mut app).load(packed);
    assert_eq!(assets(&mut app).get(packed).unwrap().unwrap().data, [1; 4]);
    assert_eq!(assets(&mut app).list()[0].package, "mod");
    assets(&mut app).registry().put_packages(vec![("mod".into(), Vec::new())]).unwrap();
    assert_eq!(assets(&mut app).list().len(), 1);
}
