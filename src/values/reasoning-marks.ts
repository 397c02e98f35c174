/** How models mark their reasoning when a server leaves it in the text. */
interface ReasoningMark {
  opens: RegExp;
  closes: RegExp;
}

const TAGS = ["think", "thinking", "thought", "thoughts", "reasoning", "reflection", "scratchpad", "seed:think"];

const MARKS: ReasoningMark[] = [
  ...TAGS.map((tag) => ({ opens: new RegExp(`<${tag}>`), closes: new RegExp(`</${tag}>`) })),
  { opens: /\[THINK\]/, closes: /\[\/THINK\]/ },
  { opens: /◁think▷/, closes: /◁\/think▷/ },
  { opens: /<\|channel>/, closes: /<channel\|>/ },
  { opens: /<\|channel\|>analysis/, closes: /<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>/ },
  { opens: /<\|begin_of_thought\|>/, closes: /<\|end_of_thought\|>/ },
  { opens: /<\|START_THINKING\|>/, closes: /<\|END_THINKING\|>/ },
  // The channels above, as they are left when a server strips special tokens.
  { opens: /^analysis(?=\S)(?![:,.])/, closes: /assistantfinal/ },
];

/** Any known mark, opening or closing. Use it without regard to case. */
export const REASONING_MARK = MARKS.flatMap(({ opens, closes }) => [opens.source, closes.source]).join("|");

const IN_ANY_CASE = MARKS.map(({ opens, closes }) => ({
  opens: new RegExp(opens, "i"),
  closes: new RegExp(closes, "i"),
}));

/** What ends the reasoning that this mark opens, or undefined if it is a closing mark. */
export function closingMarkOf(mark: string): RegExp | undefined {
  if (IN_ANY_CASE.some(({ closes }) => closes.test(mark))) return undefined;
  // The last pattern looks past its own text.
  const opened = IN_ANY_CASE.find(({ opens }) => opens.test(`${mark}x`));
  return opened && new RegExp(opened.closes, "gi");
}

const ANY_OPENING = new RegExp(MARKS.map(({ opens }) => opens.source).join("|"), "i");
const ANY_CLOSING = new RegExp(MARKS.map(({ closes }) => closes.source).join("|"), "i");

/** What follows the last reasoning in a text. */
export function withoutReasoning(text: string): string {
  return text.split(ANY_CLOSING).at(-1)?.split(ANY_OPENING)[0] ?? "";
}

/** A tag, a model's special token, or a word in capitals between square brackets. */
const ANY_MARKER =
  /<[|｜/]{0,2}([A-Za-z][\w:▁-]{0,40})(?: [^<>]{0,200})?[|｜]?>|\[\/?([A-Z][A-Z_]{2,40})\]|◁\/?(\w{1,40})▷/g;

/** Markers that are known to wrap an answer, or to end one. */
const ANSWER_MARKER =
  /^(?:(?:begin_of_|end_of_|start_|end_|final_?)?(?:answer|json|output|result|response|solution)|final|tool_?calls?|code|pre|p|br|return|s|eos|eot_id|im_end|end.?of.?(?:turn|text|sentence))$/i;

/** Such a word in brackets may open a draft. Any other, such as [NOTE], counts only with its closing mark. */
const DRAFT_WORD = /think|thought|reason|draft|plan|scratch|analy/i;

interface Marker {
  name: string;
  kind: "opening" | "closing" | "token";
}

function unknownMarkersIn(text: string): Marker[] {
  return [...text.matchAll(ANY_MARKER)].flatMap(([whole, tag, bracketed, arrowed]): Marker[] => {
    const name = (tag ?? bracketed ?? arrowed ?? "").toLowerCase();
    if (ANSWER_MARKER.test(name)) return [];
    if (/[|｜]/.test(whole)) return [{ name, kind: "token" }];
    if (whole[1] === "/") return [{ name, kind: "closing" }];
    const standsAlone = whole.endsWith("/>") || (bracketed !== undefined && !DRAFT_WORD.test(name));
    return standsAlone ? [] : [{ name, kind: "opening" }];
  });
}

/** The kinds of the markers that stand nearest to the end of the list, one for each name. */
const lastKinds = (markers: Marker[]): Marker["kind"][] => [
  ...new Map(markers.map(({ name, kind }) => [name, kind])).values(),
];

/** Whether JSON between these two texts stands in a marker that is not understood, and so may be a draft. */
export function isInUnknownMarker(before: string, after: string): boolean {
  const isOpened = lastKinds(unknownMarkersIn(before)).some((kind) => kind !== "closing");
  return isOpened || lastKinds(unknownMarkersIn(after).reverse()).some((kind) => kind !== "opening");
}
