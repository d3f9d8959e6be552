// What was written against a release, and stored with it, keeps working.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { RULE_NAMES } from '../../src/protocol/rule';
import { expectNear } from '../model/support';
import { FIXTURES } from '../support/workspace';
import { project } from './support/project';

const RELEASED = join(FIXTURES, 'released');

function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (value === null || typeof value !== 'object') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${path}.${key}`));
}

describe.each(readdirSync(RELEASED))('the %s release', (release) => {
  const promised = JSON.parse(readFileSync(join(RELEASED, release, 'promised.json'), 'utf8'));
  function stored() {
    const folder = project();
    cpSync(join(RELEASED, release, 'project'), folder.folder, { recursive: true });
    cpSync(join(FIXTURES, 'reference/data'), folder.path('data'), { recursive: true });
    return folder;
  }

  test('its configs give the same models, exit status and JSON fields', () => {
    const { status, ...result } = stored().json();
    expect(status).toBe(promised.status);
    expect(result.models.map(({ file }) => file)).toEqual(promised.models.map(({ file }) => file));
    promised.models.forEach(({ file, ...figures }, m) => {
      for (const [key, value] of Object.entries(figures))
        expectNear(result.models[m][key], value, 1e-6, `${file} ${key}`);
    });
    expect(fieldsOf(result)).toEqual(expect.arrayContaining(promised.fields));
  });

  test('its baseline still holds back its warnings', () => {
    expect(stored().check('--baseline', 'baseline.json')).toMatchObject({ status: 0, stderr: '' });
  });

  test('its flags, rules, commands and settings are still there', () => {
    const { commands, configuration } = manifest.contributes;
    for (const [command, flags] of Object.entries(promised.flags))
      expect(
        project()
          .run([command, '--help'])
          .stdout.match(/--[a-z-]+/g),
      ).toEqual(expect.arrayContaining(flags));
    expect(RULE_NAMES).toEqual(expect.arrayContaining(promised.rules));
    expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining(promised.commands));
    expect(Object.keys(configuration.properties)).toEqual(expect.arrayContaining(promised.settings));
  });
});
