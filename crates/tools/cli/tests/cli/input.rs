//! Actions and axes, from `oriel.toml` to a game.

use serde_json::json;

use crate::support::{Session, new_ts_project, oriel, write};

const SETTINGS: &str = r#"format = 1
[actions]
jump = ["Space", "PadSouth"]
[axes]
move = ["WASD", "LeftStick"]
"#;

const GAME: &str = "import { FixedUpdate, resource, type Scope } from 'oriel';
const Seen = resource('Seen', { jumps: 'u32', x: 'f32', text: 'string', rumbled: 'string' });
export default function game(scope: Scope): void {
  scope.resource(Seen);
  scope.system(FixedUpdate, 'see', ({ input, world }) => {
    const seen = world.resource(Seen);
    seen.jumps += input.presses('jump');
    seen.x += input.vector('move').x;
    seen.text += input.text();
    if (input.pressed('jump')) input.rumble({ strong: 1 });
    for (const { outcome } of input.rumbles()) seen.rumbled += `${outcome} `;
  });
}";

const TEST: &str = "import { expect, test } from 'oriel/test';
test('every kind of input arrives', (game) => {
  game.step(2, { hold: 'jump' });
  game.step(4, { input: [{ pad: true, leftStick: [0.5, 0], text: 'né' }, { tick: 1, press: 'PadSouth' }] });
  game.step(3, { input: [{ pad: false, axes: { move: -0.25 } }] });
  expect(game.resource<object>('Seen')).toEqual({ jumps: 2, x: 1.25, text: 'né', rumbled: 'noPad played ' });
});";

#[test]
fn actions_and_every_device_reach_a_game_from_a_playtest_a_file_and_a_step() {
    let project = new_ts_project();
    let project = project.path();
    write(project, "oriel.toml", SETTINGS);
    write(project, "src/game.ts", GAME);
    write(
        project,
        "assets/main.scene.json",
        r#"{"format":1,"entities":{"stick":{"TouchStick":{"center":[0.5,0.5]}}}}"#,
    );
    write(project, "tests/start.test.ts", TEST);
    assert_eq!(oriel(project, &["test", "--no-gpu"]).value()["passed"], 1);

    write(project, "in.json", r#"[{"tick":1,"press":"jump"},{"tick":2,"touch":[640,360]},{"tick":3,"touch":[0,360]}]"#);
    let file = project.join("in.json");
    let ran = oriel(project, &["run", "--no-gpu", "--ticks", "5", "--input", file.to_str().unwrap()]).value();
    let session = Session::start(project, &["--no-gpu"]);
    assert_eq!(session.run(&["step", "5", "--input", file.to_str().unwrap()]).value()["hash"], ran["hash"]);
    let input = session.run(&["input"]).value();
    assert_eq!(
        json!([input["actions"], input["axes"]["move"][0], input["device"]]),
        json!([{ "jump": true }, -1.0, "touch"])
    );
    assert_eq!(session.run(&["step", "--hold", "jupm"]).error("unknown-action")["detail"]["nearest"], "jump");
}

#[test]
fn a_misspelt_binding_is_refused_with_its_line() {
    let project = new_ts_project();
    write(project.path(), "oriel.toml", SETTINGS.replace("WASD", "WADS"));
    let detail = oriel(project.path(), &["cook"]).error("invalid-value")["detail"].take();
    assert_eq!(json!([detail["line"], detail["field"], detail["nearest"]]), json!([4, "axes.move", "WASD"]));
}
