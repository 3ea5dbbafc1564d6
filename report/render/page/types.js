// The data that report/page.cc writes into the page. Times are nanoseconds.

/** @typedef {{width: number, items: number, group: number}} Shape */

/**
 * A row of a results file. Only a case that was not measured has a status.
 * @typedef {object} Case
 * @property {string} name
 * @property {number} run
 * @property {string} [status]
 * @property {string} [reason]
 * @property {number} real_time
 * @property {number} noise
 * @property {number} [bytes_per_second]
 * @property {number} [size]
 * @property {?number} [slowdown]
 * @property {Shape} [shape]
 * @property {{shape: Shape, time: number}[]} [shapes]
 * @property {{kernel: string, build_options: string, local_size: number[]}} [launch]
 * @property {string[]} [warnings]
 * @property {string[]} [notes]
 * @property {boolean} [throttled]
 */

/**
 * @typedef {object} Run
 * @property {string} date
 * @property {string} file
 * @property {string} device
 * @property {string} driver
 * @property {string} version
 * @property {string[]} quirks
 * @property {string[]} board
 * @property {string[]} problems
 * @property {string[]} warnings
 */

/** @typedef {[run: number, time: number, noise: number, bytes: number, shape: string, throttled: number]} Point */
/** @typedef {{at: number, kind: 'step'|'spike'|'new', ratio: number}} Shift */
/** @typedef {{name: string, points: Point[], shifts: Shift[]}} Series */

/**
 * @typedef {object} Device
 * @property {string} title
 * @property {string} driver
 * @property {string} date
 * @property {?number} peak
 * @property {string[]} findings
 * @property {string[]} problems
 * @property {Case[]} cases The latest outcome of each.
 * @property {Series[]} series
 * @property {Run[]} runs
 */

/** @type {any} */
var Chart;
