// Sluice speaks through kafkajs's connections and request codecs, beneath its producer and consumer, which can lose,
// duplicate and leak records. These modules are not kafkajs's public API: that is why its version is pinned.

import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { AssignerProtocol, ITopicConfig } from 'kafkajs';
import { groupBy } from '../group-by.js';

const load = (path: string) => createRequire(import.meta.url)(`kafkajs/src/${path}`);

export type ByTopic<Partition> = { topic: string; partitions: Partition[] }[];
export type ProducerId = { producerId: string; producerEpoch: number };
type InTransaction = ProducerId & { transactionalId: string };
type InGroup = { groupId: string; memberId: string };
export type Node = { nodeId: number; host: string; port: number };
export type ConfigEntry = { configName: string; configValue: string };

export interface Metadata {
  brokers: Node[];
  topicMetadata: {
    topic: string;
    topicErrorCode: number;
    partitionMetadata: { partitionId: number; leader: number; replicas: number[] }[];
  }[];
}

export interface Joined {
  generationId: number;
  leaderId: string;
  memberId: string;
  members: { memberId: string; memberMetadata: Buffer }[];
}

/** Each request's fields, then its response's. */
export interface Apis {
  ApiVersions: [object, { apiVersions: { apiKey: number; maxVersion: number }[] }];
  Metadata: [{ topics: string[]; allowAutoTopicCreation: false }, Metadata];
  GroupCoordinator: [{ groupId: string; coordinatorType: number }, { coordinator: Node }];
  CreateTopics: [
    { topics: ITopicConfig[]; timeout: number },
    { topicErrors: { topic: string; errorCode: number; errorMessage: string | null }[] },
  ];
  DescribeConfigs: [
    { resources: { type: number; name: string; configNames: string[] }[] },
    { resources: { resourceName: string; configEntries: ConfigEntry[] }[] },
  ];
  ListOffsets: [
    { isolationLevel: number; topics: ByTopic<{ partition: number; timestamp: number }> },
    { responses: ByTopic<{ partition: number; offset: string }> },
  ];
  DeleteRecords: [
    { topics: ByTopic<{ partition: number; offset: number }>; timeout: number },
    { topics: ByTopic<{ errorCode: number }> },
  ];
  InitProducerId: [{ transactionalId: string | null; transactionTimeout: number }, ProducerId];
  AddPartitionsToTxn: [InTransaction & { topics: ByTopic<number> }, unknown];
  AddOffsetsToTxn: [InTransaction & { groupId: string }, unknown];
  TxnOffsetCommit: [
    InTransaction & { groupId: string; topics: ByTopic<{ partition: number; offset: number; metadata: string }> },
    unknown,
  ];
  EndTxn: [InTransaction & { transactionResult: boolean }, unknown];
  OffsetFetch: [
    { groupId: string; topics: [] },
    { responses: ByTopic<{ partition: number; offset: string; metadata: string | null }> },
  ];
  JoinGroup: [
    InGroup & {
      sessionTimeout: number;
      rebalanceTimeout: number;
      protocolType: 'consumer';
      groupProtocols: { name: string; metadata: Buffer }[];
    },
    Joined,
  ];
  SyncGroup: [
    InGroup & { generationId: number; groupAssignment: { memberId: string; memberAssignment: Buffer }[] },
    { memberAssignment: Buffer },
  ];
  Heartbeat: [InGroup & { groupGenerationId: number }, unknown];
  LeaveGroup: [InGroup, unknown];
  DescribeGroups: [{ groupIds: string[] }, { groups: { members: { clientId: string }[] }[] }];
}

/** A request, and how to read its response. `parse` throws the first error that the response holds. */
export interface Exchange<Response> {
  request: { apiKey: number; apiVersion: number } & ({ encode(): Promise<Encoder> } | { parts: Buffer[] });
  response: { decode(payload: Buffer): Response | Promise<Response>; parse(data: Response): unknown };
}

export type Versions = Record<number, { maxVersion: number }>;

export interface RawConnection {
  socket?: Socket;
  requestQueue: {
    pending: unknown[];
    push(request: { entry: object; expectResponse: true; sendRequest(): void }): void;
    maybeThrottle(ms: number): void;
    scheduleCheckPendingRequests(): void;
    destroy(): void;
  };
  chunks: Buffer[];
  processData(chunk: Buffer): void;
  authenticate(): Promise<void>;
  nextCorrelationId(): number;
  connect(): Promise<unknown>;
  setVersions(versions: Versions): void;
  setSupportAuthenticationProtocol(isSupported: boolean): void;
  send<Response>(exchange: Exchange<Response>): Promise<Response>;
}

export interface Decoder {
  readInt16(): number;
  readInt32(): number;
  readInt64(): bigint;
  readString(): string;
  readBytes(): Buffer | null;
  readArray<Item>(read: () => Item): Item[];
}

export interface Encoder {
  buffer: Buffer;
  writeInt16(value: number): Encoder;
  writeInt32(value: number): Encoder;
  writeString(value: string | null): Encoder;
}

export const RawConnection: new (options: object) => RawConnection = load('network/connection');
export const Decoder: new (buffer: Buffer) => Decoder = load('protocol/decoder');
export const Encoder: new (initialBytes?: number) => Encoder = load('protocol/encoder');
export const createSocket: (options: object) => Socket = load('network/socketFactory')();
export const quietLogger: unknown = load('loggers').createLogger({ level: 0, logCreator: () => () => {} });
export const { MemberMetadata, MemberAssignment }: typeof AssignerProtocol = load('consumer/assignerProtocol');
export const errorFromCode: (code: number) => Error = load('protocol/error').createErrorFromCode;
export const fetchRequest: (fields: object) => Exchange<unknown>['request'] = load(
  'protocol/requests/fetch/v11/request',
);
export const produceResponse: Exchange<{
  clientSideThrottleTime: number;
  topics: { topicName: string; partitions: { partition: number; errorCode: number; baseOffset: string }[] }[];
}>['response'] = load('protocol/requests/produce/v7/response');

export const apiKeys: Record<keyof Apis | 'Produce', number> = load('protocol/requests/apiKeys');
const { requests, lookup } = load('protocol/requests');

/** Builds a request in the newest version that both sides speak. */
export function exchangeOf<Api extends keyof Apis>(
  versions: Versions,
  api: Api,
  fields: Apis[Api][0],
): Exchange<Apis[Api][1]> {
  return lookup(versions)(apiKeys[api], requests[api])(fields);
}

/** For responses whose errors are read one partition or topic at a time. */
export function unparsed<Response>({ request, response }: Exchange<Response>): Exchange<Response> {
  return { request, response: { decode: response.decode, parse: (data) => data } };
}

export function byTopic<Item extends { topic: string }, Partition>(
  items: Item[],
  describe: (item: Item) => Partition,
): ByTopic<Partition> {
  return [...groupBy(items, (item) => item.topic)].map(([topic, group]) => ({
    topic,
    partitions: group.map(describe),
  }));
}
