// How values cross to the engine: as JSON, beside one run of bytes that holds its typed arrays.

/** A typed array is written as `{ "$array": TYPE, "offset": BYTES, "length": BYTES }`. */
export function encode(value: unknown): [string, Uint8Array] {
  const runs: [Uint8Array, number][] = [];
  let end = 0;
  const text = JSON.stringify(value, (_, item: unknown) => {
    // JSON would make these null or leave them out, and either means the default.
    if (typeof item === 'number' && !Number.isFinite(item)) return String(item);
    if (typeof item === 'function') return '[a function]';
    if (item instanceof Promise) return '[a promise]';
    if (!ArrayBuffer.isView(item)) return item;
    const array = usual(item);
    const type = array instanceof Float32Array ? 'f32' : array instanceof Uint32Array ? 'u32' : 'u8';
    const offset = end;
    runs.push([new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset]);
    end += array.byteLength;
    return { $array: type, offset, length: array.byteLength };
  });
  const bytes = new Uint8Array(end);
  for (const [run, offset] of runs) bytes.set(run, offset);
  return [text ?? 'null', bytes];
}

function usual(view: ArrayBufferView): ArrayBufferView {
  const kept = [Float32Array, Uint32Array, Uint8Array, Uint8ClampedArray, DataView];
  if (kept.some((type) => view instanceof type)) return view;
  return view instanceof Uint16Array ? Uint32Array.from(view) : Float32Array.from(view as Float64Array);
}

/** UTF-8 as text, without its byte-order mark. QuickJS has no `TextDecoder`. */
export function decodeText(bytes: Uint8Array): string {
  const escapes = Array.from({ length: 256 }, (_, byte) => `%${byte.toString(16).padStart(2, '0')}`);
  return decodeURIComponent(Array.from(bytes, (byte) => escapes[byte]).join('')).replace(/^\ufeff/, '');
}
