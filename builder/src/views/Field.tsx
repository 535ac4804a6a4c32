/** The control for one parameter. It judges no value: the core does, and says why. */
import type { ParamSpec } from 'octavo'
import { useId, useLayoutEffect, useRef } from 'preact/hooks'

interface Described {
  id?: string
  'aria-describedby'?: string
}

interface SelectProps extends Described {
  label?: string
  value: string
  choices: string[]
  onChange: (value: string) => void
}

/** A value that is none of the choices is shown too. */
export function Select({ label, value, choices, onChange, ...rest }: SelectProps) {
  return (
    <select
      {...rest}
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {[...new Set([...choices, value])].map((choice) => (
        <option key={choice} value={choice}>
          {choice || '(none)'}
        </option>
      ))}
    </select>
  )
}

interface TextBoxProps extends Described {
  value: string
  type?: 'text' | 'number' | 'password' | 'lines'
  placeholder?: string
  min?: number
  max?: number
  step?: number | 'any'
  /** Called on Enter, and when the focus leaves. */
  onChange: (text: string) => void
}

/** Only a new `value` replaces what is being typed; being rendered again does not. */
export function TextBox({ value, type = 'text', onChange, min, max, step, ...rest }: TextBoxProps) {
  const box = useRef<HTMLInputElement & HTMLTextAreaElement>(null)
  useLayoutEffect(() => {
    if (box.current) box.current.value = value
  }, [value])
  const shared = {
    ...rest,
    ref: box,
    spellcheck: false,
    autocomplete: 'off',
    autocapitalize: 'off' as const,
    onChange: () => onChange(box.current?.value ?? ''),
  }
  if (type === 'lines') return <textarea {...shared} />
  return <input {...shared} {...{ min, max, step }} type={type as 'text'} />
}

/** Whether its text is too long for one line. */
const isProse = ({ json, name }: ParamSpec): boolean => json || /prompt$/i.test(name)

interface Props {
  param: ParamSpec
  value: unknown
  changed: boolean
  choices: string[]
  /** Undefined stands for the default. */
  onChange: (value: unknown) => void
}

function Control({
  param,
  value,
  choices,
  onChange,
  ...described
}: Omit<Props, 'changed'> & Described) {
  const text =
    value == null ? '' : typeof value === 'object' ? JSON.stringify(value) : String(value)
  const orUnset = (typed: string): unknown => (typed === '' && param.nullable ? null : typed)
  switch (param.type) {
    case 'boolean': {
      if (!param.nullable) {
        return (
          <input
            {...described}
            type="checkbox"
            checked={value === true}
            onChange={() => onChange(value !== true)}
          />
        )
      }
      const set = (choice: string): void => onChange(choice === 'unset' ? null : choice === 'true')
      return (
        <Select
          {...described}
          value={text || 'unset'}
          choices={['unset', 'true', 'false']}
          onChange={set}
        />
      )
    }
    case 'integer':
    case 'number': {
      const { min, max, typescriptUnit: unit } = param
      return (
        <TextBox
          {...described}
          type="number"
          value={text}
          placeholder={String(param.default.typescript ?? '')}
          min={min === null ? undefined : min / unit}
          max={max === null ? undefined : max / unit}
          step={param.type === 'integer' && unit === 1 ? 1 : 'any'}
          onChange={(typed) => onChange(typed === '' ? undefined : Number(typed))}
        />
      )
    }
    case 'string': {
      const set = (typed: string): void => onChange(orUnset(typed))
      if (choices.length > 0)
        return <Select {...described} value={text} choices={choices} onChange={set} />
      const type = param.secret
        ? 'password'
        : isProse(param) || text.includes('\n')
          ? 'lines'
          : 'text'
      return <TextBox {...described} type={type} value={text} onChange={set} />
    }
    case 'strings': {
      const items = [value ?? []]
        .flat()
        .map((it) => (typeof it === 'string' ? it : JSON.stringify(it)))
      if (choices.length === 0) {
        const set = (typed: string): void =>
          onChange(typed.split('\n').filter((line) => line.trim()))
        return (
          <TextBox
            {...described}
            type="lines"
            value={items.join('\n')}
            placeholder="One on each line"
            onChange={set}
          />
        )
      }
      const toggle = (item: string): void =>
        onChange(items.includes(item) ? items.filter((it) => it !== item) : [...items, item])
      return (
        <fieldset class="chips" aria-label={param.name} {...described}>
          {[...new Set([...choices, ...items])].filter(Boolean).map((item) => (
            <button
              key={item}
              type="button"
              class="chip"
              aria-pressed={items.includes(item)}
              onClick={() => toggle(item)}
            >
              {item}
            </button>
          ))}
        </fieldset>
      )
    }
  }
}

/** The registry marks code with backticks. */
export function Help({ text }: { text: string }) {
  return <>{text.split('`').map((part, i) => (i % 2 ? <code>{part}</code> : part))}</>
}

export function Field({ changed, ...props }: Props) {
  const { name, type, help, required, choices, address } = props.param
  const id = useId()
  const wide =
    type === 'strings' ||
    (type === 'string' && (address || isProse(props.param))) ||
    (type === 'string' && required && !name.endsWith('Col') && !choices.length)
  return (
    <div class={`field ${wide ? 'is-wide' : ''} ${changed ? 'is-changed' : ''}`}>
      <label for={id}>{name}</label>
      <Control {...props} id={id} aria-describedby={`${id}-help`} />
      <p id={`${id}-help`}>
        <Help text={help} />
      </p>
    </div>
  )
}
