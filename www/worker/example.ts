/** Hook events, one a line, whose `timestamp` counts milliseconds from the first: see `pkg/build/viewer-example.mjs`. */
declare const EXAMPLE_EVENTS: string;

const ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789";

/** The example seems to have begun this long ago. */
const AGE_MS = 30 * 60_000;

function random(length: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(length)), (byte) => ALPHABET[byte % ALPHABET.length]).join(
    "",
  );
}

/** The recorded example. Its credentials are made up here, so that the page holds nothing shaped like one. */
export function exampleFile(): File {
  const start = Date.now() - AGE_MS;
  const events = EXAMPLE_EVENTS.replaceAll("{{password}}", `7${random(19)}`)
    .replaceAll("{{token}}", ["gh", "p_", random(36)].join(""))
    .replace(/"timestamp":(\d+)/g, (_, ms) => `"timestamp":"${new Date(start + Number(ms)).toISOString()}"`);
  return new File([events], "Recorded example");
}
