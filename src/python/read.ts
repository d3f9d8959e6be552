import { readProjectSettings } from '../config/project';
import { emptyReading, type Reading, type Sources } from '../spec/reading';

const SCRIPT_LIMIT = 2 ** 20;
export const NOTEBOOK_LIMIT = 50 * 2 ** 20;

/** A file that imports only pandas or NumPy may still fit an estimator from a module beside it. */
function mayFit(text: string): boolean {
  const imports = (packages: string) =>
    new RegExp(String.raw`(import|from)[ \t][\w ,.]{0,200}?\b(${packages})\b`).test(text);
  return imports('sklearn|statsmodels') || (imports('pandas|numpy') && /polyfit|linregress|\.fit\b/.test(text));
}

/** Reads the models of a script or notebook. The evaluator is loaded only for a file that may have one. */
export async function readPython(uri: string, sources: Sources, checkpoint?: () => Promise<void>): Promise<Reading> {
  const source = await sources.text(uri, /\.ipynb$/i.test(uri) ? NOTEBOOK_LIMIT : SCRIPT_LIMIT);
  if ('text' in source && !mayFit(source.text)) return emptyReading();
  const settings = await readProjectSettings(uri, sources);
  if (settings.excluded) return emptyReading();
  const reading = { ...emptyReading(), recognised: true, rules: settings.rules, problems: settings.problems };
  if (settings.problems.length > 0) return reading;
  if ('fault' in source) {
    // It may fit a model, so it must not pass unseen.
    const location = { uri, start: 0, end: 0 };
    return { ...reading, problems: [{ rule: 'not-analysed', message: source.fault, location }] };
  }
  const { readModels } = await import('./models');
  return { ...reading, ...(await readModels({ uri, text: source.text, sources, checkpoint }, settings)) };
}
