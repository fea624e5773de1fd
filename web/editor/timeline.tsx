/** Play's snapshots: those taken along the way, and those with names. */
import { ask, askAll } from './link.js';
import { moments, play, restore } from './playing.js';
import type { List } from './replies.js';
import { act, state } from './state.js';
import { Button, Empty, Icon, Text, useAnswer } from './widgets.js';

export function Timeline() {
  const all = useAnswer(() => askAll<List<{ name: string }>>('snapshot.list'), [state.workspace])?.items ?? [];
  const keep = (name: string) => act(() => ask('snapshot.save', { name }));
  return (
    <section>
      <div class="bar">
        <Text label="Name a snapshot" placeholder="Keep this moment as…" value="" commit={keep} />
        {all
          .filter(({ name }) => !/^editor-\d+$/.test(name))
          .map(({ name }) => (
            <Button key={name} label={name} hint="go back to it" press={() => restore(name)} />
          ))}
      </div>
      <div class="cards strip">
        {moments.map(({ name, tick, picture }) => (
          <button
            type="button"
            key={name}
            class="card"
            aria-pressed={play()?.tick === tick}
            onClick={() => restore(name)}
          >
            <span class="thumbnail">{picture ? <img src={picture} alt="" /> : <Icon name="play" />}</span>
            <span class="name">tick {tick}</span>
          </button>
        ))}
      </div>
      {!moments.length && (
        <Empty>Play leaves a snapshot every 120 ticks, and at each pause. Click one to go back to it.</Empty>
      )}
    </section>
  );
}
