import { BlobStore } from '../../adapters/store/blobs.ts';
import type { Ticket } from '../../adapters/store/served-runs.ts';
import type { Plan } from '../../core/contracts/plan.ts';
import type { RunResult, RunTarget } from '../../core/contracts/run.ts';
import { FabricError } from '../../core/errors/fabric-error.ts';
import { suggest } from '../../core/errors/suggest.ts';
import { own } from '../../core/values/json.ts';
import type { Input } from '../../fabric/inputs.ts';
import { cappedBy, type Hosting, type ResumeOptions, type RunOptions } from '../../fabric/run-options.ts';
import { startRun } from '../../fabric/start-run.ts';
import { rootTarget, targetOf } from '../../fabric/targets.ts';
import type { Workspace } from '../../fabric/workspace.ts';
import type { Offer } from '../offers.ts';
import { offeredCode } from './offered-code.ts';
import { notOffered } from './refusals.ts';
import type { ServedRequest, ServiceOptions } from './service.ts';

export type RunTicket = Ticket<ServedRequest>;

type Controls = Pick<RunOptions, 'signal' | 'onEvent'>;

/** Turns tickets into runs. A target's name is only ever looked up, so it cannot name a file. */
export class Launcher {
  constructor(
    private readonly workspace: Workspace,
    private readonly options: Pick<ServiceOptions, 'offers'>,
  ) {}

  /** Refuses whatever `launch` would, by going the same way as far as the last check. */
  async check(ticket: RunTicket): Promise<void> {
    const passed = new Error('The request passed.');
    const onChecked = (): never => {
      throw passed;
    };
    await this.#start(ticket, {}, { onChecked }).catch((error: unknown) => {
      if (error !== passed) throw error;
    });
  }

  launch(ticket: RunTicket, controls: Controls): Promise<RunResult> {
    return this.#start(ticket, controls, {});
  }

  /** What going on with a run needs of its program. It refuses one that is not on offer now. */
  codeFor(asked: ServedRequest['target'], recorded: RunTarget | undefined): ResumeOptions {
    const name = typeof asked === 'string' ? asked : undefined;
    if (recorded?.kind === 'tree') return offeredCode(this.workspace, this.options.offers, recorded, name);
    if (!recorded && name !== undefined && !this.#offered(name) && !this.#isKnown(name))
      throw notOffered(name);
    return {};
  }

  async #start(ticket: RunTicket, controls: Controls, hooks: Partial<Hosting>): Promise<RunResult> {
    const { workspace } = this;
    const { question = '', target, params, payload, conversation, tenant, budget, as_of } = ticket.request;
    const hosting = { runId: ticket.run_id, stored: ticket.inputs, ...hooks };
    const options = {
      ...controls,
      conversation,
      tenant,
      hosting,
      asOf: as_of,
      // The fabric's budget may have been lowered since the request was queued.
      budget: cappedBy(workspace.specs.spec.budget, budget),
    };
    if (target === undefined) return startRun(workspace, rootTarget(workspace), question, options);
    const offer = this.#offered(target);
    if (offer) {
      // A document looks at its inputs, since some of them go into its prompts.
      const isDocument = offer.program === undefined || offer.program.origin !== undefined;
      const inputs = isDocument && { inputs: this.#bytesOf(ticket), hosting: { ...hosting, stored: [] } };
      return offer.start(workspace, { ...options, ...inputs, params, payload, instruction: question });
    }
    if (typeof target === 'string') this.#requireKnown(target);
    if (payload !== undefined) {
      const msg = 'Only a workflow takes a payload.';
      throw FabricError.of('usage', { loc: ['payload'], type: 'extra_forbidden', msg });
    }
    const found = await targetOf(workspace, target as string | Plan, params ?? {});
    return startRun(workspace, found, question, options);
  }

  #offered(target: ServedRequest['target']): Offer | undefined {
    return typeof target === 'string' ? this.options.offers?.get(target) : undefined;
  }

  #isKnown(name: string): boolean {
    const { spec, brokenSkills, brokenAgents } = this.workspace.specs;
    const known: Readonly<Record<string, unknown>>[] = [spec.skills, spec.agents, brokenSkills, brokenAgents];
    return known.some((some) => own(some, name));
  }

  #requireKnown(name: string): void {
    if (this.#isKnown(name)) return;
    const { spec } = this.workspace.specs;
    const names = [
      ...Object.keys({ ...spec.skills, ...spec.agents }),
      ...(this.options.offers?.keys() ?? []),
    ];
    throw FabricError.of('usage', {
      loc: ['target'],
      type: 'unknown_component',
      msg: `There is no skill, agent or offered program ${JSON.stringify(name)}.`,
      hint: /[./\\]/.test(name) ? 'A target is a name or a plan, and never a path.' : suggest(name, names),
    });
  }

  #bytesOf({ inputs }: RunTicket): Map<string, Input> {
    const blobs = new BlobStore(this.workspace.home);
    return new Map(
      inputs.map(({ name, file, hash, options }) => [name, { bytes: blobs.get(hash), name: file, options }]),
    );
  }
}
