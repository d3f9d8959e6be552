import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

interface Installation {
  entry: string;
  extensions: string;
}

export function serverArguments({ entry, extensions }: Installation, home: string): string[] {
  return [entry, '--user-data-dir', join(home, 'data'), '--extensions-dir', extensions, '--disable-telemetry'];
}

export function serverEnvironment(home: string): NodeJS.ProcessEnv {
  // Inside another editor's terminal, these would send our commands to that editor.
  const own = Object.entries(process.env).filter(([name]) => !/^(VSCODE_|CODE_SERVER_|PORT$)/.test(name));
  const folders = ['CONFIG', 'DATA', 'CACHE', 'STATE'].map((kind) => [`XDG_${kind}_HOME`, join(home, kind)]);
  return Object.fromEntries([...own, ...folders, ['EXTENSIONS_GALLERY', '{}']]);
}

/** Starts code-server on a free loopback port. `stop` ends it with all that it started. */
export async function startServer(installation: Installation, home: string, asksForTrust: boolean) {
  const flags = [
    ...['--bind-addr', '127.0.0.1:0', '--auth', 'none'],
    ...['--disable-update-check', '--disable-getting-started-override', '--disable-proxy'],
    ...(asksForTrust ? [] : ['--disable-workspace-trust']),
  ];
  const server = spawn(process.execPath, [...serverArguments(installation, home), ...flags], {
    env: serverEnvironment(home),
    detached: true,
  });
  const exited = once(server, 'exit');
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  // In a process group of its own, it would outlive an interrupted run.
  const endings = ['exit', 'SIGINT', 'SIGTERM'];
  for (const ending of endings) process.once(ending, kill);

  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    const read = (chunk: Buffer) => {
      output += chunk;
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output);
      if (address) resolve(address[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server ended before it listened:\n${output}`)), reject);
  });
  return {
    url,
    pid: server.pid,
    async stop() {
      for (const ending of endings) process.off(ending, kill);
      kill();
      await exited;
    },
  };
}
