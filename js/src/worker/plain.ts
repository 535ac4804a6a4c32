/** Well short of the depth at which the core refuses a value. */
const MAX_DEPTH = 100

function isPlain(value: unknown, depth: number): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER
  if (value == null || typeof value === 'string' || typeof value === 'boolean') return true
  if (depth > MAX_DEPTH || !(Array.isArray(value) || value.constructor === Object)) return false
  return Object.values(value).every((part) => isPlain(part, depth + 1))
}

/** The value as JSON text, if that loses nothing. Half a surrogate pair is no valid JSON. */
export function plainJson(value: unknown): string | undefined {
  const text = isPlain(value, 0) ? JSON.stringify(value) : undefined
  return text === undefined || /\\ud[89a-f]/.test(text) ? undefined : text
}
