/** One frame of the shown target as the GPU got it: its passes, their works, and what each saw and left. */
import { useEffect, useState } from 'preact/hooks';
import { ask, askAll, output } from './link.js';
import type { List } from './replies.js';
import { act, askShown } from './state.js';
import { Button, Empty } from './widgets.js';

type Pass = { pass: number; name: string; kind: string; works: number; writes: string[] };
type Work = { work: number; kind?: string; name?: string; shader?: string };
type Summary = List<Pass> & { tape: string; works: number; draws: number; dispatches: number; size: [number, number] };

const OUT = '.oriel/pictures/editor-tape.png';

function Outline({ name, value }: { name: string; value: unknown }) {
  const text = JSON.stringify(value);
  if (!value || typeof value !== 'object' || text.length < 60) {
    return (
      <div>
        <span class="dim">{name}</span> {text}
      </div>
    );
  }
  return (
    <details>
      <summary>{name}</summary>
      {Object.entries(value).map(([key, inner]) => (
        <Outline key={key} name={key} value={inner} />
      ))}
    </details>
  );
}

export function Tape() {
  const [[summary, setSummary], [picture, setPicture]] = [useState<Summary>(), useState<string>()];
  const [works, setWorks] = useState<{ title: string; pass?: number; items: Work[] }>();
  const [inspected, setInspected] = useState<Work>();
  useEffect(() => () => picture && URL.revokeObjectURL(picture), [picture]);
  const tape = summary?.tape;
  const showPicture = async (path: string): Promise<void> => setPicture(URL.createObjectURL(await output(path)));

  const capture = async (): Promise<void> => {
    const { tape } = await askShown<{ tape: string }>('capture', { out: '.oriel/tapes/editor.tape' });
    setSummary({ ...(await askAll<Summary>('tape.summary', { tape })), tape });
    setWorks(undefined);
    setInspected(undefined);
    await showPicture((await ask<{ picture: string }>('tape.replay', { tape, out: OUT })).picture);
  };
  const openPass = async ({ pass, name }: Pass): Promise<void> =>
    setWorks({ title: name, pass, items: (await askAll<List<Work>>('tape.summary', { tape, pass })).items });
  const inspect = async ({ work, kind }: Work): Promise<void> => {
    const isDraw = kind === undefined || kind === 'draw';
    const { picture, ...seen } = await ask<Work & { picture?: string }>('tape.inspect', {
      tape,
      work,
      out: isDraw ? OUT : undefined,
    });
    setInspected(seen);
    if (picture) await showPicture(picture);
  };
  const trace = async ({ offsetX, offsetY }: MouseEvent, { clientWidth, clientHeight }: HTMLElement): Promise<void> => {
    const [width = 0, height = 0] = summary?.size ?? [];
    const [x, y] = [Math.floor((offsetX * width) / clientWidth), Math.floor((offsetY * height) / clientHeight)];
    setWorks({ title: `pixel ${x}, ${y}`, items: (await askAll<List<Work>>('tape.pixel', { tape, x, y })).items });
  };
  return (
    <div class="columns tape">
      <section>
        <div class="bar">
          <Button label="Capture a frame" press={() => act(capture, 'Capturing')} />
          {summary && (
            <span class="dim">
              {summary.draws} draws, {summary.dispatches} dispatches
            </span>
          )}
        </div>
        {!summary && <Empty>Records all that the GPU does for the picture above.</Empty>}
        {summary?.items.map((pass) => (
          <button
            type="button"
            key={pass.pass}
            class="item"
            title={pass.writes.join(', ')}
            aria-pressed={works?.pass === pass.pass}
            onClick={() => act(() => openPass(pass))}
          >
            {pass.name}{' '}
            <span class="dim">
              {pass.kind} × {pass.works}
            </span>
          </button>
        ))}
      </section>
      {works && (
        <section>
          <div class="bar">
            <b>{works.title}</b>
          </div>
          {works.items.map((work) => (
            <button
              type="button"
              key={JSON.stringify(work)}
              class="item"
              aria-pressed={inspected?.work === work.work}
              onClick={() => act(() => inspect(work), 'Replaying')}
            >
              {work.work} {work.name ?? work.kind} <span class="dim">{work.shader}</span>
            </button>
          ))}
        </section>
      )}
      {inspected && (
        <section class="outline">
          {Object.entries(inspected).map(([name, value]) => (
            <Outline key={name} name={name} value={value} />
          ))}
        </section>
      )}
      {picture && (
        <section>
          <input
            type="image"
            src={picture}
            alt="The frame"
            title="Click a pixel to list the works that changed it"
            onClick={(event) => act(() => trace(event, event.currentTarget), 'Replaying')}
          />
        </section>
      )}
    </div>
  );
}
