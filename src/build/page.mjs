import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const RELATIVE_LINK = /(!?)\[([^\]]*)\]\((?!\w+:|#)([^)#]+)[^)]*\)/g;

/**
 * The README for an extension's page, which has no files beside it: its pictures are embedded, and a link to a file
 * becomes that file's path.
 */
export function selfContained(readme, folder) {
  const page = readme.replace(RELATIVE_LINK, (_, isPicture, text, path) =>
    isPicture
      ? `![${text}](data:image/png;base64,${readFileSync(join(folder, path), 'base64')})`
      : `${text} (\`${path}\`)`,
  );
  return `${page}\nThe files that this page names are in the folder where the extension is installed.\n`;
}
