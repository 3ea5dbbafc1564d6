// The data that report/html/page.cc writes into the page. Times are nanoseconds.

/** @typedef {[value: number, text: string]} Figure */

/** @typedef {{text: string, run: number}} SourcedText Runs are numbered by date, from 0. */

/** @typedef {{alignedRight: boolean[], rows: string[][]}} TextTable Its first row names the columns. */

/**
 * @typedef {object} Section
 * @property {string} heading
 * @property {boolean} [part] Whether it belongs to the section before.
 * @property {boolean} [fault]
 * @property {SourcedText[]} lines
 * @property {TextTable} [table]
 */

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
 * @property {number} [slowdownRun] The run that timed them both.
 * @property {[string, string][]} [details]
 * @property {?Figure} [size]
 * @property {string} [shape]
 */

/**
 * @typedef {object} HeatMap
 * @property {string} name
 * @property {number} run
 * @property {string} size
 * @property {boolean} tuned
 * @property {boolean} current Whether it is of the latest driver.
 * @property {string} caption
 * @property {Section[]} sections What the terminal says of a tuning.
 * @property {string[]} advice
 * @property {string[]} columns
 * @property {{label: string, cells: (?Figure)[]}[]} rows
 */

/** @typedef {{name: string, value: number, text: string, remarks: string, run: number}} ChartPoint */

/**
 * @typedef {object} ChartData
 * @property {string} title
 * @property {string} caption
 * @property {string} unit
 * @property {boolean} relative Whether its values are ratios.
 * @property {string} along The title of the axis that the labels are steps on; empty for bars.
 * @property {boolean} headline
 * @property {string[]} labels
 * @property {(?ChartPoint)[][]} points For each device, one for each label.
 */

/**
 * A chart of a portrait. One without lines has only its notes.
 * @typedef {object} Plot
 * @property {string} title
 * @property {string} caption
 * @property {number} run
 * @property {string} along
 * @property {boolean} inBytes Whether the steps along it are sizes.
 * @property {string} unit
 * @property {{label: string, style: 'curve'|'limit'|'spot', points: {x: number, y: number, text: string}[]}[]} lines
 * @property {{x: number, text: string}[]} marks
 * @property {SourcedText[]} notes
 */

/**
 * @typedef {object} Run
 * @property {string} date
 * @property {string} commit
 * @property {string} command In short.
 * @property {string} file
 * @property {string} device
 * @property {string} driver
 * @property {string} version
 * @property {string[]} quirks
 * @property {string[]} board
 * @property {string[]} problems
 * @property {string[]} warnings
 */

/** @typedef {[run: number, time: number, timeText: string, noise: string, rate: string, shape: string, throttled: number]} Point */
/** @typedef {{kind: 'step'|'spike'|'new'|'creep', from: number, run: number}} Mark */

/**
 * Points that can be compared with each other.
 * @typedef {object} Trend
 * @property {string} conditions
 * @property {string} unit
 * @property {number} nanoseconds
 * @property {Point[]} points
 * @property {Mark[]} marks
 */

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {Trend[]} trends The one to follow is the first.
 * @property {[run: number, status: string][]} lapses
 */

/**
 * Cases whose speed changed, or that lost their time, between the same two runs.
 * @typedef {object} Change
 * @property {'broken'|'known'|'new'|'slower'|'faster'|'past'|'spike'} state
 * @property {number} weight Among those of one state, the greatest is listed first.
 * @property {string} what
 * @property {string} text
 * @property {{name: string, what: string, note: string}[]} cases
 */

/**
 * @typedef {object} Soak
 * @property {string} name
 * @property {number} run
 * @property {boolean} current Whether it is of the latest driver.
 * @property {string} text
 * @property {string[]} notes
 * @property {?number} fall The second at which it left its full speed.
 * @property {number[]} seconds
 * @property {{unit: string, lines: {label: string, values: (?number)[]}[]}[]} panels
 */

/**
 * @typedef {object} DeviceTable
 * @property {{title: string, device: string, driver: string, date: string, alarm: string}[]} columns
 * @property {{title: string, better: string, cells: {text: string, look: string, remarks: string, name: string, run: number}[]}[]} rows
 * @property {string[]} untried
 * @property {boolean} shown
 */

/**
 * @typedef {object} Device
 * @property {string} title
 * @property {string} driver
 * @property {{name: string, figure: string, label: string, remarks: string, run: number}[]} tiles
 * @property {{run?: number, facts: [string, string][], answers: SourcedText[], plots: Plot[]}} portrait
 * @property {HeatMap[]} maps
 * @property {Section[]} findings
 * @property {SourcedText[]} open
 * @property {SourcedText[]} problems
 * @property {Change[]} changes
 * @property {Soak[]} soaks
 * @property {Case[]} cases The latest outcome of each.
 * @property {Series[]} series
 * @property {Run[]} runs
 */

/** @typedef {{devices: Device[], charts: ChartData[], table: DeviceTable}} Page */

/** @type {any} */
var Chart;
