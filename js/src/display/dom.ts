/** Builds elements. Strings only ever become text nodes, so a document cannot inject markup. */
import { exceptionOf } from '../row.js'

type Child = Node | string

export const FONT = 'font:14px/1.5 system-ui,sans-serif'
export const MONOSPACE = 'font:13px/1.4 ui-monospace,monospace'

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  style: string,
  children: Iterable<Child> = [],
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag)
  made.style.cssText = style
  for (const child of children) made.append(child)
  return made
}

export function svgElement<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Record<string, string | number>,
): SVGElementTagNameMap[K] {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value))
  return made
}

export function table(headings: string[], rows: (string | number)[][]): HTMLTableElement {
  const cell = 'padding:2px 10px;text-align:left;border-bottom:1px solid #8884'
  const line = (tag: 'th' | 'td', values: (string | number)[]): HTMLElement =>
    element(
      'tr',
      '',
      values.map((value) => element(tag, cell, [String(value)])),
    )
  return element('table', `${FONT};border-collapse:collapse`, [
    element('thead', '', [line('th', headings)]),
    element(
      'tbody',
      '',
      rows.map((row) => line('td', row)),
    ),
  ])
}

/** A red block if any of the values holds an exception. */
export function failure(...values: unknown[]): HTMLElement | undefined {
  const exception = values.map(exceptionOf).find(Boolean)
  if (!exception) return undefined
  const style = `${MONOSPACE};white-space:pre-wrap;padding:8px 12px;color:#8b1111;background:#fde8e8`
  const block = element('pre', style, [exception])
  block.role = 'alert'
  return block
}

/** Replaces the content of an element, or of the first that matches a selector. */
export function renderInto(target: Element | string, ...content: Child[]): Element {
  const parent = typeof target === 'string' ? document.querySelector(target) : target
  if (!parent) throw new Error(`No element matches "${target}".`)
  parent.replaceChildren(...content)
  return parent
}
