/** How a pipeline's work may be divided among workers. */

import { getStageSpec } from './catalogue.js'
import { refuseUnknown } from './errors.js'
import { isRow } from './inputs.js'
import type { Row, Source } from './row.js'
import type { Fault, TaskStage, Visit } from './worker/protocol.js'

/** The most requests that a stage has under way at once; 0 if it makes none. */
export function concurrencyOf({ type, options, user }: TaskStage): number {
  const param = getStageSpec(type)?.params.find(({ name }) => name === 'maxConcurrency')
  const limit = Number(options?.maxConcurrency ?? param?.default.typescript)
  return !user && limit > 0 ? limit : 0
}

export class Plan {
  readonly stages: TaskStage[]
  /** The position of the first stage that runs. */
  readonly first: number
  /** Whether that stage turns a file into pages. */
  readonly opensFiles: boolean
  /** The position of the first stage that must see all of a file's pages; -1 if none must. */
  readonly firstWhole: number
  readonly pageCol: string
  readonly #pathCol: string
  readonly #scopes: Set<string>

  /** `switches` turns stages on or off, by id or else by name. */
  constructor(
    stages: TaskStage[],
    readonly ids: string[],
    switches: Record<string, boolean>,
  ) {
    refuseUnknown(switches, [...new Set([...ids, ...stages.map(({ type }) => type)])], 'stage')
    const switched = new Map(Object.entries(switches))
    this.stages = stages.map((stage, i) => ({
      ...stage,
      enabled: switched.get(ids[i] as string) ?? switched.get(stage.type) ?? stage.enabled ?? true,
    }))
    this.first = this.stages.findIndex(({ enabled }) => enabled)

    const specs = stages.map(({ type, user }) => (user ? undefined : getStageSpec(type)))
    const scopes = this.stages.map(({ enabled, barrier }, i) =>
      !enabled ? 'row' : barrier ? 'run' : (specs[i]?.scope ?? 'row'),
    )
    this.#scopes = new Set(scopes)
    this.firstWhole = scopes.findIndex((scope) => scope === 'file' || scope === 'run')
    this.opensFiles = (specs[this.first]?.paged ?? false) && this.firstWhole !== this.first
    this.pageCol = String(stages[this.first]?.options?.pageCol ?? 'page')
    this.#pathCol = String(stages[this.first]?.options?.pathCol ?? 'path')
  }

  get enabledIds(): string[] {
    return this.ids.filter((_, i) => this.stages[i]?.enabled)
  }

  get disabledIds(): string[] {
    return this.ids.filter((_, i) => !this.stages[i]?.enabled)
  }

  pathOf(row: Row | undefined): string {
    const path = row?.[this.#pathCol]
    return typeof path === 'string' && path !== '' ? path : 'memory'
  }

  /** Whether a stage may need to see two neighbouring inputs at once. */
  together(one: Source, next: Source): boolean {
    if (this.#scopes.has('run')) return true
    if (!this.#scopes.has('file') && !this.#scopes.has('page')) return false
    return isRow(one) && isRow(next) && this.pathOf(one) === this.pathOf(next)
  }

  /**
   * Where to fail, after a worker was lost: in the stage that it was in; failing that, at the start
   * of that page; and then at the start of the file. Nothing if all that has been `tried`.
   */
  blame(
    last: Visit | undefined,
    row: Row | undefined,
    tried: Fault[],
  ): Omit<Fault, 'message'> | undefined {
    const place = { path: last?.path ?? this.pathOf(row), page: last?.page ?? null }
    return [
      { ...place, stage: last?.phase === 'start' ? this.ids.indexOf(last.stage) : this.first },
      { ...place, stage: this.first },
      { ...place, stage: this.first, page: null },
    ].find(({ stage, path, page }) =>
      tried.every((it) => it.stage !== stage || it.path !== path || it.page !== page),
    )
  }
}
