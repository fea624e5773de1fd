/** Coded errors. Their words come from the engine's one table. */
import site from './site.js';

export interface Failure {
  code: string;
  expected: string;
  hint: string;
  detail: Record<string, unknown>;
  cause?: Failure;
}

export function failure(code: keyof typeof site.codes, detail: Failure['detail']): Failure {
  const fill = (text: string): string => text.replace(/\{(\w+)\}/g, (_, name: string) => String(detail[name]));
  return { code, expected: fill(site.codes[code].expected), hint: fill(site.codes[code].hint), detail };
}

export function pageFailed(reason: unknown): Failure {
  return failure('page-failed', { reason: String(reason) });
}

export function isFailure(thrown: unknown): thrown is Failure {
  return typeof thrown === 'object' && thrown !== null && 'code' in thrown && 'hint' in thrown;
}

export function describe({ code, expected, hint, detail, cause }: Failure): string {
  const fields = Object.entries(detail).map(
    ([key, value]) => `  ${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const causes = cause ? [`caused by ${describe(cause)}`] : [];
  return [`${code}: expected ${expected}`, ...fields, `  hint: ${hint}`, ...causes].join('\n');
}

/** Hands over whatever this worker throws and nothing catches. */
export function onUncaught(handle: (error: Failure) => void): void {
  addEventListener('error', (event) => {
    event.preventDefault();
    handle(pageFailed(event.error?.stack ?? event.message));
  });
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    handle(pageFailed(event.reason?.stack ?? event.reason));
  });
}
