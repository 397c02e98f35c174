import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { getKey, isAbsent, isObject } from "../../../values/json.ts";
import { type Step, toPointer } from "../../../values/pointer.ts";
import { Table } from "../kit/parts.tsx";
import { labelOf } from "../kit/words.ts";
import type { FieldProps } from "./form-state.ts";
import { FieldNotes, SingleField } from "./single-field.tsx";
import { blankFor, nothingFor } from "./values.ts";

const ROWS_AT_ONCE = 100;

function childOf({ form, shape, steps, value }: FieldProps, step: Step): FieldProps {
  const isRequired = typeof step === "number" || shape.requires(step);
  return { form, shape: shape.child(step), steps: [...steps, step], value: getKey(value, step), isRequired };
}

/** A button that sets a place of the form, and names that place to a screen reader. */
function Setter({ at: { form, steps }, to, verb }: { at: FieldProps; to: unknown; verb: string }): JSX.Element | null {
  const name = labelOf(toPointer(steps)).toLowerCase();
  if (form.isReadOnly) return null;
  return (
    <button type="button" class="small" onClick={() => form.onChange(steps, to)}>
      {verb} <span class={verb === "Add" ? "" : "unseen"}>{name}</span>
    </button>
  );
}

function ObjectFields(props: FieldProps): JSX.Element {
  const { form, shape, steps, value, isRequired } = props;
  const narrowed = { ...props, shape: shape.narrowedTo(value) };
  const keys = new Set([...narrowed.shape.declaredKeys, ...Object.keys(value as object)]);
  const nothing = nothingFor(shape, isRequired);
  return (
    <div class="values">
      {[...keys].map((key) => (
        <ValueForm key={key} {...childOf(narrowed, key)} />
      ))}
      {steps.length > 0 && nothing !== "" && <Setter at={props} to={nothing} verb="Remove" />}
      {steps.length > 0 && <div class="notes">{form.notesAt?.(toPointer(steps))}</div>}
    </div>
  );
}

function isSingle({ value, shape }: FieldProps): boolean {
  if (isAbsent(value)) return !shape.admits("object") && !shape.admits("array");
  return !isObject(value) && !Array.isArray(value);
}

function Row({ item, columns }: { item: FieldProps; columns: string[] }): JSX.Element {
  const cells = columns.length > 0 ? columns.map((key) => childOf(item, key)) : [item];
  const places = new Set([item, ...cells.filter(isSingle)].map(({ steps }) => toPointer(steps)));
  // Notes stand under the row, where they widen no column.
  return (
    <>
      <tr>
        {cells.map((cell) => (
          <td key={toPointer(cell.steps)}>
            <ValueForm {...cell} isInCell />
          </td>
        ))}
        <td>
          <Setter at={item} to={undefined} verb="Remove" />
        </td>
      </tr>
      <tr>
        <td class="row-notes" colSpan={cells.length + 1}>
          {[...places].map((pointer) => (
            <FieldNotes key={pointer} form={item.form} pointer={pointer} />
          ))}
        </td>
      </tr>
    </>
  );
}

function ListFields(props: FieldProps): JSX.Element {
  const { form, shape, steps } = props;
  const items = props.value as unknown[];
  const [rows, setRows] = useState(ROWS_AT_ONCE);
  const pointer = toPointer(steps);
  const label = steps.length > 0 ? labelOf(pointer) : "Items";
  const ownKeys = items.flatMap((item) => (isObject(item) ? Object.keys(item) : []));
  const columns = items.every(isObject) ? [...new Set([...shape.child(0).declaredKeys, ...ownKeys])] : [];
  const head = columns.length > 0 ? columns.map((key) => labelOf(toPointer([key]))) : ["Item"];
  return (
    <fieldset class="list">
      <legend>{label}</legend>
      {items.length > 0 && (
        <Table label={`${label} of ${form.name}`} head={[...head, ""]}>
          {items.slice(0, rows).map((_, index) => (
            <Row key={index} item={childOf(props, index)} columns={columns} />
          ))}
        </Table>
      )}
      {steps.length > 0 && <div class="notes">{form.notesAt?.(pointer)}</div>}
      {items.length > rows ? (
        <button type="button" class="small" onClick={() => setRows(items.length)}>
          Show all {items.length}
        </button>
      ) : (
        <Setter at={childOf(props, items.length)} to={blankFor(shape.child(items.length))} verb="Add a row" />
      )}
    </fieldset>
  );
}

/** A form made from a schema. It also shows whatever the value holds beyond that schema. */
export function ValueForm(props: FieldProps): JSX.Element {
  const { form, shape, steps, value } = props;
  if (isSingle(props)) return <SingleField {...props} />;
  if (Array.isArray(value)) return <ListFields {...props} />;
  if (isObject(value)) return <ObjectFields {...props} />;
  return (
    <div>
      <Setter at={props} to={blankFor(shape)} verb="Add" />
      <div class="notes">{form.notesAt?.(toPointer(steps))}</div>
    </div>
  );
}
