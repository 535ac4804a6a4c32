import { signal } from '@preact/signals'
import { type Language, pipelineCode, shellCommand } from 'octavo'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { copy, recall, remember, saveFile } from '../state/browser.ts'
import { verdict } from '../state/draft.ts'
import { file } from '../state/run.ts'
import { Button, Placeholder, Tabs } from './controls.tsx'

const LANGUAGES: { id: Language; title: string; extension: string }[] = [
  { id: 'typescript', title: 'TypeScript', extension: 'ts' },
  { id: 'python', title: 'Python', extension: 'py' },
  { id: 'cpp', title: 'C++', extension: 'cpp' },
  { id: 'json', title: 'JSON', extension: 'json' },
]

/** In CSS pixels: a letter of a listing, and the margins beside it. */
const LETTER = 7.2
const MARGINS = 36
/** A longer listing is left uncoloured, as its elements would take long to lay out. */
const MAX_COLOURED = 100_000

const TOKENS =
  /(?<text>"(?:[^"\\]|\\.)*"(?<key>:)?|'(?:[^'\\]|\\.)*'|<[\w/.]+>)|(?<constant>-?\b\d[\d.e+-]*|\b(?:[Tt]rue|[Ff]alse|null|None)\b)|(?<keyword>#include|\b(?:import|from|const|new|await|auto|int)\b)|(?<name>\b[A-Z]\w*)/g

/** Colours generated code and JSON, which is all that it has to understand. */
export function Listing({ code, label }: { code: string; label: string }) {
  const parts = []
  let at = 0
  for (const { 0: token, index, groups = {} } of code.length > MAX_COLOURED
    ? []
    : code.matchAll(TOKENS)) {
    const kind = Object.keys(groups).findLast((name) => groups[name] !== undefined)
    parts.push(code.slice(at, index), <span class={`token-${kind}`}>{token}</span>)
    at = index + token.length
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <section class="listing" tabIndex={0} aria-label={label}>
      <pre>
        {parts}
        {code.slice(at)}
      </pre>
    </section>
  )
}

const chosen = signal(recall('language', String))

/** How many letters fit across an element. */
function useWidth() {
  const element = useRef<HTMLElement>(null)
  const [width, setWidth] = useState(64)
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      const pixels = element.current?.clientWidth
      if (pixels) setWidth(Math.floor((pixels - MARGINS) / LETTER))
    })
    observer.observe(element.current as HTMLElement)
    return () => observer.disconnect()
  }, [])
  return { element, width }
}

export function CodePanel() {
  const { element, width } = useWidth()
  const { id: language, extension } =
    LANGUAGES.find(({ id }) => id === chosen.value) ?? (LANGUAGES[0] as (typeof LANGUAGES)[0])
  const { of, wiring } = verdict.value ?? {}
  const input = file.value?.name ?? 'document.pdf'
  const sound = of && wiring?.problems.length === 0
  const indent = language === 'python' ? 4 : 2
  const code = sound ? pipelineCode(of.stages, { language, input, indent, width }) : ''
  const command = shellCommand('pipeline.json', input)
  const select = (id: Language): void => {
    chosen.value = id
    remember('language', id)
  }
  const actions = (
    <>
      <Button
        label="Copy the code"
        icon="copy"
        look="icon"
        disabled={!code}
        onClick={() => copy(code, 'code')}
      />
      <Button
        label="Download the code"
        icon="download"
        look="icon"
        disabled={!code}
        onClick={() => saveFile(`pipeline.${extension}`, new Blob([code]))}
      />
    </>
  )
  return (
    <section ref={element} class="code" aria-label="Code">
      <Tabs
        label="Language"
        tabs={LANGUAGES}
        selected={language}
        onSelect={select}
        actions={actions}
      >
        {code ? (
          <Listing code={code} label="The pipeline's code" />
        ) : (
          <Placeholder>
            {verdict.value
              ? 'The code returns once the pipeline’s problems are fixed.'
              : 'Loading…'}
          </Placeholder>
        )}
        {code && language === 'json' && (
          <div class="command">
            <code>{command}</code>
            <Button
              label="Copy the command"
              icon="copy"
              look="icon"
              onClick={() => copy(command, 'command')}
            />
          </div>
        )}
      </Tabs>
    </section>
  )
}
