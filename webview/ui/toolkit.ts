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
import { configure, h } from './dom';

declare global {
  interface HTMLElementTagNameMap {
    'vscode-button': HTMLElement;
    'vscode-checkbox': Checkbox;
    'vscode-dropdown': Dropdown;
    'vscode-option': HTMLElement;
    'vscode-progress-ring': HTMLElement;
    'vscode-text-field': TextField;
  }
}

export function registerControls(): void {
  const controls = [vsCodeButton, vsCodeCheckbox, vsCodeDropdown, vsCodeOption, vsCodeProgressRing, vsCodeTextField];
  provideVSCodeDesignSystem().register(...controls.map((control) => control()));
}

export function button(label: string, act: () => void, { primary = false, disabled = false } = {}): HTMLElement {
  // The second click of a double click may even land on another button, drawn since the first.
  const click = (event: Event) => (event as MouseEvent).detail < 2 && act();
  return h(
    'vscode-button',
    { appearance: primary ? 'primary' : 'secondary', disabled, 'data-key': label, click },
    label,
  );
}

export function checkbox(label: string, checked: boolean, onChange: (checked: boolean) => void): HTMLElement {
  const box = h('vscode-checkbox', { checked, 'data-key': `checkbox ${label}` }, label);
  // It also reports a change when it takes its first state.
  let known = checked;
  return configure(box, { change: () => box.checked !== known && onChange((known = box.checked)) });
}

export function dropdown(label: string, options: readonly string[], chosen: number, onPick: (index: number) => void) {
  const items = options.map((text, index) => h('vscode-option', { value: index, selected: index === chosen }, text));
  const list = h('vscode-dropdown', { 'aria-label': label, position: 'below', 'data-key': label }, items);
  return configure(list, { change: () => onPick(list.selectedIndex) });
}

export function textField(label: string, value: string, onInput: (text: string) => void): HTMLElement {
  const field = h('vscode-text-field', { value, 'data-key': label }, label);
  return configure(field, { input: () => onInput(field.value) });
}

export function spinner(): HTMLElement {
  return h('vscode-progress-ring', { 'aria-hidden': 'true' });
}
