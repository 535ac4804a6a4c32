import { useSignal } from '@preact/signals'
import { Button, Placeholder, roving } from './controls.tsx'
import { Help } from './Field.tsx'

export interface Choice {
  name: string
  detail: string
  /** Further words by which it can be found. */
  keywords?: string
  pick(): void
  forget?(): void
}

interface Props {
  label: string
  groups: [title: string, choices: Choice[]][]
  onDone: () => void
}

/** A list to search. Enter in the field takes the best match. */
export function Picker({ label, groups, onDone }: Props) {
  const query = useSignal('')
  const wanted = query.value.trim().toLowerCase()
  const matches = ({ name, detail, keywords }: Choice): boolean =>
    wanted
      .split(/\s+/)
      .every((word) => `${name} ${detail} ${keywords ?? ''}`.toLowerCase().includes(word))
  const shown = groups
    .map(([title, choices]) => ({ title, choices: choices.filter(matches) }))
    .filter(({ choices }) => choices.length > 0)
  const all = shown.flatMap(({ choices }) => choices)
  const best =
    all.find(({ name }) => name.toLowerCase() === wanted) ??
    all.find(({ name }) => name.toLowerCase().includes(wanted)) ??
    all[0]
  const pick = (choice: Choice | undefined): void => {
    if (!choice) return
    onDone()
    choice.pick()
  }
  return (
    <form
      class="picker"
      onSubmit={(event) => {
        event.preventDefault()
        pick(best)
      }}
      onKeyDown={(event) => {
        if (event.key === 'ArrowDown' || event.key === 'ArrowUp') roving('input, .choice')(event)
      }}
    >
      <input
        type="text"
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => {
          query.value = event.currentTarget.value
        }}
      />
      <div class="scroller">
        {shown.map(({ title, choices }) => (
          <section key={title}>
            <h3 class="caption">{title}</h3>
            <ul>
              {choices.map((choice) => (
                <li key={choice.name}>
                  <button
                    type="button"
                    class={`choice ${wanted && choice === best ? 'is-best' : ''}`}
                    onClick={() => pick(choice)}
                  >
                    <strong>{choice.name}</strong>
                    <span>
                      <Help text={choice.detail} />
                    </span>
                  </button>
                  {choice.forget && (
                    <Button
                      label={`Delete ${choice.name}`}
                      icon="trash"
                      look="icon"
                      onClick={choice.forget}
                    />
                  )}
                </li>
              ))}
            </ul>
          </section>
        ))}
        {!best && <Placeholder>Nothing matches “{query.value}”.</Placeholder>}
      </div>
    </form>
  )
}
