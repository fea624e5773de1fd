//! Seeded damage to what Oriel itself stores, and to the files that a move rewrites. Nothing may panic.

use std::collections::BTreeSet;

use oriel_assets::{
    AssetRef, Catalog, Cooked, Registry, Texture, check_cooked,
    texels::{BlockSupport, for_device},
};
use oriel_cook::{move_source, prepare_pack};
use oriel_core::{Asset, Code};

use crate::{
    formats, gltf_extensions,
    mutation::{Random, damage},
    packs,
    support::*,
    tiled,
};

/// Gives `read` some damaged copies. It must take some and refuse some.
fn each_damaged(name: &str, sound: &[u8], count: u64, mut read: impl FnMut(&[u8]) -> bool) {
    let outcomes = (0..count).map(|seed| {
        let (mut bytes, mut random) = (sound.to_vec(), Random(seed));
        (0..seed.min(1 + seed % 2)).for_each(|_| damage(&mut bytes, &mut random));
        read(&bytes)
    });
    assert_eq!(BTreeSet::from_iter(outcomes).len(), 2, "{name}");
}

#[test]
fn a_damaged_asset_or_catalog_is_refused_or_safe_to_use() {
    let project = Project::new();
    project.write("t.png.meta.json", r#"{ "id": "0f8fad5b-d9cb-469f-a165-70867728950e", "compression": "gpu" }"#);
    project.write("t.png", png(2, &[[255; 4]; 2])).write("a.tmx", tiled::TMX).write("a.ies", formats::IES);
    let output = project.write("a.glb", gltf_extensions::animated().glb()).write("a.pack.json", packs::FLAG).cooked();
    for row in output.catalog.rows() {
        let asset = AssetRef::from(row.clone());
        each_damaged(&row.path, &output.bytes(row), 100, |bytes| {
            if let Some(texture) = Texture::decode(bytes, "").ok().filter(|_| row.kind == Texture::KIND) {
                for_device(texture, BlockSupport { bc: false, astc: true });
            }
            check_cooked(&asset, bytes).unwrap().is_ok()
        });
    }
    each_damaged("the catalog", &output.catalog.encode(), 100, |bytes| Catalog::decode(bytes).is_ok());
}

#[test]
fn a_prepared_pack_with_a_damaged_header_is_admitted_or_refused() {
    let project = Project::new();
    project.write("a.pack.ts", "export default { run: () => ['{}', new Uint8Array()] };");
    let text = prepare_pack(&project.file("a.pack.ts"), &project.root()).unwrap();
    let (header, code) = text.split_once('\n').unwrap();
    each_damaged("the header", header.as_bytes(), 60, |header| {
        let text = format!("{}\n{code}", String::from_utf8_lossy(header));
        packs::packs(&mut Registry::default()).admit("a", &text).is_ok()
    });
}

#[test]
fn a_move_through_a_damaged_material_library_loses_no_texture() {
    let library = "newmtl Wood\nKd 1 0 0\nmap_Kd -s 1 2 -clamp on t.png\nbump -bm 2 t.png\n";
    each_damaged("the library", library.as_bytes(), 100, |bytes| {
        let project = Project::new();
        project.write("t.png", png(1, &[[9; 4]])).write("m.obj", formats::OBJ).write("my looks.mtl", bytes);
        let problems = project.cook().problems;
        assert!(problems.iter().all(|problem| problem.code != Code::ImporterCrashed), "{problems:?}");
        let textures = || project.output().all::<Texture>().len();
        let (before, moved) = (textures(), move_source(&project.root(), "t.png", "a b/", schemas()));
        project.cook();
        assert_eq!(textures(), before, "{}", String::from_utf8_lossy(bytes));
        moved.is_ok_and(|rewritten| !rewritten.is_empty())
    });
}
