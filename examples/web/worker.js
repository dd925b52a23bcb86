// Runs bridge.c away from the page's thread. It gets the compiled module, and then requests.
'use strict';

// In the order of fell_engine, and of web_look in bridge.c.
const ENGINES = ['openclonk', 'legacyclonk', 'fellmap'];
const LOOKS = ['plain', 'terrain', 'icons', 'file'];

/**
 * @typedef {object} Bridge
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(size: number) => number} alloc
 * @property {() => void} listExamples
 * @property {(...values: number[]) => void} run
 */

/** @type {Bridge} */
let bridge;
/** @type {Settings} */
let request;
/** @type {Outcome} */
let outcome;

/** @type {(address: number, size?: number) => Uint8Array} */
const bytesAt = (address, size) => new Uint8Array(bridge.memory.buffer, address, size);

/** @type {(address: number, size?: number) => string} Without a size, it reads up to the terminator. */
const textAt = (address, size = bytesAt(address).indexOf(0)) => new TextDecoder().decode(bytesAt(address, size));

/** @type {(text: string) => [number, number]} The address of a copy with a terminator, and its size without. */
const copyIn = text => {
  const bytes = new TextEncoder().encode(text + '\0');
  const address = bridge.alloc(bytes.length);
  if (!address)
    throw new Error('out of memory');
  bytesAt(address).set(bytes);
  return [address, bytes.length - 1];
};

/** @type {(text: number, coverage: number, width: number, height: number) => void} */
const drawLabel = (text, coverage, width, height) => {
  const Canvas = Reflect.get(self, 'OffscreenCanvas');
  if (!Canvas || width < 1 || height < 1)
    return;
  /** @type {CanvasRenderingContext2D} */
  const pen = new Canvas(width, height).getContext('2d', {willReadFrequently: true});
  pen.font = `bold ${height}px sans-serif`;
  pen.font = `bold ${height * Math.min(1, width / pen.measureText(textAt(text)).width)}px sans-serif`;
  pen.textAlign = 'center';
  const ink = pen.measureText(textAt(text));
  pen.fillText(textAt(text), width / 2, (height + ink.actualBoundingBoxAscent - ink.actualBoundingBoxDescent) / 2);
  bytesAt(coverage).set(pen.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 3));
};

/** @type {Record<string, (...values: number[]) => unknown>} What bridge.c imports. */
const page = {
  example: (name, text) => outcome.examples.push({group: 'Built in', name: textAt(name), text: textAt(text)}),
  problem: (isError, file, line, column, message, hint) => outcome.problems.push(
    {isError: isError !== 0, file: textAt(file), line, column, message: textAt(message), hint: textAt(hint)}),
  parameter: (name, value, valueSize, comment, commentSize) => outcome.parameters.push(
    {name: textAt(name), value: textAt(value, valueSize), comment: textAt(comment, commentSize)}),
  value: name => {
    const value = request.values.get(textAt(name));
    return value ? copyIn(`${textAt(name)}=${value}`)[0] : 0;
  },
  size: (width, height, isHex) => {
    outcome.size = {width, height, isHex: isHex !== 0};
  },
  picture: (rgba, width, height) => {
    outcome.picture = new ImageData(new Uint8ClampedArray(bytesAt(rgba, 4 * width * height)), width, height);
  },
  file: (bytes, size, suffix) => {
    outcome.file = {bytes: bytesAt(bytes, size).slice(), suffix: textAt(suffix)};
  },
  label: drawLabel,
};

// The C library's printing is linked in, but the core never reaches the system.
const system = new Proxy({}, {
  get: (_, name) => () => {
    throw new Error(`unexpected call of ${String(name)}`);
  },
});

/** @type {(event: MessageEvent<{module: WebAssembly.Module, settings: Settings | null}>) => void} */
const answer = ({data: {module, settings}}) => {
  outcome = {examples: [], problems: [], parameters: []};
  if (!bridge) {
    const instance = new WebAssembly.Instance(module, {page, wasi_snapshot_preview1: system});
    bridge = /** @type {any} */ (instance.exports);
    bridge._initialize();
  }

  if (settings) {
    request = settings;
    bridge.run(...copyIn(settings.text), ENGINES.indexOf(settings.engine), Number(settings.width),
      Number(settings.height), Number(settings.seed), LOOKS.indexOf(settings.look));
  } else {
    bridge.listExamples();
  }
  postMessage(outcome, {transfer: outcome.picture ? [outcome.picture.data.buffer] : []});
};

// A text in place of an outcome says that this worker is of no more use.
onmessage = event => {
  try {
    answer(event);
  } catch (error) {
    postMessage(String(error));
  }
};
