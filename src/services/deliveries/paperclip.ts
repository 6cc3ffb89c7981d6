import * as z from 'zod';
import type { DeliveryConfig } from '../../config/deliveries.js';
import type { Item } from '../../delivery/item.js';
import type { IssueChange, IssueState, Job } from '../../delivery/jobs.js';
import { lineOf } from '../../identity/excerpt.js';
import { type Means, Refused, request } from './post.js';
import { asMarkdown, markdownOf, withoutMentions } from './text.js';

const Issue = z.object({ id: z.string().min(1).max(200), status: z.string() });
const Comments = z.array(z.object({ body: z.string(), createdAt: z.string().default('') }));

/** Starts Sluice's own comments, so that none is read back as a reviewer's reason. */
const SIGNATURE = 'From Sluice: ';
const LONGEST_REASON = 1000;

type Polled = Extract<Job, { action: 'poll' }>['issues'][number];

export class Paperclip {
  constructor(
    private readonly config: DeliveryConfig<'paperclip'>,
    private readonly means: Means,
  ) {}

  async check(): Promise<void> {
    await this.call('GET', `${this.issuesPath}?limit=1`, z.unknown());
  }

  /** Gives the issue's id. */
  async create(item: Item): Promise<string> {
    const { id } = await this.call('POST', this.issuesPath, Issue, {
      title: withoutMentions(item.title),
      description: [
        ...markdownOf(item),
        'Cancel this issue to KILL the card, with the reason as a comment. Mark it done to BUILD.',
      ].join('\n\n'),
      status: 'todo',
      priority: priorityOf(item.score),
      projectId: this.config.projectId,
      idempotencyKey: item.key,
      // Else another open issue with the same title would be given back in its place.
      allowDuplicate: true,
    });
    return id;
  }

  async update({ issue, state, comment }: Extract<Job, { action: 'update' }>): Promise<void> {
    const body = {
      status: state === 'open' ? 'todo' : state,
      comment: SIGNATURE + asMarkdown(lineOf(comment, LONGEST_REASON)),
    };
    await this.call('PATCH', pathOf(issue), z.unknown(), body).catch(ignoreDeleted);
  }

  /** How the issue differs from what was last known, if it does. */
  async poll({ card, issue, state: known }: Polled): Promise<IssueChange | null> {
    const found = await this.call('GET', pathOf(issue), Issue).catch(ignoreDeleted);
    if (!found) return null;
    const state: IssueState = found.status === 'done' || found.status === 'cancelled' ? found.status : 'open';
    if (state === known) return null;
    return { card, state, reason: state === 'open' ? null : await this.lastComment(issue) };
  }

  private async lastComment(issue: string): Promise<string | null> {
    const comments = await this.call('GET', `${pathOf(issue)}/comments`, Comments);
    const others = comments.filter(({ body }) => !body.startsWith(SIGNATURE));
    const last = others.sort((a, b) => a.createdAt.localeCompare(b.createdAt)).at(-1);
    return lineOf(last?.body ?? '', LONGEST_REASON) || null;
  }

  private get issuesPath(): string {
    return `/companies/${encodeURIComponent(this.config.companyId)}/issues`;
  }

  private async call<Value>(method: string, path: string, shape: z.ZodType<Value>, body?: object): Promise<Value> {
    // A Paperclip on one's own machine may ask for no token.
    const token = this.means.env[this.config.tokenVariable]?.trim();
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    const url = `${this.config.url.replace(/(\/api)?\/?$/, '')}/api${path}`;
    const response = await request(url, { method, headers, body: JSON.stringify(body) }, this.means.stop);
    const parsed = shape.safeParse(await response.json().catch(() => undefined));
    if (!parsed.success) throw new Error("its answer is not one of Paperclip's: check the url");
    return parsed.data;
  }
}

const pathOf = (issue: string) => `/issues/${encodeURIComponent(issue)}`;

function priorityOf(score: number | null): string {
  if (score === null) return 'medium';
  return score >= 0.8 ? 'high' : score >= 0.4 ? 'medium' : 'low';
}

function ignoreDeleted(error: unknown): null {
  if (error instanceof Refused && error.status === 404) return null;
  throw error;
}
