import { setImmediate } from 'node:timers/promises';
import type { Dice } from '../support/dice.js';

export interface Actor {
  /** It never gets another turn, as with a killed process. */
  isDead: boolean;
  /** How likely it is to get the next turn, against the others. */
  speed: number;
}

const MOST_TURNS = 200_000;

/** Everything that would wait for the world waits here, and goes on one at a time, in an order that the seed decides. */
export class Scheduler {
  private waiting: { actor: Actor; isReady(): boolean; wake(): void }[] = [];

  constructor(private readonly dice: Dice) {}

  turn(actor: Actor, isReady = () => true): Promise<void> {
    return new Promise((wake) => this.waiting.push({ actor, isReady, wake }));
  }

  async runUntilIdle(afterTurn: () => void): Promise<void> {
    for (let turns = 0; turns < MOST_TURNS; turns++) {
      // By now all that the last turn set off has come to its next wait.
      await setImmediate();
      afterTurn();
      this.waiting = this.waiting.filter(({ actor }) => !actor.isDead);
      const ready = this.waiting.filter(({ isReady }) => isReady());
      if (ready.length === 0) return;
      let left = this.dice.fraction() * ready.reduce((sum, { actor }) => sum + actor.speed, 0);
      const chosen = ready.find(({ actor }) => (left -= actor.speed) < 0) ?? ready[0];
      this.waiting.splice(this.waiting.indexOf(chosen), 1);
      chosen.wake();
    }
    throw new Error('the stages never come to rest');
  }
}
