import '@fontsource-variable/inter/wght.css'
import '@fontsource-variable/jetbrains-mono/wght.css'
import '@fontsource-variable/newsreader/wght.css'
import './styles/index.css'
import { configure } from 'octavo'
import { render } from 'preact'
import { readLink } from './model/exchange.ts'
import { messageOf, notice } from './state/browser.ts'
import { addSaved, draft, load } from './state/draft.ts'
import { pane } from './state/run.ts'
import { App } from './views/App.tsx'

/** A link only ever fills in the editor. Nothing runs until the user chooses a file, or Run. */
function followLink(): void {
  try {
    const linked = readLink(location.href)
    if (!linked) return
    // The user may not have meant to give up their work, nor be looking when it goes.
    const { name, stages, edited } = draft.value
    const kept = edited && addSaved({ name: `${name}, edited`, stages })
    load(linked, `Loaded the pipeline in the link.${kept ? ` Yours is saved as “${kept}”.` : ''}`)
    pane.value = 'pipeline'
  } catch (error) {
    notice.value = {
      text: `Cannot open the pipeline in this link. ${messageOf(error)}`,
      failed: true,
    }
  }
  // Otherwise a reload would undo the edits that follow.
  history.replaceState(null, '', location.pathname)
}

try {
  // Whoever hosts the site says where models come from. No link has a say in it.
  const settings = await fetch('site.json', { cache: 'no-cache' })
  if (settings.ok) configure(await settings.json())
} catch (error) {
  notice.value = { text: `Cannot use the site's site.json. ${messageOf(error)}`, failed: true }
}
followLink()
addEventListener('hashchange', followLink)
render(<App />, document.getElementById('app') as HTMLElement)
