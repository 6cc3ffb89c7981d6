import * as z from 'zod';
import { httpUrl, variableName } from './fields.js';

const shared = (type: string, dailyLimit: number) => ({
  /** What it has sent is remembered under this name. */
  name: z
    .string()
    .regex(/^[\w-]{1,64}$/, 'expected letters, digits, - and _')
    .default(type),
  minScore: z.number().min(0).max(1).default(0),
  dailyLimit: z.int().min(0).max(5000).default(dailyLimit),
});

const Paperclip = z.strictObject({
  type: z.literal('paperclip'),
  ...shared('paperclip', 20),
  url: httpUrl.default('http://localhost:3100'),
  companyId: z.string().min(1),
  projectId: z.string().min(1).optional(),
  tokenVariable: variableName.default('PAPERCLIP_API_KEY'),
});

const Webhook = z.strictObject({
  type: z.literal('webhook'),
  ...shared('webhook', 1000),
  url: httpUrl.optional(),
  urlVariable: variableName.default('WEBHOOK_URL'),
  secretVariable: variableName.default('WEBHOOK_SECRET'),
});

const Slack = z.strictObject({
  type: z.literal('slack'),
  ...shared('slack', 20),
  url: httpUrl.optional(),
  urlVariable: variableName.default('SLACK_WEBHOOK_URL'),
});

const Digest = z.strictObject({
  type: z.literal('digest'),
  ...shared('digest', 50),
  folder: z.string().min(1).default('digests'),
});

const DeliveryConfig = z.discriminatedUnion('type', [Paperclip, Webhook, Slack, Digest]);
export type DeliveryConfig<Type = string> = z.output<typeof DeliveryConfig> & { type: Type };

/** A heading with every entry commented out is null in YAML. */
export const DeliveriesConfig = z
  .array(DeliveryConfig)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'two of them have the same name')
  .nullish();

/** What steps need. URLs are as secret as tokens, so neither is here. */
export function deliverySettingsFrom({ name, type, minScore, dailyLimit }: DeliveryConfig) {
  return { name, type, minScore, dailyLimit };
}
export type Delivery = ReturnType<typeof deliverySettingsFrom>;
