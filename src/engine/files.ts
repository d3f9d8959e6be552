import { isDataConfig, isModelConfig } from '../config/names';

export function isPython(uri: string): boolean {
  return /\.(py|ipynb)$/i.test(uri);
}

/** Whether a file may be ours, going by its name alone. */
export function isLintable(uri: string): boolean {
  return isModelConfig(uri) || isDataConfig(uri) || isPython(uri);
}
