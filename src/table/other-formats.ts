/* eslint-disable no-control-regex -- the patterns are for binary files */
import { type ByteSource, gunzippedStart, isGzip } from './bytes';
import { TableError } from './fault';

const START_BYTES = 4096;

const withPandas = (reader: string) => `Save it as one, such as with pandas.${reader}(…).to_parquet(…).`;

/** Files that people take for tables, by their first bytes. */
const FORMATS: { name: string; start: RegExp; cure?: string }[] = [
  { name: 'an Excel workbook in the old .xls format, or with a password', start: /^\xd0\xcf\x11\xe0/ },
  { name: 'a Git LFS pointer, whose content "git lfs pull" fetches', start: /^version https:\/\/git-lfs/ },
  { name: 'a Stata file', start: /^(<stata_dta>|[f-s][\0-\x02]\x01\0)/, cure: withPandas('read_stata') },
  { name: 'a SAS file', start: /^(\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB)/, cure: withPandas('read_sas') },
  { name: 'an SPSS file', start: /^\$FL[23]@\(#\)/, cure: withPandas('read_spss') },
  { name: 'a Feather or Arrow file', start: /^(ARROW1\0|FEA1\0)/, cure: withPandas('read_feather') },
  { name: 'a Python pickle', start: /^\x80[\x02-\x05]/, cure: withPandas('read_pickle') },
  { name: 'an R data file', start: /^(RDX\d\n)?X\n\0\0\0/, cure: 'Save it as one, such as with write.csv.' },
  { name: 'an HDF5 file', start: /^\x89HDF/, cure: withPandas('read_hdf') },
  { name: 'a NumPy array', start: /^\x93NUMPY/ },
  { name: 'an SQLite database', start: /^SQLite format 3\0/ },
  {
    name: 'a JSON file',
    // One line of JSON may also be a title above delimited text.
    start: /^(\xef\xbb\xbf)?(?!.*[\]}]\r?\n\s*[^\s[\]{},])\s*(\[\s*[[{]|\{\s*")/,
    cure: withPandas('read_json'),
  },
];

export async function refuseOtherFormats(source: ByteSource): Promise<void> {
  const stored = Buffer.alloc(Math.min(source.size, START_BYTES));
  await source.read(stored, 0);
  const plain = (await isGzip(source)) ? await gunzippedStart(stored) : stored;
  const text = plain?.toString('latin1', 0, START_BYTES) ?? '';
  const format = FORMATS.find(({ start }) => start.test(text));
  if (!format) return;
  throw new TableError(
    `is ${format.name}. A table must be delimited text, Parquet or .xlsx. ${format.cure ?? ''}`.trim(),
  );
}
