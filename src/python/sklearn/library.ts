import type { Library } from '../values/entry';
import { SPLITTERS } from './choice/folds';
import { COLUMN_TRANSFORMERS } from './column-transformer';
import { clone } from './component';
import { CONFIG } from './config';
import { VECTORIZERS } from './dict-vectorizer';
import { DISCRETIZERS } from './discretizer';
import { ENCODERS } from './encoders';
import { ESTIMATORS } from './estimators';
import { EXPANSIONS } from './expansions';
import { FOREIGN_ESTIMATORS } from './foreign';
import { DECOMPOSITIONS } from './pca';
import { PIPELINES } from './pipeline';
import { POWER_TRANSFORMS } from './power';
import { SCALERS } from './scalers';
import { SEARCHES } from './search';
import { SPLITS } from './split';
import { TRANSFORMED_TARGETS } from './transformed-target';

export const SKLEARN: Library = {
  ...COLUMN_TRANSFORMERS,
  ...CONFIG,
  ...DECOMPOSITIONS,
  ...DISCRETIZERS,
  ...ENCODERS,
  ...ESTIMATORS,
  ...EXPANSIONS,
  ...FOREIGN_ESTIMATORS,
  ...PIPELINES,
  ...POWER_TRANSFORMS,
  ...SCALERS,
  ...SEARCHES,
  ...SPLITS,
  ...SPLITTERS,
  ...TRANSFORMED_TARGETS,
  ...VECTORIZERS,
  'sklearn.base.clone': { parameters: 'estimator', run: (call) => clone(call.value('estimator')) },
  'sklearn.clone': 'sklearn.base.clone',
};
