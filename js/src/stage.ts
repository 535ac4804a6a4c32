import { getStageSpec } from './catalogue.js'
import { messageOf, OctavoError } from './errors.js'
import { exceptionOf, type Row } from './row.js'
import type { TaskStage, UserOutput } from './worker/protocol.js'

/** The parameters that every stage has. */
export interface BaseStageParams {
  /** The column to read. */
  inputCol?: string
  /** The columns to read, for a stage that reads several. */
  inputCols?: string[]
  /** The column to write. */
  outputCol?: string
  pathCol?: string
  pageCol?: string
  /** Whether the input column stays. */
  keepInputData?: boolean
  /** Stop the run at the first failure, rather than record it in `exception`. */
  propagateError?: boolean
}

export interface StageContext {
  /** Aborted when the run ends early. */
  signal: AbortSignal
}

/** A stage of the core. Its options are checked when its pipeline is run, before the first page. */
export class BuiltInStage<P extends object = object> {
  /** Those that were given. A secret is not enumerable, so that no log or JSON shows it. */
  readonly params: P
  #foreign = false

  constructor(
    readonly name: string,
    params: P,
  ) {
    this.params = { ...params }
    for (const param of getStageSpec(name)?.params ?? []) {
      if (param.secret && param.name in params) {
        Object.defineProperty(this.params, param.name, { enumerable: false })
      }
    }
  }

  /** @internal Marks a stage as read from data, which anyone may have written. */
  static foreign(stage: BuiltInStage): BuiltInStage {
    stage.#foreign = true
    return stage
  }

  /** @internal */
  static task(stage: BuiltInStage): TaskStage {
    const { name: type, params } = stage
    const options = Object.fromEntries(
      Object.getOwnPropertyNames(params).map((name) => [name, Reflect.get(params, name)]),
    )
    return stage.#foreign ? { type, options } : { type, options, constructed: true }
  }
}

/**
 * The base of a stage that is written in TypeScript. It runs on the caller's thread, one row at a
 * time, and overrides `apply` or `expand`.
 */
export abstract class Stage<P extends BaseStageParams = BaseStageParams> {
  readonly name: string = this.constructor.name
  /** The columns beside `outputCol` that `expand` writes, if a later stage is to read them. */
  readonly extraCols: readonly string[] = []
  #ready: Promise<void> | undefined

  constructor(readonly params: P) {}

  /** Called once, before the first row. */
  async init(): Promise<void> {}
  /** Called by `Pipeline.dispose`. */
  async dispose(): Promise<void> {}

  /** The value of `outputCol`. `input` is that of `inputCol`, or of the first of `inputCols`. */
  protected apply(_input: unknown, _row: Row, _context: StageContext): unknown {
    throw new OctavoError('The stage overrides neither `apply` nor `expand`.')
  }

  /** The rows that take this one's place, or null to leave it to `apply`. */
  protected expand(
    _input: unknown,
    _row: Row,
    _context: StageContext,
  ): Row[] | null | Promise<Row[] | null> {
    return null
  }

  /** The value of `outputCol` when the stage, or one of its inputs, has failed. */
  protected onError(message: string, row: Row): unknown {
    return { path: row[this.params.pathCol ?? 'path'] ?? 'memory', exception: message }
  }

  /** @internal */
  static async visit(stage: Stage, row: Row, context: StageContext): Promise<UserOutput[]> {
    const { inputCol = '', inputCols = [inputCol], outputCol = '', propagateError } = stage.params
    const inputs = inputCols.map((column) => valueAt(row, column))
    const upstream = inputs.map(exceptionOf).find(Boolean)
    try {
      if (upstream) throw new OctavoError(upstream)
      const missing = inputCols.find((_, i) => inputs[i] == null)
      if (missing) throw new OctavoError(`This row has nothing in the column "${missing}".`)
      stage.#ready ??= stage.init()
      await stage.#ready.catch((error: unknown) => {
        stage.#ready = undefined
        throw error
      })
      const rows = await stage.expand(inputs[0], row, context)
      if (!rows) return [{ value: await stage.apply(inputs[0], row, context), extras: {} }]
      return rows.map(({ [outputCol]: value, ...others }) => ({
        value,
        extras: Object.fromEntries(Object.entries(others).filter(([key, it]) => it !== row[key])),
      }))
    } catch (error) {
      if (propagateError) throw error
      const message = upstream ?? `${stage.name}: ${messageOf(error)}`
      return [{ value: await stage.onError(message, row), extras: {} }]
    }
  }

  /** @internal */
  static async release(stage: Stage): Promise<void> {
    stage.#ready = undefined
    await stage.dispose()
  }
}

/** A name that is no column may be a dotted path. */
function valueAt(row: Row, column: string): unknown {
  if (Object.hasOwn(row, column)) return row[column]
  return column.split('.').reduce<unknown>((value, key) => (value as Row | undefined)?.[key], row)
}
