//! A game's own kinds.

use oriel_cook::cook_project;
use oriel_core::{Code, json};

use crate::support::*;

pub const MANIFEST: &str = "format = 1\n[kinds.dialogue]\nendings = ['.talk']\ncommand = ['sh', 'tools/cook it.sh']\n";

fn project(cooker: &str) -> Project {
    let project = Project::new();
    project.write("../oriel.toml", MANIFEST).write("../tools/cook it.sh", cooker).write("a b.TALK", "hello");
    project
}

fn cooked(project: &Project) -> String {
    let output = project.output();
    assert_eq!(output.main().kind, "dialogue");
    String::from_utf8(output.bytes(output.main())).unwrap()
}

#[test]
fn an_executable_cooks_a_source_again_only_when_either_changes() {
    let project = project("tr a-z A-Z");
    assert_eq!((project.counts(), project.counts(), cooked(&project)), ((1, 0), (0, 1), "HELLO".into()));
    assert_eq!((project.write("a b.TALK", "bye").counts(), cooked(&project)), ((1, 0), "BYE".into()));
    project.write("../tools/cook it.sh", "cat table; printf \"$ORIEL_SOURCE\"; echo unsure >&2").write("../table", "1");
    let report = project.write("../oriel.toml", format!("{MANIFEST}inputs = ['table']")).cook();
    assert_eq!((cooked(&project).as_str(), &report.warnings[0].detail["message"]), ("1a b.TALK", &json!("unsure")));
    assert_eq!((project.write("../table", "2").counts(), cooked(&project)), ((1, 0), "2a b.TALK".into()));
    assert_eq!(Output::of(&project.file("a b.TALK")).unwrap().main().kind, "dialogue");
}

#[test]
fn a_cooker_that_fails_hangs_or_floods_is_reported_and_the_last_good_version_stays() {
    let project = project("cat");
    project.counts();
    let error = project.write("../tools/cook it.sh", "echo line 3 is wrong >&2; exit 4").problem();
    let detail = json!({ "kind": "dialogue", "status": 4, "message": "line 3 is wrong", "file": "assets/a b.TALK" });
    assert_eq!((&error.code, json!(error.detail)), (&Code::CookerFailed, detail));
    let flood = "dd if=/dev/null of=/dev/stdout bs=1048576 seek=300 2>/dev/null";
    assert_eq!(project.write("../tools/cook it.sh", flood).problem().code, Code::LimitExceeded);
    project.write("../tools/cook it.sh", "exec sleep 60").write("../oriel.toml", format!("{MANIFEST}seconds = 0.05"));
    assert_eq!(project.problem().code, Code::CookerTimeout);
    assert_eq!(
        project.write("../oriel.toml", MANIFEST.replace("'sh'", "'no-such-cooker'")).problem().code,
        Code::CookerFailed
    );
    assert_eq!(
        project.write("../oriel.toml", format!("{MANIFEST}inputs = ['gone']")).problem().code,
        Code::FileNotFound
    );
    assert_eq!(cooked(&project), "hello");
}

#[test]
fn a_bad_declaration_is_refused_at_its_line() {
    let cases = [
        ("dialogue", "mesh", Code::InvalidValue, 2),
        (".talk", "talk", Code::InvalidValue, 2),
        ("endings", "ending", Code::FileMalformed, 3),
        ("command", "inputs", Code::InvalidValue, 2),
    ];
    for (old, new, code, line) in cases {
        let project = project("cat");
        project.write("../oriel.toml", MANIFEST.replace(old, new));
        let error = cook_project(&project.root(), schemas(), false, &|_, _| {}).unwrap_err();
        assert_eq!((&error.code, &error.detail["line"]), (&code, &json!(line)), "{error}");
    }
}
