import type { Check, Patient } from './check.js';

export function deliveryChecks({ config, env, configFolder, stop }: Patient): Check[] {
  return (config.deliveries ?? []).map((delivery) => ({
    name: `delivery ${delivery.name}`,
    run: async () =>
      (await import('../../services/deliveries/check.js')).checkDelivery(delivery, { env, configFolder, stop }),
  }));
}
