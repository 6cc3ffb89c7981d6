import type { APPROVALS } from '../../events/decision.js';
import type { Card } from '../api.js';
import { listOf } from '../format.js';
import { Dialog, textOf } from '../parts/dialog.js';
import { decide, nameOf } from './triage.js';

export type Act = 'Approve' | 'Dismiss' | 'Kill';

/** Spelled again, and held to the original by its type, so that the page need not carry the schema library. */
const ACTIONS: typeof APPROVALS = ['BUILD', 'SHIP', 'LAUNCH', 'PARTNER', 'INVEST', 'BUY'];

const EFFECT: Record<Act, string> = {
  Approve: 'It leaves the board, and counts in favour of its source.',
  Dismiss: 'It leaves the board, and comes back only with real news.',
  Kill: 'New signals about it are blocked. Killing a repo also closes its other cards and pauses its scans.',
};

export function DecideDialog({ act, cards, onClose }: { act: Act; cards: Card[]; onClose(): void }) {
  const advice = cards.length === 1 ? cards[0]?.analysis : null;
  const submit = (fields: FormData) =>
    decide(cards, {
      decision: textOf(fields, 'action') || act.toUpperCase(),
      reason: textOf(fields, 'reason') || undefined,
      techStackTags: listOf(textOf(fields, 'tags')),
      forever: fields.has('forever'),
    });
  return (
    <Dialog
      title={`${act} ${nameOf(cards)}`}
      onClose={onClose}
      submit={{ label: act, isDanger: act === 'Kill', act: submit }}
    >
      <p class="muted">{EFFECT[act]}</p>
      <label>
        Reason
        <input name="reason" placeholder="Optional" autocomplete="off" />
      </label>
      <label>
        Tags
        <input name="tags" placeholder={advice?.techStackTags.join(', ')} autocomplete="off" />
        <small>With commas between. If empty, they come from the card and the reason.</small>
      </label>
      {act === 'Approve' && (
        <fieldset class="choices">
          <legend>Action</legend>
          {ACTIONS.map((action) => (
            <label key={action}>
              <input
                type="radio"
                name="action"
                value={action}
                defaultChecked={action === (ACTIONS.find((each) => each === advice?.action) ?? ACTIONS[0])}
              />
              {action}
            </label>
          ))}
        </fieldset>
      )}
      {act === 'Kill' && (
        <label class="check">
          <input type="checkbox" name="forever" /> Block it forever
        </label>
      )}
    </Dialog>
  );
}
