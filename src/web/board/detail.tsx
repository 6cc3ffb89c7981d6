import type { ComponentChildren } from 'preact';
import { number, plural } from '../../runtime/figures.js';
import type { Card } from '../api.js';
import { Badge, Outlink, Tags, Until, When } from '../parts/text.js';
import { hrefOf, whyHref } from '../place.js';
import { Score, Status } from './marks.js';

export function CardDetail({ card }: { card: Card }) {
  const { analysis, content, decisions, looksLikeKilled, sightings, sightingCount, sources } = card;
  return (
    <article>
      <div class="detail-head">
        <Score card={card} />
        <div>
          <h2 dir="auto">{card.title ?? card.subject}</h2>
          <p class="address">
            <Outlink url={card.url} />
          </p>
        </div>
      </div>
      <p class="marks">
        <Status card={card} />
        {analysis?.action && <Badge>Advice: {analysis.action}</Badge>}
        <Tags tags={analysis?.techStackTags ?? []} hrefOf={(tag) => hrefOf('board', { tag })} />
      </p>
      {analysis?.brief && (
        <p class="brief" dir="auto">
          {analysis.brief}
        </p>
      )}
      {!analysis && <p class="muted">Not analysed{card.unanalysed && `: ${card.unanalysed}`}.</p>}
      {content && <blockquote dir="auto">{content}</blockquote>}

      <Entries title="Looks like these killed ones" items={looksLikeKilled}>
        {({ subject, title, reason, shared }) => (
          <>
            <a href={whyHref(subject)}>{title ?? subject}</a>
            <small>{[reason, shared.length > 0 && `shares ${shared.join(', ')}`].filter(Boolean).join(' · ')}</small>
          </>
        )}
      </Entries>
      <Entries title="Decisions" items={decisions.toReversed()}>
        {({ decision, reason, at, until, origin, isInherited, named, techStackTags }) => (
          <>
            <span>
              <Badge tone={decision === 'KILL' ? 'bad' : decision === 'DISMISS' ? 'plain' : 'good'}>{decision}</Badge>{' '}
              {reason}
            </span>
            <small>
              <When time={at} />
              {[origin, isInherited && `with ${named}`, techStackTags.join(', ')].map((text) => text && ` · ${text}`)}
              {until && [' · blocks ', <Until key="until" time={until} />]}
            </small>
          </>
        )}
      </Entries>
      <Entries
        title={`${plural(sightingCount, 'sighting')} from ${plural(sources.length, 'source')}`}
        items={sightings.toReversed()}
      >
        {({ at, source, url, title, gate }) => (
          <>
            <Outlink url={url}>{title ?? url}</Outlink>
            <small>
              <a href={hrefOf('board', { source: source ?? '' })}>{source}</a> · <When time={at} /> ·{' '}
              <a href={whyHref(url ?? card.id)}>{gate ? `held back by ${gate}` : 'queued'}</a>
            </small>
          </>
        )}
      </Entries>
      {sightingCount > sightings.length && <a href={whyHref(card.id)}>See the earlier sightings</a>}
      <Facts card={card} />
    </article>
  );
}

function Entries<Item>({
  title,
  items,
  children,
}: {
  title: string;
  items: Item[];
  children(item: Item): ComponentChildren;
}) {
  if (items.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <ul class="entries">
        {items.map((item, index) => (
          <li key={index}>{children(item)}</li>
        ))}
      </ul>
    </section>
  );
}

function Facts({ card }: { card: Card }) {
  const { repo, actor, publishedAt, firstSeenAt, analysis, metadata, id } = card;
  const facts: [string, ComponentChildren][] = [
    [
      'Repo',
      repo && (
        <Outlink key="repo" url={`https://github.com/${repo}`}>
          {repo}
        </Outlink>
      ),
    ],
    ['By', actor],
    ['Published', publishedAt && <When key="published" time={publishedAt} isExact />],
    ['First seen', <When key="seen" time={firstSeenAt} isExact />],
    ['Revenue potential', analysis?.revenuePotential ? number(analysis.revenuePotential) : null],
    ...Object.entries(metadata ?? {}).map(([name, value]): [string, string] => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
    ['Card', id],
  ];
  return (
    <section>
      <h3>Details</h3>
      <dl class="facts">
        {facts.map(
          ([name, value], index) =>
            value && (
              <div key={index}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
