use std::path::Path;

use oriel_core::json;
use oriel_link::Linker;

use crate::support::{Project, evaluate, run};

#[test]
fn a_package_gives_its_es_module_and_its_own_dependencies() {
    let main =
        "import a from '@scope/a'; import part from '@scope/a/part'; import b from 'b'; export default [a, part, b];";
    let exports = r#"{ "exports": { ".": { "node": "./no.js", "require": "./no.js", "import": "./a.mjs" }, "./part": "./p.js" } }"#;
    let files = [
        ("main.ts", main),
        ("node_modules/@scope/a/package.json", exports),
        ("node_modules/@scope/a/a.mjs", "export { default } from 'b';"),
        ("node_modules/@scope/a/p.js", "export default [process.env.NODE_ENV, import.meta.env];"),
        ("node_modules/@scope/a/node_modules/b/index.js", "export default 'nested';"),
        ("node_modules/b/package.json", r#"{ "main": "no.js", "module": "esm/b.js" }"#),
        ("node_modules/b/esm/b.js", "export default 'outer';"),
    ];
    assert_eq!(run(&files), json!(["nested", ["production", null], "outer"]));
}

#[test]
fn a_package_with_no_side_effects_loses_the_modules_that_nothing_uses() {
    let files = [
        ("main.ts", "import { used } from 'pure'; import * as all from 'pure'; export default [used, all.named];"),
        ("node_modules/pure/package.json", r#"{ "sideEffects": false }"#),
        ("node_modules/pure/index.js", "export * from './used'; export * from './named'; export * from './idle';"),
        ("node_modules/pure/used.js", "import * as deep from './deep'; export const used = Object.values(deep);"),
        ("node_modules/pure/deep.js", "export const deep = 1;"),
        ("node_modules/pure/named.js", "export const named = 2;"),
        ("node_modules/pure/idle.js", "export const idle = 3; throw new Error('it ran');"),
    ];
    let project = Project::of(&files);
    assert_eq!(evaluate(&project.link().unwrap(), "exports.default").unwrap(), json!([[1], 2]));
    project.write("node_modules/pure/package.json", "{}");
    assert!(evaluate(&project.link().unwrap(), "0").unwrap_err().contains("it ran"));
}

#[test]
fn inputs_hold_the_files_that_would_take_over_if_they_appeared() {
    let project = Project::of(&[("main.ts", "import './a';"), ("a.js", "")]);
    let mut linker = project.linker();
    linker.file(Path::new("main.ts")).unwrap();
    let found = |name| linker.inputs()[&project.0.path().canonicalize().unwrap().join(name)].is_some();
    assert_eq!([found("main.ts"), found("a.js"), found("a.ts")], [true, true, false]);
}

#[test]
fn a_real_package_runs() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap();
    let main = "
        import { addComponent, addEntity, createWorld, query } from 'bitecs';
        const world = createWorld(), Tag = {};
        for (let i = 0; i < 5; i++) if (addEntity(world) % 2) addComponent(world, i + 1, Tag);
        export default query(world, [Tag]).length;";
    let script = Linker::new(repository).text("bitecs.ts", main).expect("`npm ci` has installed it");
    assert_eq!(evaluate(&script, "exports.default").unwrap(), 3);
}
