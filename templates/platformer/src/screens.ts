/** The menus, the HUD and the best time. Their looks are in `assets/ui.scene.json`. */
import {
  type Context,
  component,
  Name,
  onEnter,
  SceneInstance,
  type Scope,
  SoundBus,
  Startup,
  Text,
  UiEvent,
  Update,
  Visibility,
} from 'oriel';
import { Run, SCREENS, Screen } from './run.ts';

/** Hides its entity on every other screen. */
const ShownIn = component('ShownIn', { screen: { enum: SCREENS } }, { requires: [Visibility] });

/** Keeps its entity's `Text` up to date. */
const Readout = component('Readout', { of: { enum: ['coins', 'time', 'best'] } });

export function screens(scope: Scope): void {
  scope.system(Startup, 'askForBest', ({ storage }) => storage.read('best'));
  for (const screen of SCREENS) scope.system(onEnter(Screen, screen), 'show', show);
  scope.system(onEnter(Screen, 'won'), 'celebrate', celebrate);

  scope.system(Update, 'obey', { events: [UiEvent] }, (_, context) => {
    const { world, input, storage, events } = context;
    const screen = world.resource(Screen);
    if (input.pressed('pause') && screen.current === 'play') screen.set('pause');
    if (input.pressed('pause') && screen.current === 'pause') screen.set('play');
    for (const { name, value } of events(UiEvent)) {
      if (name === 'volume') world.mut(world.find('master'), SoundBus).volume = value;
      if (name === 'restart' || name === 'again') restart(context);
      if (['play', 'resume', 'restart', 'again'].includes(name)) screen.set('play');
    }
    const stored = storage.receive();
    if (typeof stored?.value === 'number') world.resource(Run).best = stored.value;
  });

  scope.system(Update, 'readOut', { read: [Readout], write: [Text] }, (rows, { world }) => {
    const { coins, seconds, best } = world.resource(Run);
    const values = {
      coins: `${coins}`,
      time: `${seconds.toFixed(1)} s`,
      best: best > 0 ? `Best time: ${best.toFixed(1)} s` : 'No best time yet',
    };
    for (const row of rows) {
      const value = values[row.get(Readout).of];
      if (row.get(Text).value !== value) row.mut(Text).value = value;
    }
  });
}

/** Sets the UI and the sound as the new screen wants them. */
function show({ world }: Context): void {
  const screen = world.resource(Screen).current;
  for (const row of world.query({ read: [ShownIn], write: [Visibility] })) {
    row.mut(Visibility).state = row.get(ShownIn).screen === screen ? 'inherited' : 'hidden';
  }
  world.mut(world.find('effects'), SoundBus).paused = screen === 'pause';
  world.mut(world.find('music'), SoundBus).lowPass = screen === 'pause' ? 500 : 20000;
}

function celebrate({ world, storage }: Context): void {
  const run = world.resource(Run);
  if (run.best === 0 || run.seconds < run.best) {
    run.best = run.seconds;
    storage.write('best', run.best);
  }
}

/** Spawns the first level afresh. */
function restart({ world }: Context): void {
  world.despawn(world.find('level'));
  world.spawn(Name('level'), SceneInstance('levels/meadow.scene.json'));
  Object.assign(world.resource(Run), { coins: 0, seconds: 0, finished: 0 });
}
