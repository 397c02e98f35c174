import type { ComponentChildren, JSX } from "preact";
import type { Loaded } from "./api.ts";
import { linkTo, linkToScreen, usePlace } from "./place.ts";

interface Parent {
  children: ComponentChildren;
}

const TONES: Record<string, string> = {
  pending: "escalate",
  open: "escalate",
  approved: "pass",
  completed: "pass",
  delivered: "pass",
  rejected: "block",
  failed: "block",
};

export function Badge({ tone, children }: Parent & { tone?: string }): JSX.Element {
  return <span class={`badge ${tone?.toLowerCase() ?? ""}`}>{children}</span>;
}

/** A decision, or the status of a review, a claim or a delivery. */
export function Status({ of }: { of: string }): JSX.Element {
  return <Badge tone={TONES[of] ?? of}>{of}</Badge>;
}

export function Card({
  title,
  aside,
  children,
}: Parent & { title: ComponentChildren; aside?: ComponentChildren }): JSX.Element {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <div class="aside">{aside}</div>
      </header>
      {children}
    </section>
  );
}

export function Empty({ children }: Parent): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function Alert({ text }: { text: string | undefined }): JSX.Element | null {
  return text ? (
    <p class="alert" role="alert">
      {text}
    </p>
  ) : null;
}

/** A failed refresh leaves what is on the page, and with it what was typed there. */
export function Await<Data>({
  loaded: { data, error },
  children,
}: {
  loaded: Loaded<Data>;
  children(data: Data): ComponentChildren;
}): JSX.Element {
  return (
    <div class="stack">
      <Alert text={error && data !== undefined ? `This may be out of date. ${error}` : error} />
      {data === undefined ? !error && <Empty>Loading…</Empty> : children(data)}
    </div>
  );
}

export function Scrolling({
  label,
  class: name = "",
  children,
}: Parent & { label: string; class?: string }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: without it, the keyboard cannot scroll this.
    <section class={`scroll ${name}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Table({ label, head, children }: Parent & { label: string; head: string[] }): JSX.Element {
  return (
    <Scrolling label={label}>
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name}>{name || <span class="unseen">Actions</span>}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </Scrolling>
  );
}

export function Pager({ next }: { next: string | number | undefined }): JSX.Element | null {
  const { after } = usePlace();
  if (after === undefined && next === undefined) return null;
  return (
    <div class="toolbar pager">
      {after !== undefined && <a href={linkTo({})}>First page</a>}
      {next !== undefined && <a href={linkTo({ after: String(next) })}>Next page</a>}
    </div>
  );
}

export function VerdictLink({ id, children }: Partial<Parent> & { id: string }): JSX.Element {
  return <a href={linkToScreen("Verdicts", { verdict: id })}>{children ?? <code>{id}</code>}</a>;
}

/** Names with their values. One without a value is left out. */
export function Facts({ of }: { of: [name: string, value: ComponentChildren][] }): JSX.Element {
  return (
    <dl class="facts">
      {of
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
