//! `NAME.pack.ts` and `NAME.pack.json`.
//!
//! Invariant: a pack's code needs no other asset, so all of them run side by side, before any name is looked up.

use std::{collections::BTreeMap, path::Path, rc::Rc, sync::Arc};

use oriel_assets::{Cooked, Pack, Scene, Texture};
use oriel_core::{Asset, Guid, Map, Place, Result, Value, json, schema::Schema};
use oriel_pack::{Surroundings, Yield};
use oriel_script::run_pack;

use super::{Import, Importer, Run, has_ending, image, script};
use crate::{files, link::Linker, source::SourceFile};

pub const IMPORTER: Importer = Importer::new(&[".pack.ts", ".pack.js", ".pack.json"], Run::Linked(Scene::KIND, import))
    .with_settings(super::TEXTURED);

/// A pack that has run.
pub struct Ran {
    pack: Pack,
    yielded: Yield,
    modules: Option<script::Modules>,
}

/// Whether a source is a pack that is code.
pub fn is_code(source: &SourceFile) -> bool {
    source.settings.cooker.is_none() && IMPORTER.takes(&source.file) && !has_ending(&source.file, ".json")
}

pub fn run_code(source: &SourceFile) -> Result<Arc<Ran>> {
    let mut import = Import::new(source);
    let pack = oriel_pack::from_script(script::link(&mut import, &source.file)?, &source.shown, run_pack)?;
    Ok(Ran { yielded: oriel_pack::run(&pack, run_pack)?, pack, modules: import.modules }.into())
}

fn run_data(bytes: &[u8], file: &str, linker: &mut Linker) -> Result<Arc<Ran>> {
    let pack = oriel_pack::from_data(bytes, file, |name| {
        let base = format!("{}#{}", name.read::<&str>()?, Pack::KIND);
        linker.load(&base, &name.place()).map(|(_, pack)| pack)
    })?;
    Ok(Ran { yielded: oriel_pack::run(&pack, run_pack)?, pack, modules: None }.into())
}

fn import(import: &mut Import, bytes: &[u8], linker: &mut Linker) -> Result<()> {
    let source = import.source;
    let ran = match linker.ran() {
        Some(ran) => ran,
        None if is_code(source) => run_code(source),
        None => run_data(bytes, &source.shown, linker),
    }?;
    import.modules.clone_from(&ran.modules);
    // For instances of it, here and in a running game.
    import.add(Pack::KIND, &ran.pack, json!({ "parameters": ran.pack.parameters }))?;
    for product in oriel_pack::build(&ran.yielded, source.id, linker)? {
        if product.kind == Texture::KIND && source.settings.compress {
            image::add_texture(import, &product.key, &Texture::decode(&product.bytes, &product.key)?)?;
        } else {
            import.products.push(product);
        }
    }
    Ok(())
}

/// Checks a pack's syntax and imports, and gives it as JavaScript that a running game can admit. None of it is run.
/// `root` is the folder that its errors' paths start from.
pub fn prepare_pack(file: &Path, root: &Path) -> Result<String> {
    let [file, root] = [file, root].map(|path| path.canonicalize().map_err(files::failure(path)));
    let (file, root) = (file?, root?);
    let mut linker = oriel_link::Linker::new(&root);
    let (script, shown) = (linker.file(&file)?, files::relative(&root, &file));
    linker.text("prepare.ts", &format!("export {{ default }} from {};", json!(format!("./{shown}")))).map_err(
        |_| {
            let error = super::malformed("pack", "it has no default export").in_file(&shown);
            error.with_hint("end it with `export default pack(…)`, where `pack` is from 'oriel/pack'")
        },
    )?;
    Ok(oriel_pack::prepared(&script, &shown))
}

impl Surroundings for Linker<'_, '_> {
    fn schemas(&self) -> Rc<BTreeMap<String, Schema>> {
        self.schemas.by_name.clone()
    }

    fn asset(&mut self, name: &str, kind: &str, place: &Place) -> Result<Guid> {
        Linker::asset(self, name, kind, place).map(|target| target.guid)
    }

    fn facts(&mut self, name: &str, kind: &str, place: &Place) -> Result<Map<String, Value>> {
        self.row(name, kind, place).map(|row| row.facts)
    }
}
