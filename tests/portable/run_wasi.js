// Usage: node run_wasi.js PROGRAM. Runs a WASI command that needs only its standard streams and a clock,
// which here counts the processor's time.
/* global BigInt */
'use strict';

const fs = require('fs');

const SUCCESS = 0;
const NOT_SUPPORTED = 52;

/** @type {() => DataView} */
const memory = () => new DataView(instance.exports.memory.buffer);

/**
 * A call may transfer less than it is asked to, so this takes only the first buffer that is not empty.
 * @param {(file: number, bytes: Uint8Array) => number} transfer
 * @returns {(file: number, buffers: number, count: number, result: number) => number}
 */
const streamCall = transfer => (file, buffers, count, result) => {
  let size = 0;
  for (let at = buffers; at < buffers + 8 * count; at += 8) {
    const bytes = new Uint8Array(memory().buffer, memory().getUint32(at, true), memory().getUint32(at + 4, true));
    if (bytes.length > 0) {
      size = transfer(file, bytes);
      break;
    }
  }
  memory().setUint32(result, size, true);
  return SUCCESS;
};

/** @type {Record<string, (...values: number[]) => number>} */
const calls = {
  fd_read: streamCall(fs.readSync),
  fd_write: streamCall(fs.writeSync),
  proc_exit: process.exit,
  clock_time_get: (clock, precision, result) => {
    const {user, system} = process.cpuUsage();
    memory().setBigUint64(result, BigInt(user + system) * 1000n, true);
    return SUCCESS;
  },
};

const system = new Proxy(calls, {get: (_, name) => calls[name] || (() => NOT_SUPPORTED)});
const program = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
const instance = new WebAssembly.Instance(program, {wasi_snapshot_preview1: system});
instance.exports._start();
