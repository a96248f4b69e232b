// Which words match a query. site.js loads this at the first search.
// `folded`, the keys and `shardOf` must agree with webdir/text/search_keys.py, which builds the index.
"use strict";

webdir.receive("matching", (forms) => {
  const KEY_LENGTH = 6;
  const MIN_PREFIX = 4; // in a page's text, a shorter term matches only a whole word
  const MIN_STEM = 3;
  const MIN_COMPOUND = 7;
  const EXCERPT_LENGTH = 200;
  const UNSPACED = "\u0e01-\u0e5b\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3";
  const KANJI = "[\u3005\u3400-\u9fff]";
  const [WORD_START, WORD_END] = [`(?<![^ ${UNSPACED}])`, `(?![^ ${UNSPACED}])`];
  const [STRUCK_START, STRUCK_END] = ["\x02", "\x03"];

  /** Without the differences that nobody means: case, width, accents, kinds of kana, and punctuation. */
  function folded(text) {
    if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase().replace(/[^a-z\d+#]+/g, " ");
    return text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize("NFC")
      .toLowerCase()
      .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
      .replace(/[ぁぃぅぇぉっゃゅょゎς]/g, (small) => String.fromCharCode(small.charCodeAt(0) + 1))
      .replaceAll("ー", "")
      .replace(/[^\p{L}\p{M}\p{N}+#]+/gu, " ");
  }

  /** Names as "| one name | another |", in which a word's start and a whole name are easy to find. */
  function haystack(names) {
    const closedUp = (name) => folded(name).replace(/([ぁ-鿿]) (?=[ぁ-鿿])/g, "$1").trim();
    return `| ${names.map(closedUp).join(" | ")} |`;
  }

  // ---- Queries

  /** A word and what it becomes when one ending of a pair is put for the other. */
  function withEndings(word, pairs) {
    const words = [word];
    for (const pair of pairs) {
      for (const [ending, other] of [pair, [pair[1], pair[0]]]) {
        if (!word.endsWith(ending)) continue;
        const changed = word.slice(0, word.length - ending.length) + other;
        if (Math.min(word.length, changed.length) >= MIN_STEM) words.push(changed);
      }
    }
    return words;
  }

  /** Singular and plural, in either spelling: "organisers" gives "organizer" too. */
  function formsOf(word) {
    if (forms.notPlurals.includes(word) || /\d/.test(word)) return [word];
    const found = new Set(withEndings(word, forms.plurals));
    for (const form of [...found]) {
      const respelled = withEndings(form, forms.variants).slice(1);
      for (const other of respelled.filter((other) => Math.min(other.length, form.length) > MIN_STEM + 1)) {
        for (const inflected of withEndings(other, forms.plurals)) found.add(inflected);
      }
    }
    return [...found].filter((form) => !forms.notPlurals.includes(form));
  }

  // A term is one word of a query. It has these members:
  //   inName, atStart  patterns for names: anywhere in one, and at a word's start
  //   inText           the pattern for a page's text, or null if the term is too short to look for there
  //   keys             a part of the index may have the term only if, for each list, it has one of the keys
  function spacedTerm(word) {
    const escaped = (text) => text.replaceAll("+", "\\+");
    const keyOf = (text, isPrefix) => ({ key: [...text].slice(0, KEY_LENGTH).join(""), isPrefix });
    const all = formsOf(word);
    const whole = `${WORD_START}(?:${all.map(escaped).join("|")})${WORD_END}`;
    const atStart = new RegExp(`${whole}|${WORD_START}${escaped(word)}`);
    // A long word may be written as two: "childcare" finds "Child Care".
    const loosely = [...word].map(escaped).join(word.length >= MIN_COMPOUND ? " ?" : "");
    const inName = word.length < MIN_STEM ? atStart : new RegExp(`${loosely}|${whole}`);
    if ([...word].length < 2) return { inName, atStart, inText: null, keys: [] };
    const isPrefix = word.length >= MIN_PREFIX;
    const keys = [all.map((form) => keyOf(form, isPrefix && form === word))];
    return { inName, atStart, inText: isPrefix ? atStart : new RegExp(whole), keys };
  }

  /** In names, kana between kanji and after them may be left out or added: 問合せ is 問い合わせ. */
  function unspacedTerm(word) {
    const stem = word.replace(new RegExp(`^[おご](?=${KANJI})`), "");
    const kanji = stem.match(new RegExp(KANJI, "g")) ?? [];
    const isCompound = kanji.length > 1 && new RegExp(`^(?:${KANJI}[ぁ-ん]{0,2})+$`).test(stem);
    const pattern = isCompound ? kanji.join("[ぁ-ん]{0,2}") : word;
    const pairs = [...word].slice(1).map((second, at) => word[at] + second);
    return {
      inName: new RegExp(pattern),
      atStart: new RegExp(` [おご]?${pattern}`),
      inText: pairs.length ? new RegExp(word) : null,
      keys: pairs.map((key) => [{ key, isPrefix: false }]),
    };
  }

  /** Japanese is typed without spaces, so it is split at particles and where the script changes. */
  function wordsOf(query) {
    const notHiragana = "[^ぁ-ん\\s]";
    const spaced = query
      .normalize("NFKC")
      .replace(new RegExp(`(?<=${notHiragana})[${forms.particles}](?=${notHiragana})`, "g"), " ")
      .replace(new RegExp(`(?<=${KANJI})(?=[ァ-ヴ]{2})|(?<=[ァ-ヴー]{2})(?=${KANJI})`, "g"), " ");
    return folded(spaced).match(new RegExp(`[${UNSPACED}]+|[^ ${UNSPACED}]+`, "g")) ?? [];
  }

  /** Words such as "the" only help to rank, unless the query has no others. */
  function parse(query) {
    const words = wordsOf(query);
    const termOf = (word) => (new RegExp(`^[${UNSPACED}]`).test(word) ? unspacedTerm(word) : spacedTerm(word));
    const isMinor = (word) => forms.minorWords.includes(word);
    const hasOthers = !words.every(isMinor);
    return {
      terms: words.filter((word) => !hasOthers || !isMinor(word)).map(termOf),
      minorTerms: words.filter((word) => hasOthers && isMinor(word)).map(termOf),
      whole: haystack([query]),
    };
  }

  const shardOf = (key, shards) => {
    const [first, second] = [...key].map((character) => character.codePointAt(0));
    return (first * 31 + second) % shards;
  };

  // ---- Ranking

  /** A whole name beats a word's start, which beats its middle, the page's folder, and its site or category. */
  function pointsByName(item, term) {
    if (term.inName.test(item.words)) return term.atStart.test(item.words) ? 4 : 2;
    if (!item.site) return 0;
    if (item.folders.some((folder) => term.inName.test(folder.words))) return 2;
    return term.inName.test(item.site.words) || term.atStart.test(item.kinds.words) ? 1 : 0;
  }

  /** 0 unless every term is found. What matches only with the help of its text comes after all that does not. */
  function score(item, { terms, minorTerms, whole }) {
    let total = 1;
    let inText = null;
    for (const term of terms) {
      const points = pointsByName(item, term);
      if (!points) {
        if (!item.text || !term.inText?.test((item.foldedText ??= folded(item.text)))) return 0;
        inText = term.inText;
      }
      total += points;
    }
    // A page that says the word often is likelier to be about it.
    if (inText) return total + Math.min(3, Math.floor(Math.log2(item.foldedText.split(inText, 9).length - 1)));
    total += minorTerms.filter((term) => term.atStart.test(item.words)).length;
    return 4 * terms.length + total + (item.words.includes(whole) ? 4 : 0) + (item.folders?.length ? 2 : 0);
  }

  /** Best first, and otherwise in the order given. Scores are few, so this needs no sort of the items. */
  function ranked(items, query) {
    const byScore = [];
    for (const item of query.terms.length ? items : []) {
      const points = score(item, query);
      if (points) (byScore[points] ??= []).push(item);
    }
    return byScore.reverse().flat();
  }

  // ---- Excerpts

  /** The characters of a line, each with whether it is struck out and whether it is in a matching word. */
  function marked(line, terms) {
    const characters = [];
    const origins = []; // for each character of `plain`, the one of the line that it came from
    let plain = "";
    let isStruck = false;
    for (const text of line.normalize("NFKC")) {
      if (text === STRUCK_START || text === STRUCK_END) isStruck = text === STRUCK_START;
      else characters.push({ text, isStruck, isMatch: false });
      plain += folded(text);
      while (origins.length < plain.length) origins.push(characters.length - 1);
    }
    for (const { inText } of terms) {
      for (const match of plain.matchAll(new RegExp(inText, "g"))) {
        const [first, last] = [origins[match.index], origins[match.index + match[0].length - 1]];
        const isLong = characters[last + 1]?.text === "ー"; // folding drops this mark, but it ends the word
        for (let at = first; at <= last + isLong; at++) characters[at].isMatch = true;
      }
    }
    return characters;
  }

  /** The part of a line around its first match, cut between words, as runs of characters that look alike. */
  function runsAroundMatch(characters) {
    const first = Math.max(0, characters.findIndex(({ isMatch }) => isMatch));
    const spaceNear = (place, step) => {
      for (let at = place; Math.abs(at - place) < 20 && characters[at]; at += step) {
        if (characters[at].text === " ") return at;
      }
      return place;
    };
    const start = first > EXCERPT_LENGTH / 2 ? spaceNear(first - EXCERPT_LENGTH / 4, 1) : 0;
    const end = spaceNear(start + EXCERPT_LENGTH, -1);
    const runs = start ? [{ text: "…" }] : [];
    for (const character of characters.slice(start, end)) {
      const run = runs.at(-1);
      if (run?.isMatch === character.isMatch && run.isStruck === character.isStruck) run.text += character.text;
      else runs.push({ ...character });
    }
    return end < characters.length ? [...runs, { text: "…" }] : runs;
  }

  /** For each term that only a page's text has, a line that shows it. */
  function excerpts(page, query) {
    let unshown = query.terms.filter((term) => !pointsByName(page, term));
    if (!unshown.length) return [];
    const lines = page.text.split("\n").map((text) => ({ text, plain: folded(text) }));
    const found = [];
    while (unshown.length && found.length < 2) {
      // The line with the most terms, and of those a sentence before a bare heading.
      const worth = ({ plain }) => 2 * unshown.filter((term) => term.inText.test(plain)).length + (plain.length > 30);
      const best = lines.reduce((best, line) => (worth(line) > worth(best) ? line : best));
      found.push(runsAroundMatch(marked(best.text, unshown)));
      unshown = unshown.filter((term) => !term.inText.test(best.plain));
    }
    return found;
  }

  return { haystack, parse, shardOf, ranked, excerpts };
});
