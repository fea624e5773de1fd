//! New versions of a running script, and scripts that are installed while a game runs.

use oriel_plugin::Offered;

use super::*;

/// Counts steps in a component and a resource, and in `Seen` all that a reload must not repeat or lose.
fn counter(fields: &str, step: &str, rest: &str) -> String {
    format!(
        "import * as o from 'oriel';
const Count = o.component('Count', {{ {fields} }});
const Total = o.resource('Total', {{ {fields} }});
const Ping = o.event('Ping', {{ {fields} }});
const Seen = o.resource('Seen', {{ startups: 'u32', added: 'u32', pings: 'u32' }});
const Badge = o.component('Badge');
export default function game(scope: o.Scope): void {{
  scope.resource(Total, {{ n: 100 }});
  scope.spawn(Badge);
  scope.onAdd(Count, () => console.log('hook'));
  scope.system(o.Startup, 'begin', ({{ world }}) => {{
    world.resource(Seen).startups++;
    for (const name of ['a', 'b']) world.spawn(o.Name(name), Count);
  }});
  scope.system(o.FixedUpdate, 'watch', {{ added: [Count], events: [Ping] }}, (rows, {{ world, events }}) => {{
    world.resource(Seen).added += rows.count();
    for (const ping of events(Ping)) world.resource(Seen).pings += ping.n;
  }});
  scope.system(o.FixedUpdate, 'count', {{ write: [Count] }}, (rows, {{ world, fixedTime }}) => {{
    for (const row of rows) row.mut(Count).n += {step};
    world.resource(Total).n++;
    world.send(Ping, {{ n: 1 }});
  }});
  {rest}
}}"
    )
}

const STATE: &str = "({ counts: Array.from(world.query({ read: [Name, componentNamed('Count')] }), (row) =>
    [row.get(Name).value, world.get(row.entity, 'Count')]), total: world.resource('Total'), seen: world.resource('Seen'),
    badges: world.query({ with: [componentNamed('Badge')] }).count() })";

#[test]
fn a_reload_keeps_values_and_cursors_and_migrates_by_field_name() -> Result<()> {
    let mut game = Game::start(&counter("n: 'u32', gone: 'f32', kind: { type: 'f32', default: 2 }", "1", ""))?;
    game.step(3)?;
    assert_eq!(game.log().len(), 2);

    let fields = "fresh: { type: 'u8', default: 7 }, kind: 'string', n: 'f64'";
    assert_eq!(game.save(Script::GAME, &counter(fields, "10", ""))?, []);
    game.step(1)?;
    let count = json!({ "fresh": 7, "kind": "", "n": 13 });
    let (total, seen) = (json!({ "fresh": 7, "kind": "", "n": 104 }), json!({ "startups": 1, "added": 2, "pings": 3 }));
    let wanted = json!({ "counts": [["a", count], ["b", count]], "total": total, "seen": seen, "badges": 1 });
    assert_eq!((game.eval(STATE)?, game.log()), (wanted, Vec::new()));

    let world = game.app.world_mut()?;
    world.restore(&world.snapshot()?)
}

#[test]
fn a_reload_that_changes_nothing_leaves_the_run_as_it_would_have_been() -> Result<()> {
    let source = counter("n: 'f64'", "Math.random()", "Math.random();").replace("scope.spawn(Badge);", "");
    let (mut steady, mut reloaded) = (Game::start(&source)?, Game::start(&source)?);
    steady.step(6)?;
    reloaded.step(3)?;
    assert_eq!(reloaded.save(Script::GAME, &format!("console.log('again'); {source}"))?, []);
    reloaded.step(3)?;
    assert!(reloaded.log().iter().any(|line| line.ends_with("again")));
    assert_eq!(reloaded.app.hash(), steady.app.hash());
    Ok(())
}

#[test]
fn two_hundred_reloads_with_a_third_broken_keep_the_state_and_the_memory() -> Result<()> {
    let mut game = Game::start(&counter("n: 'u32'", "1", ""))?;
    let (mut wanted, mut step, mut held, mut sizes) = (0, 1, 0, Vec::new());
    game.step(1)?;
    for round in 0..200u32 {
        let (fields, broken) = (["n: 'u32'", "extra: 'string', n: 'f64'"][round as usize / 2 % 2], round % 3 == 2);
        let faults = ["throw new Error();", "scope.systemSet(o.Update, 's', { after: 'nobody' });", "} fail(); {"];
        let rest = if broken { faults[round as usize / 3 % 3] } else { "" };
        let before = game.app.hash();
        game.cook(Script::GAME, &counter(fields, &(round + 1000).to_string(), rest))?;
        let allocated = allocation_counter::measure(|| {
            let errors: Vec<_> = game.take_on().unwrap().iter().map(|error| error.code.clone()).collect();
            assert_eq!(errors, vec![Code::PluginFailed; broken.into()]);
            assert!(!broken || game.app.hash() == before);
            game.step(1).unwrap();
        });
        step = if broken { step } else { round + 1000 };
        (wanted, held) = (wanted + step, held + allocated.bytes_current);
        let world = game.app.world()?;
        sizes.push((oriel_script::script_memory(world), world.snapshot()?.size(), held));
    }
    let state = game.eval(STATE)?;
    assert_eq!((&state["counts"][1][1]["n"], &state["total"]["n"]), (&json!(wanted + 1), &json!(301)));
    assert_eq!((&state["seen"], &state["badges"]), (&json!({ "startups": 1, "added": 2, "pings": 200 }), &json!(1)));
    // The rounds repeat every 36. One script takes hundreds of kilobytes.
    let (early, late) = (sizes[55], sizes[199]);
    assert!(late.0 < early.0 + 4096 && late.1 <= early.1 && late.2 < early.2 + 16384, "{early:?} grew to {late:?}");
    Ok(())
}

#[test]
fn a_fix_for_a_system_that_threw_resumes_from_before_the_throw() -> Result<()> {
    let throwing = counter("n: 'u32'", "fixedTime.tick === 5 && row.get(Count).n === 5 ? null.x : 1", "");
    let mut game = Game::start(&throwing)?;
    assert_eq!(game.step(10).unwrap_err().code, Code::SystemFailed);
    assert_eq!(game.step(1).unwrap_err().code, Code::WorldPoisoned);

    assert_eq!(game.save(Script::GAME, &counter("n: 'u32', more: 'bool'", "1", ""))?, []);
    assert_eq!(game.app.tick(), 5);
    game.step(2)?;
    let state = game.eval(STATE)?;
    assert_eq!(
        (&state["counts"][0][1]["n"], &state["seen"]),
        (&json!(7), &json!({ "startups": 1, "added": 2, "pings": 6 }))
    );
    Ok(())
}

#[test]
fn a_fix_for_a_startup_that_threw_runs_it() -> Result<()> {
    let mut game = Game::start(&counter("n: 'u32'", "1", "scope.system(o.Startup, 'bad', () => null.x);"))?;
    assert_eq!(game.step(1).unwrap_err().code, Code::SystemFailed);
    assert_eq!(game.save(Script::GAME, &counter("n: 'u32'", "1", ""))?, []);
    game.step(1)?;
    assert_eq!(game.eval(STATE)?["seen"], json!({ "startups": 1, "added": 2, "pings": 0 }));
    Ok(())
}

#[test]
fn a_plugin_asset_is_installed_and_disposed_by_guid_with_all_that_it_added() -> Result<()> {
    let shared = "import { component } from 'oriel'; export const Coin = component('Coin', { value: 'u32' });";
    let plugin = "import * as o from 'oriel'; import { Coin } from './shared';
const Owned = o.component('Owned', { value: { list: 'entity' } });
const Owner = o.component('Owner', { value: 'entity' }, { relationship: Owned });
export default (scope: o.Scope) => {
  const bank = scope.spawn(o.Name('bank'));
  scope.system(o.Update, 'interest', { write: [Coin] }, (rows) => { for (const row of rows) row.mut(Coin).value++; });
  scope.operation('mint', { doc: 'Makes a coin.', parameters: { value: 'u32' } }, ({ value }, { commands }) => {
    commands.spawn(o.Name('coin'), Coin(value), Owner(bank));
    return { minted: value };
  });
  scope.onStop(() => console.log('closed'));
};";
    let files = [(Script::GAME, "import './shared'; export default () => {};"), ("src/shared.ts", shared)];
    let mut game = Game::of(&[&files[..], &[("src/bank.plugin.ts", plugin)]].concat(), Shelf::new([]))?;
    let guid = shelf::handle("src/bank.plugin.ts").guid();
    for _ in 0..2 {
        game.eval(&format!("scripts.install('{guid}')"))?;
        block_on(game.app.settle())?;
        let (world, arguments) = (game.app.world_mut()?, json!({ "value": 5 }).as_object().unwrap().clone());
        assert_eq!(Offered::all(world)[0].call(world, arguments)?, json!({ "minted": 5 }));
        game.step(2)?;
        game.eval(&format!("scripts.dispose('{guid}')"))?;
        game.step(2)?;

        let left = "const coin = world.find('coin'), all = [world.get(coin, 'Coin').value, world.componentsOf(coin)];
            world.despawn(coin); [...all, world.entityCount(), scripts.isRunning('src/bank.plugin.ts')]";
        assert_eq!(game.eval(left)?, json!([7, ["Coin", "Name"], 0, false]));
        assert_eq!((game.log(), game.app.take_errors()), (vec!["src/bank.plugin.ts:11: closed".into()], vec![]));
        assert!(Offered::all(game.app.world()?).is_empty() && game.app.world()?.component_id("Owned").is_err());
    }
    Ok(())
}

#[test]
fn a_script_uses_its_app() -> Result<()> {
    let mut game = Game::start(&counter("n: 'u32'", "1", ""))?;
    game.step(2)?;
    let (save, hash) = (game.eval("world.save()")?, game.app.world()?.hash());
    game.eval(&format!(
        "app.addWorld('menu', 'src/game.ts'); app.setPolicy('main', {{ paused: true }}); app.load({save})"
    ))?;
    game.step(4)?;
    assert_eq!(game.app.world()?.hash(), hash);
    assert_eq!(game.app.named_world("menu")?.get_resource_fields("Total")?["n"], 103);

    game.eval("app.setPolicy('main', { paused: false }); app.snapshot('mark')")?;
    game.step(3)?;
    game.eval("app.restore('mark'); app.restore('other')")?;
    assert_ne!(game.app.world()?.hash(), hash);
    game.step(1)?;
    assert_eq!((game.app.world()?.hash(), &game.app.take_errors()[0].code), (hash, &Code::InvalidValue));
    Ok(())
}
