import { effect, signal, useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import { notice, recall, remember } from '../state/browser.ts'
import { awaitingConsent, verdict } from '../state/draft.ts'
import { choose, file, pane, running, start, stop } from '../state/run.ts'
import { CodePanel } from './CodePanel.tsx'
import { Button } from './controls.tsx'
import { Dialogs, dialog, importFile } from './dialogs.tsx'
import { Icon } from './Icon.tsx'
import { Inspector } from './Inspector.tsx'
import { PipelinePanel } from './PipelinePanel.tsx'
import { Viewer } from './Viewer.tsx'
import { openFile, Welcome } from './Welcome.tsx'

const NOTICE_MS = 8000
const PANES = [
  ['pipeline', 'Pipeline', 'stages'],
  ['results', 'Results', 'file'],
  ['code', 'Code', 'code'],
] as const

/** Empty follows the system. */
const theme = signal(recall('theme', String) ?? '')
effect(() => {
  document.documentElement.dataset.theme = theme.value
})

function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
  const next = (theme.value || system) === 'dark' ? 'light' : 'dark'
  theme.value = next === system ? '' : next
  remember('theme', theme.value)
}

function runOrOpen(): void {
  if (file.value) start()
  else openFile()
}

function Header() {
  return (
    <header class="masthead">
      <h1>
        <img src="icon.svg" alt="" width="24" height="24" />
        Octavo <span>builder</span>
      </h1>
      <Button label="Import" icon="import" look="roomy" onClick={() => dialog.open('import')} />
      <Button label="Share" icon="link" look="roomy" onClick={() => dialog.open('share')} />
      <Button
        label="Switch between light and dark"
        icon="theme"
        look="icon"
        onClick={switchTheme}
      />
      {running.value ? (
        <Button label="Stop" icon="stop" onClick={stop} />
      ) : (
        <Button label="Run" icon="play" look="primary" onClick={runOrOpen} />
      )}
    </header>
  )
}

function PaneSwitch() {
  const troubled = !!verdict.value?.wiring?.problems.length || awaitingConsent.value.length > 0
  return (
    <nav class="panes" aria-label="Parts of the page">
      {PANES.map(([id, label, icon]) => (
        <button
          key={id}
          type="button"
          class={id === 'pipeline' && troubled ? 'is-troubled' : undefined}
          aria-current={pane.value === id}
          onClick={() => {
            pane.value = id
          }}
        >
          <Icon name={icon} />
          {label}
        </button>
      ))}
    </nav>
  )
}

function dismiss(): void {
  notice.value = undefined
}

function undo(): void {
  const action = notice.value?.undo
  dismiss()
  action?.()
}

function onShortcut(event: KeyboardEvent): void {
  const focused = document.activeElement as HTMLElement
  if (!(event.ctrlKey || event.metaKey) || document.querySelector('dialog')) return
  if (event.key === 'z' && !focused.matches('input, textarea')) undo()
  if (event.key !== 'Enter') return
  event.preventDefault()
  // A field that is being typed in hands over its value when it loses the focus.
  focused.blur()
  focused.focus()
  runOrOpen()
}

function Toast() {
  const shown = notice.value
  useEffect(() => {
    if (!shown || shown.failed) return
    const timer = setTimeout(dismiss, NOTICE_MS)
    return () => clearTimeout(timer)
  }, [shown])
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class="toast">
          {shown.failed && <Icon name="alert" />}
          <p>{shown.text}</p>
          {shown.undo && <Button label="Undo" look="quiet" onClick={undo} />}
          <Button label="Dismiss" icon="close" look="icon" onClick={dismiss} />
        </div>
      )}
    </div>
  )
}

export function App() {
  const dragging = useSignal(false)
  useEffect(() => {
    const listening = new AbortController()
    const on = <K extends keyof WindowEventMap>(
      type: K,
      listener: (event: WindowEventMap[K]) => void,
    ) => addEventListener(type, listener, { signal: listening.signal })
    on('dragover', (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      dragging.value = true
    })
    on('dragleave', ({ relatedTarget }) => {
      if (!relatedTarget) dragging.value = false
    })
    on('drop', (event) => {
      dragging.value = false
      const [dropped, another] = event.dataTransfer?.files ?? []
      if (!dropped) return
      event.preventDefault()
      if (another)
        notice.value = { text: `The builder reads one file at a time: “${dropped.name}”.` }
      if (/\.json$/i.test(dropped.name)) importFile(dropped)
      else choose(dropped)
    })
    on('keydown', onShortcut)
    return () => listening.abort()
  }, [])

  return (
    <>
      <Header />
      <main data-pane={pane.value} class={file.value ? 'has-file' : undefined}>
        <PipelinePanel />
        {file.value ? <Viewer /> : <Welcome />}
        {file.value && <Inspector />}
        <CodePanel />
      </main>
      <PaneSwitch />
      <Dialogs />
      <Toast />
      {dragging.value && <div class="drop-cover">Drop a document, or a pipeline’s JSON</div>}
    </>
  )
}
