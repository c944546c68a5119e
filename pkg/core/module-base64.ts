/** As a script, the module needs nothing of a bundler or a server: no asset rule, no path and no media type. */
export async function loadModule(): Promise<WebAssembly.Module> {
  const text = atob((await import("../generated/wasm-base64.js")).default);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return WebAssembly.compile(bytes);
}
