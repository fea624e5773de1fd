/** The menus, the HUD and the best time. Their looks are in `assets/ui.scene.json`. */
import {
  CharacterController,
  type Context,
  component,
  FixedUpdate,
  FollowCamera,
  Name,
  onEnter,
  SceneInstance,
  type Scope,
  SoundBus,
  SoundSource,
  Startup,
  Text,
  Transform,
  UiEvent,
  Update,
  Vec3,
  Visibility,
} from 'oriel';
import { Coin } from './level.ts';
import { Player } from './player.ts';
import { Run, SCREENS, Screen } from './run.ts';

/** Hides its entity on every other screen. */
const ShownIn = component('ShownIn', { screen: { enum: SCREENS } }, { requires: [Visibility] });

/** Keeps its entity's `Text` up to date. */
const Readout = component('Readout', { of: { enum: ['coins', 'time', 'best'] } });

export function screens(scope: Scope): void {
  scope.system(Startup, 'askForBest', ({ storage }) => storage.read('best'));
  for (const screen of SCREENS) scope.system(onEnter(Screen, screen), 'show', show);
  scope.system(onEnter(Screen, 'won'), 'celebrate', celebrate);

  // Eases the camera back for play, and up to the player's face between attempts.
  scope.system(FixedUpdate, 'frame', { inSet: 'game', write: [FollowCamera] }, (rows, { world, fixedTime }) => {
    const wanted = world.resource(Screen).current === 'play' ? 7 : 3.6;
    for (const row of rows) {
      const camera = row.mut(FollowCamera);
      camera.distance += (wanted - camera.distance) * 4 * fixedTime.delta;
    }
  });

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

  const queries = { coins: { read: [Coin] } };
  scope.system(Update, 'readOut', { read: [Readout], write: [Text], queries }, (rows, { world, queries }) => {
    const { coins, seconds, best } = world.resource(Run);
    const values = {
      coins: `${coins} / ${coins + queries.coins.count()}`,
      time: `${seconds.toFixed(1)} s`,
      best: best > 0 ? `Best time: ${best.toFixed(1)} s` : 'No best time yet',
    };
    for (const row of rows) {
      const value = values[row.get(Readout).of];
      if (row.get(Text).value !== value) row.mut(Text).value = value;
    }
  });
}

/** Sets the UI, the pointer, the sound and the camera as the new screen wants them. */
function show({ world, window }: Context): void {
  const screen = world.resource(Screen).current;
  for (const row of world.query({ read: [ShownIn], write: [Visibility] })) {
    row.mut(Visibility).state = row.get(ShownIn).screen === screen ? 'inherited' : 'hidden';
  }
  window.lockPointer(screen === 'play');
  world.mut(world.find('camera'), FollowCamera).sensitivity = screen === 'play' ? 1 : 0;
  world.mut(world.find('effects'), SoundBus).paused = screen === 'pause';
  world.mut(world.find('music'), SoundBus).lowPass = screen === 'pause' ? 500 : 20000;
}

function celebrate({ world, storage }: Context): void {
  world.mut(world.find('fanfare'), SoundSource).playing = true;
  const run = world.resource(Run);
  if (run.best === 0 || run.seconds < run.best) {
    run.best = run.seconds;
    storage.write('best', run.best);
  }
}

/** Spawns the level's scene afresh, and puts the player back. */
function restart({ world }: Context): void {
  const [level, player] = [world.find('level'), world.find('player')];
  const { scene } = world.get(level, SceneInstance);
  world.despawn(level);
  world.spawn(Name('level'), SceneInstance({ scene }));
  world.mut(player, Transform).position = world.get(player, Player).start;
  world.mut(player, CharacterController).velocity = Vec3.ZERO;
  world.mut(world.find('camera'), FollowCamera).yaw = 0;
  Object.assign(world.resource(Run), { coins: 0, seconds: 0 });
}
