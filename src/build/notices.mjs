import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const RULER = '='.repeat(80);

/** Its standard library is compiled into the kernels, where esbuild cannot see it. */
const COMPILED_IN = ['node_modules/assemblyscript'];

function bundledPackages(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs)),
  );
  const used = inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0);
  return [...new Set(used.flatMap(([path]) => PACKAGE_FOLDER.exec(path) ?? []))];
}

function mitTerms() {
  const ours = readFileSync('LICENSE', 'utf8');
  return ours.slice(ours.indexOf('Permission is')).trim();
}

function notice(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim());
  if (texts.length === 0) {
    if (license !== 'MIT') throw new Error(`${name} is bundled, but holds no licence text for the notices.`);
    const by = author ? `, and ${author.name ?? author} as its author` : '';
    texts.push(`This package holds no licence file. Its manifest names the MIT licence${by}.`, mitTerms());
  }
  return `${RULER}\n${name} ${version}${license ? ` (${license})` : ''}\n${RULER}\n\n${texts.join('\n\n')}\n`;
}

/** Writes the licence of each package that has code in the bundles. */
export function writeNotices(metafiles, outdir) {
  const notices = new Set([...bundledPackages(metafiles), ...COMPILED_IN].map(notice).sort());
  const preface = 'robustlint includes code from the packages below, each under its own licence.\n';
  writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), [preface, ...notices].join('\n'));
}
