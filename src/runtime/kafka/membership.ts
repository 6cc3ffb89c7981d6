import { SECOND_MS } from '../time.js';
import { assign, type Bid, type Share } from './assignment.js';
import { errorType } from './failures.js';
import type { Group } from './group.js';
import { type Joined, MemberAssignment, MemberMetadata } from './protocol.js';

const DEFAULT_SESSION_TIMEOUT_MS = 10 * SECOND_MS;
const LEAVE_TIMEOUT_MS = 2 * SECOND_MS;

const toUserData = (value: Bid | Share) => Buffer.from(JSON.stringify(value));

/** Why a member must join again. One that was expelled has lost its partitions. */
export type Lapse = 'rebalancing' | 'expelled';

/** One member's side of the group protocol. */
export class Membership {
  readonly sessionTimeoutMs: number;
  #memberId = '';
  #generationId = -1;

  constructor(
    private readonly group: Group,
    /** The topics that tools should show this member as reading. */
    private readonly topics: string[],
  ) {
    this.sessionTimeoutMs = group.cluster.options.sessionTimeoutMs ?? DEFAULT_SESSION_TIMEOUT_MS;
  }

  /** One round of joining. Gives a share, or why there is none. */
  async join(bid: Bid, stop: AbortSignal): Promise<Share | Lapse> {
    try {
      const joined = await this.#enter(bid, stop);
      const { memberId, generationId } = joined;
      this.#generationId = generationId;
      const groupAssignment = joined.leaderId === memberId ? this.#assign(joined) : [];
      const fields = { groupId: this.group.id, memberId, generationId, groupAssignment };
      const { memberAssignment } = await this.group.ask('SyncGroup', fields, stop, this.sessionTimeoutMs);
      return JSON.parse(String(MemberAssignment.decode(memberAssignment)?.userData));
    } catch (error) {
      const lapse = lapseOf(error);
      if (lapse === 'expelled') this.#memberId = '';
      return lapse;
    }
  }

  async heartbeat(stop: AbortSignal): Promise<Lapse | undefined> {
    const fields = { groupId: this.group.id, memberId: this.#memberId, groupGenerationId: this.#generationId };
    try {
      await this.group.ask('Heartbeat', fields, stop);
      return undefined;
    } catch (error) {
      return lapseOf(error);
    }
  }

  /** Only spares the others a wait: a member that cannot say so is dropped when its session ends. */
  async leave(): Promise<void> {
    if (!this.#memberId) return;
    const fields = { groupId: this.group.id, memberId: this.#memberId };
    await this.group.ask('LeaveGroup', fields, AbortSignal.timeout(LEAVE_TIMEOUT_MS)).catch(() => {});
  }

  async #enter(bid: Bid, stop: AbortSignal): Promise<Joined> {
    const metadata = MemberMetadata.encode({ version: 0, topics: this.topics, userData: toUserData(bid) });
    const fields = {
      groupId: this.group.id,
      memberId: this.#memberId,
      sessionTimeout: this.sessionTimeoutMs,
      rebalanceTimeout: this.sessionTimeoutMs,
      protocolType: 'consumer' as const,
      groupProtocols: [{ name: 'sluice', metadata }],
    };
    try {
      const joined = await this.group.ask('JoinGroup', fields, stop, this.sessionTimeoutMs);
      this.#memberId = joined.memberId;
      return joined;
    } catch (error) {
      // A newcomer is first sent back with the id that it must join under.
      const { memberId } = error as { memberId?: string };
      if (!memberId) throw error;
      this.#memberId = memberId;
      return this.#enter(bid, stop);
    }
  }

  #assign({ members }: Joined) {
    const bids = members.map(
      (member): Bid => JSON.parse(String(MemberMetadata.decode(member.memberMetadata)?.userData)),
    );
    const shares = assign(bids, this.group.layout.partitions);
    return members.map(({ memberId }, index) => {
      const share = shares[index] as Share;
      const assignment = Object.fromEntries(this.topics.map((topic) => [topic, share]));
      return {
        memberId,
        memberAssignment: MemberAssignment.encode({ version: 0, assignment, userData: toUserData(share) }),
      };
    });
  }
}

function lapseOf(error: unknown): Lapse {
  const type = errorType(error);
  if (type === 'REBALANCE_IN_PROGRESS' || type === 'ILLEGAL_GENERATION') return 'rebalancing';
  if (type === 'UNKNOWN_MEMBER_ID') return 'expelled';
  throw error;
}
