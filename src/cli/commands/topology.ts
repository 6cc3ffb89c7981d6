import type { Command } from 'commander';
import { type TopicWiring, type Topology, wiring } from '../../app/topology.js';
import { UsageError } from '../../runtime/errors.js';
import { examples } from '../help.js';
import { sluiceOptionsOf, withSluice } from '../open.js';
import { wholeNumber } from '../options.js';
import { printJson, say } from '../output.js';
import { printTable } from '../table.js';

interface TopologyFlags {
  partitions?: number;
  replication?: number;
  draw?: boolean;
}

export function addTopology(program: Command): void {
  program
    .command('topology')
    .description("create Kafka's topics, check their settings, and list them; or draw the stages")
    .option('--partitions <count>', 'of each topic; it cannot change later (default: 4)', wholeNumber(1))
    .option('--replication <count>', 'copies of each partition (default: 3, or one a broker)', wholeNumber(1))
    .option('--draw', 'only print the stages and topics as a Mermaid flowchart')
    .addHelpText('after', examples('topology --brokers localhost:9092 --partitions 12', 'topology --draw'))
    .action(async ({ partitions, replication, draw }: TopologyFlags, command: Command) => {
      if (draw) return say(...flowchart(wiring()));
      const { kafka } = sluiceOptionsOf(command);
      if (!kafka && ((partitions ?? 1) > 1 || (replication ?? 1) > 1)) {
        throw new UsageError('--partitions and --replication need --brokers: the embedded log has one of each');
      }
      await withSluice(
        command,
        async (sluice, isJson) => {
          const topology = await sluice.topology();
          await (isJson ? printJson([topology]) : printTopics(topology, kafka?.prefix ?? ''));
        },
        { kafka: kafka && { ...kafka, partitions, replication } },
      );
    });
}

function printTopics({ partitions, topics, stages }: Topology, prefix: string): Promise<void> {
  const listed = (names: string[]) => (names.length === stages.length ? 'every stage' : names.join(', '));
  return printTable(
    topics.toSorted((a, b) => Number(b.isPublic) - Number(a.isPublic)),
    [
      { head: 'topic', cell: ({ name }) => prefix + name },
      { head: 'public', cell: ({ isPublic }) => (isPublic ? 'yes' : null) },
      { head: 'partitions', cell: ({ isBroadcast }) => (isBroadcast ? 1 : partitions), isRight: true },
      { head: 'keeps', cell: ({ isCompacted }) => (isCompacted ? 'latest by key' : 'everything') },
      { head: 'written by', cell: ({ writers }) => listed(writers), isFlexible: true },
      { head: 'read by', cell: ({ readers }) => listed(readers), isFlexible: true },
    ],
  );
}

/** Shows the topics that lead from one stage to another, and the public ones that not every stage writes. */
function flowchart({ stages, topics }: Omit<Topology, 'partitions'>): string[] {
  const isShown = ({ isPublic, writers, readers }: TopicWiring) => {
    const joinsStages = writers.some((writer) => readers.some((reader) => reader !== writer));
    return writers.length < stages.length && (isPublic || joinsStages);
  };
  const node = (kind: string, name: string) => `${kind}_${name.replaceAll('-', '_')}`;
  return [
    'flowchart LR',
    ...stages.map((name) => `  ${node('stage', name)}(["${name}"])`),
    ...topics.filter(isShown).flatMap(({ name, isPublic, isBroadcast, writers, readers }) => {
      const topic = node('topic', name);
      return [
        `  ${topic}["${name}"]${isPublic ? ':::public' : ''}`,
        ...writers.map((stage) => `  ${node('stage', stage)} --> ${topic}`),
        ...readers.map((stage) => `  ${topic} ${isBroadcast ? '-.->' : '-->'} ${node('stage', stage)}`),
      ];
    }),
    '  classDef public font-weight:bold,stroke-width:3px',
  ];
}
