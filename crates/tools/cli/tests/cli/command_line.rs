use serde_json::json;

use crate::{
    sessions::project,
    support::{Session, answer, command, folder, oriel},
};

#[test]
fn a_misspelt_command_flag_or_label_gets_the_nearest_name() {
    let here = folder();
    for (line, nearest) in [
        ("rendr", "render"),
        ("asset inspcet a.glb", "asset inspect"),
        ("help cok", "cook"),
        ("run --headles", "--headless"),
        ("run --tick=3", "--ticks"),
        ("render a.glb --out a.png --lookat=0,0,0", "--look-at"),
        ("asset inspect a.glb --projcet .", "--project"),
        ("render a.glb --out a.png --tonemap aecs", "aces"),
    ] {
        let error = oriel(here.path(), &line.split(' ').collect::<Vec<_>>()).error("usage");
        assert_eq!(error["detail"]["nearest"], nearest, "{line}");
    }
}

#[test]
fn wrong_usage_names_the_argument_at_fault() {
    let here = folder();
    for (line, named) in [
        ("new", "DIR"),
        ("new a b", "`b`"),
        ("asset", "`asset` is a group"),
        ("render a.glb", "--out"),
        ("run --ticks", "--ticks"),
        ("run --ticks -1", "--ticks"),
        ("run --ticks 1.5", "--ticks"),
        ("run --threads 0", "--threads"),
        ("run --headless=yes", "--headless"),
        ("run --no-gpu --shot a.png", "--no-gpu"),
        ("render a.glb --out a.png --size 0x64", "--size"),
        ("render a.glb --out a.png --size 99999x64", "8192"),
        ("render a.glb --out a.png --eye=1,2", "--eye"),
        ("render a.glb --out a.png --eye=1,2,nan", "--eye"),
        ("render a.glb --out a.png --eye=1,2,3 --look-at 1,2,3", "same point"),
        ("render a.glb --out a.png --fov 180", "--fov"),
    ] {
        let error = oriel(here.path(), &line.split(' ').collect::<Vec<_>>()).error("usage");
        assert!(error["expected"].as_str().unwrap().contains(named), "{line}: {error}");
    }
}

#[test]
fn a_reply_stays_short_whatever_was_typed() {
    let answer = oriel(folder().path(), &["run", "--ticks", &"é".repeat(50_000)]);
    assert_eq!(answer.reply["truncated"], true);
    answer.error("usage");
}

#[test]
fn shared_flags_go_before_or_after_the_command() {
    let here = folder();
    for line in [["--project", "absent", "cook"], ["cook", "--project", "absent"]] {
        assert_eq!(oriel(here.path(), &line).error("project-not-found")["detail"]["folder"], "absent");
    }
}

#[test]
fn without_json_a_failure_goes_to_standard_error_for_people() {
    let output = command(folder().path()).arg("rendr").output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("did you mean `render`?"));
}

/// Splits a line at the spaces that are outside quotes.
pub fn shell_words(line: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for letter in line.chars() {
        match (quote, letter) {
            (None, ' ') => words.push(String::new()),
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            _ => words.last_mut().unwrap().push(letter),
        }
    }
    words
}

#[test]
fn help_lists_every_command_and_each_has_a_schema_and_an_example_that_parses() {
    let here = folder();
    let list = oriel(here.path(), &["help"]).value();
    assert_eq!(list, oriel(here.path(), &[]).value());
    assert_eq!(list["items"].as_array().unwrap().len(), oriel_cli::registry().operations().len());
    for item in list["items"].as_array().unwrap() {
        let name: Vec<_> = item["name"].as_str().unwrap().split(' ').collect();
        let help = oriel(here.path(), &[&["help"], &name[..]].concat()).value();
        assert_eq!(help, oriel(here.path(), &[&name[..], &["--help"]].concat()).value());
        assert_eq!(help["schema"]["type"], "object");
        let words = shell_words(help["example"].as_str().unwrap());
        let example: Vec<_> = words.iter().skip(1).map(String::as_str).collect();
        let status = match name[..] {
            // It prints only its protocol, and no reply.
            ["mcp"] => command(folder().path()).args(&example).output().unwrap().status.code(),
            // It takes no arguments, and would build for minutes.
            ["runtime"] => continue,
            _ => oriel(folder().path(), &example).status,
        };
        assert_ne!(status, Some(2), "{example:?}");
    }
    let render = oriel(here.path(), &["help", "render"]).value();
    assert_eq!(render["schema"]["required"], json!(["file", "out"]));
    assert_eq!(render["schema"]["properties"]["lookAt"]["maxItems"], 3);
}

#[test]
fn version_is_the_crates() {
    assert_eq!(oriel(folder().path(), &["--version"]).value()["version"], env!("CARGO_PKG_VERSION"));
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_choices() {
    let script = command(folder().path()).args(["completions", "bash"]).output().unwrap().stdout;
    let here = folder();
    crate::support::write(here.path(), "oriel.bash", script);
    for (typed, wanted) in
        [("rend", "render"), ("dev sto", "stop"), ("new --temp", "--template"), ("new --lang r", "rust")]
    {
        let ask = r#"source oriel.bash; COMP_WORDS=(oriel $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _oriel oriel "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
        let output =
            std::process::Command::new("bash").args(["-c", ask, "", typed]).current_dir(&here).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), wanted);
    }
}

#[test]
fn doctor_says_what_to_install() {
    let here = folder();
    let mut doctor = command(here.path());
    doctor.arg("doctor").env("PATH", here.path()).env_remove("ORIEL_CHROMIUM").env_remove("ORIEL_FFMPEG");
    let report = answer(&mut doctor).value();
    let check = |name: &str| report["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).unwrap();
    assert_eq!(check("adapter")["ok"], true);
    assert_eq!(check("cargo")["error"]["code"], "tool-missing");
    assert!(check("cargo")["error"]["hint"].as_str().unwrap().contains("install Rust"));
    assert!(check("ffmpeg")["error"]["hint"].as_str().unwrap().contains("install `ffmpeg`"));
}

#[test]
fn following_a_hint_mends_a_mistake_in_a_session() {
    let project = project();
    let session = Session::start(project.path(), &["--no-gpu"]);
    let ask = |arguments: &[&str]| session.run(arguments).value();
    let hints = |arguments: &[&str], code, part| {
        let error = session.run(arguments).error(code);
        assert!(error["hint"].as_str().unwrap().contains(part), "{error}");
    };

    hints(&["spawn", "box/twin"], "invalid-value", "parent");
    ask(&["spawn", "twin"]);
    ask(&["spawn", "twin"]);
    hints(&["despawn", "twin"], "ambiguous-name", "oriel find");
    ask(&["despawn", ask(&["find", "twin"])["items"][0]["id"].as_str().unwrap()]);

    hints(&["set", "twin", "ChildOf.value", "box"], "component-missing", r#"ChildOf '{"value": VALUE}'"#);
    ask(&["set", "twin", "ChildOf", r#"{"value": "box"}"#]);
    assert_eq!(
        ask(&["set", "box/twin", "GlobalTransform.matrix.0", "3"])["value"],
        ask(&["get", "twin"])["components"]["GlobalTransform"]["matrix"][0]
    );

    hints(&["eval", "world.get(world.find('box'), Walker).speed"], "eval-failed", "in quotes");
    assert_eq!(ask(&["eval", "world.get(world.find('box'), 'Walker').speed"])["result"], 3);
    assert!(session.run(&["step", "-1"]).error("usage")["expected"].as_str().unwrap().ends_with("found `-1`"));
}
