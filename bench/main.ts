import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { features } from './suites/features.js';
import { http } from './suites/http.js';
import { latency } from './suites/latency.js';
import { outside } from './suites/outside.js';
import { peers } from './suites/peers.js';
import { scale } from './suites/scale.js';
import { steady } from './suites/steady.js';
import { web } from './suites/web.js';
import { Bench } from './support/bench.js';
import { markdownTable } from './support/figures.js';
import { madeUpStream, streamIn, take } from './support/stream.js';

const SUITES = { steady, scale, features, outside, latency, peers, http, web };
const USAGE = `usage: npm run bench -- [SUITE...] [--file FILE | --signals N] [--rounds N] [--copies N]

Suites: ${Object.keys(SUITES).join(', ')} (default: all). They need Linux. Those on Kafka need Java 17 and Maven; web needs Chromium.
  --file     your own signals, in any format that Sluice reads
  --signals  the length of the seeded, made-up stream that is used otherwise (default: 130000)
  --rounds   each figure is the median of this many (default: 3)
  --copies   the large inputs are this many times the stream, up to 16 (default: 10)`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    file: { type: 'string' },
    signals: { type: 'string', default: '130000' },
    rounds: { type: 'string', default: '3' },
    copies: { type: 'string', default: '10' },
    help: { type: 'boolean' },
  },
});
const [signals, rounds, copies] = [values.signals, values.rounds, values.copies].map(Number);
const isValid =
  positionals.every((name) => name in SUITES) &&
  [signals, rounds, copies].every((n) => Number.isInteger(n) && n > 0) &&
  copies <= 16;
if (values.help || !isValid) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const bench = new Bench(values.file ? await streamIn(values.file) : take(madeUpStream(), signals), rounds, copies);
console.log(
  `${availableParallelism()} cores (${cpus()[0].model}), Node ${process.version}; ${bench.stream.length} signals; medians of ${rounds}`,
);
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
    console.log(`\n## ${name}\n\n${markdownTable(await SUITES[name](bench))}`);
    await bench.stopBroker();
  }
} finally {
  await bench.close();
}
