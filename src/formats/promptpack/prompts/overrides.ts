import { own } from '../../../core/values/json.ts';
import type { FormatHost } from '../../format.ts';
import type { ModelParameters, Pack } from '../schema.ts';
import { compileTemplate, type Template } from './template.ts';

/** A prompt's template and parameters, with its override for the alias that will answer it. */
export function forModel(
  { pack, host }: { pack: Pack; host: FormatHost },
  key: string,
): Template & { parameters: ModelParameters } {
  const prompt = pack.prompts[key]!;
  const alias = host.spec.llm.interpreter_model;
  const override = own(prompt.model_overrides, alias) ?? {};
  const { system_template_prefix: prefix = '', system_template_suffix: suffix = '' } = override;
  const source = prefix + (override.system_template ?? prompt.system_template) + suffix;
  const at = source === prompt.system_template ? ['system_template'] : ['model_overrides', alias];
  return {
    ...compileTemplate(pack, prompt, source, ['prompts', key, ...at]),
    parameters: { ...prompt.parameters, ...override.parameters },
  };
}
