import type { ComponentChildren } from 'preact';
import { sentence } from '../format.js';
import type { Answer } from '../use-query.js';

interface Titled {
  title: string;
  children?: ComponentChildren;
}

export function Page({ title, lead, tools, children }: Titled & { lead: string; tools?: ComponentChildren }) {
  return (
    <div class="page">
      <div class="page-head">
        <div>
          <h1>{title}</h1>
          <p class="muted">{lead}</p>
        </div>
        {tools && <div class="tools">{tools}</div>}
      </div>
      {children}
    </div>
  );
}

export function Panel({ title, aside, children }: Titled & { aside?: ComponentChildren }) {
  return (
    <section class="panel">
      <div class="panel-head">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Empty({ title, command, children }: Titled & { command?: string }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
      {command && <pre>{command}</pre>}
    </div>
  );
}

export function Problem({ error }: { error?: string | null }) {
  return error ? (
    <p class="notice bad" role="alert">
      {sentence(error)}.
    </p>
  ) : null;
}

export function Loaded<Data>({ answer, children }: { answer: Answer<Data>; children(data: Data): ComponentChildren }) {
  return (
    <>
      <Problem error={answer.error} />
      {answer.data ? children(answer.data) : !answer.error && <p class="loading">Loading…</p>}
    </>
  );
}

export function Figures({ figures }: { figures: [label: string, value: string][] }) {
  return (
    <dl class="figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Column<Row> {
  head: string;
  cell(row: Row): ComponentChildren;
  /** On a phone a row becomes a block. `main` leads it, `tools` ends it, and the others get their heads as labels. */
  kind?: 'main' | 'number' | 'tools';
}

export function Table<Row>({ rows, columns, keyOf }: { rows: Row[]; columns: Column<Row>[]; keyOf(row: Row): string }) {
  return (
    <table>
      <thead>
        <tr>
          {columns.map(({ head, kind }) => (
            <th key={head} class={kind}>
              <span class={kind === 'tools' ? 'unseen' : undefined}>{head}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ head, kind, cell }) => (
              <td key={head} class={kind} data-head={head}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
