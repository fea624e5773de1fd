/** Isle Dash: reach the red flag of both levels. */
import { FixedUpdate, inState, type Scope } from 'oriel';
import { enemies } from './enemies.ts';
import { level } from './level.ts';
import { player } from './player.ts';
import { Run, Screen } from './run.ts';
import { screens } from './screens.ts';

export default function game(scope: Scope): void {
  scope.resource(Run, {});
  scope.state(Screen, 'title');
  scope.plugin(level);
  scope.plugin(enemies);
  scope.plugin(player);
  scope.plugin(screens);

  const isPaused = inState(Screen, 'pause');
  for (const set of ['game', 'sprites', 'physics']) {
    scope.systemSet(FixedUpdate, set, { runIf: (context) => !isPaused(context) });
  }
}
