//! Finding and loading assets. Wherever one is taken, its name will do for its handle.

use oriel_core::{Guid, Result, Value, json};
use oriel_scene::Assets;

use crate::{Context, functions};

fn assets<'a>(cx: &'a Context) -> Result<&'a Assets> {
    cx.world()?.resource()
}

fn assets_mut<'a>(cx: &'a mut Context) -> Result<&'a mut Assets> {
    cx.world_mut()?.resource_mut()
}

functions! { assets:
    /// The asset with this path under `assets/`, such as `models/Fox.glb`, `builtin:` name, given name or GUID.
    fn find(cx, name: String) -> Guid {
        assets(cx)?.resolve(&name)
    }

    /// Asks for an asset and all that it depends on. What the engine's components name is loaded without this.
    fn load(cx, asset: Guid) -> () {
        assets_mut(cx).map(|assets| assets.load(asset))
    }

    /// Takes back the wish for an asset, and frees all that nothing else wants.
    fn release(cx, asset: Guid) -> () {
        assets_mut(cx).map(|assets| assets.release(asset))
    }

    /// Fetches an asset again. A load that failed is tried again.
    fn invalidate(cx, asset: Guid) -> () {
        assets_mut(cx).map(|assets| assets.invalidate(asset))
    }

    /// How far an asset is from being read.
    fn state(cx, asset: Guid) -> Value
        as "'not-found' | 'unloaded' | 'released' | 'loading' | 'loaded' | 'stale' | 'failed'" {
        Ok(json!(assets(cx)?.state(asset)))
    }

    /// Why an asset's present version did not load.
    fn problem(cx, asset: Guid) -> Value as "Failure | null" {
        Ok(json!(assets(cx)?.problem(asset)))
    }

    /// How many of the assets that are wanted have come or failed.
    fn progress(cx) -> Value as "{ done: number; total: number }" {
        Ok(json!(assets(cx)?.progress()))
    }

    /// The bytes of a loaded asset of the game's own kind, or null while it is on its way.
    fn bytes(cx, asset: Guid) -> Option<Vec<u8>> {
        Ok(assets(cx)?.bytes(asset)?.map(|bytes| bytes.to_vec()))
    }

    /// Like `bytes`, as UTF-8 text. A cooker that gave a value has stored its JSON.
    fn text(cx, asset: Guid) -> Option<String> {
        Ok(assets(cx)?.bytes(asset)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// An asset's name for people.
    fn name(cx, asset: Guid) -> Option<String> {
        Ok(assets(cx)?.name(asset).map(String::from))
    }

    /// Changes an asset's name for people. Its GUID and its path stay.
    fn rename(cx, asset: Guid, name: String) -> () {
        assets_mut(cx)?.rename(asset, &name)
    }

    /// Forgets an asset that code made. Says whether there was one.
    fn remove(cx, asset: Guid) -> bool {
        Ok(assets_mut(cx)?.remove(asset))
    }

    /// The rows of the catalog, which lacks what `add` made.
    fn list(cx) -> Value as "({ guid: Handle; kind: string; path: string } & Record<string, unknown>)[]" {
        Ok(json!(assets(cx)?.list()))
    }

    /// Where an asset came from, and what is known of it.
    fn evidence(cx, asset: Guid) -> Value as "Record<string, unknown>" {
        Ok(json!(assets(cx)?.evidence(asset)?))
    }
}
