export const CONFIG_GLOB = '**/*.{model,data}.{yaml,yml,json,toml}';

export function isModelConfig(uri: string): boolean {
  return /\.model\.(ya?ml|json|toml)$/i.test(uri);
}

export function isDataConfig(uri: string): boolean {
  return /\.data\.(ya?ml|json|toml)$/i.test(uri);
}

export function isProjectFile(uri: string): boolean {
  return uri.endsWith('/pyproject.toml');
}

export type Format = 'yaml' | 'json' | 'toml';

/** Undefined for a file in none of the config formats. */
export function formatOf(uri: string): Format | undefined {
  if (/\.ya?ml$/i.test(uri)) return 'yaml';
  if (/\.jsonc?$/i.test(uri)) return 'json';
  return /\.toml$/i.test(uri) ? 'toml' : undefined;
}
