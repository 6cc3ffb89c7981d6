import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { BIN } from './cli.js';

/** The official client, connected to `sluice mcp` in that folder. */
export async function mcpClient(cwd: string, env: Record<string, string> = {}) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd, env: { ...process.env, ...env } }),
  );
  onTestFinished(() => client.close());

  async function use(name: string, input = {}) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return structuredContent;
  }
  return { client, use };
}
