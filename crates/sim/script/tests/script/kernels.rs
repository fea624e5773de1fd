//! What a kernel may not do. The suite runs one that may.

use super::*;

/// A game whose kernel `work` has this body, over 5,000 rows, and is added like this.
fn game(body: &str, adding: &str) -> Result<Game> {
    let kernel = format!(
        "import {{ component }} from 'oriel';
export const A = component('A', {{ value: 'u32' }}), B = component('B', {{ value: 'u32' }});
export function work(span) {{ {body} }}"
    );
    let source = format!(
        "import * as o from 'oriel'; import {{ A, B, work }} from './a.kernel';
const Tag = o.component('Tag', {{}}, {{ sparse: true }}), Link = o.component('Link', {{ to: 'entity' }});
export default (scope) => {{
  scope.system(o.Startup, 'fill', ({{ commands }}) => {{ for (let n = 0; n < 5000; n++) commands.spawn(A(n), B); }});
  scope.kernel(o.Update, 'job', {adding});
}};"
    );
    let mut game = Game::of(&[(Script::GAME, &source), ("src/a.kernel.ts", &kernel)], Shelf::new([]))?;
    game.app.world_mut()?.set_threads(3);
    block_on(game.app.settle()).map(|()| game)
}

#[test]
fn ineligible_access_is_refused_with_the_reason() {
    for (adding, reason) in [
        ("{ write: [A], read: [o.Name] }, work", "`Name.value` is not made of plain numbers"),
        ("{ write: [Link] }, work", "`Link.to` is not made of plain numbers"),
        ("{ write: [A], without: [Tag] }, work", "sparse tag"),
        ("{ read: [A] }, work", "writes nothing"),
        ("{ write: [A], queries: {} }, work", "`queries`"),
        ("{ write: [A] }, (span) => work(span)", "not a named export"),
    ] {
        let error = game("", adding).err().unwrap();
        assert_eq!(codes(&error)[..3], [Code::PluginFailed, Code::ScriptThrew, Code::KernelRefused], "{error}");
        assert!(error.to_string().contains(reason) && error.to_string().contains("src/game.ts:5"), "{error}");
    }
}

#[test]
fn a_kernel_reaches_only_what_it_declared() -> Result<()> {
    for body in ["span.mut(B)", "Math.random()"] {
        let error = game(body, "{ write: [A], read: [B] }, work")?.step(1).unwrap_err();
        assert_eq!(codes(&error), [Code::SystemFailed, Code::ScriptThrew, Code::AccessConflict], "{error}");
    }
    Ok(())
}

#[test]
fn the_earliest_shard_s_failure_is_the_one_reported() -> Result<()> {
    let body = "const first = span.get(A)[0]; if (first > 0) throw new Error(`from ${first}`);";
    let error = game(body, "{ write: [A] }, work")?.step(1).unwrap_err();
    let cause = &error.cause.as_ref().unwrap().detail;
    assert_eq!((&cause["message"], &cause["file"]), (&json!("Error: from 2048"), &json!("src/a.kernel.ts")));
    Ok(())
}
