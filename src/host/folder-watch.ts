// One watch for each folder in the process. chokidar shares its own by path, so a second would keep a stale one alive.
import { basename, relative } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';

export interface FolderListener {
  /** An entry of the folder came, went or changed. Without a name, it may be any. */
  hear(folder: string, name: string | undefined): void;
  fail?(folder: string, code: string): void;
}

interface Watch {
  /** A watch follows its folder when that is renamed, so the path alone does not say whether it still serves. */
  identity?: string;
  watcher?: FSWatcher;
  listeners: Set<FolderListener>;
}

const watches = new Map<string, Watch>();

/** Watches a folder without its subfolders. Once the watch is in force, the listeners hear that anything may have changed. */
export function listen(folder: string, identity: string, listener: FolderListener): void {
  const own = watches.get(folder) ?? { listeners: new Set() };
  watches.set(folder, own);
  own.listeners.add(listener);
  if (own.identity === identity) return;
  stop(own);
  const tell = (name?: string): void => own.listeners.forEach((each) => each.hear(folder, name));
  // Raw events come for every entry of the folder, so chokidar need not keep track of any.
  const ignored = (path: string): boolean => relative(folder, path) !== '';
  own.identity = identity;
  own.watcher = watch(folder, { depth: 0, ignoreInitial: true, atomic: false, ignored })
    .on('ready', tell)
    .on('raw', (_, name: string | null) => {
      // This is how a folder tells of its own end. A new one may get the same identity, and needs a new watch.
      const mayBeGone = !name || basename(name) === basename(folder);
      if (mayBeGone) stop(own);
      tell(mayBeGone ? undefined : basename(name));
    })
    .on('error', (error) => {
      for (const each of own.listeners) each.fail?.(folder, (error as NodeJS.ErrnoException).code ?? 'unknown');
    });
}

export function stopListening(folder: string, listener: FolderListener): void {
  const own = watches.get(folder);
  if (!own?.listeners.delete(listener) || own.listeners.size > 0) return;
  stop(own);
  watches.delete(folder);
}

function stop(own: Watch): void {
  void own.watcher?.close();
  own.identity = own.watcher = undefined;
}
