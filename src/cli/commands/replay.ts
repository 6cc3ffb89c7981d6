import { writeFile } from 'node:fs/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Sweep } from '../../app/entrants.js';
import type { Progress } from '../../app/publish.js';
import { type FileReplayReport, replayFiles } from '../../app/replay.js';
import type { ReplayReport } from '../../replay/report.js';
import { messageOf, UsageError } from '../../runtime/errors.js';
import { number, plural } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { sluiceOptionsOf, withSluice } from '../open.js';
import { type GlobalOptions, timeMs } from '../options.js';
import { EXIT, printJson, warn } from '../output.js';
import { withProgress } from '../progress.js';
import { FILES, filesOf } from './run.js';

interface ReplayFlags {
  policy?: string;
  baseline?: string;
  sweep?: string;
  since?: number;
  until?: number;
  html?: string;
  verify?: boolean;
}

export function addReplay(program: Command): void {
  const verify = new Option('--verify', 'rerun every stage on its recorded input, and report the first difference');
  program
    .command('replay')
    .description('try a policy on history; changes nothing, and calls no outside service')
    .argument('[files...]', `events to replay in place of the log: ${FILES}`)
    .option('--policy <name|file>', 'the policy to try: default, classic or a file')
    .option('--sweep <key=a,b,c>', 'try several values of one setting, and recommend one', once)
    .option('--since <time>', 'count from this time on, or for example 30d; earlier events warm the state', timeMs)
    .option('--until <time>', 'count up to, but not including, this time', timeMs)
    .option('--baseline <name|file>', 'with files: the policy to compare with (default: default)')
    .option('--html <file>', 'also write the report as one page with charts')
    .addOption(verify.conflicts(['policy', 'sweep', 'since', 'until', 'baseline', 'html']))
    .addHelpText(
      'after',
      examples(
        'replay --policy stricter.yaml --since 30d --html report.html',
        'replay --sweep nearDuplicate.threshold=0.5,0.6,0.72',
        'replay history.jsonl --policy classic',
        'replay --verify',
      ),
    )
    .action(async (paths: string[], flags: ReplayFlags, command: Command) => {
      if (paths.length > 0 && flags.verify) throw new UsageError('--verify checks a log, so it takes no files');
      if (paths.length === 0 && flags.baseline)
        throw new UsageError("--baseline is for files: a log's is what it recorded");
      await (flags.verify ? verifyLog(command) : backtest(paths, flags, command));
    });
}

function verifyLog(command: Command): Promise<void> {
  return withSluice(command, async (sluice, isJson) => {
    const verification = await watched((watch) => sluice.verify(watch));
    if (verification.difference) process.exitCode = EXIT.finding;
    if (isJson) await printJson([verification]);
    else await (await import('../replay/verification.js')).printVerification(verification);
  });
}

async function backtest(paths: string[], flags: ReplayFlags, command: Command): Promise<void> {
  const { policy, baseline, since: sinceMs, until: untilMs, html } = flags;
  const options = {
    policy,
    sinceMs,
    untilMs,
    sweep: flags.sweep === undefined ? undefined : await sweepOf(flags.sweep),
  };
  async function show(report: ReplayReport): Promise<void> {
    if (command.optsWithGlobals<GlobalOptions>().json) await printJson([report]);
    else await (await import('../replay/terminal.js')).printReport(report);
    if (html === undefined) return;
    await writeFile(html, (await import('../replay/page.js')).pageOf(report)).catch((error) => {
      throw new UsageError(`cannot write ${html}: ${messageOf(error)}`);
    });
    warn(`Wrote ${html}.`);
  }

  if (paths.length === 0)
    return withSluice(command, async (sluice) =>
      show(await watched((watch) => sluice.replay({ ...options, ...watch }))),
    );
  const { org, config } = sluiceOptionsOf(command);
  const report = await watched((watch) =>
    replayFiles({ ...options, ...watch, files: filesOf(paths), baseline, org, config }),
  );
  await show(report);
  reportLeftOut(report);
}

/** Shows progress, and lets an interrupted replay delete its scratch state before the signal ends the process. */
async function watched<Result>(
  work: (watch: { stop: AbortSignal; onProgress?(progress: Progress): void }) => Promise<Result>,
): Promise<Result> {
  const stopping = new AbortController();
  const stop = (signal: NodeJS.Signals) => stopping.abort(signal);
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    return await withProgress((onProgress) => work({ stop: stopping.signal, onProgress }));
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    if (stopping.signal.aborted) process.kill(process.pid, stopping.signal.reason);
  }
}

function once(text: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('A replay sweeps one setting.');
  return text;
}

/** The values are written as in a policy file. */
async function sweepOf(text: string): Promise<Sweep> {
  const [, key, values] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  const { parse } = await import('yaml');
  try {
    if (key) return { key: key.trim(), values: parse(`[${values}]`, { logLevel: 'error' }) };
  } catch {}
  throw new UsageError(`cannot read the sweep ${text}: write it like nearDuplicate.threshold=0.5,0.6,0.72`);
}

function reportLeftOut({ org, ofOtherOrgs, rejected, rejections }: FileReplayReport): void {
  if (ofOtherOrgs > 0) warn(`Left out ${plural(ofOtherOrgs, 'event')} of orgs other than ${org}. --org names another.`);
  if (rejected === 0) return;
  for (const { file, line, cause } of rejections) warn(`${file}:${line}: ${cause}`);
  warn(`Rejected: ${number(rejected)}. The other rows were replayed.`);
  process.exitCode = EXIT.finding;
}
