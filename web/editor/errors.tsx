/** What keeps edits out, and what Play and the shown preview have printed and reported. */
import { state } from './state.js';
import { Empty, Problem } from './widgets.js';

export const errorCount = (): number => state.logs.filter((it) => it.level === 'error').length;

export function Errors() {
  const problems = state.workspace?.problems ?? [];
  return (
    <section>
      {problems.map((failure) => (
        <Problem key={failure.expected} failure={failure} />
      ))}
      {state.logs.map(({ level, text, at, count }) => (
        <div key={text} class={`log ${level}`}>
          <pre>{text}</pre>
          <span class="dim">{at}</span>
          {count > 1 && <span class="badge">{count}</span>}
        </div>
      ))}
      {!problems.length && !state.logs.length && <Empty>Nothing has gone wrong, and nothing has been printed.</Empty>}
    </section>
  );
}
