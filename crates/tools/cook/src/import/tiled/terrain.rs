//! A tileset's Wang sets, as Tiled has written them since 1.5.

use oriel_assets::WangSet;
use oriel_core::Result;

use super::{
    FORMAT,
    values::{each, rounded, tags},
};
use crate::{
    Node,
    import::{Import, unsupported},
};

pub fn read(import: &mut Import, tileset: &Node) -> Result<Vec<WangSet>> {
    // Only later sets say what they match.
    let (sets, old): (Vec<_>, Vec<_>) = each(tileset, "wangsets", &[]).partition(|set| set.get("type").is_some());
    if let Some(node) = old.first().copied().or(tileset.get("terraintypes")).or(tileset.get("terrains")) {
        let warning = node.blame(unsupported(FORMAT, "terrains from before Tiled 1.5, which are left out"));
        import.warn(warning.with_hint("save it with a later version of Tiled"));
    }
    sets.into_iter().map(read_set).collect()
}

fn read_set(node: &Node) -> Result<WangSet> {
    let mut set = WangSet::default();
    set.tags = tags(node)?;
    set.matches =
        node.need("type")?.choice(&[("edge", [true, false]), ("corner", [false, true]), ("mixed", [true; 2])])?;
    for terrain in each(node, "colors", &["wangcolor"]) {
        set.terrains.push((tags(terrain)?, rounded(terrain.or("probability", 1.0)?)));
    }
    for tile in each(node, "wangtiles", &["wangtile"]) {
        let id = tile.need("wangid")?;
        let terrains: Option<Vec<u8>> = match id.read::<&str>() {
            Ok(text) => text.split(',').map(|number| number.trim().parse().ok()).collect(),
            Err(_) => id.read::<Vec<u32>>()?.into_iter().map(|number| number.try_into().ok()).collect(),
        };
        let terrains = terrains.and_then(|list| list.try_into().ok()).ok_or_else(|| id.invalid("eight terrains"))?;
        set.tiles.push((tile.need("tileid")?.read()?, terrains));
    }
    set.tiles.sort_unstable();
    Ok(set)
}
