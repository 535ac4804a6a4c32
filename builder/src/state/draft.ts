/** The pipeline being edited. */
import { batch, computed, effect, signal } from '@preact/signals'
import { checkPipeline, type StageDescriptor, type Wiring } from 'octavo'
import { outsiders, readStages, withoutSecrets } from '../model/exchange.ts'
import { findPreset, type Preset } from '../model/presets.ts'
import { inserted, mended, placeFor } from '../model/wiring.ts'
import { messageOf, notice, recall, remember } from './browser.ts'

interface Draft {
  name: string
  stages: StageDescriptor[]
  /** One for each stage. A card keeps its key, and so its focus, as it moves. */
  keys: number[]
  edited: boolean
}

let lastKey = 0

function draftOf({ name, stages }: Omit<Preset, 'id'>, edited = false): Draft {
  return { name, stages, keys: stages.map(() => ++lastKey), edited }
}

function readPreset(stored: unknown): Preset {
  const name = String((stored as Preset).name)
  return { id: name, name, stages: readStages((stored as Preset).stages) }
}

export const draft = signal(
  recall('draft', (stored) => draftOf(readPreset(stored), (stored as Draft).edited)) ??
    draftOf(findPreset('ocr') as Preset),
)
export const stages = computed(() => draft.value.stages)
/** The key of the card whose form is open. */
export const openCard = signal<number | undefined>(undefined)

/** The core's latest verdict. It lags an edit by a few milliseconds, hence `of`. */
export const verdict = signal<{ of: Draft; wiring?: Wiring; failure?: string } | undefined>(
  undefined,
)

effect(() => {
  const of = draft.value
  const settle = (result: { wiring?: Wiring; failure?: string }): void => {
    if (draft.peek() === of) verdict.value = { of, ...result }
  }
  checkPipeline(of.stages).then(
    (wiring) => settle({ wiring }),
    (error) => settle({ failure: messageOf(error) }),
  )
})

/**
 * What the user has agreed that a run may contact. It lasts only as long as the page, and is asked
 * for wherever the address came from, so no route by which a link's text arrives can get round it.
 */
export const allowed = signal<string[]>([])
export const awaitingConsent = computed(() =>
  outsiders(stages.value, location.href).filter((it) => !allowed.value.includes(it)),
)

function keep(next: Draft): void {
  // To undo what came before this edit would undo this edit too.
  if (notice.value?.undo) notice.value = undefined
  draft.value = next
  remember('draft', { name: next.name, edited: next.edited, stages: withoutSecrets(next.stages) })
}

function undoably(text: string, change: () => void): void {
  const before = draft.value
  change()
  notice.value = { text, undo: () => keep(before) }
}

export function edit(next: StageDescriptor[], keys = draft.value.keys): void {
  keep({ name: draft.value.name, stages: next, keys, edited: true })
}

export function load(preset: Omit<Preset, 'id'>, text = `Loaded “${preset.name}”.`): void {
  if (draft.value.edited) undoably(text, () => keep(draftOf(preset)))
  else keep(draftOf(preset))
}

export function change(index: number, stage: StageDescriptor): void {
  edit(stages.value.with(index, stage))
}

export function add(type: string): void {
  const place = placeFor(stages.value, type)
  const key = ++lastKey
  batch(() => {
    edit(mended(inserted(stages.value, type, place)), draft.value.keys.toSpliced(place, 0, key))
    openCard.value = key
  })
}

export function remove(index: number): void {
  undoably(`Removed ${stages.value[index]?.type}.`, () =>
    edit(mended(stages.value.toSpliced(index, 1)), draft.value.keys.toSpliced(index, 1)),
  )
}

/** Back to the defaults, and wired as a new stage would be. */
export function reset(index: number): void {
  const { type } = stages.value[index] as StageDescriptor
  undoably(`Reset ${type}.`, () =>
    edit(mended(inserted(stages.value.toSpliced(index, 1), type, index))),
  )
}

export function move(index: number, to: number): void {
  const moved = <T>(items: T[]): T[] =>
    items.toSpliced(index, 1).toSpliced(to, 0, items[index] as T)
  edit(mended(moved(stages.value)), moved(draft.value.keys))
}

export const saved = signal(
  recall('saved', (stored) => (stored as unknown[]).map(readPreset)) ?? [],
)

function setSaved(presets: Preset[]): boolean {
  const stored = remember('saved', presets)
  if (stored) saved.value = presets
  else notice.value = { text: 'This browser does not let the page store anything.', failed: true }
  return stored
}

/** A different pipeline of the same name is kept, and the new one takes a number. */
export function addSaved({ name: wanted, stages }: Omit<Preset, 'id'>): string | undefined {
  const kept = withoutSecrets(stages)
  const holder = (name: string): Preset | undefined => saved.value.find((it) => it.name === name)
  let name = wanted
  for (let n = 2; holder(name); n++) {
    if (JSON.stringify(holder(name)?.stages) === JSON.stringify(kept)) return name
    name = `${wanted} ${n}`
  }
  return setSaved([...saved.value, { id: name, name, stages: kept }]) ? name : undefined
}

export function saveAs(wanted: string): void {
  const name = addSaved({ name: wanted, stages: stages.value })
  if (name === undefined) return
  keep({ ...draft.value, name, edited: false })
  notice.value = { text: `Saved “${name}” in this browser.` }
}

export function forget(preset: Preset): void {
  if (!setSaved(saved.value.filter((it) => it !== preset))) return
  notice.value = { text: `Deleted “${preset.name}”.`, undo: () => addSaved(preset) }
}
