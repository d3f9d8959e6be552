import type { Library } from '../values/entry';
import { COLUMN_TRANSFORMERS } from './column-transformer';
import { clone } from './component';
import { ENCODERS } from './encoders';
import { ESTIMATORS, FOREIGN_ESTIMATORS } from './estimators';
import { EXPANSIONS } from './expansions';
import { PIPELINES } from './pipeline';
import { SCALERS } from './scalers';
import { SEARCHES } from './search';
import { TRAIN_TEST_SPLIT } from './split';

export const SKLEARN: Library = {
  ...COLUMN_TRANSFORMERS,
  ...ENCODERS,
  ...ESTIMATORS,
  ...EXPANSIONS,
  ...FOREIGN_ESTIMATORS,
  ...PIPELINES,
  ...SCALERS,
  ...SEARCHES,
  'sklearn.model_selection.train_test_split': TRAIN_TEST_SPLIT,
  'sklearn.base.clone': { parameters: 'estimator', run: (call) => clone(call.value('estimator')) },
  'sklearn.clone': 'sklearn.base.clone',
};
