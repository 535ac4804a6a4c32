/** A stage's form, generated from its description in the registry. */
import { useSignal } from '@preact/signals'
import type { Kind, ParamSpec, StageDescriptor, StageSpec } from 'octavo'
import { useId } from 'preact/hooks'
import {
  type Column,
  columnsAfter,
  inputsOf,
  kindsAt,
  option,
  suits,
  withInputs,
  withOptions,
} from '../model/columns.ts'
import { renamed } from '../model/wiring.ts'
import { change, edit, stages } from '../state/draft.ts'
import { Alert, Button } from './controls.tsx'
import { Field, Help, Select, TextBox } from './Field.tsx'

interface Props {
  stage: StageDescriptor
  spec: StageSpec
  index: number
}

const namesOf = (columns: Column[], kinds: Kind[]): string[] =>
  columns.filter((column) => suits(column, kinds)).map(({ name }) => name)

function Inputs({ stage, spec, index, columns }: Props & { columns: Column[] }) {
  const names = inputsOf(stage)
  const set = (next: string[]): void => change(index, withInputs(stage, next))
  const spare = namesOf(columns, kindsAt(stage, names.length)).findLast((it) => !names.includes(it))
  return (
    <fieldset class="field inputs">
      <legend>
        {spec.params.some(({ name }) => name === 'inputCols') ? 'inputCols' : 'inputCol'}
      </legend>
      {names.map((name, i) => (
        <div>
          <Select
            label={`Input ${i + 1}: ${kindsAt(stage, i).join(' or ')}`}
            value={name}
            choices={namesOf(columns, kindsAt(stage, i))}
            onChange={(value) => set(names.with(i, value))}
          />
          {i >= spec.inputs.length && (
            <Button
              label={`Remove input ${i + 1}`}
              icon="close"
              look="icon"
              onClick={() => set(names.toSpliced(i, 1))}
            />
          )}
        </div>
      ))}
      {spec.moreInputs && spare && (
        <Button
          label="Add an input"
          icon="plus"
          look="quiet"
          onClick={() => set([...names, spare])}
        />
      )}
    </fieldset>
  )
}

function Condition({ stage, index }: Props) {
  const id = useId()
  const mistake = useSignal('')
  const set = (text: string): void => {
    try {
      change(index, { ...stage, when: text.trim() ? JSON.parse(text) : undefined })
      mistake.value = ''
    } catch {
      mistake.value = 'That is not JSON, so the condition is as it was.'
    }
  }
  return (
    <div class="field is-wide">
      <label for={id}>when</label>
      <TextBox
        id={id}
        value={JSON.stringify(stage.when) ?? ''}
        placeholder='{"path": "page", "lt": 2}'
        onChange={set}
      />
      <p>A condition in JSON. Rows that fail it pass unchanged.</p>
      {mistake.value && <Alert>{mistake.value}</Alert>}
    </div>
  )
}

export function StageForm(props: Props) {
  const { stage, spec, index } = props
  const columns = columnsAfter(stages.value.slice(0, index))
  const set = (name: string, value: unknown): void => {
    if (name === 'outputCol' && value) edit(renamed(stages.value, index, String(value)))
    else change(index, withOptions(stage, { [name]: value }))
  }
  const field = (param: ParamSpec) => (
    <Field
      key={param.name}
      param={param}
      value={option(stage, param.name)}
      changed={stage.options?.[param.name] !== undefined}
      choices={param.reads.length > 0 ? ['', ...namesOf(columns, param.reads)] : param.choices}
      onChange={(value) => set(param.name, value)}
    />
  )
  const params = spec.params.filter(({ name }) => name !== 'inputCol' && name !== 'inputCols')
  const unknown = Object.keys(stage.options ?? {}).filter((name) =>
    spec.params.every((param) => param.name !== name),
  )
  return (
    <div class="form">
      <p class="summary">
        <Help text={spec.summary} />
      </p>
      {unknown.map((name) => (
        <Button
          key={name}
          label={`Remove “${name}”`}
          icon="close"
          onClick={() => set(name, undefined)}
        />
      ))}
      <Inputs {...props} columns={columns} />
      {params.filter(({ advanced }) => !advanced).map(field)}
      <details>
        <summary>Advanced</summary>
        <div class="form">
          {params.filter(({ advanced }) => advanced).map(field)}
          <Condition {...props} />
        </div>
      </details>
    </div>
  )
}
