import { useRef } from 'preact/hooks'
import { allowed, awaitingConsent, draft, remove, verdict } from '../state/draft.ts'
import { Alert, Button, counted, Placeholder } from './controls.tsx'
import { dialog } from './dialogs.tsx'
import { Icon } from './Icon.tsx'
import { StageCard } from './StageCard.tsx'

function Consent() {
  const waiting = awaitingConsent.value
  if (waiting.length === 0) return null
  const allow = (): void => {
    allowed.value = [...allowed.value, ...waiting]
  }
  return (
    <div class="consent" role="alert">
      <h3>This pipeline reaches outside this site</h3>
      <ul>
        {waiting.map((name) => (
          <li key={name}>{name}</li>
        ))}
      </ul>
      <p>
        A stage may download from there, or send your document there. It will not run until you
        allow that.
      </p>
      <Button label="Allow for this visit" onClick={allow} />
    </div>
  )
}

export function PipelinePanel() {
  const { name, stages, keys, edited } = draft.value
  const { of, wiring, failure } = verdict.value ?? {}
  // By key, so that a problem stays on its card while the next check is under way.
  const problems = new Map(wiring?.problems.map(({ index, message }) => [of?.keys[index], message]))
  const adder = useRef<HTMLButtonElement>(null)
  return (
    <section class="pipeline" aria-label="Pipeline">
      <div class="bar">
        <button
          type="button"
          class="chooser"
          title="Start from another pipeline"
          onClick={() => dialog.open('presets')}
        >
          <span class="caption">Pipeline</span> <strong>{name}</strong> {edited && <em>edited</em>}
          <Icon name="chevron" />
        </button>
        <Button
          label="Save in this browser"
          icon="save"
          look="icon"
          onClick={() => dialog.open('save')}
        />
      </div>
      <div class="scroller">
        <Consent />
        {failure && <Alert>{failure}</Alert>}
        {stages.length === 0 && (
          <Placeholder>No stages yet. Most pipelines start with PdfToImage.</Placeholder>
        )}
        <ol class="stages">
          {stages.map((stage, index) => (
            <StageCard
              key={keys[index]}
              {...{ stage, index }}
              problem={problems.get(keys[index])}
              onRemove={() => {
                adder.current?.focus()
                remove(index)
              }}
            />
          ))}
        </ol>
        <button ref={adder} type="button" class="adder" onClick={() => dialog.open('stages')}>
          <Icon name="plus" /> Add a stage
        </button>
      </div>
      <footer
        class={problems.size > 0 ? 'is-troubled' : undefined}
        aria-live="polite"
        aria-busy={of !== draft.value}
      >
        {!verdict.value && 'Loading the engine…'}
        {wiring &&
          (problems.size > 0
            ? `${counted(problems.size, 'problem')} to fix`
            : `${counted(stages.length, 'stage')}, correctly wired`)}
      </footer>
    </section>
  )
}
