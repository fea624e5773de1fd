//! What ends a system, a start or an `eval`, and how it is told.

use super::*;

/// A game whose one system has this body, which starts on line 4.
fn with_system(body: &str) -> String {
    format!(
        "import {{ FixedUpdate, Transform, type Entity, type Scope }} from 'oriel';
export default function game(scope: Scope): void {{
  scope.system(FixedUpdate, 'work', ({{ world, commands }}) => {{
{body}
  }});
}}"
    )
}

#[test]
fn a_throw_names_its_system_and_its_typescript_lines() -> Result<()> {
    let helper =
        "interface Unused { a: number }\n\nexport function fail(): never {\n  throw new RangeError('too far');\n}";
    let source =
        format!("{}\nimport {{ fail }} from './helper';", with_system("console.warn('at', { x: 1 });\nfail();"));
    let mut game = Game::of(&[(Script::GAME, &source), ("src/helper.ts", helper)], Shelf::new([]))?;
    let error = game.step(1).unwrap_err();

    assert_eq!(codes(&error), [Code::SystemFailed, Code::ScriptThrew]);
    let detail = &error.cause.as_ref().unwrap().detail;
    assert_eq!((&error.detail["system"], &detail["message"]), (&json!("work"), &json!("RangeError: too far")));
    assert_eq!((&detail["file"], &detail["line"]), (&json!("src/helper.ts"), &json!(4)));
    assert!(detail["stack"][1].as_str().unwrap().starts_with("src/game.ts:5:"), "{error}");
    assert_eq!(game.log(), [r#"src/game.ts:4: warning: at {"x":1}"#]);
    Ok(())
}

#[test]
fn what_the_engine_refuses_keeps_its_code_and_gains_a_line() -> Result<()> {
    for (body, code) in [
        ("world.get(7 as Entity, Transform);", Code::StaleEntity),
        ("commands.spawn(Transform({ positon: [0, 0, 0] }));", Code::UnknownField),
        ("scope.onAdd(Transform, () => {});", Code::ScriptMisuse),
    ] {
        let error = Game::start(&with_system(body))?.step(1).unwrap_err();
        assert_eq!(codes(&error), [Code::SystemFailed, Code::ScriptThrew, code]);
        assert_eq!(error.cause.as_ref().unwrap().detail["line"], 4);
    }
    Ok(())
}

#[test]
fn a_write_to_a_misspelt_field_says_where_the_fields_are_listed() -> Result<()> {
    let body = "world.mut(world.spawn(Transform), Transform).positon = [1, 0, 0];";
    let error = Game::start(&with_system(body))?.step(1).unwrap_err();
    let thrown = error.cause.as_ref().unwrap();
    assert!(thrown.hint.contains("oriel components") && thrown.detail["line"] == 4, "{error}");
    Ok(())
}

#[test]
fn a_system_that_returns_a_promise_fails() -> Result<()> {
    let source = with_system("await 0; world.spawn();").replace("({ world", "async ({ world");
    let mut game = Game::start(&source)?;
    assert_eq!(codes(&game.step(1).unwrap_err()), [Code::SystemFailed, Code::ScriptThrew, Code::ScriptAsync]);
    assert_eq!(game.app.world()?.entity_count(), 0, "what follows the `await` never reaches the World");

    let error = Game::start(&with_system("(async () => { await 0; world.spawn(); })();"))?.step(1).unwrap_err();
    assert_eq!(codes(&error), [Code::SystemFailed, Code::ScriptAsync]);
    Ok(())
}

#[test]
fn a_promise_that_fails_with_no_handler_fails_its_system() -> Result<()> {
    let failing = "(async () => { throw new Error('lost'); })()";
    let error = Game::start(&with_system(&format!("{failing};")))?.step(1).unwrap_err();
    assert_eq!(error.cause.as_ref().unwrap().detail["message"], "Error: lost");
    Game::start(&with_system(&format!("{failing}.catch(() => {{}});")))?.step(2)?;
    Ok(())
}

#[test]
fn a_system_that_is_a_generator_fails() -> Result<()> {
    let source = with_system("yield;").replace("({ world, commands }) =>", "function* ()");
    let error = Game::start(&source)?.step(1).unwrap_err();
    assert_eq!(codes(&error), [Code::SystemFailed, Code::ScriptThrew, Code::ScriptMisuse]);
    Ok(())
}

#[test]
fn the_memory_of_a_span_cannot_be_transferred_but_other_memory_can() -> Result<()> {
    for method in ["transfer", "transferToFixedLength", "transferToImmutable"] {
        let body = format!(
            "world.spawn(Transform);
console.log(new ArrayBuffer(8).{method}().byteLength);
world.query({{ write: [Transform] }}).spans()[0].mut(Transform, 'position').buffer.{method}();"
        );
        let mut game = Game::start(&with_system(&body))?;
        let error = game.step(1).unwrap_err();
        let message = &error.cause.as_ref().unwrap().detail["message"];
        assert_eq!(message, &json!("TypeError: the memory of a span cannot be transferred"));
        assert_eq!(game.log(), ["src/game.ts:5: 8"]);
    }
    Ok(())
}

#[test]
fn the_console_has_what_packages_call() -> Result<()> {
    let body = "console.time('t'); console.assert(1, 'a'); console.assert(0, 'b'); console.table([1]);";
    let mut game = Game::start(&with_system(body))?;
    game.step(1)?;
    assert_eq!(game.log(), ["src/game.ts:4: error: Assertion failed b", "src/game.ts:4: [1]"]);
    Ok(())
}

#[test]
fn an_endless_loop_runaway_memory_and_endless_recursion_are_stopped() -> Result<()> {
    for (body, seconds, code) in [
        ("for (;;) try { for (;;); } catch {}", 1.0, Code::ScriptTimeout),
        ("const all = []; for (;;) all.push(new Float64Array(10000));", 60.0, Code::ScriptOutOfMemory),
        ("const all = []; for (;;) all.push({ next: [all.length] });", 60.0, Code::ScriptOutOfMemory),
        ("const deeper = (): number => deeper() + 1; deeper();", 60.0, Code::ScriptThrew),
    ] {
        let mut game = Game::of(&[(Script::GAME, &with_system(body))], Shelf::new([]))?;
        oriel_script::set_script_limits(game.app.world_mut()?, seconds, 8 << 20);
        let error = game.step(1).unwrap_err();
        assert_eq!(codes(&error), [Code::SystemFailed, code], "{body}: {error}");
    }
    Ok(())
}

#[test]
fn a_script_that_cannot_start_says_why_and_leaves_nothing() {
    let declared =
        |rest: &str| format!("import * as o from 'oriel'; const A = o.component('A', {{ x: 'f32' }}); {rest}");
    let starting = |body: &str| declared(&format!("export default (scope: o.Scope) => {{ scope.spawn(A); {body} }};"));
    for (source, code) in [
        (declared(""), Code::ScriptMisuse),
        (declared("o.component('A');"), Code::InvalidDeclaration),
        (declared("o.component('B', { x: 'float' });"), Code::InvalidDeclaration),
        (declared("o.component('B', { x: { type: 'f32', defualt: 1 } });"), Code::InvalidDeclaration),
        (declared("o.component('B', { x: { type: 'u8', default: 300 } });"), Code::InvalidValue),
        (declared("o.component('B', { x: { array: 'f32', length: 4e9 } });"), Code::LimitExceeded),
        (starting("o.component('Late');"), Code::InvalidDeclaration),
        (starting("scope.system(o.Update, 'a', { reads: [A] }, () => {});"), Code::ScriptMisuse),
        (starting("scope.system(o.Update, 'a', { read: [A], write: [A] }, () => {});"), Code::AccessConflict),
        (starting("scope.system(o.Update, 'a', { after: 'nobody' }, () => {});"), Code::UnknownSystem),
        (starting("for (const _ of [1, 2]) scope.system(o.Update, 'a', () => {});"), Code::DuplicateSystem),
        (starting("scope.add({ name: 'p', needs: [o.service('s')], start() {} });"), Code::ServiceMisuse),
    ] {
        let mut game = Game::of(&[(Script::GAME, &source)], Shelf::new([])).unwrap();
        let error = block_on(game.app.settle()).unwrap_err();
        assert_eq!((&error.code, codes(&error).last()), (&Code::PluginFailed, Some(&code)), "{source}: {error}");
        let world = game.app.world().unwrap();
        assert!(world.entity_count() == 0 && world.component_id("A").is_err(), "{source}");
    }
}

#[test]
fn eval_tells_a_failure_from_a_result_that_json_cannot_hold_and_poisons_nothing() -> Result<()> {
    let mut game = Game::start(&with_system(""))?;
    let spawned = game.eval("commands.spawn(Name('a'), Transform.at(vec3(1, 2, 3))); 2 ** 10")?;
    assert_eq!(spawned, 1024);
    assert_eq!(game.eval("world.get(world.find('a'), 'Transform').position")?, json!([1, 2, 3]));

    let error = game.eval("commands.spawn(); world.find('b')").unwrap_err();
    assert_eq!(codes(&error), [Code::EvalFailed, Code::ScriptThrew, Code::EntityNotFound]);
    for code in ["() => 1", "({ a: [0 / 0] })", "const a = []; a.push(a); a", "new Map()", "1n"] {
        assert_eq!(codes(&game.eval(code).unwrap_err()), [Code::EvalUnserialisable], "{code}");
    }
    game.step(1)?;
    assert_eq!(game.eval("[world.entityCount(), fixedTime.tick]")?, json!([1, 1]));
    Ok(())
}
