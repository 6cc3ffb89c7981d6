import { writeFile } from 'node:fs/promises';
import { messageOf, UsageError } from '../runtime/errors.js';
import { defaultConfig } from './options.js';

const STARTER = `# What Sluice watches. This works as it is, with no key:
#   sluice scan     scans now
#   sluice board    shows the cards
#   sluice serve    scans on a schedule, and serves the board

# To have cards scored and briefed, describe your ideal customer and name a model.
# The key comes from OPENAI_API_KEY. Any compatible endpoint will do: give its baseUrl.
# icp: Small teams that run their own data pipelines and are tired of operating them.
# llm:
#   model: MODEL
#   prices: { MODEL: { input: 0.25, output: 2 } } # dollars per million tokens: put in your model's
#   dailyUsd: 5 # without prices, leave it out: the limit is then 2M tokens a day

# Where new cards go, best first. Each takes a minScore and a dailyLimit.
# deliveries:
#   - type: digest # a Markdown file a day, in ./digests
#   - type: slack # the URL comes from SLACK_WEBHOOK_URL
#     minScore: 0.6
#   - type: webhook # WEBHOOK_URL, signed with WEBHOOK_SECRET
#   - type: paperclip # decisions sync both ways; the token comes from PAPERCLIP_API_KEY
#     url: http://localhost:3100
#     companyId: COMPANY

# \`sluice sources add URL\` adds to this list. A source is scanned daily unless it has its own cooldown.
sources:
  - name: hacker-news
    kind: hacker-news # the front page; with a query, every story that matches it
    cooldownHours: 1
  - name: lobsters
    kind: feed # RSS, Atom or JSON Feed
    url: https://lobste.rs/rss
    cooldownHours: 1

# The other kinds. GITHUB_TOKEN raises GitHub's rate limit.
#  - name: apache/kafka
#    kind: github-repo # its issues and releases
#  - name: rising-rust
#    kind: github-search # the most starred of the week's new repos
#    query: language:rust
#  - name: my-script
#    kind: command # prints events as JSON Lines or CSV
#    command: ./find-leads.sh

# \`sluice map build\` chooses GitHub repos to watch, by who is really active on them.
# It measures with GITHUB_TOKEN alone, or more fully with one of the last two.
# map:
#   site: https://example.com # or \`product:\`, in your own words
#   ownOwners: [my-company]
#   exclusions: [web testing]
#   archive: ./gharchive # a folder of GH Archive files
#   bigquery: { project: my-project }
`;

/** Writes a commented config that needs no key. An existing file is kept unless `force` is set. */
export async function init(path = defaultConfig(), { force = false } = {}): Promise<{ path: string }> {
  await writeFile(path, STARTER, { flag: force ? 'w' : 'wx' }).catch((error) => {
    const isThere = error.code === 'EEXIST';
    throw new UsageError(isThere ? `${path} exists; --force replaces it` : `cannot write ${path}: ${messageOf(error)}`);
  });
  return { path };
}
