import DOMPurify from "dompurify";
import { Marked } from "marked";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const TAGS = "a p br hr em strong del code pre blockquote ul ol li table thead tbody tr th td h1 h2 h3 h4 h5 h6";

const asText = (text: string): string => text.replace(/[&<]/g, (sign) => (sign === "&" ? "&amp;" : "&lt;"));

/** Markup and images are shown as they were written: the reader is here to see what a tool said. */
const parser = new Marked({
  renderer: {
    html: ({ raw }) => asText(raw),
    image: ({ raw }) => asText(raw),
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

function sanitised(markdown: string): DocumentFragment | string {
  const fragment = DOMPurify.sanitize(parser.parse(markdown, { async: false }), {
    ALLOWED_TAGS: TAGS.split(" "),
    ALLOWED_ATTR: ["href"],
    ALLOWED_URI_REGEXP: /^https?:\/\//i,
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
  if (!fragment) return markdown;
  for (const link of fragment.querySelectorAll<HTMLAnchorElement>("a[href]")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer", title: link.href });
  }
  return fragment;
}

export function Markdown({ text }: { text: string }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    try {
      ref.current?.replaceChildren(sanitised(text));
    } catch {
      // Thousands of nested quotes overflow the parser's stack.
      ref.current?.replaceChildren(text);
    }
  }, [text]);
  return <div class="markdown" ref={ref} />;
}
