/** The browser's storage, clipboard and downloads. */
import { signal } from '@preact/signals'

export interface Notice {
  text: string
  failed?: boolean
  undo?: () => void
}

/** The passing message at the foot of the page. */
export const notice = signal<Notice | undefined>(undefined)

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error)

/** Undefined if nothing that `read` accepts is stored, or storage is forbidden. */
export function recall<T>(key: string, read: (stored: unknown) => T): T | undefined {
  try {
    const stored = localStorage.getItem(`octavo:${key}`)
    return stored === null ? undefined : read(JSON.parse(stored))
  } catch {
    return undefined
  }
}

/** False if storage is full or forbidden. */
export function remember(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(`octavo:${key}`, JSON.stringify(value))
    return true
  } catch {
    return false
  }
}

export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text)
    notice.value = { text: `Copied the ${what}.` }
  } catch {
    notice.value = {
      text: `This browser refused to copy. Select the ${what} instead.`,
      failed: true,
    }
  }
}

export function saveUrl(name: string, url: string): void {
  Object.assign(document.createElement('a'), { href: url, download: name }).click()
}

export function saveFile(name: string, content: Blob): void {
  const url = URL.createObjectURL(content)
  saveUrl(name, url)
  setTimeout(() => URL.revokeObjectURL(url), 60_000)
}
