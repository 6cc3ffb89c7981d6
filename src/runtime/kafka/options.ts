export const SASL_MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;

/** Plain data, so that it can be posted to a worker thread. */
export interface KafkaOptions {
  /** Each as `host:port`. */
  brokers: string[];
  /** Goes before the name of every topic, group and transactional id. */
  prefix: string;
  /** PEM text. `{}` trusts the authorities that Node does. */
  tls?: { ca?: string; cert?: string; key?: string; passphrase?: string };
  sasl?: { mechanism: (typeof SASL_MECHANISMS)[number]; username: string; password: string };
  /** For topics that are missing. Default: as many as the others have, else 4. */
  partitions?: number;
  /** For topics that are missing. Default: 3, or one for each broker if there are fewer. */
  replication?: number;
  /** How long a process may be silent before its partitions go to others. Default: 10 seconds. */
  sessionTimeoutMs?: number;
}
