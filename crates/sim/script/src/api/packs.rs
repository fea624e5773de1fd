//! Packs, and single assets in the shapes that packs yield. `web/src/oriel/packs.ts` gives these their public form.

use oriel_core::{Guid, Result, Value, json, lean::may_meet};

use super::Json;
use crate::{Context, Packs, context::misuse, functions};

fn packs<'a>(cx: &'a mut Context) -> Result<Packs<'a>> {
    if const { may_meet(&["packs"]) } {
        return crate::packs(cx.world_mut()?);
    }
    Err(misuse("the game's code to spell out `packs` or `assets.add`, so that its build includes them"))
}

functions! { packs:
    /// Adds a pack that is JSON or prepared JavaScript.
    fn admit(cx, name: String, source: String) -> Value {
        Ok(json!(packs(cx)?.admit(&name, &source)?))
    }

    /// Runs a pack, and adds what it yields.
    fn generate(cx, pack: String, name: String, parameters: Value) -> Value {
        Ok(json!(packs(cx)?.generate(&pack, &name, parameters)?))
    }

    /// Takes a pack or an instance out of the catalog, unless another instance needs it.
    fn withdraw(cx, name: String) -> () {
        packs(cx)?.withdraw(&name)
    }

    /// Every pack and instance.
    fn list(cx) -> Value {
        Ok(json!(packs(cx)?.list()))
    }

    /// Some packs and instances, or all.
    fn export(cx, names: Json<Vec<String>>) -> Vec<u8> {
        packs(cx)?.export(&names.0)
    }

    /// Adds what `export` gave.
    fn restore(cx, snapshot: Vec<u8>) -> Value {
        Ok(json!(packs(cx)?.restore(&snapshot)?))
    }

    /// Adds one asset.
    fn add(cx, name: String, json: String, arrays: Vec<u8>) -> Guid {
        packs(cx)?.add(&name, &json, &arrays)
    }
}
