/** A profile of Play: its frames, its top costs, and the events of one frame. */
import { useState } from 'preact/hooks';
import { ask, askAll } from './link.js';
import type { List } from './replies.js';
import { act } from './state.js';
import { Button, Empty, useAnswer } from './widgets.js';

type Times = Record<'mean' | 'p50' | 'p95' | 'max', number>;
type Cost = Times & { kind: string; name: string; within?: string };
type Summary = List<Cost> &
  Record<(typeof TOTALS)[number], Times | null> & { profile: string; missing: string[]; slowest: number };
type Frame = { frame: number; ms: number | null; engine: number | null };
type Span = { thread: string; kind: string; name: string; start?: number; ms: number };

const TOTALS = ['frame', 'engine', 'render', 'gpu'] as const;
const FRAMES = 60;

const ms = (time: number | null | undefined): string => time?.toFixed(2) ?? 'not measured';

/** A track for each thread, with what is nested below what holds it. The GPU's passes have no start, so they follow the rest. */
function Tracks({ spans }: { spans: Span[] }) {
  const first = Math.min(...spans.map((span) => span.start ?? Infinity));
  const submitted = Math.max(0, ...spans.map(({ start, ms }) => (start == null ? 0 : start + ms - first)));
  const tracks = [...new Set(spans.map((span) => span.thread))].map((thread) => {
    let [open, end]: [number[], number] = [[], submitted];
    const own = spans
      .filter((span) => span.thread === thread)
      .sort((a, b) => (a.start ?? 0) - (b.start ?? 0) || (a.start ? b.ms - a.ms : 0));
    const bars = own.map((span) => {
      const left = span.start == null ? end : span.start - first;
      end = left + span.ms;
      open = [...open.filter((until) => until > left + 1e-3), end];
      return { span, left, depth: open.length - 1 };
    });
    return { thread, bars };
  });
  const length = Math.max(...tracks.flatMap(({ bars }) => bars.map(({ left, span }) => left + span.ms)));
  const share = (time: number): string => `${(100 * time) / length}%`;
  return tracks.map(({ thread, bars }) => (
    <div key={thread} class="track" style={{ height: 18 * (1 + Math.max(...bars.map((bar) => bar.depth))) }}>
      <span class="dim">{thread}</span>
      <div>
        {bars.map(({ span, left, depth }) => (
          <i
            key={`${left} ${depth}`}
            class={span.kind}
            title={`${span.name}: ${ms(span.ms)} ms`}
            style={{ left: share(left), width: share(span.ms), top: 18 * depth }}
          >
            {span.name}
          </i>
        ))}
      </div>
    </div>
  ));
}

export function Profiler() {
  const [[summary, setSummary], [frame, setFrame]] = [useState<Summary>(), useState(0)];
  const profile = summary?.profile;
  const frames = useAnswer(() => summary && askAll<List<Frame>>('profile.frames', { profile }), [summary])?.items ?? [];
  const spans = useAnswer(
    () => summary && askAll<List<Span>>('profile.frames', { profile, frame }),
    [summary, frame],
  )?.items;
  const record = async (): Promise<void> => {
    const made = await ask<Summary>('profile', { frames: FRAMES, out: '.oriel/profiles/editor.json' });
    setSummary(made);
    setFrame(made.slowest);
  };
  const [longest, dearest] = [Math.max(...frames.map((it) => it.ms ?? 0)), summary?.items[0]?.mean ?? 1];
  return (
    <div class="columns">
      <section>
        <div class="bar">
          <Button label={`Record ${FRAMES} frames`} press={() => act(record, 'Profiling')} />
          {summary &&
            TOTALS.map((name) => (
              <span key={name}>
                <span class="dim">{name}</span> {ms(summary[name]?.p50)}
                {summary[name] && ' ms'}
              </span>
            ))}
        </div>
        {!summary && <Empty>Runs Play for some frames, and shows where their milliseconds went.</Empty>}
        {summary?.missing.map((reason) => (
          <p key={reason} class="dim">
            {reason}
          </p>
        ))}
        <div class="frames">
          {frames.map((it) => (
            <button
              type="button"
              key={it.frame}
              title={`Frame ${it.frame}: ${ms(it.ms)} ms`}
              aria-pressed={it.frame === frame}
              style={{ height: `${(100 * (it.ms ?? 0)) / longest}%` }}
              onClick={() => setFrame(it.frame)}
            />
          ))}
        </div>
        {spans && <Tracks spans={spans} />}
      </section>
      {summary && (
        <section>
          <table aria-label="Top costs">
            <thead>
              <tr>
                <th>cost</th>
                <th>kind</th>
                <th>mean</th>
                <th>p95</th>
                <th>max</th>
              </tr>
            </thead>
            <tbody>
              {summary.items.map(({ kind, name, within, mean, p95, max }) => (
                <tr key={`${kind} ${within} ${name}`}>
                  <td class="meter" style={{ '--share': `${(100 * mean) / dearest}%` }}>
                    {name}
                  </td>
                  <td class="dim">{kind}</td>
                  <td>{ms(mean)}</td>
                  <td>{ms(p95)}</td>
                  <td>{ms(max)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </div>
  );
}
