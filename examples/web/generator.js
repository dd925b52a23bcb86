// The page's side of worker.js.
/* exported MapGenerator */
'use strict';

/**
 * @typedef {object} Settings All that the user has chosen. The texts are those of the page's fields.
 * @property {string} text
 * @property {string} engine
 * @property {string} seed
 * @property {string} width
 * @property {string} height
 * @property {string} look
 * @property {Map<string, string>} values Of parameters.
 *
 * @typedef {{group: string, name: string, text: string, engine?: string, width?: string, height?: string}} Example
 * @typedef {{isError: boolean, file: string, line: number, column: number, message: string, hint: string}} Problem
 * @typedef {{name: string, value: string, comment: string}} Parameter
 *
 * @typedef {object} Outcome
 * @property {Example[]} examples
 * @property {Problem[]} problems
 * @property {Parameter[]} parameters
 * @property {{width: number, height: number, isHex: boolean}} [size]
 * @property {ImageData} [picture]
 * @property {{bytes: Uint8Array, suffix: string}} [file]
 */

/** Does one request at a time. A running one cannot be interrupted, so stopping ends its worker. */
class MapGenerator {
  /**
   * @param {WebAssembly.Module} module
   * @param {string} url Of the worker's script.
   */
  constructor(module, url) {
    this.module = module;
    this.url = url;
    /** @type {Worker | null} */
    this.worker = null;
    /** @type {((outcome: Outcome | null) => void) | null} */
    this.resolve = null;
  }

  /**
   * Stops the last request, if that still runs.
   * @param {Settings | null} settings Null asks for the examples.
   * @returns {Promise<Outcome | null>} Null if it is stopped.
   */
  run(settings) {
    if (this.resolve)
      this.stop();
    if (!this.worker) {
      this.worker = new Worker(this.url);
      this.worker.onmessage = ({data}) => typeof data === 'string' ? this.fail(data) : this.finish(data);
      this.worker.onerror = event => this.fail(event.message);
    }
    this.worker.postMessage({module: this.module, settings});
    return new Promise(resolve => {
      this.resolve = resolve;
    });
  }

  /** @param {Outcome | null} outcome What a running request then gives. */
  stop(outcome = null) {
    if (this.worker) {
      this.worker.onmessage = this.worker.onerror = null;
      this.worker.terminate();
    }
    this.worker = null;
    this.finish(outcome);
  }

  /** @param {Outcome | null} outcome */
  finish(outcome) {
    if (this.resolve)
      this.resolve(outcome);
    this.resolve = null;
  }

  /** @param {string} cause */
  fail(cause) {
    const problem = {isError: true, file: '', line: 0, column: 0, message: 'generating failed', hint: cause};
    this.stop({examples: [], parameters: [], problems: [problem]});
  }
}
