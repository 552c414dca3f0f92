import { byId } from "./dom.js";

const lost = "The desk is not responding. Is it still running?";

let session = new AbortController();

// forget abandons every request in flight, so that none lands on another viewer's page.
export function forget() {
  session.abort();
  session = new AbortController();
}

export const wasAbandoned = (error) => error.name === "AbortError";

function unreachable(error) {
  throw wasAbandoned(error) ? error : new Error(lost);
}

async function request(path, body, signal) {
  const url = new URL(`api/${path}`, location);
  url.searchParams.set("viewer", byId("viewer").value);
  const response = await fetch(url, {
    signal: AbortSignal.any([session.signal, signal].filter(Boolean)),
    ...(body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) }),
  }).catch(unreachable);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.message ?? `The desk replied with status ${response.status}.`);
}

export const call = async (path, body) => (await request(path, body)).json().catch(unreachable);

// stream passes each server-sent event to onUpdate, and returns the answer's card.
export async function stream(path, body, signal, onUpdate) {
  const reader = (await request(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = ""; ; ) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) throw new Error(lost);
    const events = (pending + value).split("\n\n");
    pending = events.pop();
    for (const event of events) {
      const update = JSON.parse(event.slice("data: ".length));
      if (update.kind === "error") throw new Error(update.message);
      if (update.kind === "end") return update.card;
      onUpdate(update);
    }
  }
}
