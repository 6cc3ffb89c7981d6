import { chunksOf } from '../support/rows.js';
import { hour } from '../support/sluice.js';

export const flowIn = ({ sources, signals }) => ({ sources, signals });

export const fileOf = (events: object[]) => ({
  name: 'events',
  bytes: chunksOf(events.map((event) => `${JSON.stringify(event)}\n`).join('')),
});

export const decided = (subject: string, decision: string, more = {}) => ({
  type: 'decision',
  subject,
  decision,
  at: hour(1),
  ...more,
});

export const request = (source: string, at: string, cycle?: string) => ({ type: 'scan-request', source, at, cycle });
