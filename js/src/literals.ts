/** JSON values as each language writes them. Whatever a text holds, it stays text, on one line. */

interface Syntax {
  text(value: string): string
  constant(value: boolean | null): string
  list(items: string[]): string
  record(value: object): string
}

/** What cannot be seen, or would make the code around it read otherwise than it runs. */
const UNSEEN = /[\p{C}\p{Zl}\p{Zp}]/u
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' }

const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0')

function utf16Escape(letter: string): string {
  return letter.replace(/./gs, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`)
}

function codePointEscape(letter: string): string {
  const code = /\p{Cs}/u.test(letter) ? 0xfffd : (letter.codePointAt(0) as number)
  return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`
}

function quoted(text: string, quote: string, escaped: (letter: string) => string): string {
  const letters = Array.from(text, (letter) => {
    if (letter === quote || letter === '\\') return `\\${letter}`
    return UNSEEN.test(letter) ? (SHORT_ESCAPES[letter] ?? escaped(letter)) : letter
  })
  return quote + letters.join('') + quote
}

function writer(syntax: Syntax): (value: unknown) => string {
  return function literal(value: unknown): string {
    if (typeof value === 'string') return syntax.text(value)
    if (typeof value === 'number') return String(value)
    if (typeof value === 'boolean' || value == null) return syntax.constant(value ?? null)
    return Array.isArray(value) ? syntax.list(value.map(literal)) : syntax.record(value)
  }
}

function fields(value: object, key: (name: string) => string, literal: typeof jsonLiteral): string {
  return Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .map(([name, field]) => `${key(name)}: ${literal(field)}`)
    .join(', ')
}

const bracketed = (items: string[]): string => `[${items.join(', ')}]`

export const jsonLiteral: (value: unknown) => string = writer({
  text: (value) => quoted(value, '"', utf16Escape),
  constant: String,
  list: bracketed,
  record: (value) => `{ ${fields(value, jsonLiteral, jsonLiteral)} }`,
})

export const typescriptLiteral: (value: unknown) => string = writer({
  text: (value) => quoted(value, "'", utf16Escape),
  constant: String,
  list: bracketed,
  record(value) {
    const key = (name: string): string =>
      /^[a-z]+$/i.test(name) ? name : `[${typescriptLiteral(name)}]`
    return `{ ${fields(value, key, typescriptLiteral)} }`
  },
})

export const pythonLiteral: (value: unknown) => string = writer({
  text: (value) => quoted(value, '"', codePointEscape),
  constant: (value) => (value === null ? 'None' : value ? 'True' : 'False'),
  list: bracketed,
  record: (value) => `{${fields(value, pythonLiteral, pythonLiteral)}}`,
})

export const cppLiteral: (value: unknown) => string = writer({
  text(value) {
    const literal = quoted(value, '"', codePointEscape)
    if (!value.includes('\0')) return literal
    return `std::string(${literal}, ${new TextEncoder().encode(value).length})`
  },
  constant: (value) => (value === null ? 'std::nullopt' : String(value)),
  list: (items) => `{${items.join(', ')}}`,
  record: (value) => `octavo::parse_json(${cppLiteral(JSON.stringify(value))})`,
})

export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
}
