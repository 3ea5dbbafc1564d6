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
 * @property {?Figure} [operations]
 * @property {?Figure} [latency]
 * @property {?Figure} [slowdown]
 * @property {string} [baseline] The case that the slowdown is against.
 * @property {[string, string][]} [details]
 * @property {?Figure} [size]
 * @property {string} [shape]
 * @property {boolean} [throttled]
 */

/**
 * @typedef {object} HeatMap
 * @property {string} name
 * @property {number} run
 * @property {string} size
 * @property {boolean} tuned
 * @property {boolean} current Whether it is of the latest driver.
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
 * A chart of a portrait.
 * @typedef {object} Plot
 * @property {string} title
 * @property {string} caption
 * @property {string} along
 * @property {boolean} inBytes Whether the steps along it are sizes.
 * @property {string} unit
 * @property {{label: string, style: 'curve'|'limit'|'spot', points: {x: number, y: number, text: string}[]}[]} lines
 * @property {{x: number, text: string}[]} marks
 */

/**
 * @typedef {object} Run
 * @property {string} date
 * @property {string} commit
 * @property {string} file
 * @property {string} device
 * @property {string} driver
 * @property {string} version
 * @property {string[]} quirks
 * @property {string[]} board
 * @property {string[]} problems
 * @property {string[]} warnings
 */

/** @typedef {[run: number, time: number, timeText: string, noise: string, rate: string, shape: string, throttled: number, conditions: number]} Point */
/** @typedef {{run: number, from: number, kind: 'step'|'spike'|'new'|'creep', ratio: number, text: string}} Shift */

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {Point[]} points
 * @property {string[]} conditions Sizes and timers. The chart follows the points with the first.
 * @property {Shift[]} shifts
 * @property {[run: number, status: string][]} lapses
 * @property {string} unit
 * @property {number} nanoseconds
 */

/**
 * @typedef {object} Soak
 * @property {string} name
 * @property {number} run
 * @property {string} text
 * @property {number[]} seconds
 * @property {{unit: string, lines: {label: string, values: (?number)[]}[]}[]} panels
 */

/**
 * @typedef {object} Lineup
 * @property {{title: string, device: string, driver: string, date: string, alarm: string}[]} columns
 * @property {{title: string, better: string, cells: {text: string, look: string, remarks: string, name: string, date: string}[]}[]} rows
 * @property {string[]} untried
 */

/**
 * @typedef {object} Device
 * @property {string} title
 * @property {string} driver
 * @property {string} date
 * @property {{figure: string, label: string}[]} tiles
 * @property {{facts: [string, string][], answers: string[], plots: Plot[]}} portrait
 * @property {HeatMap[]} maps
 * @property {string[]} findings
 * @property {string[]} open
 * @property {{date: string, name: string, text: string}[]} problems
 * @property {Soak[]} soaks
 * @property {Case[]} cases The latest outcome of each.
 * @property {Series[]} series
 * @property {Run[]} runs
 */

/** @typedef {{devices: Device[], charts: ChartData[], lineup: Lineup}} Page */

/** @type {any} */
var Chart;
