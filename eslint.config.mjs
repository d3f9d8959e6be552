import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder of src/ imports only the folders before it. */
const CORE = [
  'text',
  'protocol',
  'parallel',
  'linalg',
  'table',
  'spec',
  'model',
  'analysis',
  'config',
  'python',
  'recording',
  'rules',
  'engine',
];
const LAYERS = [...CORE, 'host', 'worker', 'cli', 'extension'];

const NETWORK = {
  regex: '^(node:)?(http|https|http2|net|tls|dgram|dns)$',
  message: 'robustlint never uses the network.',
};
const DISK = { regex: '^((node:)?(fs|child_process)(/.*)?|chokidar)$', message: 'Only the hosts touch the disk.' };
const EDITOR = { regex: '^vscode$', message: 'Only extension/ imports vscode.' };

function layer(folder, index) {
  const later = LAYERS.slice(index + 1);
  const patterns = [NETWORK];
  if (CORE.includes(folder)) patterns.push(DISK);
  if (later.length > 0) {
    const message = `${folder}/ imports only the folders before it; see docs/architecture.md.`;
    patterns.push(EDITOR, { regex: `^(\\.\\./)+(${later.join('|')})(/|$)`, message });
  }
  return { files: [`src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  globalIgnores(['dist/', 'test/fixtures/', 'bench/.work/']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{src,webview}/**/*.ts'],
    ignores: ['src/linalg/assembly/*'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  { files: ['{test,bench}/**/*.ts', 'src/linalg/assembly/*.ts'], extends: [typescript.configs.recommended] },
  { files: ['test/**'], languageOptions: { globals: globals.browser } },
  LAYERS.map(layer),
  {
    files: ['webview/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/src/(?!protocol/)', message: 'The dashboard imports only protocol/.' }] },
      ],
    },
  },
);
