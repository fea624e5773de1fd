//! `oriel test`.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Picture, Session, new_ts_project, oriel, repository, write};

const IMPORT: &str = "import { expect, test } from 'oriel/test';\n";

/// The failures of a run in which so many pass.
#[track_caller]
fn failures(project: &Path, flags: &[&str], passed: u64) -> Vec<Value> {
    let detail = oriel(project, &[&["test"], flags].concat()).error("tests-failed")["detail"].take();
    let failures = detail["failures"].as_array().unwrap().clone();
    assert_eq!(json!([detail["passed"], detail["failed"]]), json!([passed, failures.len()]), "{detail:#}");
    failures
}

/// `CODE FILE:LINE`.
fn summary(failure: &Value) -> String {
    let (code, detail) = (failure["error"]["code"].as_str().unwrap(), &failure["error"]["detail"]);
    format!("{code} {}:{}", detail["file"].as_str().unwrap_or_default(), detail["line"])
}

#[test]
fn a_new_project_passes_its_test() {
    assert_eq!(oriel(new_ts_project().path(), &["test"]).value(), json!({ "passed": 1, "failed": 0 }));
}

#[test]
fn the_example_passes_natively_through_restores_and_in_chromium() {
    let test = |flags: &[&str]| oriel(&repository().join("examples/bricks"), &[&["test", "--no-gpu"], flags].concat());
    assert_eq!(test(&["--determinism"]).value()["passed"], 2);
    assert_eq!(test(&["--web", "a", "serve"]).value()["passed"], 1);
    test(&["no such test"]).error("usage");
}

#[test]
fn a_failure_names_its_line_and_leaves_a_picture_a_snapshot_and_a_replay() {
    let project = new_ts_project();
    let here = project.path();
    write(here, "oriel.toml", "format = 1\nviewport = [96, 64]");
    let test = "test('it/stands still', (game) => {
        game.step(5); game.eval(`console.log('said by the game')`);
        game.set('box', 'Spin', { speed: 2 });
        game.step(20, { hold: 'KeyW' });
        expect(game.get('box', 'Spin.speed')).toBe(0);
    });";
    write(here, "tests/start.test.ts", [IMPORT, test].concat());
    let failure = failures(here, &[], 0).remove(0);
    assert_eq!(summary(&failure), "test-failed tests/start.test.ts:6");
    assert_eq!(failure["error"]["detail"]["message"], "2 should be 0");
    assert_eq!(failure["log"], json!(["said by the game"]));
    let left = |what: &str| failure[what].as_str().unwrap();
    assert_eq!(Picture::read(left("picture").as_ref()).size, [96, 64]);

    let session = Session::start(here, &["--no-gpu"]);
    let replayed = session.run(&["replay", left("replay")]).value();
    let restored = session.run(&["snapshot", "restore", left("snapshot")]).value();
    assert_eq!(json!([replayed["matches"], replayed["hash"], restored["tick"]]), json!([true, restored["hash"], 25]));
}

#[test]
fn each_way_for_a_test_to_go_wrong_is_a_failure_of_its_own() {
    let project = new_ts_project();
    let here = project.path();
    let tests = "test('never', (game) => game.until('count(Spin) > 0', { within: 3 }));
        test('lost', (game) => game.get('bxo'));
        test('waits', async (game) => { await game.step(); });
        test('spins', () => { for (;;); });";
    write(here, "tests/a.test.ts", [IMPORT, tests].concat());
    write(here, "tests/deep/b.test.ts", "\nconst = 1;");
    let found: Vec<_> = failures(here, &["--no-gpu", "--timeout", "3"], 1).iter().map(summary).collect();
    let codes = ["test-failed tests/a.test.ts:2", "entity-not-found tests/a.test.ts:3", "script-async :null"];
    assert_eq!(found[..3], codes);
    assert!(found[3].starts_with("script-timeout") && found[4] == "invalid-script tests/deep/b.test.ts:2", "{found:?}");
    fs::remove_dir_all(here.join("tests")).unwrap();
    oriel(here, &["test"]).error("file-not-found");
}

#[test]
fn assertions_input_and_edits_do_what_they_say() {
    let project = new_ts_project();
    let game = "import { FixedUpdate, resource, type Scope } from 'oriel';
        export const Held = resource('Held', { ticks: 'u32' });
        export default (scope: Scope) => scope.system(FixedUpdate, 'count', ({ input, world }) => {
          if (input.held('KeyW')) world.resource(Held).ticks += 1;
          if (input.held('KeyX')) throw new Error('asked for');
        });";
    write(project.path(), "src/game.ts", game);
    let test = "import { Held } from '../src/game';
      test('all', { seed: 5 }, (game) => {
        const fails = (claim: () => void) => expect(claim).toThrow('test-failed');
        expect({ a: [1, { b: NaN }] }).toEqual({ a: [1, { b: NaN }] });
        fails(() => expect({ a: 1, b: 2 }).toEqual({ a: 1 }));
        fails(() => expect([1]).toEqual({ 0: 1 }));
        fails(() => expect([1, 2.1]).toBeCloseTo([1, 2]));
        fails(() => expect(null).toBeLessThan(1));
        fails(() => expect(null).not.toBeGreaterThan(1));
        fails(() => expect([[1]]).not.toContain([1]));
        fails(() => expect(() => {}).toThrow());

        game.step(3, { hold: 'KeyW' });
        game.step(4, { input: [{ tick: 2, press: 'KeyW' }] });
        game.release('KeyW');
        game.step(5);
        expect(game.resource(`${Held.key}.ticks`)).toBe(5);
        game.setResource('Held.ticks', 0);
        expect(game.until('Held.ticks == 2', { hold: 'KeyW' }).tick).toBe(14);

        game.eval('for (let i = 0; i < 300; i++) commands.spawn(Visibility)');
        game.despawn('box');
        expect(game.query('Visibility')).toHaveLength(300);
        expect(game.query('Transform', 'Transform.position.z > 1')).toEqual(['camera']);
        console.log('said by the test');
        expect(() => game.step(1, { hold: 'KeyX' })).toThrow('system-failed');
      });";
    write(project.path(), "tests/start.test.ts", [IMPORT, test].concat());
    let answer = oriel(project.path(), &["test", "--no-gpu"]);
    assert!(answer.stderr.contains("said by the test"), "{answer:?}");
    answer.value();
}

#[test]
fn a_picture_passes_with_noise_and_fails_with_a_change_that_shows() {
    let project = new_ts_project();
    let here = project.path();
    let test = |edit: &str| {
        let body =
            format!("test('looks', (game) => {{ {edit}; game.expectPicture('start', {{ size: [128, 72] }}); }});");
        write(here, "tests/start.test.ts", [IMPORT, &body].concat());
    };
    test("");
    assert_eq!(failures(here, &[], 0)[0]["error"]["code"], "file-not-found");
    oriel(here, &["test", "--update"]).value();

    let file = here.join("tests/pictures/start.png");
    let kept = image::open(&file).unwrap().into_rgb8();
    let altered = |change: &dyn Fn(u32, u32, [u8; 3]) -> [u8; 3]| {
        let changed = |x, y| image::Rgb(change(x, y, kept.get_pixel(x, y).0));
        image::RgbImage::from_fn(128, 72, changed).save(&file).unwrap();
    };
    altered(&|x, y, pixel| pixel.map(|level| level.saturating_add(((x * 7 + y * 3) % 4) as u8)));
    oriel(here, &["test"]).value();
    test("game.set('box', 'Transform.position.x', 0.2)");
    let error = failures(here, &[], 0).remove(0)["error"].take();
    assert_eq!(error["code"], "picture-differs");
    assert_eq!(Picture::read(error["detail"]["found"].as_str().unwrap().as_ref()).size, [128, 72]);

    // The same brightness and structure, in another hue.
    test("");
    altered(&|_, _, [r, g, b]| [r.saturating_add(20), g, b.saturating_sub(20)]);
    assert_eq!(failures(here, &[], 0)[0]["error"]["code"], "picture-differs");
}

#[test]
fn determinism_names_the_first_tick_entity_and_field_that_a_variable_changes() {
    let project = new_ts_project();
    let game = "import { FixedUpdate, type Scope, Transform } from 'oriel';
        let armed = false;
        export default (scope: Scope) => scope.system(FixedUpdate, 'late', ({ fixedTime, input, world }) => {
          armed ||= input.pressed('Space');
          if (armed && fixedTime.tick >= 8) world.mut(world.find('box'), Transform).position.x = 1;
        });";
    write(project.path(), "src/game.ts", game);
    let test = "test('arms', (game) => { game.step(2); game.press('Space'); game.step(10); });";
    write(project.path(), "tests/start.test.ts", [IMPORT, test].concat());
    let error = failures(project.path(), &["--no-gpu", "--determinism"], 0).remove(0)["error"].take();
    let detail = &error["detail"];
    assert_eq!(
        json!([error["code"], detail["tick"], detail["entity"], detail["field"]]),
        json!(["runs-differ", 9, "box", "Transform.position"])
    );
}

#[test]
fn the_store_starts_as_a_test_says_and_goes_with_its_copy() {
    let project = new_ts_project();
    let game = "import { component, resource, type Scope, Update } from 'oriel';
        component('Spin', { speed: 'f32' });
        const Sum = resource('Sum', { value: 'u32' });
        export default (scope: Scope) => scope.system(Update, 'add', ({ storage, world }) => {
            for (let it = storage.receive(); it; it = storage.receive()) world.resource(Sum).value += Number(it.value);
            storage.read('step');
        });";
    write(project.path(), "src/game.ts", game);
    let test = "test('adds', { storage: { step: 2 } }, (game) => {
        game.step(3);
        expect(game.resource('Sum.value')).toBe(4);
        game.eval(`storage.write('step', 10)`);
        game.step(18);
        expect(game.resource('Sum.value')).toBe(176);
    });";
    write(project.path(), "tests/store.test.ts", format!("{IMPORT}{test}"));
    assert_eq!(oriel(project.path(), &["test", "--no-gpu", "--determinism", "adds"]).value()["passed"], 1);
}

#[test]
fn a_condition_that_never_holds_gives_its_values_and_a_misspelt_label_is_refused() {
    let project = new_ts_project();
    let tests = "test('wrong: far', (game) => {
        game.spawn('arm', { Transform: { rotation: { degrees: [0, 90, 0] } } });
        game.spawn('hand', { parent: 'arm', Transform: { position: [0, 0, -2] } });
        game.until('tick > 0 && hand.GlobalTransform.position.x > 0', { within: 2 });
    });
    test('wrong: label', (game) => { game.until('camera.Camera.projection == ortographic'); });
    test('wrong: name', (game) => { game.eval(`world.get(world.find('camera'), Visibility)`); });";
    write(project.path(), "tests/wrong.test.ts", format!("{IMPORT}{tests}"));
    let failures = failures(project.path(), &["--no-gpu", "wrong:"], 0);
    let [far, label, name] = [0, 1, 2].map(|at| &failures[at]["error"]);
    let found = far["detail"]["message"].as_str().unwrap().split_once("ticks; hand.GlobalTransform.position.x is ");
    assert!((found.unwrap().1.parse::<f32>().unwrap() + 2.0).abs() < 1e-5, "{far}");
    assert!(label["detail"]["nearest"].to_string().contains("orthographic"), "{label}");
    assert_eq!(
        json!([name["cause"]["detail"]["column"], name["cause"]["cause"]["detail"]["entity"]]),
        json!([1, "camera"])
    );
}
