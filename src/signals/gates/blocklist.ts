import type { Gate } from '../gate.js';

const sets = new WeakMap<string[], Set<string>>();

export const blocklist: Gate = {
  name: 'blocklist',
  judge(arrival) {
    const { hosts } = arrival.policy.blocklist;
    if (hosts.length === 0) return null;
    const listed = sets.get(hosts) ?? new Set(hosts);
    sets.set(hosts, listed);
    const labels = arrival.identity.host?.split('.') ?? [];
    const domain = labels.map((_, first) => labels.slice(first).join('.')).find((name) => listed.has(name));
    return domain ? { reason: `${domain} is on the blocklist`, matched: null, until: null } : null;
  },
};
