// The parts that Sluice uses of two packages that ship no types.

declare module 'rocksdb-native' {
  interface Batch {
    flush(): Promise<void>;
  }
  interface ReadBatch extends Batch {
    get(key: string): Promise<Buffer | null>;
  }
  interface WriteBatch extends Batch {
    tryPut(key: string | Buffer, value: Buffer): void;
    tryDelete(key: string | Buffer): void;
  }
  interface BatchOptions {
    capacity: number;
    autoDestroy: boolean;
  }
  export default class RocksDB {
    constructor(path: string, options: { writeBufferSize: number; maxBackgroundJobs: number; maxOpenFiles: number });
    ready(): Promise<void>;
    read(options: BatchOptions): ReadBatch;
    write(options: BatchOptions): WriteBatch;
    iterator(
      range: { gte: string; lt: Buffer },
      options: { capacity: number },
    ): AsyncIterable<{ key: Buffer; value: Buffer }>;
    flush(): Promise<void>;
    close(): Promise<void>;
  }
}

declare module 'fs-native-extensions' {
  export function tryLock(fd: number, options?: { shared: boolean }): boolean;
}
