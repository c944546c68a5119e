// A quotation mark inside a string is escaped, so no text in a record can pass for these fields.
const REPORT = /"tokens_before":(\d+),"tokens_after":(\d+),"masks":(\d+)/g;
const LEAK = /^\{"v":\d+,"type":"leak"/gm;

/** Sums over the records that one weir has made. Parsing each would cost a server a tenth of its speed. */
export class Tally {
  results = 0;
  tokensBefore = 0;
  tokensAfter = 0;
  tokensFetched = 0;
  masks = 0;
  leaks = 0;

  add(lines: string): void {
    for (const [, before, after, masks] of lines.matchAll(REPORT)) {
      this.results += 1;
      this.tokensBefore += Number(before);
      this.tokensAfter += Number(after);
      this.masks += Number(masks);
    }
    if (lines.includes('"type":"leak"')) this.leaks += lines.match(LEAK)?.length ?? 0;
  }

  addFetch(lines: string): void {
    for (const [, , after] of lines.matchAll(REPORT)) this.tokensFetched += Number(after);
  }
}
