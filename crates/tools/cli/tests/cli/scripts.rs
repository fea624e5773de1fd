//! The browser's script engine, against QuickJS. `crates/sim/script` tests the rest natively.

use std::{fs, path::Path};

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
    let (native, inline) = (play(&[]), play(&["--web"]));
    require_lanes(project.path());
    assert_eq!([&inline, &play(&["--web"])], [&native; 2]);
}

fn require_lanes(project: &Path) {
    let settings = fs::read_to_string(project.join("oriel.toml")).unwrap();
    write(project, "oriel.toml", settings + "\n[workers]\nkernels = true\n");
}

#[test]
fn a_lane_s_throw_has_its_line_and_one_that_never_ends_is_replaced() {
    let kernel = |body: &str| {
        format!(
            "import {{ component }} from 'oriel';
export const Cell = component('Cell', {{ value: 'u32' }});
export function work(span) {{ const cells = span.mut(Cell);
  {body}
}}"
        )
    };
    let game = "import { Name, Startup, Update } from 'oriel'; import { Cell, work } from './work.kernel';
export default (scope) => {
  scope.system(Startup, 'fill', ({ commands }) => {
    for (let n = 0; n < 2100; n++) commands.spawn(Cell(n), n === 2099 ? Name('last') : []);
  });
  scope.kernel(Update, 'work', { write: [Cell] }, work);
};";
    let project = folder();
    oriel(project.path(), &["new", "."]).value();
    require_lanes(project.path());
    write(project.path(), "assets/main.scene.json", r#"{ "format": 1, "entities": {} }"#);
    write(project.path(), "src/game.ts", game);
    write(project.path(), "src/work.kernel.ts", kernel("if (cells[0] > 0) throw new Error(`from ${cells[0]}`);"));
    let session = Session::start(project.path(), &["--web", "--no-gpu"]);
    let step = || session.run(&["step", "1", "--report", "last.Cell.value"]).value();

    let thrown = &step()["errors"][0]["cause"]["detail"];
    let found = json!([thrown["message"], thrown["file"], thrown["line"]]);
    assert_eq!(found, json!(["Error: from 2048", "src/work.kernel.ts", 4]));

    // Inline, this would be the end of the engine's worker.
    write(project.path(), "src/work.kernel.ts", kernel("for (;;);"));
    let cause = &step()["errors"][0]["cause"];
    assert_eq!((&cause["code"], &cause["detail"]["phase"]), (&json!("deadline-exceeded"), &json!("kernel")));

    write(project.path(), "src/work.kernel.ts", kernel("for (let at = 0; at < cells.length; at++) cells[at] += 1;"));
    assert_eq!([step(), step()].map(|it| it["report"]["last.Cell.value"].clone()), [2100, 2101]);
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
