import { join } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { readText } from '../../core/files.ts';
import { CrewError } from '../../protocol/errors.ts';

const paths = z.optional(z.array(z.string()));
const schema = z.looseObject({
  policyPaths: paths,
  ui: z.optional(z.looseObject({})),
  hooksConfig: z.optional(z.looseObject({ enabled: z.optional(z.boolean()) })),
  context: z.optional(z.looseObject({ fileFiltering: z.optional(z.looseObject({ customIgnoreFilePaths: paths })) })),
});
export type GeminiSettings = z.infer<typeof schema>;

/** The person's own settings. Throws when crew cannot work with them. */
export function readGeminiSettings(personal: string): GeminiSettings {
  const path = join(personal, '.gemini', 'settings.json');
  const errors: ParseError[] = [];
  const { data } = schema.safeParse(parse(readText(path) ?? '{}', errors));
  if (!data || errors.length > 0) throw new CrewError(`${path} is malformed. Run gemini to see where.`);
  if (data.hooksConfig?.enabled === false)
    throw new CrewError(
      `crew needs Gemini CLI's hooks for receipts and roles. Turn on hooksConfig.enabled in ${path}.`,
    );
  return data;
}

/** The same, for a member. `ignoreFile` is a path from its folder. */
export function memberSettings(own: GeminiSettings, ignoreFile: string): GeminiSettings {
  const filtering = own.context?.fileFiltering;
  const customIgnoreFilePaths = [ignoreFile, ...(filtering?.customIgnoreFilePaths ?? [])];
  return {
    ...own,
    // crew reads the state from the title.
    ui: { ...own.ui, hideWindowTitle: false, dynamicWindowTitle: true },
    context: { ...own.context, fileFiltering: { ...filtering, customIgnoreFilePaths } },
  };
}
