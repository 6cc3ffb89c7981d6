import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const folders = (process.env.PATH ?? '').split(delimiter);

export const chromiumPath =
  process.env.SLUICE_TEST_CHROMIUM ||
  NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

export const CHROMIUM = {
  executablePath: chromiumPath,
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
};

export default function setup() {
  if (chromiumPath) return;
  const message = 'Chromium on the PATH is needed for the tests of the web page';
  if (process.env.CI) throw new Error(message);
  console.warn(`\n${message}, which are SKIPPED. SLUICE_TEST_CHROMIUM names a browser that is elsewhere.\n`);
}
