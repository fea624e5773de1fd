/** The selected entity, as a form for each component. Every form is made from a schema. */
import { AssetName, Control } from './fields.js';
import type { Field, Schema } from './replies.js';
import { duplicate, edit, isEditable, ownAddress, remove, rename, type Selection, selection } from './selection.js';
import { askShown, PLAY, state } from './state.js';
import { Button, Empty, Text, useAnswer } from './widgets.js';

/** Those that the heading stands for, or that the engine keeps. */
const UNLISTED = ['Name', 'GlobalTransform', 'ChildOf', 'Children', 'SceneInstance'];

const words = (name: string): string => name.replace(/([a-z])([A-Z])/g, '$1 $2');

function FieldRow({ component, field, value }: { component: string; field: Field; value: unknown }) {
  const [path, subject] = [`${component}.${field.name}`, selection];
  const range = field.min === null && field.max === null ? '' : ` From ${field.min ?? '−∞'} to ${field.max ?? '∞'}.`;
  const isDefault = JSON.stringify(value) === JSON.stringify(field.default);
  return (
    <div class={`field ${isDefault ? '' : 'changed'}`}>
      <span class="label" title={field.doc + range}>
        {words(field.name).toLowerCase()} <small>{field.type === 'quat' ? 'deg' : field.unit}</small>
      </span>
      <Control label={path} field={field} value={value} commit={(given) => edit(path, given, subject)} />
      <Button
        label={`Reset ${path}`}
        icon="undo"
        isOff={isDefault}
        press={() => edit(path, subject?.address ? null : field.default)}
      />
    </div>
  );
}

function Form({ name, schema, values }: { name: string; schema: Schema | undefined; values: Record<string, unknown> }) {
  return (
    <details open>
      <summary title={schema?.doc}>
        {words(name)}
        {name !== 'Transform' && <Button label={`Remove ${name}`} icon="close" press={() => edit(name, null)} />}
      </summary>
      {schema?.fields
        .filter((field) => !field.derived && field.name in values)
        .map((field) => (
          <FieldRow key={field.name} component={name} field={field} value={values[field.name]} />
        ))}
    </details>
  );
}

function whereabouts({ address, line }: Selection): string {
  if (state.tab === PLAY) return 'Changes here last until Play starts again.';
  if (!address) return 'It is in no scene file, so it cannot be edited.';
  if (address.within) return `Changes are overrides on ${address.key}, in ${address.scene}.`;
  return `In ${address.scene}${line[0]?.instances === 1 ? '' : `, which is used ${line[0]?.instances} times`}.`;
}

function Placing({ subject: { line, components }, subject }: { subject: Selection }) {
  const [own, above] = line;
  const parent = above && above.id !== own?.holder ? (above.name ?? '') : '';
  const scene = (components.SceneInstance?.scene ?? null) as string | null;
  return (
    <div class="placing">
      <div class="field">
        <span class="label">parent</span>
        <Text label="parent" value={parent} placeholder="none" commit={(key) => edit('parent', key || null, subject)} />
      </div>
      <div class="field">
        <span class="label">scene</span>
        <AssetName label="scene" kind="scene" value={scene} commit={(path) => edit('scene', path, subject)} />
      </div>
    </div>
  );
}

export function Inspector() {
  const [subject, { target, workspace }] = [selection, state];
  const schemas = useAnswer(
    () => (target?.hash ? askShown<{ components: Schema[] }>('introspect') : undefined),
    [target?.target, !target?.hash, state.tab === PLAY && workspace?.revision],
  )?.components;
  if (!subject) {
    return (
      <aside class="panel">
        <Empty>Click something in the picture or the tree.</Empty>
      </aside>
    );
  }
  const [name, isOwn] = [subject.line[0]?.name ?? subject.id, ownAddress() !== undefined];
  const names = Object.keys(subject.components).filter((it) => !UNLISTED.includes(it));
  names.sort((a, b) => Number(b === 'Transform') - Number(a === 'Transform'));
  const absent = schemas?.map((it) => it.name).filter((it) => !UNLISTED.includes(it) && !names.includes(it));
  return (
    <aside class="panel" key={subject.id}>
      <header>
        {isOwn ? <Text label="Name" value={name} commit={rename} /> : <h2>{name}</h2>}
        <Button label="Duplicate" hint="Ctrl+D" icon="copy" isOff={!isOwn} press={duplicate} />
        <Button label="Delete" hint="Delete" icon="trash" isOff={!isOwn && state.tab !== PLAY} press={remove} />
      </header>
      <fieldset class="forms" disabled={!isEditable()}>
        <p class="dim">{whereabouts(subject)}</p>
        {isOwn && <Placing subject={subject} />}
        {names.map((it) => (
          <Form
            key={it}
            name={it}
            schema={schemas?.find((schema) => schema.name === it)}
            values={subject.components[it] ?? {}}
          />
        ))}
        <select
          class="add"
          aria-label="Add a component"
          value=""
          onChange={({ currentTarget }) => {
            void edit(currentTarget.value, {});
            currentTarget.value = '';
          }}
        >
          <option value="" hidden>
            Add a component
          </option>
          {absent?.sort().map((it) => (
            <option key={it}>{it}</option>
          ))}
        </select>
      </fieldset>
    </aside>
  );
}
