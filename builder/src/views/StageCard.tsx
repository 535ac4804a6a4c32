import { getStageSpec, type StageDescriptor } from 'octavo'
import { useEffect, useId, useRef } from 'preact/hooks'
import { inputsOf, outputOf } from '../model/columns.ts'
import { change, draft, move, openCard, reset } from '../state/draft.ts'
import { outdated, run, running } from '../state/run.ts'
import { Alert, Button, duration } from './controls.tsx'
import { Icon } from './Icon.tsx'
import { StageForm } from './StageForm.tsx'

interface Props {
  stage: StageDescriptor
  index: number
  problem: string | undefined
  onRemove: () => void
}

export function StageCard({ stage, index, problem, onRemove }: Props) {
  const { keys } = draft.value
  const key = keys[index] as number
  const spec = getStageSpec(stage.type)
  const [open, enabled] = [openCard.value === key, stage.enabled !== false]
  const report = outdated.value ? undefined : run.value?.reports.get(key)
  const active = running.value && !!report?.active
  const state =
    problem || report?.failures ? 'failed' : active ? 'active' : report ? 'done' : 'idle'

  const formId = useId()
  const card = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (open) card.current?.scrollIntoView({ block: 'nearest' })
  }, [open])
  const moveTo = (to: number): void => {
    const pressed = document.activeElement as HTMLElement
    move(index, to)
    // An element that is moved in the document loses the focus.
    requestAnimationFrame(() => pressed.focus())
  }

  return (
    <li ref={card} class={`stage is-${state} ${enabled ? '' : 'is-off'}`} aria-label={stage.type}>
      <span class="stage-number" aria-hidden="true">
        {index + 1}
      </span>
      <div class="card">
        <button
          type="button"
          class="card-head"
          aria-expanded={open}
          aria-controls={formId}
          onClick={() => {
            openCard.value = open ? undefined : key
          }}
        >
          <strong>{stage.type}</strong>
          <span class="time">{enabled ? !!report?.ms && duration(report.ms) : 'off'}</span>
          <Icon name="chevron" />
          {spec && (
            <span class="flow">
              {inputsOf(stage).map((name) => (
                <code>{name}</code>
              ))}
              <Icon name="arrow" />
              <span class="unseen">to</span>
              <code class="is-output">{outputOf(stage)}</code>
              {stage.when && <em>conditional</em>}
            </span>
          )}
        </button>
        {problem && <Alert>{problem}</Alert>}
        {report?.firstFailure && (
          <Alert>
            {report.firstFailure}
            {report.failures > 1 && ` It failed ${report.failures} times.`}
          </Alert>
        )}
        <div id={formId} class="card-body" hidden={!open}>
          {open && spec && <StageForm {...{ stage, spec, index }} />}
          <div class="card-actions">
            <label class="switch">
              <input
                type="checkbox"
                checked={enabled}
                onChange={() => change(index, { ...stage, enabled: enabled ? false : undefined })}
              />
              Enabled
            </label>
            <Button
              label="Move up"
              icon="up"
              look="icon"
              disabled={index === 0}
              onClick={() => moveTo(index - 1)}
            />
            <Button
              label="Move down"
              icon="down"
              look="icon"
              disabled={index === keys.length - 1}
              onClick={() => moveTo(index + 1)}
            />
            <Button label="Reset" icon="reset" look="icon" onClick={() => reset(index)} />
            <Button label="Remove" icon="trash" look="icon" onClick={onRemove} />
          </div>
        </div>
      </div>
    </li>
  )
}
