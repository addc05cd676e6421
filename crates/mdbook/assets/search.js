// mdBook's search finds no Chinese, and shows each formula three times in its teasers.
// This mends both. It hooks the search library as that loads, before any query can run.

/**
 * @typedef {{title: string, body: string, breadcrumbs: string}} Section
 * @typedef {{ref: string, score: number, doc: Section}} Hit
 * @typedef {{documentStore: {docs: Record<string, Section>}}} Index
 * @typedef {(this: Index, query: string, options: unknown) => Hit[]} Search
 * @typedef {{Index: {prototype: {search: Search}}}} Library
 */
(() => {
  if (Object.hasOwn(window, "elasticlunr")) return;
  const HAN = /\p{Script=Han}/u;

  /** @type {(text: string) => string} */
  const readable = (text) => text.replace(/\ue000([^\ue001]*)\ue001[^\ue002]*\ue002/g, "$1");

  /** @type {(index: Index, query: string) => Hit[]} */
  const bySubstring = (index, query) => {
    const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
    const hits = Object.entries(index.documentStore.docs).flatMap(([ref, doc]) => {
      const body = readable(doc.body);
      const [title, text] = [doc.title.toLowerCase(), body.toLowerCase()];
      const counts = terms.map((term) => text.split(term).length - 1 + (title.includes(term) ? 10 : 0));
      if (counts.includes(0)) return [];
      // The teaser counts words between spaces, so it would show a whole Chinese paragraph.
      const start = Math.max(0, text.indexOf(terms[0]) - 25);
      const teaser = body.slice(start, start + 90).replace(terms[0], (term) => ` ${term} `);
      return [{ ref, score: counts.reduce((a, b) => a + b), doc: { ...doc, body: teaser } }];
    });
    return hits.sort((a, b) => b.score - a.score);
  };

  /** @type {(library: Library) => void} */
  const install = (library) => {
    Object.defineProperty(window, "elasticlunr", { value: library, writable: true });
    const byWords = library.Index.prototype.search;
    library.Index.prototype.search = function (query, options) {
      const hits = HAN.test(query) ? bySubstring(this, query) : byWords.call(this, query, options);
      return hits.map((hit) => {
        const { body, breadcrumbs } = hit.doc;
        return { ...hit, doc: { ...hit.doc, body: readable(body), breadcrumbs: readable(breadcrumbs) } };
      });
    };
  };
  Object.defineProperty(window, "elasticlunr", { configurable: true, set: install });
})();
