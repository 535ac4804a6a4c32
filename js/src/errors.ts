/** A failure whose message is written for the user: it names the cause, and the remedy if known. */
export class OctavoError extends Error {
  override name = 'OctavoError'
}

/** The pipeline cannot run as described: an unknown stage, a bad parameter or faulty wiring. */
export class ConfigError extends OctavoError {
  override name = 'ConfigError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Throws a ConfigError if `given` has a key that is not one of the `known`. */
export function refuseUnknown(given: object, known: readonly string[], noun: string): void {
  const unknown = Object.keys(given).find((key) => !known.includes(key))
  if (unknown !== undefined) {
    throw new ConfigError(`There is no ${noun} "${unknown}". There are: ${known.join(', ')}.`)
  }
}
