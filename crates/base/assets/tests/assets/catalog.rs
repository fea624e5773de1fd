//! Reading a catalog, and following its changes.

use oriel_assets::{Catalog, Delta, Texture};
use oriel_core::{Code, Guid, Value, json};
use pollster::block_on;

use crate::Folder;

fn grey(code: u8) -> Texture {
    Texture::new(1, 1, [code; 4])
}

/// A catalog, a later state of its folder, and the change between them.
fn edited() -> (Catalog, Folder, Delta) {
    let mut folder = Folder::default();
    let [_, _, gone] = ["same", "edited", "gone"].map(|path| folder.put(path, &grey(0)));
    let before = folder.catalog();
    folder.rows.remove(&gone.guid());
    folder.put("edited", &grey(1));
    folder.put("new", &grey(2));
    let delta = before.delta_to(&folder.catalog()).unwrap().unwrap();
    (before, folder, delta)
}

#[test]
fn a_refresh_tells_what_was_added_changed_and_removed_and_then_nothing() {
    let (mut catalog, folder, _) = edited();
    let gone = catalog.find("gone").unwrap().guid;
    let delta = block_on(catalog.refresh(&folder.files)).unwrap().unwrap();
    assert_eq!((delta.added.len(), delta.changed.len()), (1, 1));
    assert_eq!((&*delta.added[0].path, &*delta.changed[0].path, delta.removed), ("new", "edited", vec![gone]));
    assert_eq!(catalog, folder.catalog());
    assert_eq!(block_on(catalog.refresh(&folder.files)).unwrap(), None);
}

#[test]
fn a_delta_applies_once_and_survives_being_sent() {
    let (mut catalog, folder, delta) = edited();
    catalog.apply(&serde_json::from_value(json!(delta)).unwrap()).unwrap();
    assert_eq!(catalog, folder.catalog());
    assert_eq!(catalog.apply(&delta).unwrap_err().detail["what"], "revision");
}

#[test]
fn a_bad_delta_changes_nothing() {
    let spoilers: [fn(&mut Delta); 5] = [
        |delta| delta.scope = "Other".into(),
        |delta| delta.added.clear(),
        |delta| delta.removed.push(Guid::NONE),
        |delta| delta.added.push(delta.changed[0].clone()),
        |delta| delta.changed[0].location.pack = "../x".into(),
    ];
    for spoil in spoilers {
        let (before, _, mut delta) = edited();
        let mut catalog = before.clone();
        spoil(&mut delta);
        assert!(catalog.apply(&delta).is_err());
        assert_eq!(catalog, before);
    }
}

#[test]
fn a_bad_catalog_never_replaces_a_good_one() {
    let cases = [
        ("/format", json!(2), Code::FormatTooNew),
        ("/scope", json!("Other"), Code::CatalogMismatch),
        ("/rows", Value::Null, Code::FileMalformed),
        ("/rows/0/digest", json!("00"), Code::FileMalformed),
        ("/rows/0/path", json!("same"), Code::FileMalformed),
        ("/rows/0/dependencies", json!([Guid::NONE.derive("lost")]), Code::FileMalformed),
        ("/rows/0/location/pack", json!("packs/../../secret"), Code::FileMalformed),
        ("/rows/0/location/pack", json!("//example.invalid/a.pack"), Code::FileMalformed),
        ("/rows/0/location/offset", json!(u64::MAX), Code::FileMalformed),
    ];
    for (pointer, value, code) in cases {
        let (before, mut folder, _) = edited();
        let mut stored: Value = serde_json::from_slice(&folder.files[Catalog::FILE]).unwrap();
        *stored.pointer_mut(pointer).unwrap() = value;
        folder.files.insert(Catalog::FILE.into(), stored.to_string().into());
        let mut catalog = before.clone();
        assert_eq!(block_on(catalog.refresh(&folder.files)).unwrap_err().code, code, "{pointer}");
        assert_eq!(catalog, before);
    }
}
