import { expect } from 'vitest';
import { readConfig } from '../../src/config/read';
import { DiskSources } from '../../src/host/disk-sources';
import { toUri } from '../../src/host/uri';
import { serialCompute } from '../../src/parallel/compute';
import type { Sources } from '../../src/spec/reading';
import type { Location } from '../../src/text/location';

export const TABLE = `y,a,b,c,kind,flag
1,1,10,0.5,v,0
3,2,30,0.1,u,1
2,3,20,0.9,w,0
5,4,50,0.3,u,1
4,5,40,0.2,v,1
7,6,60,0.8,w,0
`;

export const HEAD = 'robustlint: 1\ndata: { path: t.csv, target: y }\n';

/** Files that exist only as unsaved buffers, with TABLE as t.csv. The first one given is the one that is read. */
export class Folder {
  readonly buffers = new Map<string, string>();
  readonly sources: Sources;
  readonly main: string;
  private readonly root = toUri('/no-such-folder/project/');

  constructor(files: Record<string, string>) {
    for (const [name, text] of Object.entries({ 't.csv': TABLE, ...files })) this.buffers.set(this.uri(name), text);
    this.main = this.uri(Object.keys(files)[0]);
    this.sources = new DiskSources({ roots: [this.root], buffers: this.buffers }).using(serialCompute());
  }

  uri(name: string): string {
    return toUri(`/no-such-folder/project/${name}`);
  }

  text(name: string): string {
    return this.buffers.get(this.uri(name)) ?? '';
  }

  /** The text at a location, after the file's name where that is not the main one. */
  marked(location: Location | undefined): string | undefined {
    if (!location) return undefined;
    const text = this.buffers.get(location.uri)?.slice(location.start, location.end);
    return location.uri === this.main ? text : `${location.uri.slice(this.root.length)}: ${text}`;
  }

  read(named = true) {
    return readConfig(this.main, this.sources, { named });
  }

  async model() {
    const { models, problems } = await this.read();
    expect(problems).toEqual([]);
    return models[0];
  }

  async problems() {
    const { models, problems } = await this.read();
    expect(models).toEqual([]);
    return problems.map(({ rule, location, message }) => [rule, this.marked(location), message]);
  }
}

export function yaml(text: string, others: Record<string, string> = {}): Folder {
  return new Folder({ 'm.model.yaml': text, ...others });
}

export async function specOf(text: string, others: Record<string, string> = {}) {
  return (await yaml(text, others).model()).spec;
}
