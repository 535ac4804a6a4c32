/** The core's HTTP port. It runs in the worker, which a page's Content-Security-Policy leaves out. */
import { messageOf, OctavoError } from '../errors.js'

export interface HttpRequest {
  method: string
  url: string
  headers: Record<string, string>
  body: string
  followRedirects: boolean
  timeoutSeconds: number
}

export interface HttpResponse {
  status: number
  headers: Record<string, string>
  body: string
}

/** As in the native port. */
const MAX_BODY_MIB = 256
/** A browser hides the status of a redirect that it was told not to follow. */
const SOME_REDIRECT = 302

async function textOf({ body }: Response): Promise<string> {
  let bytes = 0
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, output) {
      bytes += piece.length
      if (bytes > MAX_BODY_MIB << 20) throw new Error(`the answer is over ${MAX_BODY_MIB} MiB`)
      output.enqueue(piece)
    },
  })
  return new Response(body?.pipeThrough(bounded)).text()
}

/** Null if time ran out. */
export async function sendHttp(request: HttpRequest): Promise<HttpResponse | null> {
  const { method, url, headers, body, followRedirects, timeoutSeconds } = request
  const signal = AbortSignal.timeout(1000 * timeoutSeconds)
  try {
    const response = await fetch(url, {
      ...{ method, headers, signal },
      body: body || null,
      redirect: followRedirects ? 'follow' : 'manual',
      credentials: 'omit',
      referrerPolicy: 'no-referrer',
    })
    const named: Record<string, string> = {}
    response.headers.forEach((value, name) => {
      named[name] = value
    })
    return {
      status: response.status || SOME_REDIRECT,
      headers: named,
      body: await textOf(response),
    }
  } catch (error) {
    if (signal.aborted) return null
    // Node gives the real cause. A browser gives none, and the usual one is CORS.
    const { cause } = error as Error
    const hint = cause ? '' : ' Is the server up, and does it allow this site (CORS)?'
    throw new OctavoError(`The request failed: ${messageOf(cause ?? error)}.${hint}`)
  }
}
