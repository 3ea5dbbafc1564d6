// The data that report/render/page.cc writes into the page. Times are nanoseconds.

/** @typedef {[value: number, text: string]} Figure */

/**
 * A case's latest outcome. One that was not measured has only remarks.
 * @typedef {object} Case
 * @property {string} name
 * @property {number} run
 * @property {string} remarks
 * @property {Figure} [time]
 * @property {Figure} [noise]
 * @property {?Figure} [rate]
 * @property {?Figure} [slowdown]
 * @property {?Figure} [size]
 * @property {string} [shape]
 * @property {boolean} [throttled]
 */

/**
 * @typedef {object} HeatMap
 * @property {string} name
 * @property {boolean} tuned
 * @property {string} caption
 * @property {string[]} advice
 * @property {string[]} columns
 * @property {{label: string, cells: (?Figure)[]}[]} rows
 */

/**
 * @typedef {object} ChartData
 * @property {string} title
 * @property {string} caption
 * @property {string} unit
 * @property {string} along The title of the axis that the labels are steps on; empty for bars.
 * @property {boolean} headline
 * @property {string[]} labels
 * @property {(?number)[][]} values For each device, one for each label.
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

/** @typedef {[run: number, time: number, timeText: string, noise: string, rate: string, shape: string, throttled: number, comparable: number]} Point */
/** @typedef {{at: number, kind: 'step'|'spike'|'new', text: string}} Shift */
/** @typedef {{name: string, points: Point[], shifts: Shift[], unit: string, nanoseconds: number}} Series */

/**
 * @typedef {object} Device
 * @property {string} title
 * @property {string} driver
 * @property {string} date
 * @property {{figure: string, label: string}[]} tiles
 * @property {HeatMap[]} maps
 * @property {string[]} findings
 * @property {string[]} open
 * @property {string[]} problems
 * @property {Case[]} cases The latest outcome of each.
 * @property {Series[]} series
 * @property {Run[]} runs
 */

/** @typedef {{devices: Device[], charts: ChartData[]}} Page */

/** @type {any} */
var Chart;
