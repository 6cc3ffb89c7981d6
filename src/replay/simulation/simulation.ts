import type { Policy } from '../../../topology/policies.js';
import { admitted, analyzed, control, fresh, verdicts } from '../../../topology/topics.js';
import { applyPolicy } from '../../control/orders.js';
import type { Admitted } from '../../events/analysis.js';
import type { Control } from '../../events/control.js';
import type { Verdict } from '../../events/verdict.js';
import { Partitioner } from '../../runtime/partitioner.js';
import type { Input, Stage, Task } from '../../runtime/stage.js';
import { type Item, Processor } from '../../runtime/task/processor.js';
import type { Topic } from '../../runtime/topic.js';
import type { History, Move, TaskName } from '../history/history.js';
import { INNER_TOPICS } from '../history/timetable.js';
import { Inbox } from './inbox.js';
import type { Meter } from './meter.js';
import { Scratch } from './scratch.js';

export interface SimulationParts {
  history: History;
  /** In force from the start, and throughout. Null follows the policies that history applied. */
  policy: Policy | null;
  meter: Meter;
  /** How many simulations run side by side. */
  sharers: number;
  /** `task` is the partition of the task that reached it. */
  onVerdict(verdict: Verdict, task: number): void;
}

interface SimulatedTask extends TaskName {
  scratch: Scratch;
  processor: Processor;
  inboxes: Map<Topic, Inbox>;
}

const NOWHERE = { topic: control.name, partition: 0, offset: -1 };

/** The real steps of the gated stages, in scratch state. It has no log to write to, and nothing that makes calls. */
export class Simulation {
  private readonly tasks: SimulatedTask[] = [];
  private readonly partitioner: Partitioner;

  constructor(private readonly parts: SimulationParts) {
    this.partitioner = new Partitioner(parts.history.partitions);
  }

  async start(): Promise<void> {
    const { history, policy, sharers } = this.parts;
    for (const { stage, partition } of history.tasks) {
      const scratch = await Scratch.open(stage, sharers);
      // A step that throws gives no verdict, here as in a live run.
      const sink = { emit: this.send.bind(this, partition), count() {}, fail() {} };
      const inner = stage.inputs.filter(({ topic }) => (INNER_TOPICS as Topic[]).includes(topic));
      const inboxes = new Map(inner.map(({ topic }) => [topic, new Inbox(topic.name, partition)]));
      const processor = new Processor(scratch.state, sink, this.partitioner, partition);
      const task = { stage, partition, scratch, processor, inboxes };
      this.tasks.push(task);
      if (policy) await step(task, control, [{ event: applyPolicy.event(null, 0, policy), from: NOWHERE }]);
    }
  }

  /** Makes the move, and then all that follows from it at once. */
  async play(move: Move): Promise<void> {
    const { topic } = move;
    const task = this.taskNamed(move);
    if ('to' in move) (task.inboxes.get(topic) as Inbox).readTo = move.to;
    else await step(task, topic, topic === control && this.parts.policy ? move.items.filter(isNoPolicy) : move.items);

    for (let isSettled = false; !isSettled; ) {
      isSettled = true;
      for (const each of this.tasks) {
        for (const [topic, inbox] of each.inboxes) {
          if (!inbox.hasDue) continue;
          isSettled = false;
          await step(each, topic, inbox.takeDue());
        }
      }
    }
  }

  /** Reads the state of the stage's task that has this route. */
  async inspect<Value>(stage: Stage, route: string, read: (task: Task) => Value): Promise<Value> {
    let value: Value | undefined;
    const { processor } = this.taskNamed({ stage, partition: this.partitioner.of(route) });
    await processor.process({ topic: control, step: (_, task) => void (value = read(task)) }, [
      { event: null, from: NOWHERE },
    ]);
    return value as Value;
  }

  async close(): Promise<void> {
    await Promise.all(this.tasks.map(({ scratch }) => scratch.close()));
  }

  private taskNamed({ stage, partition }: TaskName): SimulatedTask {
    return this.tasks.find((each) => each.stage === stage && each.partition === partition) as SimulatedTask;
  }

  private send(sender: number, topic: Topic, event: unknown): void {
    const { history, meter, onVerdict } = this.parts;
    if (topic === verdicts) {
      onVerdict(event as Verdict, sender);
      return;
    }
    const answer = topic === admitted ? meter.ask(event as Admitted) : null;
    for (const { partition, inboxes } of this.tasks) {
      const inbox = inboxes.get(answer ? analyzed : topic);
      if (!inbox || (topic.route && this.partitioner.of(topic.route(event)) !== partition)) continue;
      if (answer) inbox.add(answer.analyzed, answer.offset);
      else {
        const lane = topic === fresh ? sender : (topic.route?.(event) ?? sender);
        inbox.add(event, history.timetable.offsetOf(topic, event, inbox.readTo), lane);
      }
    }
  }
}

async function step({ stage, processor, scratch }: SimulatedTask, topic: Topic, items: Item[]): Promise<void> {
  await processor.process(stage.inputs.find((input) => input.topic === topic) as Input, items);
  await scratch.after(items.length);
}

function isNoPolicy({ event }: Item): boolean {
  return (event as Control).type !== applyPolicy.type;
}
