//! Loading, replacing and releasing assets.

use std::rc::Rc;

use oriel_assets::{BuiltinMesh, LoadState, Loader, Material, Mesh, Registry, Scene, Texture};
use oriel_core::{Code, Guid, Handle};

use crate::Folder;

/// Two materials that share a texture.
fn shared() -> (Folder, Handle<Texture>, [Handle<Material>; 2]) {
    let mut folder = Folder::default();
    let texture = folder.put("maps/bricks.old.png", &Texture::new(1, 1, [1; 4]));
    let material = Material::default().with_value("baseColorMap", texture);
    let materials = ["m.glb#material/Wall", "m.glb#material/0"].map(|path| folder.put(path, &material));
    (folder, texture, materials)
}

/// Does the host's part, and says how many reads that took.
fn serve(registry: &mut Registry, folder: &Folder) -> usize {
    let mut loader = Loader::new(Rc::new(folder.files.clone()));
    registry.take_requests().into_iter().for_each(|asset| loader.request(asset));
    std::iter::from_fn(|| loader.ready()).map(|(asset, bytes)| registry.deliver(&asset, bytes)).count()
}

#[test]
fn a_load_brings_its_dependencies_and_shares_them() {
    let (folder, texture, materials) = shared();
    let mut registry = Registry::new(folder.catalog());
    assert_eq!(registry.state(texture.guid()), LoadState::Unloaded);
    [0, 1, 0].into_iter().for_each(|at| registry.load(materials[at].guid()));
    assert_eq!(registry.get(materials[0]).unwrap(), None);
    assert_eq!((registry.progress().done, registry.progress().total), (0, 3));
    assert_eq!(serve(&mut registry, &folder), 3);
    assert_eq!(registry.progress().done, 3);
    assert_eq!(registry.get(materials[1]).unwrap().unwrap().texture("baseColorMap").texture, texture);
    assert_eq!(registry.get(texture).unwrap().unwrap().data, [1; 4]);
    assert_eq!(registry.get::<Mesh>(Handle::new(texture.guid())).unwrap_err().code, Code::AssetWrongKind);
}

#[test]
fn a_dependency_is_freed_with_its_last_user() {
    let (folder, texture, materials) = shared();
    let mut registry = Registry::new(folder.catalog());
    materials.iter().for_each(|material| registry.load(material.guid()));
    serve(&mut registry, &folder);
    let held = std::sync::Arc::downgrade(&registry.get(texture).unwrap().unwrap());
    registry.release(materials[0].guid());
    assert_eq!(registry.state(texture.guid()), LoadState::Loaded);
    registry.release(materials[1].guid());
    assert!(held.upgrade().is_none());
    assert_eq!(registry.get(texture).unwrap_err().detail["released"], true);
    assert_eq!(registry.get::<Texture>(Handle::new(Guid::NONE.derive("?"))).unwrap_err().code, Code::AssetNotFound);
}

#[test]
fn damaged_bytes_fail_whatever_needs_them_until_they_are_tried_again() {
    for (length, reason) in [(3, "3 bytes came"), (99, "digest")] {
        let (good, texture, materials) = shared();
        let (mut bad, mut registry) = (good.clone(), Registry::new(good.catalog()));
        bad.files.insert(good.rows[&texture.guid()].location.pack.clone(), vec![0; length]);
        registry.load(materials[0].guid());
        serve(&mut registry, &bad);
        assert!(registry.get(materials[0]).unwrap_err().detail["reason"].as_str().unwrap().contains(reason));
        registry.invalidate(texture.guid());
        assert_eq!(serve(&mut registry, &good), 1);
        assert_eq!(registry.state(materials[0].guid()), LoadState::Loaded);
    }
}

#[test]
fn the_last_version_stays_until_the_next_has_come() {
    let (old, texture, _) = shared();
    let (mut new, mut registry) = (old.clone(), Registry::new(old.catalog()));
    registry.load(texture.guid());
    serve(&mut registry, &old);
    new.put("maps/bricks.old.png", &Texture::new(1, 1, [2; 4]));
    registry.adopt(&new.catalog()).unwrap();
    assert_eq!(registry.take_changed(), [texture.guid()]);
    assert_eq!(serve(&mut registry, &old), 1, "a folder that lacks the new pack");
    assert_eq!(registry.state(texture.guid()), LoadState::Stale);
    assert_eq!(registry.get(texture).unwrap().unwrap().data, [1; 4]);
    registry.invalidate(texture.guid());
    serve(&mut registry, &new);
    assert_eq!(registry.get(texture).unwrap().unwrap().data, [2; 4]);
}

#[test]
fn a_scene_loads_without_what_it_names() {
    let (mut folder, texture, _) = shared();
    let mut scene = Scene::default();
    scene.dependencies.push(texture.guid());
    let handle = folder.put("a.scene.json", &scene);
    let mut registry = Registry::new(folder.catalog());
    assert!(registry.scene(handle).is_none());
    assert_eq!(serve(&mut registry, &folder), 1);
    assert_eq!(*registry.scene(handle).unwrap().unwrap(), scene);
}

#[test]
fn a_name_is_the_authored_one_else_the_files_and_can_be_changed() {
    let (folder, texture, materials) = shared();
    let mut registry = Registry::new(folder.catalog());
    let names = [materials[0].guid(), materials[1].guid(), texture.guid()].map(|guid| registry.name(guid).unwrap());
    assert_eq!(names, ["Wall", "m", "bricks"]);
    registry.rename(texture.guid(), "Floor").unwrap();
    assert_eq!(registry.name(texture.guid()), Some("Floor"));
    assert_eq!(registry.rename(Guid::NONE, "x").unwrap_err().code, Code::AssetNotFound);
}

#[test]
fn an_asset_made_by_code_can_be_replaced_and_removed() {
    let mut registry = Registry::new(Default::default());
    let handle = registry.add("shape", &BuiltinMesh::Cube.mesh()).unwrap();
    registry.load(handle.guid());
    assert_eq!(registry.add("shape", &BuiltinMesh::Quad.mesh()).unwrap(), handle);
    serve(&mut registry, &Folder::default());
    assert_eq!(*registry.get(handle).unwrap().unwrap(), BuiltinMesh::Quad.mesh());
    assert!(registry.remove(handle.guid()));
    assert_eq!(registry.find::<Mesh>("shape").unwrap_err().code, Code::AssetNotFound);
}

#[test]
fn an_asset_made_by_code_cannot_hide_a_cooked_one() {
    let (folder, texture, _) = shared();
    let mut registry = Registry::new(folder.catalog());
    let error = registry.add("maps/bricks.old.png", &Texture::new(1, 1, [2; 4])).unwrap_err();
    assert_eq!(error.code, Code::InvalidValue);
    assert_eq!(registry.resolve("maps/bricks.old.png").unwrap(), texture.guid());
}
