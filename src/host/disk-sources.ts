import { createHash } from 'node:crypto';
import type { Compute } from '../parallel/compute';
import { formatNumber } from '../protocol/format';
import type { Sources, TextResult } from '../spec/reading';
import { sourceOf } from '../table/bytes';
import { faultIn, fileName } from '../table/fault';
import { readTable } from '../table/read';
import type { TableRequest, TableResult } from '../table/table';
import { confine, type Fence, FileError, onDisk, type OpenFile, readSteady } from './disk';
import { listBeneath } from './listing';
import { TableCache } from './table-cache';
import { isFileUri, PATHS, toPath, toUri } from './uri';

interface DiskOptions {
  /** The URIs of the workspace's folders. */
  roots: string[];
  /** Whether to refuse every file outside the roots. */
  confined?: boolean;
  /** Refuses every file outside other folders than the roots. */
  fence?: Fence;
  /** Unsaved text by URI, which the host keeps up to date. */
  buffers?: Map<string, string>;
  /** Whether to keep parsed tables for later requests. */
  cache?: boolean;
}

const UNTRUSTED = 'is outside the workspace, which is not trusted. Trust the workspace, or move the file into it.';

function checkSize(size: number, limit: number): void {
  if (size <= limit) return;
  const megabytes = formatNumber(limit % 2 ** 20 === 0 ? limit / 2 ** 20 : limit / 1e6);
  throw new FileError(`is past the limit of ${megabytes} MB for such a file. Make it smaller.`);
}

async function readText(file: OpenFile, limit: number): Promise<string> {
  checkSize(file.size, limit);
  const bytes = new Uint8Array(file.size);
  const count = await file.read(bytes, 0);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes.subarray(0, count));
  } catch {
    throw new FileError('is not UTF-8 text. Save it again with the UTF-8 encoding.');
  }
}

/** The world as readers see it: unsaved buffers first, then the disk. */
export class DiskSources {
  private readonly roots: string[];
  private readonly fence?: Fence;
  private readonly cache?: TableCache;

  constructor(private readonly options: DiskOptions) {
    this.roots = options.roots.filter(isFileUri).map((root) => (root.endsWith('/') ? root : `${root}/`));
    this.fence = options.confined ? { folders: this.roots.map(toPath), clause: UNTRUSTED } : options.fence;
    if (options.cache) this.cache = new TableCache();
  }

  using(compute: Compute): Sources {
    return {
      text: (uri, limit) => this.text(uri, limit),
      table: (uri, request) => this.table(uri, request, compute),
      resolve: (from, path) => PATHS.resolve(isFileUri(from) ? from : this.root(from), path),
      root: (uri) => this.root(uri),
    };
  }

  /** The innermost root that holds the file. One outside them all has its own folder. */
  private root(uri: string): string {
    if (!isFileUri(uri)) return this.roots.at(0) ?? toUri('./');
    return this.rootsAround(toPath(uri)).sort((a, b) => b.length - a.length)[0] ?? uri.replace(/[^/]*$/, '');
  }

  private rootsAround(path: string): string[] {
    return this.roots.filter((root) => PATHS.contains(toPath(root), path));
  }

  private locate(uri: string): string {
    if (!isFileUri(uri)) throw new FileError('is not a file on this disk. Save it first.', true);
    const path = onDisk(() => toPath(uri));
    return this.fence ? confine(path, this.fence) : path;
  }

  private async text(uri: string, limit: number): Promise<TextResult> {
    try {
      if (uri.endsWith('/')) return { text: listBeneath(this.locate(uri)).join('\n') };
      const buffer = this.options.buffers?.get(uri);
      if (buffer === undefined)
        return {
          text: await readSteady(
            () => this.locate(uri),
            (file) => readText(file, limit),
          ),
        };
      checkSize(Buffer.byteLength(buffer), limit);
      return { text: buffer.replace(/^\ufeff/, '') };
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return { fault: `${fileName(uri)} ${error.message}`, ...(error.absent && { absent: true }) };
    }
  }

  private async table(uri: string, request: TableRequest, compute: Compute): Promise<TableResult> {
    const buffer = this.options.buffers?.get(uri);
    if (buffer !== undefined) {
      const bytes = Buffer.from(buffer);
      const file = { ...sourceOf(bytes), stamp: createHash('sha256').update(bytes).digest('hex') };
      // The editor has already decoded it.
      return this.parse(uri, file, { ...request, encoding: undefined }, compute);
    }
    try {
      return await readSteady(
        () => this.locate(uri),
        (file) => this.parse(uri, file, request, compute),
      );
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return { fault: faultIn(uri, error.message), ...(error.absent && { absent: true }) };
    }
  }

  /** A table that changed while it was read is kept under a stamp that the file will never have again. */
  private async parse(uri: string, file: OpenFile, request: TableRequest, compute: Compute): Promise<TableResult> {
    const { stamp } = file;
    const table = stamp && this.cache?.get(uri, stamp, request);
    if (table) return { table };
    const result = await readTable(uri, file, request, compute);
    if (stamp && 'table' in result) this.cache?.set(stamp, request, result.table);
    return result;
  }
}
