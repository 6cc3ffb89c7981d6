import { useState } from 'preact/hooks';
import { messageOf } from '../../runtime/errors.js';
import { dollars, number, plural } from '../../runtime/figures.js';
import { call, type Input } from '../api.js';
import { listOf } from '../format.js';
import { perform } from '../parts/action.js';
import { Dialog, textOf } from '../parts/dialog.js';
import { Problem } from '../parts/layout.js';

type Request = Input<'POST /api/map/builds'>;

/** It shows the cost first, and builds only what it has shown the cost of. */
export function BuildDialog({ onClose }: { onClose(): void }) {
  const [estimate, setEstimate] = useState<{ asked: string; text: string } | null>(null);
  const [error, setError] = useState<string | null>(null);

  async function isAgreed(fields: FormData): Promise<boolean> {
    const request = requestOf(fields);
    const asked = JSON.stringify(request);
    if (estimate?.asked === asked) return true;
    setEstimate(null);
    setError(null);
    await costOf(request).then(
      (text) => setEstimate({ asked, text }),
      (failure) => setError(messageOf(failure)),
    );
    return false;
  }
  const act = (fields: FormData) =>
    perform(async () => {
      const { rejections } = await call('POST /api/map/builds', requestOf(fields));
      if (rejections[0])
        throw new Error(`it goes on without ${plural(rejections.length, 'repo')}: ${rejections[0].cause}`);
      return 'The build was asked for.';
    });

  return (
    <Dialog
      title="Build a source map"
      onClose={onClose}
      submit={{ label: estimate ? 'Build' : 'Estimate the cost', isAgreed, act }}
    >
      <p class="muted">What you leave empty comes from the config.</p>
      <div class="fields" onInput={() => setEstimate(null)}>
        <label>
          What your product does
          <textarea name="product" rows={2} />
        </label>
        <label>
          Your ideal customer
          <textarea name="icp" rows={2} />
        </label>
        <label>
          Your own GitHub accounts
          <input name="ownOwners" placeholder="acme, acme-labs" />
        </label>
        <label>
          Subjects or repos to keep out
          <input name="exclusions" placeholder="crypto, someone/*" />
        </label>
        <label>
          GitHub searches, one a line
          <textarea name="queries" rows={1} placeholder="Else the LLM plans them" />
        </label>
        <label>
          Repos to judge
          <input name="candidates" placeholder="owner/repo, owner/other" />
        </label>
        <label class="check">
          <input type="checkbox" name="isTrial" /> A trial, which changes no source
        </label>
      </div>
      <Problem error={error} />
      <p class={estimate ? 'notice good' : 'unseen'} role="status">
        {estimate?.text}
      </p>
    </Dialog>
  );
}

function requestOf(fields: FormData): Request {
  const list = (name: string, separator?: RegExp) => {
    const items = listOf(textOf(fields, name), separator);
    return items.length > 0 ? items : undefined;
  };
  return {
    product: textOf(fields, 'product') || undefined,
    icp: textOf(fields, 'icp') || undefined,
    ownOwners: list('ownOwners'),
    exclusions: list('exclusions'),
    queries: list('queries', /\n/),
    candidates: list('candidates', /[\s,]/)?.map((repo) => ({ repo })),
    isTrial: fields.has('isTrial'),
  };
}

async function costOf(request: Request): Promise<string> {
  const { mostCandidates, llm, bigQuery } = await call('POST /api/map/estimate', request);
  if (bigQuery?.refusal) throw new Error(bigQuery.refusal);
  const lines = [
    `Up to ${plural(mostCandidates, 'candidate')}.`,
    llm.calls === 0
      ? 'No LLM call.'
      : `About ${number(llm.tokens)} LLM tokens${llm.usd > 0 ? `, for ${dollars(llm.usd)}` : ''}.`,
    bigQuery && `BigQuery scans ${(bigQuery.bytes / 1e9).toFixed(1)} GB, for ${dollars(bigQuery.usd)}.`,
  ];
  return lines.filter(Boolean).join(' ');
}
