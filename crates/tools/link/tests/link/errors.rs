use oriel_core::Code;

use crate::support::{failure, summary};

#[test]
fn a_fault_has_its_code_file_and_line() {
    let cases = [
        ("const a = ;", "invalid-script"),
        ("let twice; let twice;", "invalid-script"),
        ("import { value } from './other'; value = 2;", "invalid-script"),
        ("import './nowhere';", "module-not-found"),
        ("import 'node:fs';", "module-not-found"),
        ("import 'oriel/nothing';", "module-not-found"),
        ("import './style.css';", "module-not-found"),
        ("import '../outside';", "reference-outside"),
        ("import old from 'old'; old();", "module-not-esm"),
        ("import other from './other'; other();", "export-not-found"),
        ("import { Shape } from './other'; new Shape();", "export-not-found"),
        ("export { lacking } from './other';", "export-not-found"),
        ("await 1;", "script-unsupported"),
        ("for await (const a of []);", "script-unsupported"),
        ("const load = () => import('./other');", "script-unsupported"),
        ("@seal class A {}", "script-unsupported"),
    ];
    for (line, code) in cases {
        let error = failure(&[
            ("main.ts", "import './bad';"),
            ("bad.ts", &format!("// one\r\nasync function two() {{ await 2; }}\r\n{line}")),
            ("other.ts", "export let value = 1; export interface Shape {}"),
            ("style.css", ""),
            ("node_modules/old/index.js", "module.exports = () => 1;"),
        ]);
        assert_eq!(summary(&error), format!("{code} bad.ts:3"), "{line}: {error}");
    }
    let json = failure(&[("main.ts", "import './a.json';"), ("a.json", "{\n  \"a\": oops }")]);
    assert_eq!(summary(&json), "invalid-script a.json:2");
}

#[test]
fn a_misspelt_module_or_export_gets_the_nearest() {
    let nearest =
        |main| failure(&[("main.ts", main), ("player.ts", "export const speed = 1;")]).detail["nearest"].clone();
    assert_eq!(nearest("import './palyer.ts';"), "./player.ts");
    assert_eq!(nearest("import { sped } from './player'; sped;"), "speed");
}

#[test]
fn a_source_past_the_limits_is_refused() {
    for source in ["(".repeat(100_000), " ".repeat(17 << 20)] {
        assert_eq!(failure(&[("main.ts", &source)]).code, Code::LimitExceeded);
    }
}
