import { messageOf, OctavoError } from '../errors.js'

/** A URL as messages show it: without the query and password, which may be secret. */
export function shown(url: string): string {
  const { protocol, host, pathname } = new URL(url)
  return protocol === 'data:' ? 'a data: URL' : `${protocol}${host ? '//' : ''}${host}${pathname}`
}

/** `fetch`, whose failures name the address. A 404 is left to the caller. */
export async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((error: unknown) => {
    throw new OctavoError(`Cannot reach ${shown(url)}: ${messageOf(error)}.`)
  })
  if (response.ok || response.status === 404) return response
  // Such as the builder's server, saying why it could not download a model.
  const explains =
    response.status === 502 && response.headers.get('Content-Type')?.startsWith('text/plain')
  const reason = explains ? ` ${(await response.text()).slice(0, 1000).trim()}` : ''
  throw new OctavoError(`${shown(url)} answered with status ${response.status}.${reason}`)
}

export async function fetchBlob(url: string, init?: RequestInit): Promise<Blob> {
  const response = await request(url, init)
  if (!response.ok) throw new OctavoError(`There is no file at ${shown(url)}.`)
  return response.blob()
}
