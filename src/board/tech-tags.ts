/** Technologies whose names are no everyday words, so that finding one in a sentence means it. */
const NAMES = `
  android angular ansible aws azure bash blockchain c# c++ cassandra clickhouse clojure css cuda deno django docker
  dotnet duckdb elasticsearch electron elixir erlang ethereum fastapi firebase flutter fortran gcp golang graphql grpc
  hadoop haskell html ios java javascript jquery kafka kotlin kubernetes langchain laravel linux llm lua macos mcp
  mongodb mysql nextjs nginx nodejs ocaml openai perl php postgres python pytorch rabbitmq rails react redis ruby rust
  scala solidity sql sqlite supabase svelte tailwind tensorflow terraform typescript vue wasm web3 wordpress zig`;

const OTHER_SPELLINGS = {
  '.net': 'dotnet',
  js: 'javascript',
  k8s: 'kubernetes',
  llms: 'llm',
  'next.js': 'nextjs',
  'node.js': 'nodejs',
  postgresql: 'postgres',
  'vue.js': 'vue',
  webassembly: 'wasm',
};

const TAGS = new Map([
  ...NAMES.trim()
    .split(/\s+/)
    .map((name) => [name, name] as const),
  ...Object.entries(OTHER_SPELLINGS),
]);

/** The technologies that a text names. */
export function techTagsIn(text: string | null): string[] {
  const words = text?.toLowerCase().match(/\.?[a-z\d]+(?:\.js|\+\+|#)?/g) ?? [];
  return [...new Set(words.flatMap((word) => TAGS.get(word) ?? TAGS.get(word.replace(/^\./, '')) ?? []))];
}
