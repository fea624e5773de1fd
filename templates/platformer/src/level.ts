/** What a level's map places: the start, coins, hazards and flags. */
import {
  CharacterController2d,
  Contact2d,
  component,
  FixedUpdate,
  GlobalTransform,
  SceneInstance,
  type Scope,
  SpriteAnimation,
  Transform,
  Vec2,
} from 'oriel';
import { Player } from './player.ts';
import { cue, Run, Screen } from './run.ts';

/** Brings the player here, once. */
const Start = component('Start', {});
const Coin = component('Coin', {});
const Hazard = component('Hazard', {});
/** Becomes the player's `home` when it is passed. */
const Checkpoint = component('Checkpoint', {});
const Goal = component('Goal', { next: { asset: 'scene', doc: 'The next level. With none, the game is won.' } });

export function level(scope: Scope): void {
  const queries = { players: { write: [Player, Transform, CharacterController2d] } };
  scope.system(FixedUpdate, 'arrive', { inSet: 'game', read: [Start, GlobalTransform], queries }, (starts, context) => {
    for (const start of starts) {
      const [player, place] = [context.queries.players.single(), start.get(GlobalTransform).position()];
      player.mut(Player).home = place;
      player.mut(Transform).position = place;
      player.mut(CharacterController2d).velocity = Vec2.ZERO;
      context.commands.despawn(start.entity);
    }
  });

  scope.system(FixedUpdate, 'touch', { inSet: 'game', events: [Contact2d] }, (_, context) => {
    const { world, commands, events, fixedTime } = context;
    const [run, screen] = [world.resource(Run), world.resource(Screen)];
    if (screen.current === 'play') run.seconds += fixedTime.delta;
    // A sensor is always a contact's `a`.
    for (const { a: thing, b: player, started } of events(Contact2d)) {
      if (!started || thing === null || player === null || !world.has(player, Player)) continue;
      if (world.has(thing, Hazard)) world.mut(player, Player).hurt = true;
      if (world.has(thing, Coin)) {
        cue(context, 'coin', world.get(thing, GlobalTransform).position());
        commands.despawn(thing);
        run.coins++;
      }
      if (!world.has(thing, Checkpoint)) continue;
      const [place, goal] = [world.get(thing, GlobalTransform).position(), world.tryGet(thing, Goal)];
      cue(context, 'flag', place);
      commands.remove(thing, Checkpoint);
      world.mut(player, Player).home = place;
      world.mut(thing, SpriteAnimation).clip = 'raised';
      if (goal) run.finished++;
      if (goal?.next) world.mut(world.find('level'), SceneInstance).scene = goal.next;
      else if (goal) screen.set('won');
    }
  });
}
