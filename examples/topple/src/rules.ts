import { FixedUpdate, Name, SceneInstance, type Scope, Startup, Update, type World } from 'oriel';
import { Duck, LEVELS, Progress, Round } from './state';

/** Replaces the level, and with it the balls, which are its children. */
export function start(world: World, level: number): void {
  world.despawn(world.find('level'));
  world.spawn(Name('level'), SceneInstance(LEVELS[level].scene));
  Object.assign(world.resource(Round), { level, balls: LEVELS[level].balls, phase: 'play', quiet: 0 });
}

export function rules(scope: Scope): void {
  scope.system(Startup, 'begin', ({ world, storage }) => {
    start(world, 0);
    storage.read('best');
  });

  scope.system(Update, 'resume', ({ world, storage }) => {
    for (let done = storage.receive(); done; done = storage.receive()) {
      if (done.action !== 'read' || !Array.isArray(done.value)) continue;
      const saved: number[] = done.value;
      const best = LEVELS.map((_, level) => saved[level] ?? 0);
      world.resource(Progress).best = best;
      start(world, Math.max(best.indexOf(0), 0));
    }
  });

  scope.system(FixedUpdate, 'judge', { with: [Duck] }, (ducks, { world, input, fixedTime, storage, sound }) => {
    const round = world.resource(Round);
    if (input.pressed('retry')) return start(world, round.level);
    const throws = LEVELS[round.level].balls - round.balls;
    // Before the first throw, having no ducks means only that the level is still loading.
    if (round.phase !== 'play' || throws === 0) return;
    round.quiet += fixedTime.delta;
    if (ducks.isEmpty() && round.quiet > 1) {
      round.phase = 'won';
      const progress = world.resource(Progress);
      progress.best = progress.best.with(round.level, Math.min(progress.best[round.level] || throws, throws));
      storage.write('best', progress.best);
      sound.play('sounds.pack.ts#sound/win');
    } else if (round.balls === 0 && round.quiet > 5) round.phase = 'lost';
  });
}
