import type { Command } from 'commander';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { printJson, say } from '../output.js';
import { type Address, addAddressOptions, runService } from '../service.js';

const DEFAULT_PORT = 8080;

export function addServe(program: Command): void {
  const serve = program
    .command('serve')
    .description('run all stages and the scan schedule, with the web board and the HTTP API')
    .option('--policy <name|file>', 'put this policy in force first: default, classic or a file');
  addAddressOptions(serve, 'to listen on', DEFAULT_PORT)
    .addHelpText('after', examples('serve', 'serve --port 9000 --brokers localhost:9092'))
    .action(async ({ host, port, policy }: Address & { policy?: string }, command: Command) => {
      const { boardApp } = await import('../../server/board-app.js');
      await runService(command, {
        host,
        port,
        policy,
        routes: boardApp,
        begin: async (_sluice, url, isJson) => (isJson ? printJson([{ url }]) : say(`The board is at ${url}`)),
      });
    });

  program
    .command('mcp')
    .description('serve the board, sources and source maps to an MCP client, over standard input and output')
    .addHelpText('after', examples('mcp --data /srv/sluice --org acme'))
    .action(async (_flags, command: Command) => {
      const { serveMcp } = await import('../../mcp/server.js');
      await withSluice(command, serveMcp);
    });
}
