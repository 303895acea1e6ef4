// Keeps the state in the page's address, so that a link holds it and a reload loses nothing.
//
// The state is in the fragment, which a browser never sends to the server: `#v1=` and then JSON,
// compressed with zlib and written in URL-safe base64. zlib's checksum exposes a damaged link.
//
// Compression is asynchronous, and browsers limit how often an address may change. So each change
// is first saved as a *draft* in the tab's own storage, and the address follows after a pause.

import { parseState, type State } from "./state";

const PREFIX = "#v1=";
const DRAFT_KEY = "hlslc-draft";
const ADDRESS_DELAY_MS = 400;

/** A link that would expand to more than this is refused. */
const MOST_BYTES = 4 << 20;

let addressTimer: number | undefined;
let latestState: State | undefined;

/** The state that the page was left in or linked to, if any. Throws if the link is broken. */
export async function restoreState(): Promise<State | undefined> {
  window.clearTimeout(addressTimer);
  return loadDraft() ?? (location.hash === "" ? undefined : await decode(location.hash));
}

export function saveState(state: State): void {
  latestState = state;
  saveDraft(state);
  window.clearTimeout(addressTimer);
  addressTimer = window.setTimeout(() => updateAddress(state), ADDRESS_DELAY_MS);
}

/** Puts the state in the address bar at once, and returns the address. */
export async function updateAddress(state: State): Promise<string> {
  history.replaceState(null, "", await encode(state));
  saveDraft(latestState ?? state);
  return location.href;
}

/** A draft belongs to the address under which it was saved. Another link must not get it. */
function saveDraft(state: State): void {
  try {
    sessionStorage.setItem(DRAFT_KEY, `${location.hash}\n${JSON.stringify(state)}`);
  } catch {
    // The storage is full or forbidden. The address still gets the state, a moment later.
  }
}

function loadDraft(): State | undefined {
  try {
    const [hash, json] = sessionStorage.getItem(DRAFT_KEY)?.split("\n") ?? [];
    return hash === location.hash && json ? parseState(json) : undefined;
  } catch {
    return undefined;
  }
}

async function encode(state: State): Promise<string> {
  const json = new Blob([JSON.stringify(state)]).stream();
  const compressed = json.pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function decode(hash: string): Promise<State> {
  if (!hash.startsWith(PREFIX)) {
    throw new TypeError("not a link of this version");
  }
  const base64 = hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const json = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(limitTo(MOST_BYTES));
  return parseState(await new Response(json).text());
}

/** A stream that passes bytes on, and fails once there have been more than `most`. */
function limitTo(most: number): TransformStream<Uint8Array, Uint8Array> {
  let count = 0;
  return new TransformStream({
    transform(chunk, controller) {
      count += chunk.length;
      if (count > most) {
        throw new RangeError("the link holds too much");
      }
      controller.enqueue(chunk);
    },
  });
}
