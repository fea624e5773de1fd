import { Bar, type Context, Replicated, type Scope, Text, Transform, UiEvent, Update, Visibility } from 'oriel';
import { COUNTDOWN_TICKS } from './match';
import { Cue, Match, Rematch, RING_RADIUS, ROUNDS_TO_WIN, SIDES, Wrestler } from './state';
import { COOLDOWN } from './wrestlers';

const TITLES = { red: 'Red', blue: 'Blue', nobody: 'Nobody' };

function banner({ world, net }: Context): string {
  const { phase, ticks, winner } = world.resource(Match);
  if (!net.isConnected()) return 'Reconnecting…';
  if (net.players().some((it) => !it.connected)) return 'Your opponent has dropped out…';
  if (phase === 'waiting') return 'Send this link to an opponent';
  if (phase === 'ready') return `${Math.max(Math.ceil(3 - (3 * ticks) / COUNTDOWN_TICKS), 1)}`;
  if (phase === 'fight') return ticks < 40 ? 'Push!' : '';
  return `${TITLES[winner]} wins the ${phase === 'over' ? 'match' : 'round'}`;
}

/** Each machine works out for itself what is seen and heard, from the shared state. */
export function view(scope: Scope): void {
  scope.system(Update, 'view', { events: [Cue, UiEvent] }, (_, context) => {
    const { world, net, events, sound } = context;
    const match = world.resource(Match);
    const say = (name: string, value: string) => Object.assign(world.mut(world.find(name), Text), { value });
    const show = (name: string, shown: boolean) =>
      world.insert(world.find(name), Visibility(shown ? 'inherited' : 'hidden'));

    for (const { name } of events(Cue)) sound.play(`sounds.pack.ts#sound/${name}`);
    for (const { name } of events(UiEvent)) if (name === 'rematch') net.send(Rematch, {});
    world.mut(world.find('ring'), Transform).scale.set(match.radius / RING_RADIUS, 1, match.radius / RING_RADIUS);
    say('banner', banner(context));
    show('menu', match.phase === 'over');
    say('rematch', match.rematch === 0 ? 'Rematch' : match.rematch === net.player() ? 'Asked…' : 'Accept rematch');
    if (!net.isInRoom()) say('help', 'Red: WASD, Space to dash  ·  Blue: arrows, Enter to dash');
    for (const side of SIDES) {
      const entity = world.find(side);
      const { owner } = world.get(entity, Replicated);
      show(`${side} look`, owner !== 0);
      say(`${side} name`, net.isInRoom() && owner === net.player() ? `${TITLES[side]} (you)` : TITLES[side]);
      say(`${side} wins`, '●'.repeat(match[side]).padEnd(ROUNDS_TO_WIN, '○'));
      world.mut(world.find(`${side} dash`), Bar).value = 1 - world.get(entity, Wrestler).cooldown / COOLDOWN;
    }
  });
}
