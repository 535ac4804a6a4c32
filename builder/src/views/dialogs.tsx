import { signal, useSignal } from '@preact/signals'
import { STAGE_SPECS, type StageSpec } from 'octavo'
import { MAX_PIPELINE_BYTES, readPipeline, shareLink } from '../model/exchange.ts'
import { OWN_PRESETS, type Preset, SCALEDP_PRESETS } from '../model/presets.ts'
import { copy, messageOf, notice } from '../state/browser.ts'
import { add, addSaved, draft, forget, load, saveAs, saved, stages } from '../state/draft.ts'
import { pane } from '../state/run.ts'
import { Alert, Button, Dialog, pickFile } from './controls.tsx'
import { type Choice, Picker } from './Picker.tsx'

type Name = keyof typeof DIALOGS

const shown = signal<Name | undefined>(undefined)

export const dialog = {
  open(name: Name): void {
    shown.value = name
  },
  close(): void {
    shown.value = undefined
  },
}

const GROUPS: Record<StageSpec['group'], string> = {
  read: 'Read files',
  detect: 'Detect regions',
  recognize: 'Recognise text',
  entities: 'Find entities',
  extract: 'Extract data',
  transform: 'Transform',
  write: 'Write files',
}

function Stages() {
  const choice = ({ name, summary, aliases }: StageSpec): Choice => ({
    name,
    detail: summary,
    keywords: aliases.join(' '),
    pick: () => add(name),
  })
  const groups = Object.entries(GROUPS).map(([group, title]): [string, Choice[]] => [
    title,
    STAGE_SPECS.filter((spec) => spec.group === group).map(choice),
  ])
  return <Picker label="Search the stages" groups={groups} onDone={dialog.close} />
}

function Presets() {
  const choice = (preset: Preset): Choice => ({
    name: preset.name,
    detail: preset.stages.map(({ type }) => type).join(' › ') || 'No stages',
    keywords: preset.id,
    pick: () => load(preset),
  })
  const groups: [string, Choice[]][] = [
    [
      'Saved in this browser',
      saved.value.map((it) => ({ ...choice(it), forget: () => forget(it) })),
    ],
    ['Built in', [...OWN_PRESETS, { id: '', name: 'empty', stages: [] }].map(choice)],
    ['From ScaleDP-TS', SCALEDP_PRESETS.map(choice)],
  ]
  return <Picker label="Search the pipelines" groups={groups} onDone={dialog.close} />
}

function importText(text: string, name: string): void {
  const imported = readPipeline(text)
  load({ name, stages: imported.stages }, 'Imported the pipeline.')
  for (const preset of imported.saved) addSaved(preset)
  pane.value = 'pipeline'
}

export async function importFile(file: File): Promise<void> {
  dialog.close()
  try {
    if (file.size > MAX_PIPELINE_BYTES) throw new Error('It is over 1 MB: too long for a pipeline.')
    importText(await file.text(), file.name.replace(/\.json$/i, ''))
  } catch (error) {
    notice.value = { text: `Cannot import “${file.name}”. ${messageOf(error)}`, failed: true }
  }
}

function Import() {
  const [text, mistake] = [useSignal(''), useSignal('')]
  const submit = (): void => {
    try {
      importText(text.value, 'Imported')
      dialog.close()
    } catch (error) {
      mistake.value = messageOf(error)
    }
  }
  return (
    <div class="dialog-body">
      <p>
        Paste a pipeline file, or what ScaleDP-TS’s builder exported. Its saved pipelines come too.
      </p>
      <textarea
        aria-label="The pipeline's JSON"
        placeholder='[{"type": "PdfToImage"}, {"type": "TesseractOcr"}]'
        spellcheck={false}
        onInput={(event) => {
          text.value = event.currentTarget.value
        }}
      />
      {mistake.value && <Alert>{mistake.value}</Alert>}
      <div class="actions">
        <Button
          label="Choose a JSON file"
          icon="file"
          onClick={() => pickFile('.json', importFile)}
        />
        <Button label="Import" look="primary" onClick={submit} />
      </div>
    </div>
  )
}

function Share() {
  const link = shareLink(stages.value, location.href)
  const isLocal = ['127.0.0.1', 'localhost'].includes(location.hostname)
  const copyLink = (): void => {
    dialog.close()
    copy(link, 'link')
  }
  return (
    <div class="dialog-body">
      <p>
        The link holds the stages and their options, but no document, result or key.
        {isLocal && ' It opens for anyone who has the builder running at the same address.'}
      </p>
      <input
        type="text"
        aria-label="Link"
        readOnly
        value={link}
        onFocus={(event) => event.currentTarget.select()}
      />
      <div class="actions">
        <Button label="Copy the link" icon="copy" look="primary" onClick={copyLink} />
      </div>
    </div>
  )
}

function Save() {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault()
    dialog.close()
    saveAs(String(new FormData(event.target as HTMLFormElement).get('name')).trim())
  }
  return (
    <form class="dialog-body" onSubmit={submit}>
      <p>It is kept in this browser, without any keys.</p>
      <input
        type="text"
        name="name"
        aria-label="Name"
        required
        pattern=".*\S.*"
        defaultValue={draft.value.name}
        onFocus={(event) => event.currentTarget.select()}
      />
      <div class="actions">
        <button type="submit" class="button is-primary">
          Save
        </button>
      </div>
    </form>
  )
}

const DIALOGS = {
  stages: { title: 'Add a stage', Body: Stages },
  presets: { title: 'Start from a pipeline', Body: Presets },
  import: { title: 'Import a pipeline', Body: Import },
  share: { title: 'Share this pipeline', Body: Share },
  save: { title: 'Save this pipeline', Body: Save },
}

export function Dialogs() {
  if (!shown.value) return null
  const { title, Body } = DIALOGS[shown.value]
  return (
    <Dialog key={title} title={title} onClose={dialog.close}>
      <Body />
    </Dialog>
  )
}
