/** The controls that several views share. */
import type { ComponentChildren } from 'preact'
import { useId, useLayoutEffect, useRef } from 'preact/hooks'
import { Icon, type IconName } from './Icon.tsx'

interface ButtonProps {
  label: string
  icon?: IconName
  /** `icon` shows no label; `roomy` shows it only on a wide screen. */
  look?: 'primary' | 'quiet' | 'icon' | 'roomy'
  /** It stays in the tab order, so that the focus is not lost when it becomes so. */
  disabled?: boolean
  onClick: () => void
}

export function Button({ label, icon, look, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${look ? `is-${look}` : ''}`}
      title={look === 'icon' ? label : undefined}
      aria-disabled={disabled}
      onClick={() => disabled || onClick()}
    >
      {icon && <Icon name={icon} />}
      <span>{label}</span>
    </button>
  )
}

export function Alert({ children }: { children: ComponentChildren }) {
  return (
    <div class="alert" role="alert">
      <Icon name="alert" />
      <div>{children}</div>
    </div>
  )
}

export function Placeholder({ children }: { children: ComponentChildren }) {
  return <p class="placeholder">{children}</p>
}

/** The position that an arrow, Home or End key leads to in a row or column of items. */
export function stepped(key: string, at: number, count: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowLeft: at - 1,
    ArrowUp: at - 1,
    ArrowRight: at + 1,
    ArrowDown: at + 1,
    Home: 0,
    End: count - 1,
  }
  const next = steps[key]
  return next === undefined || count === 0 ? undefined : Math.max(0, Math.min(next, count - 1))
}

/** For a container: arrow keys move the focus among the descendants that match. */
export function roving(selector: string): (event: KeyboardEvent) => HTMLElement | undefined {
  return (event) => {
    const items = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(selector)]
    const next =
      items[stepped(event.key, items.indexOf(event.target as HTMLElement), items.length) ?? -1]
    if (next) event.preventDefault()
    next?.focus()
    return next
  }
}

interface TabsProps<Id> {
  label: string
  tabs: { id: Id; title: ComponentChildren }[]
  selected: Id
  onSelect: (id: Id) => void
  actions?: ComponentChildren
  children: ComponentChildren
}

export function Tabs<Id extends string>(props: TabsProps<Id>) {
  const { label, tabs, selected, onSelect, actions, children } = props
  const id = useId()
  return (
    <>
      <div class="bar">
        <div
          class="tabs"
          role="tablist"
          aria-label={label}
          onKeyDown={(event) => roving('[role=tab]')(event)?.click()}
        >
          {tabs.map((tab) => (
            <button
              key={tab.id}
              id={tab.id === selected ? id : undefined}
              type="button"
              role="tab"
              aria-selected={tab.id === selected}
              tabIndex={tab.id === selected ? 0 : -1}
              onClick={() => onSelect(tab.id)}
            >
              {tab.title}
            </button>
          ))}
        </div>
        {actions}
      </div>
      <div key={selected} class="tab-panel" role="tabpanel" aria-labelledby={id}>
        {children}
      </div>
    </>
  )
}

interface DialogProps {
  title: string
  onClose: () => void
  children: ComponentChildren
}

/** Open for as long as it is rendered. The first field takes the focus, and then gives it back. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const element = dialog.current
    element?.showModal()
    element?.querySelector<HTMLElement>('input, textarea')?.focus()
    return () => element?.close()
  }, [])
  return (
    <dialog ref={dialog} aria-label={title} closedby="any" onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <Button label="Close" icon="close" look="icon" onClick={onClose} />
      </header>
      {children}
    </dialog>
  )
}

/** Opens the system's file chooser. */
export function pickFile(accept: string, onPick: (file: File) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept })
  input.onchange = () => input.files?.[0] && onPick(input.files[0])
  input.click()
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`
}
