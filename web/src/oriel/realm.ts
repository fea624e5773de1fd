// What stands for the globals that differ between hosts. It runs first in every script.

declare const __host: { pow?: (base: number, exponent: number) => number };

export const ownMath = Math;
export const ownDate = Date;
export const ownConsole = globalThis.console;
export const ownGlobals = {};

export function pow(base: number, exponent: number): number {
  return typeof base === 'bigint' ? base ** exponent : (__host.pow ?? Math.pow)(base, exponent);
}
