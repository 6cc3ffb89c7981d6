import { identify, identifyName } from '../../src/identity/subject.js';
import { mayMerge, titleOf } from '../../src/identity/title.js';
import { jaccard, wordsOf } from '../../src/identity/words.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

const approves = ({ decision }) => decision !== 'KILL' && decision !== 'DISMISS';
const standing = ({ decisions }) => (decisions.at(-1)?.isPast === false ? decisions.at(-1) : null);
const newThing = (subject) => ({ subjects: [subject], repo: null, decisions: [], card: null });

/** One org's gates and board, as docs/gates.md tells them: plain lists, searched from end to end. */
export class Model {
  /** Each is one real thing: its subjects, the decisions on it, and its card if it has one. */
  things = [];
  private passes = [];
  private openings = [];
  private undos = [];

  constructor(public policy) {}

  /**
   * Gives the gate that drops the signal, or null. Only triage knows for sure which subjects are merged, so a KILL
   * that holds through a merge may be found before the ingest gates or after them: `isFoundEarly` says which it was.
   */
  signal(signal, isFoundEarly: boolean) {
    const { policy } = this;
    const { at, source, title } = signal;
    const identity = identify(signal);
    const thing = this.thingOf(identity.subject);
    const [name] = thing.subjects;
    const passes = (gate, key, windowMs) => {
      const near = this.passes.filter((pass) => pass.gate === gate && Math.abs(pass.at - at) < windowMs);
      const found = nearest(
        near.filter((pass) => key.every((part, i) => part === pass.key[i])),
        at,
      );
      if (!found && windowMs > 0) this.passes.push({ gate, key, at, name, signal });
      return found;
    };

    const names = [identity.subject, identity.repo, thing.repo];
    const killed = names.filter((name) => name !== null && this.isKilled(this.thingOf(name), at));
    const isDirect = killed.some((name) => names.indexOf(name) < 2 && this.thingOf(name).subjects[0] === name);
    if (isDirect || (killed.length > 0 && isFoundEarly)) return 'kill-list';
    if (policy.blocklist.hosts.some((host) => `.${identity.host}`.endsWith(`.${host}`))) return 'blocklist';
    const link = signal.url ?? signal.repoId;
    const content = signal.contentHash ?? JSON.stringify([link, title, signal.content]);
    if (passes('ingest-dedup', [source, content], policy.ingestDedup.windowDays * DAY)) return 'ingest-dedup';
    const folded = [link, title, source].map((text) => text?.toLowerCase().replace(/\s+/g, ' '));
    if (passes('content-hash', folded, policy.contentHash.windowHours * HOUR)) return 'content-hash';
    if (killed.length > 0) return 'kill-list';

    const isNew = !thing.card && thing.decisions.length === 0;
    const twin = isNew && this.twinOf(signal, identity);
    if (twin) return this.merge('near-duplicate', signal, thing, twin);

    const isNews = this.isNews(signal, thing);
    const hooked = passes('source-hook', [source, signal.campaignHook ?? name], policy.sourceHook.windowHours * HOUR);
    if (hooked && !isNews) return this.holdBack('source-hook', signal, thing, this.thingOf(hooked.name));
    if (policy.subjects.cover === 'all' || identity.subject === identity.repo) {
      const memoryMs = (policy.subjects.forgetAfterDays ?? Infinity) * DAY;
      const decided = standing(thing);
      if (passes('session', [name], policy.session.windowHours * HOUR) && !isNews)
        return this.sight('session', signal, thing);
      if (decided && !isNews && at < decided.at + memoryMs) return this.sight('adjudicated', signal, thing);
      if (!decided && thing.card?.openedAt.some((time) => Math.abs(time - at) < memoryMs))
        return this.sight('seen', signal, thing);
    }
    const queued = this.queuedThatDay(signal, identity, thing);
    if (queued && isNew) return this.merge('board-dedup', signal, thing, queued);
    if (queued) return this.holdBack('board-dedup', signal, thing, queued);
    this.queue(signal, thing);
    return null;
  }

  decide({ subject, decision, at, forever, reason, title }) {
    const named = identifyName(subject).subject;
    const thing = this.thingOf(named);
    const repos = thing.subjects.filter(
      (name) => name === thing.repo || (name === named && identifyName(name).repo === name),
    );
    const members = this.things.filter((each) => each !== thing && each.card && repos.includes(each.repo));
    if (decision === 'UNDO') {
      const latest = thing.decisions.at(-1);
      const earlier = this.undos.filter((undo) => undo.named === named && undo.at === at);
      if (earlier.length > 0 && earlier[0].of !== latest?.at) return;
      this.undos.push({ named, at, of: latest?.at });
      for (const each of latest?.isInherited ? [thing] : this.things)
        each.decisions = each.decisions.filter(({ id }) => id !== latest?.id);
      return;
    }
    const until = decision !== 'KILL' ? null : forever ? Infinity : at + this.policy.killList.days * DAY;
    const text = JSON.stringify([decision, at, reason, String(until)]);
    if (thing.decisions.some((each) => each.text === text && !each.isInherited)) return;
    const made = { id: Symbol(), text, decision, at, until, named, title: title ?? thing.card?.title, isPast: false };
    thing.decisions.push(made);
    if (decision === 'KILL')
      for (const each of members) if (!standing(each)) each.decisions.push({ ...made, isInherited: true });
  }

  /** Says whether the signal got a card. */
  readmit(signal, nowMs: number): boolean {
    const { subject, repo } = identify(signal);
    const home = this.thingOf(subject);
    if (home.subjects[0] === subject && home.card) return false;
    if (this.isKilled({ decisions: home.decisions.filter(({ named }) => named === subject) }, nowMs)) return false;
    if (repo !== null && repo !== subject && this.isKilled(this.thingOf(repo), nowMs)) return false;
    for (const thing of this.things.filter(({ card }) => card)) {
      thing.card.sightings = thing.card.sightings.filter((each) => each.subject !== subject);
      if (thing.repoFrom === subject) thing.repo = null;
    }
    if (home.subjects[0] !== subject) {
      home.subjects = home.subjects.filter((name) => name !== subject);
      for (const member of this.things.filter((each) => each !== home && each.repo === subject))
        member.decisions = member.decisions.filter(({ id }) => !home.decisions.some((each) => each.id === id));
    }
    this.queue(signal, this.thingOf(subject));
    return true;
  }

  thingOf(subject) {
    if (!this.things.some(({ subjects }) => subjects.includes(subject))) this.things.push(newThing(subject));
    return this.things.find(({ subjects }) => subjects.includes(subject));
  }

  board() {
    const statusOf = (ruling) =>
      !ruling ? 'pending' : approves(ruling) ? 'approved' : ruling.decision === 'KILL' ? 'killed' : 'dismissed';
    return this.things
      .filter(({ card }) => card)
      .map((thing) => ({
        subject: thing.subjects[0],
        repo: thing.repo,
        status: statusOf(standing(thing)),
        title: thing.card.title,
        at: thing.card.openedAt.at(-1),
        sightingCount: thing.card.sightings.length,
        score: thing.card.analysis?.icpScore ?? null,
        decisions: thing.decisions.map(({ decision }) => decision),
      }));
  }

  private isKilled({ decisions }, at) {
    const sinceApproval = decisions.slice(decisions.findLastIndex(approves) + 1);
    return sinceApproval.some(({ until, isInherited }) => until !== null && !isInherited && at < until);
  }

  private isNews({ at, title }, thing) {
    const decided = standing(thing);
    const { afterDays, maxSimilarity } = this.policy.reopen;
    if (!decided || approves(decided) || at < decided.at + afterDays * DAY) return false;
    const words = wordsOf(title ?? '');
    if (words.length === 0 && thing.card) return false;
    const carried = [...(thing.card?.titles ?? []), ...thing.decisions.map((each) => each.title)];
    return carried.every((each) => jaccard(words, wordsOf(each ?? '')) <= maxSimilarity);
  }

  private areOtherRepos(a, b) {
    return this.policy.titleGuards.enabled && a.repo !== null && b.repo !== null && a.repo !== b.repo;
  }

  private twinOf(signal, identity) {
    const { nearDuplicate, titleGuards } = this.policy;
    const title = titleOf(signal.title ?? '', identity);
    const cycleOf = ({ cycle, at }) => cycle ?? Math.floor(at / HOUR);
    const [best] = this.openings
      .map((opening) => ({ ...opening, similarity: jaccard(title.words, opening.title.words) }))
      .filter(({ similarity }) => similarity > nearDuplicate.threshold)
      .filter((each) => Math.abs(each.signal.at - signal.at) < nearDuplicate.windowDays * DAY)
      .filter((each) => nearDuplicate.scope === 'window' || cycleOf(each.signal) === cycleOf(signal))
      .filter((each) => !titleGuards.enabled || mayMerge(title, each.title, titleGuards.minWords))
      .filter((each) => !this.areOtherRepos(each.thing, identity))
      .sort((a, b) => b.similarity - a.similarity || a.signal.at - b.signal.at);
    return best?.thing;
  }

  private queuedThatDay(signal, identity, thing) {
    const { boardDedup, titleGuards } = this.policy;
    const { fingerprint, title, content, at } = signal;
    const saysEnough = titleGuards.enabled
      ? wordsOf(title ?? '').length >= titleGuards.minWords
      : (title ?? content) !== null;
    if (!boardDedup.enabled || (fingerprint === null && !saysEnough)) return null;
    const key = JSON.stringify([Math.floor(at / DAY), fingerprint ?? [title, content]]);
    const same = this.passes
      .filter((pass) => pass.key === key)
      .filter(
        (pass) => fingerprint || !(this.areOtherRepos(pass, identity) || this.areOtherRepos(pass.thing, identity)),
      );
    const ofItsRepo = fingerprint || !titleGuards.enabled ? [] : same.filter(({ repo }) => repo === identity.repo);
    const found = nearest(ofItsRepo, at) ?? same[0];
    if (!found) this.passes.push({ gate: 'board-dedup', key, at, thing, repo: identity.repo });
    return found?.thing;
  }

  private merge(gate, signal, thing, into) {
    this.things = this.things.filter((each) => each !== thing);
    into.subjects.push(...thing.subjects);
    const [[name], [heir]] = [thing.subjects, into.subjects];
    const own = this.passes.filter((pass) => pass.signal === signal && pass.key.at(-1) === name);
    for (const pass of own) this.passes.push({ ...pass, key: pass.key.with(-1, heir), name: heir });
    this.list(signal, into);
    return gate;
  }

  /** A signal with no card of its own is listed on the one that it matched, and stays its own subject. */
  private holdBack(gate, signal, thing, matched) {
    if (thing.card || matched === thing) return this.sight(gate, signal, thing);
    if (matched.card) this.count(signal, matched.card);
    return gate;
  }

  private sight(gate, signal, thing) {
    if (!thing.card) {
      if (thing.decisions.length > 0) this.open(signal, thing);
      return gate;
    }
    const isBackfill = signal.at <= thing.card.firstSeenAt - this.policy.nearDuplicate.windowDays * DAY;
    if (isBackfill) this.openings.push({ signal, thing, title: titleOf(signal.title ?? '', identify(signal)) });
    this.list(signal, thing);
    return gate;
  }

  private queue(signal, thing) {
    if (standing(thing)) thing.decisions = thing.decisions.map((each) => ({ ...each, isPast: true }));
    this.open(signal, thing);
  }

  private open(signal, thing) {
    thing.card ??= { sightings: [], titles: [], openedAt: [], firstSeenAt: signal.at };
    Object.assign(thing.card, { title: signal.title, analysis: signal.analysis });
    thing.card.openedAt.push(signal.at);
    this.openings.push({ signal, thing, title: titleOf(signal.title ?? '', identify(signal)) });
    this.list(signal, thing);
  }

  private list(signal, thing) {
    const { subject, repo } = identify(signal);
    this.count(signal, thing.card);
    thing.card.titles.push(signal.title);
    thing.card.analysis ??= signal.analysis;
    if (thing.repo === null) Object.assign(thing, { repo, repoFrom: subject });
  }

  private count(signal, card) {
    card.sightings.push(identify(signal));
    card.firstSeenAt = Math.min(card.firstSeenAt, signal.at);
  }
}

function nearest(passes, at) {
  return passes.toSorted((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at))[0];
}
