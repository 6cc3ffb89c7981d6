// Bundles the command and its worker thread into a few files. Loading hundreds of modules one by one would take most
// of a query's time. The library stays as the compiler left it.
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const OUT = 'dist/bin';
/** Every command needs these. All other dependencies stay outside, and load only when they are used. */
const INLINED = ['zod', 'commander'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

await build({
  entryPoints: { sluice: 'src/cli/main.ts', thread: 'src/app/thread-main.ts' },
  outdir: OUT,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  // Commander is CommonJS, and asks for Node's own modules with `require`.
  banner: {
    js: "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);",
  },
  logLevel: 'warning',
});
const licenceOf = (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`;
writeFileSync(`${OUT}/LICENSES.txt`, INLINED.map(licenceOf).join('\n'));
