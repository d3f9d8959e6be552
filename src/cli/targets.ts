import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isLintable } from '../engine/files';
import { Scan } from '../host/scan';
import { toUri } from '../host/uri';
import type { FileReport } from '../protocol/report';
import { lineOf } from '../text/location';
import { suggestion } from './arguments';
import { pathOf } from './paths';
import type { Root } from './root';
import { Refusal } from './status';

export interface Target {
  uri: string;
  /** The user named it; else a scan found it. */
  named: boolean;
}

/** What the paths of a call stand for. */
export interface Selection {
  files: string[];
  /** As absolute paths. */
  folders: string[];
  /** An error for each path that cannot be linted. */
  rejected: FileReport[];
  root?: Root;
}

const TABLE_NAME = /\.(csv|tsv|parquet|xlsx|gz)$/i;

export function whyAbsent(path: string): string {
  const hasFolder = kindOf(dirname(path)) === 'folder';
  return `There is no file or folder ${path}.${hasFolder ? suggestion(basename(path), readdirSync(dirname(path))) : ''}`;
}

function whyNotLintable(path: string): string {
  return TABLE_NAME.test(path)
    ? `${path} is a table. Run "robustlint init ${path}" to write a model config for it, and check that.`
    : `${path} is not a config, script or notebook. Configs are named NAME.model.yaml or NAME.data.yaml (or .yml, .json, .toml).`;
}

export function kindOf(path: string): 'file' | 'folder' | 'absent' {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return 'absent';
  }
}

function rejection(uri: string, message: string): FileReport {
  const place = lineOf(uri, 1);
  return {
    uri,
    recognised: true,
    models: [],
    omissions: [{ place, message }],
    findings: [
      { id: 'path', rule: 'config', severity: 'error', message, place, details: [], related: [], proposals: [] },
    ],
    dependencies: [],
  };
}

/** A bad path among good ones is a finding, so that the rest are still checked. With no good one the call is wrong. */
export function select(paths: readonly string[], root?: Root): Selection {
  const selection: Selection = { files: [], folders: [], rejected: [], root };
  for (const path of paths.length > 0 ? paths : [root?.nearest('.') ?? '.']) {
    root?.admit(path);
    const [kind, uri] = [kindOf(path), toUri(resolve(path))];
    if (kind === 'folder') selection.folders.push(resolve(path));
    else if (kind === 'file' && isLintable(uri)) selection.files.push(uri);
    else selection.rejected.push(rejection(uri, kind === 'absent' ? whyAbsent(path) : whyNotLintable(path)));
  }
  if (selection.files.length + selection.folders.length > 0) return selection;
  throw new Refusal(selection.rejected.map(({ findings }) => findings[0].message).join(' '));
}

export function scanOf(folder: string, root?: Root): Scan {
  return new Scan(folder, root && ((above) => root.holds(above)));
}

/** The URIs of the files under these folders that could be ours, by their names. */
export function scan(folders: readonly string[], root?: Root): string[] {
  return folders
    .flatMap((folder) => scanOf(folder, root).paths())
    .filter((path) => kindOf(path) === 'file')
    .map(toUri);
}

/** Each file once, in the order of their paths, whatever the order of the arguments. */
export function findTargets({ files, folders, root }: Selection): Target[] {
  const found = scan(folders, root);
  const named = new Set(files);
  return [...new Set([...files, ...found])]
    .map((uri) => ({ uri, path: pathOf(uri) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map(({ uri }) => ({ uri, named: named.has(uri) }));
}
