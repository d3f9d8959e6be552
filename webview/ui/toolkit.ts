// The only module that knows @vscode/webview-ui-toolkit, which is no longer maintained.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeProgressRing,
  vsCodeTextField,
  type Checkbox,
  type Dropdown,
  type TextField,
} from '@vscode/webview-ui-toolkit';
import { configure, type Attributes, type Child } from './dom';

export function registerControls(): void {
  const controls = [vsCodeButton, vsCodeCheckbox, vsCodeDropdown, vsCodeOption, vsCodeProgressRing, vsCodeTextField];
  provideVSCodeDesignSystem().register(...controls.map((control) => control()));
}

function control(name: string, attributes: Attributes, ...children: Child[]): HTMLElement {
  return configure(document.createElement(`vscode-${name}`), attributes, ...children);
}

export function button(label: string, click: () => void, { primary = false, disabled = false } = {}): HTMLElement {
  return control(
    'button',
    { appearance: primary ? 'primary' : 'secondary', disabled, 'data-key': label, click },
    label,
  );
}

export function checkbox(label: string, checked: boolean, onChange: (checked: boolean) => void): HTMLElement {
  const box = control('checkbox', { checked, 'data-key': `checkbox ${label}` }, label) as Checkbox;
  // It also reports a change when it takes its first state.
  let known = checked;
  return configure(box, { change: () => box.checked !== known && onChange((known = box.checked)) });
}

export function dropdown(label: string, options: readonly string[], chosen: number, onPick: (index: number) => void) {
  const items = options.map((text, index) => control('option', { value: index, selected: index === chosen }, text));
  const list = control('dropdown', { 'aria-label': label, position: 'below', 'data-key': label }, items) as Dropdown;
  return configure(list, { change: () => onPick(list.selectedIndex) });
}

export function textField(label: string, value: string, onInput: (text: string) => void): HTMLElement {
  const field = control('text-field', { value, 'data-key': label }, label) as TextField;
  return configure(field, { input: () => onInput(field.value) });
}

export function spinner(): HTMLElement {
  return control('progress-ring', { 'aria-hidden': 'true' });
}
