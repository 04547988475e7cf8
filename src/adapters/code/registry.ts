import type { CodeIdentity, ComponentModule } from '../../core/contracts/component.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { own } from '../../core/values/json.ts';
import type { LoadedSpecs } from '../specs/loaded-specs.ts';
import { checkComponentExports } from './check-exports.ts';
import { loadModule } from './load-module.ts';
import { HEDDLE, loadPacks, type PackCode } from './load-packs.ts';

interface LoadedComponent {
  module: ComponentModule;
  identity: CodeIdentity;
  /** Its `compute.ts`. Left out for a built-in component. */
  file?: string;
}

/** The code behind a fabric's Markdown. */
export interface CodeRegistry extends PackCode {
  /** Loads a skill's code on first use. */
  component(name: string): Promise<LoadedComponent>;
}

type Locations = Pick<LoadedSpecs, 'packs' | 'skillLocations'>;

export async function loadCode(specs: Locations, { cacheDir }: { cacheDir: string }): Promise<CodeRegistry> {
  const components = new Map<string, Promise<LoadedComponent>>();
  return {
    ...(await loadPacks(specs.packs, cacheDir)),
    component(name) {
      const component = components.get(name) ?? loadComponent(name, specs, cacheDir);
      components.set(name, component);
      return component;
    },
  };
}

async function loadComponent(name: string, specs: Locations, cacheDir: string): Promise<LoadedComponent> {
  const location = own(specs.skillLocations, name);
  if (!location) {
    const hint = suggest(name, Object.keys(specs.skillLocations));
    throw FabricError.of('spec', {
      type: 'unknown_component',
      msg: `There is no component "${name}".`,
      hint,
    });
  }
  const { file, module, pack } = location;
  if (!module) {
    const hint = 'Put a compute.ts beside its SKILL.md.';
    throw FabricError.of('spec', {
      type: 'missing_code',
      msg: `"${name}" has no code.`,
      hint,
      file,
      line: 1,
    });
  }
  const loaded = await loadModule(module, cacheDir);
  const problems = [...checkComponentExports(loaded.exports)].map((detail) => ({
    ...detail,
    file: module,
    line: 1,
  }));
  if (problems.length > 0) throw new FabricError('spec', `The code of "${name}" can't be used.`, problems);
  const origin = loaded.builtIn ? HEDDLE : { package: pack?.package ?? name, version: pack?.version ?? null };
  return {
    module: loaded.trace(loaded.exports) as unknown as ComponentModule,
    identity: { hash: await loaded.hash(), ...origin },
    ...(!loaded.builtIn && { file: module }),
  };
}
