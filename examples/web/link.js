// Settings as the fragment of a link, which browsers send to no server.
/* exported FIELDS, fromBase64, inflate, settingsToFragment, settingsFromFragment */
'use strict';

/** The settings that are short texts. Each has a control with that id. */
const FIELDS = /** @type {const} */ (['engine', 'seed', 'width', 'height', 'look']);
/** A short link could otherwise inflate to gigabytes. */
const MAX_INFLATED_BYTES = 1 << 25;
/** Laying out a link's text takes time for each line, and the page cannot answer meanwhile. */
const MAX_LINKED_LINES = 50000;
/** As FELL_MAX_RECIPE_BYTES. */
const MAX_LINKED_BYTES = 1 << 20;

/** @type {(text: string) => Uint8Array} Reads both the plain alphabet and that for links. */
const fromBase64 = text => {
  const binary = atob(text.replace(/-/g, '+').replace(/_/g, '/'));
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
};

/** @type {(bytes: Uint8Array) => string} */
const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''))
  .replace(/\+/g, '-').replace(/\//g, '_').replace(/=/g, '');

/** @type {(input: BlobPart, kind: string) => Promise<Uint8Array>} `kind` names a class of streams. */
const throughGzip = async (input, kind) => {
  const Stream = Reflect.get(self, kind);
  const reader = new Blob([input]).stream().pipeThrough(new Stream('gzip')).getReader();
  const pieces = [];
  let size = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    size += piece.value.length;
    if (size > MAX_INFLATED_BYTES)
      throw new RangeError('too large');
    pieces.push(piece.value);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
};

/** @type {(bytes: Uint8Array) => Promise<Uint8Array>} */
const inflate = bytes => throughGzip(bytes, 'DecompressionStream');

/** @type {(settings: Settings) => Promise<string>} */
const settingsToFragment = async settings => {
  const query = new URLSearchParams(FIELDS.filter(name => settings[name]).map(name => [name, settings[name]]));
  for (const [name, value] of settings.values)
    query.append(`set.${name}`, value);
  query.append('text', toBase64(await throughGzip(settings.text, 'CompressionStream')));
  return `#${query}`;
};

/** @type {(fragment: string) => Promise<Partial<Settings>>} Fails if it is damaged or too large. */
const settingsFromFragment = async fragment => {
  const query = new URLSearchParams(fragment.slice(1));
  const values = [...query].filter(([name]) => name.startsWith('set.'));
  const bytes = await inflate(fromBase64(query.get('text') || ''));
  const text = new TextDecoder().decode(bytes);
  if (bytes.length > MAX_LINKED_BYTES || text.split(/\r\n?|\n/).length > MAX_LINKED_LINES)
    throw new RangeError('too large');

  /** @type {Partial<Settings>} */
  const settings = {
    text,
    values: new Map(values.map(([name, value]) => [name.slice('set.'.length), value])),
  };
  for (const name of FIELDS)
    settings[name] = query.get(name) || '';
  return settings;
};
