use oriel_core::json;

use crate::support::{Project, evaluate, summary};

#[test]
fn a_snippet_gives_its_last_expression() {
    let project = Project::of(&[("src/rules.ts", "export const lives: number = 3;")]);
    let cases = [
        ("world + 1", json!(8)),
        ("'text'", json!("text")),
        ("{ a: world } // an object", json!({ "a": 7 })),
        ("{ const a = 1; } 2", json!(2)),
        ("const time: number = 2\nif (world) return time * 2\n0", json!(4)),
        ("import {\n lives } from './src/rules'\n;[lives]", json!([3])),
        ("let nothing = 1", json!(null)),
    ];
    for (source, wanted) in cases {
        let script = project.linker().snippet(source).unwrap();
        assert_eq!(evaluate(&script, "exports.default({ world: 7 })").unwrap(), wanted, "{source}");
    }
    assert_eq!(summary(&project.linker().snippet("1;\n2 +").unwrap_err()), "invalid-script eval.ts:2");
}
