/** Foxhop: gather every coin, and mind the grump. */
import { FixedUpdate, inState, type Scope } from 'oriel';
import { level } from './level.ts';
import { player } from './player.ts';
import { Run, Screen } from './run.ts';
import { screens } from './screens.ts';

export default function game(scope: Scope): void {
  scope.resource(Run, {});
  scope.state(Screen, 'title');
  scope.plugin(player);
  scope.plugin(level);
  scope.plugin(screens);

  const isPaused = inState(Screen, 'pause');
  for (const set of ['game', 'navigation', 'animation', 'physics', 'pose']) {
    scope.systemSet(FixedUpdate, set, { runIf: (context) => !isPaused(context) });
  }
}
