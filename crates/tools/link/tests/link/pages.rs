//! Modules for a page.

use std::{collections::BTreeMap, fs};

use oriel_core::{Code, Result};
use oriel_link::Linker;

/// The modules that `page/ui/main.ts` needs, by address.
fn page(files: &[(&str, &str)]) -> Result<BTreeMap<String, String>> {
    let root = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let modules = Linker::new(root.path()).page(&["page/ui/main.ts".into()])?;
    Ok(modules.into_iter().map(|module| (module.address, module.text)).collect())
}

#[test]
fn each_import_becomes_a_relative_address_and_the_browsers_globals_stay() {
    let main = "import type { Scope } from 'oriel'; export { createApp } from 'oriel/page'; import '../oriel.js';
        import '../vendor.js'; export * from './a#b.ts'; import 'https://cdn.example/x.js';
        export { default as words } from '../words.json' with { type: 'json' };
        document.title = (await import('kit')).mode + Math.random();";
    let modules = page(&[
        ("page/ui/main.ts", main),
        ("page/ui/a#b.ts", "import './main'; export const n: number = 1;"),
        ("page/vendor.js", "window.vendor = 1;"),
        ("page/words.json", "[\"hi\"]"),
        ("node_modules/kit/index.js", "export const mode = process.env.NODE_ENV;"),
    ])
    .unwrap();
    let addresses: Vec<_> = modules.keys().map(String::as_str).collect();
    let [kit, "ui/a#b.js", "ui/main.js", "words.json.js"] = addresses[..] else { panic!("{addresses:?}") };
    let imported: Vec<_> = modules["ui/main.js"].split('"').skip(1).step_by(2).collect();
    let own = ["../oriel.js", "../oriel.js", "../vendor.js", "../ui/a%23b.js", "https://cdn.example/x.js"];
    assert_eq!(imported, [&own[..], &["../words.json.js", &format!("../{kit}")]].concat());
    assert!(modules["ui/main.js"].contains("document.title") && modules["ui/main.js"].contains("Math.random()"));
    assert!(kit.starts_with("modules/") && modules[kit].contains("\"production\""));
}

#[test]
fn a_commonjs_package_is_refused() {
    let files = [("page/ui/main.ts", "import 'old';"), ("node_modules/old/index.js", "module.exports = 1;")];
    assert_eq!(page(&files).unwrap_err().code, Code::ModuleNotEsm);
}
