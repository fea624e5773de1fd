import { onEnter, resource, type Scope, Startup, Text, Update, Visibility } from 'oriel';
import { Run, Screen } from './shared';
import { ship } from './ship';
import { swarm, WAVES } from './swarm';

const Best = resource('Best', { score: 'u32' });
const HEADLINES = { title: 'SWARM', play: '', won: 'YOU WIN', lost: 'GAME OVER' };

export default function game(scope: Scope): void {
  scope.state(Screen, 'title');
  scope.plugin(ship);
  scope.plugin(swarm);

  scope.system(onEnter(Screen, 'play'), 'reset', ({ world }) => {
    Object.assign(world.resource(Run), { score: 0, lives: 3, wave: 0 });
  });
  for (const ending of ['won', 'lost'] as const) {
    scope.system(onEnter(Screen, ending), ending, ({ sound, storage, world }) => {
      sound.play(`sounds.pack.ts#sound/${ending}`);
      const [best, { score }] = [world.resource(Best), world.resource(Run)];
      best.score = Math.max(best.score, score);
      storage.write('best', best.score);
    });
  }

  scope.system(Startup, 'ask for best', ({ storage }) => storage.read('best'));
  scope.system(Update, 'receive best', ({ storage, world }) => {
    const answer = storage.receive();
    if (answer?.action === 'read' && typeof answer.value === 'number') world.resource(Best).score = answer.value;
  });

  scope.system(Update, 'hud', ({ input, world }) => {
    const [screen, { score, lives, wave }] = [world.resource(Screen), world.resource(Run)];
    if (screen.current !== 'play' && input.pressed('start')) screen.set('play');
    const say = (name: string, value: string): void => {
      // Any write has the text laid out again.
      if (world.get(world.find(name), Text).value !== value) world.mut(world.find(name), Text).value = value;
    };
    const keys =
      input.device() === 'pad' ? 'Stick to move, A to fire\nPress Start' : 'Arrows to move, Space to fire\nPress Enter';
    say('score', `SCORE ${score}`);
    say('best', `BEST ${Math.max(score, world.resource(Best).score)}`);
    say('wave', wave > 0 ? `WAVE ${wave} / ${WAVES.length}` : '');
    say('headline', HEADLINES[screen.current]);
    say('prompt', screen.current === 'play' ? '' : keys);
    for (const n of [1, 2, 3])
      world.mut(world.find(`life${n}`), Visibility).state = n <= lives ? 'inherited' : 'hidden';
  });
}
