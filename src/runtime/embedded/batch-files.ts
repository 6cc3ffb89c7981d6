import { closeSync, fsyncSync, opendirSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';

export interface BatchFile {
  name: string;
  crc: number;
}

/** The folder of batches that are too large for the index. A file is never changed once the index names it. */
export class BatchFiles {
  constructor(readonly folder: string) {}

  /** `pass` tells a compacted batch from the one that it replaces, which a reader may still want. */
  write(topic: string, base: number, pass: number, bytes: Buffer): BatchFile {
    const name = `${topic}.${base}.${pass}`;
    try {
      writeFileSync(join(this.folder, name), bytes, { flush: true });
    } catch (error) {
      this.remove(name);
      throw error;
    }
    return { name, crc: crc32(bytes) };
  }

  read({ name, crc }: BatchFile): Buffer {
    const bytes = readFileSync(join(this.folder, name));
    if (crc32(bytes) !== crc) throw new Error(`the batch ${name} is damaged`);
    return bytes;
  }

  remove(name: string): void {
    rmSync(join(this.folder, name), { force: true });
  }

  isEmpty(): boolean {
    const folder = opendirSync(this.folder);
    const first = folder.readSync();
    folder.closeSync();
    return first === null;
  }

  list(): { name: string; topic: string; base: number }[] {
    return readdirSync(this.folder).flatMap((name) => {
      const [, topic, base] = /^(.+)\.(\d+)\.\d+$/.exec(name) ?? [];
      return topic ? [{ name, topic, base: Number(base) }] : [];
    });
  }
}

/** Makes a file's bytes, or a folder's names, survive a power cut. */
export function syncPath(path: string): void {
  if (process.platform === 'win32') return;
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
