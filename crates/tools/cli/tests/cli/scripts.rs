//! The browser's script engine, against QuickJS. `crates/sim/script` tests the rest natively.

use std::fs;

use serde_json::json;

use crate::support::{Session, folder, oriel, repository, write};

#[test]
fn the_suite_passes_in_both_engines_with_one_hash_after_600_ticks() {
    let project = folder();
    oriel(project.path(), &["new", "."]).value();
    for file in fs::read_dir(repository().join("web/suite")).unwrap().map(Result::unwrap) {
        write(&project.path().join("src"), file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    let play = |flags: &[&str]| {
        let session = Session::start(project.path(), &[&["--no-gpu"], flags].concat());
        let stepped = session.run(&["step", "600", "--events", r#"[{"tick":1,"press":"KeyD"}]"#]).value();
        assert_eq!((&stepped["tick"], &stepped["errors"]), (&json!(600), &json!([])), "{flags:?}");
        assert!(session.run(&["logs"]).value().to_string().contains("tests passed"), "{flags:?}");
        stepped["hash"].clone()
    };
    assert_eq!(play(&["--web"]), play(&[]));
}

#[test]
fn in_a_browser_a_throw_has_its_line_and_a_fix_resumes() {
    let game = |body: &str| {
        format!(
            "import {{ FixedUpdate, resource, type Scope }} from 'oriel';
const Steps = resource('Steps', {{ value: 'u32' }});
export default function game(scope: Scope): void {{
  scope.system(FixedUpdate, 'count', ({{ world }}) => {{
    {body}
  }});
}}"
        )
    };
    let project = folder();
    oriel(project.path(), &["new", "."]).value();
    write(project.path(), "assets/main.scene.json", r#"{ "format": 1, "entities": {} }"#);
    write(project.path(), "src/game.ts", game("if (++world.resource(Steps).value > 3) throw new Error('four');"));
    let session = Session::start(project.path(), &["--web", "--no-gpu"]);

    let error = &session.run(&["step", "10"]).value()["errors"][0];
    let (system, thrown) = (&error["detail"]["system"], &error["cause"]["detail"]);
    assert_eq!(
        json!([system, thrown["message"], thrown["file"], thrown["line"]]),
        json!(["count", "Error: four", "src/game.ts", 5])
    );

    write(project.path(), "src/game.ts", game("world.resource(Steps).value += 10;"));
    let stepped = session.run(&["step", "2", "--report", "Steps.value"]).value();
    assert_eq!((&stepped["tick"], &stepped["report"]["Steps.value"]), (&json!(5), &json!(23)));
}
