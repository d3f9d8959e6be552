import type { Sources } from '../../spec/reading';
import type { Result } from '../result';
import type { CheckSettings } from '../settings';

export async function render(result: Result, settings: CheckSettings, sources: Sources): Promise<string> {
  switch (settings.format) {
    case 'text':
      return (await import('./text')).asText(result, settings, sources);
    case 'json':
      return (await import('./json')).asJson(result, settings);
    case 'sarif':
      return (await import('./sarif')).asSarif(result, settings, sources);
    case 'junit':
      return (await import('./junit')).asJunit(result, settings);
    case 'github':
      return (await import('./github')).asAnnotations(result, settings, sources);
  }
}
