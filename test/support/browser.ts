import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM } from './chromium.js';

let launching: Promise<Browser> | undefined;
afterAll(async () => (await launching)?.close());

/** A new tab. The test fails if its page throws, breaks its content policy or asks anything of another origin. */
export async function visit(url: string, options: BrowserContextOptions = {}, alsoAllowed = url) {
  launching ??= chromium.launch(CHROMIUM);
  const page = await (await launching).newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const origins = [url, alsoAllowed].map((each) => new URL(each).origin);
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => !origins.includes(new URL(request.url()).origin) && faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}
