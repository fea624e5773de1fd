/** A panic ends a Rust game's instance, so only the page's checkpoint can bring its World back. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scores, send } from './game.js';
import { embed, eventually, openPage, serve } from './harness.js';

const GAME = `use oriel::prelude::*;

#[derive(Resource, Default)]
struct Score { value: u32 }

fn count(mut page: ResMut<Page>, mut score: ResMut<Score>) {
    while let Some(message) = page.receive() {
        score.value += message["add"].as_u64().expect("something to add") as u32;
    }
    page.show("score", score.value);
}

fn game(scope: &mut Scope) -> Result<()> {
    scope.resource(Score::default())?;
    scope.system(Update, count)
}

oriel::main!(game);`;

test('a World that panicked goes on from its checkpoint, with the same port and a new canvas', async (context) => {
  const served = await serve({
    'src/main.rs': GAME,
    'assets/main.scene.json': '{ "entities": { "camera": { "Camera": {} } } }',
  });
  context.after(() => served.close());
  const page = await openPage(served);
  assert.equal(await embed(page, { launch: { checkpointSeconds: 0 } }), undefined);
  await send(page, { add: 3 });
  await scores(page, 3);
  await page.evaluate(() => app.checkpoint());
  await send(page, { add: 10 });
  await scores(page, 13);

  await send(page, {});
  await eventually('the game fails', () => page.evaluate(() => heard.failed.length > 0));
  const failure = await page.evaluate(() => heard.failed[0]);
  assert.deepEqual([failure?.code, failure?.cause?.code], ['system-failed', 'panicked']);

  await page.evaluate(() => app.restart({ resume: true }));
  await send(page, { add: 1 });
  await scores(page, 4);
  assert.deepEqual(await page.evaluate(() => [heard.resets, heard.canvases]), [1, 1]);
});
