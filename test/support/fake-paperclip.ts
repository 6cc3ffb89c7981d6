import { type Served, serveOnLoopback } from './loopback.js';

export interface FakeIssue {
  id: string;
  title: string;
  description: string;
  status: string;
  priority: string;
  idempotencyKey?: string;
  comments: { body: string; createdAt: string }[];
}

const PAPERCLIP_TOKEN = 'made-up-paperclip-token';

/** Paperclip's issue API for one company, until the test ends. Put `config` in `deliveries`, and `env` in the options. */
export async function startFakePaperclip() {
  const issues: FakeIssue[] = [];
  /** While `outage` is set every request gets it; with `losesAnswers`, only after the request has taken effect. */
  const faults = { outage: null as Served | null, losesAnswers: false };
  const missing = { status: 404, body: { error: 'Not found' } };

  function change(issue: FakeIssue, status: string, comment?: string) {
    issue.status = status;
    // Newest first, so that a reader must go by the time.
    if (comment) issue.comments.unshift({ body: comment, createdAt: new Date(issue.comments.length).toISOString() });
  }

  function create({ allowDuplicate, ...given }: Omit<FakeIssue, 'id'> & { allowDuplicate?: boolean }): Served {
    const known = issues.find(
      ({ idempotencyKey, title }) =>
        (idempotencyKey && idempotencyKey === given.idempotencyKey) || (!allowDuplicate && title === given.title),
    );
    if (known) return { body: { ...known, deduplicated: true } };
    issues.push({ ...given, id: `issue-${issues.length + 1}`, comments: [] });
    return { status: 201, body: issues.at(-1) };
  }

  function answer(method: string, path: string, text: string): Served {
    if (path.split('?')[0] === '/api/companies/acme/issues')
      return method === 'POST' ? create(JSON.parse(text)) : { body: issues };
    const [, id, comments] = /^\/api\/issues\/([^/]+)(\/comments)?$/.exec(path) ?? [];
    const issue = issues.find((each) => each.id === id);
    if (!issue) return missing;
    if (method === 'PATCH') change(issue, JSON.parse(text).status, JSON.parse(text).comment);
    return { body: comments ? issue.comments : issue };
  }

  const { url, received, close } = await serveOnLoopback(({ method, path, headers, text }) => {
    if (headers.authorization !== `Bearer ${PAPERCLIP_TOKEN}`) return { status: 401, body: { error: 'Unauthorized' } };
    if (faults.outage && !faults.losesAnswers) return faults.outage;
    const served = answer(method, path, text);
    return faults.outage ?? served;
  });

  return {
    issues,
    faults,
    received,
    close,
    config: { type: 'paperclip' as const, url, companyId: 'acme' },
    env: { PAPERCLIP_API_KEY: PAPERCLIP_TOKEN },
    /** What a reviewer does, to the issue whose title holds that text. */
    review(title: string, status: string, comment?: string) {
      const issue = issues.find((each) => each.title.includes(title));
      if (!issue) throw new Error(`no issue has the title ${title}`);
      change(issue, status, comment);
    },
  };
}
