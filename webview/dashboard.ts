import type { FromDashboard, NamedSubject, ToDashboard, WorkspaceState } from '../src/protocol/dashboard';
import { draftWith } from './data/draft';
import { noAnswers, noChoices, type Choices, type Editor, type Scene } from './scene';
import { h, rove, type Child } from './ui/dom';
import { live, refresh } from './ui/live';
import { link, paragraph, section, shortened, working } from './ui/parts';
import { button, dropdown, registerControls } from './ui/toolkit';
import { VIEW_NAMES, VIEWS, type ViewName } from './views';
import { withoutModel } from './views/left-out';
import { modelList } from './views/model-list';

/** The page in VS Code: a model picker, the tabs, and the view that is open. */
class Dashboard {
  private readonly host = acquireVsCodeApi<{ view: ViewName }>();
  private readonly answers = noAnswers();
  private readonly choices = new Map<string, Choices>();
  private view = VIEW_NAMES.find((name) => name === this.host.getState()?.view) ?? 'Overview';
  private subject: NamedSubject | undefined;
  /** Absent until the host has answered. */
  private workspace: WorkspaceState | undefined;
  /** A control that is redrawn between the press and the release loses the click, so news waits for the release. */
  private pressed = false;

  private readonly editor: Editor = {
    send: (message: FromDashboard) => this.host.postMessage(message),
    isEdited: (table) => this.workspace?.editedTables.includes(table) === true,
    tryOut: (change) => {
      const { subject } = this;
      if (subject?.model) this.sceneOf(subject).choices.draft = draftWith(subject.model, change);
      this.open('What if');
      document.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus();
    },
  };

  start(): HTMLElement {
    registerControls();
    window.addEventListener('message', ({ data }: MessageEvent<ToDashboard>) => this.receive(data));
    window.addEventListener('pointerdown', ({ button }) => (this.pressed = button === 0));
    for (const event of ['pointerup', 'pointercancel', 'blur']) window.addEventListener(event, () => this.release());
    this.editor.send({ kind: 'ready' });
    const listed = () => JSON.stringify(this.workspace?.listings);
    return h(
      'div',
      { class: 'dashboard' },
      h(
        'header',
        {},
        h('h1', { class: 'unseen' }, 'robustlint dashboard'),
        live(
          () => [this.subject?.id, this.workspace?.listings.map(({ id, name }) => id + name).join()],
          () => this.picker(),
        ),
        live(
          () => [this.subject?.model !== undefined, this.view],
          () => this.subject?.model && this.tabs(),
        ),
      ),
      h(
        'main',
        {},
        live(
          () => [this.subject, this.view, !this.subject && this.workspace && this.workspace.progress === undefined],
          () => this.content(),
        ),
        live(
          () => [listed(), this.subject?.id, this.view],
          () => this.otherModels(),
        ),
      ),
      h(
        'footer',
        {},
        live(
          () => [this.workspace?.progress, this.workspace?.outdated],
          () => this.activity(),
        ),
      ),
    );
  }

  private receive(message: ToDashboard): void {
    switch (message.kind) {
      case 'workspace':
        this.workspace = message;
        document.body.classList.toggle('outdated', message.outdated);
        break;
      case 'subject':
        if (message.subject?.id !== this.subject?.id) window.scrollTo({ top: 0 });
        this.subject = message.subject;
        Object.assign(this.answers, message.curvesHold ? { trial: noAnswers().trial } : noAnswers());
        break;
      case 'complexity':
      case 'gaming':
      case 'setUp':
      case 'budget':
      case 'trial':
        Object.assign(this.answers, { [message.kind]: message.answer });
    }
    if (!this.pressed) refresh();
  }

  private release(): void {
    this.pressed = false;
    // The click follows in the same task.
    setTimeout(refresh);
  }

  private sceneOf(subject: NamedSubject): Scene {
    const choices = this.choices.get(subject.id) ?? noChoices();
    this.choices.set(subject.id, choices);
    return { subject, choices, answers: this.answers, editor: this.editor };
  }

  private open(view: ViewName): void {
    this.view = view;
    this.host.setState({ view });
    window.scrollTo({ top: 0 });
    refresh();
  }

  private picker(): Child {
    const listings = this.workspace?.listings ?? [];
    const shown = listings.findIndex(({ id }) => id === this.subject?.id);
    const pick = (index: number) => this.editor.send({ kind: 'select', id: listings[index].id });
    return (
      shown >= 0 &&
      dropdown(
        'Model',
        listings.map(({ name }) => name),
        shown,
        pick,
      )
    );
  }

  private tabs(): HTMLElement {
    const tabs = VIEW_NAMES.map((name) =>
      h(
        'button',
        {
          role: 'tab',
          'aria-selected': String(name === this.view),
          'data-key': `tab ${name}`,
          click: () => this.open(name),
        },
        name,
      ),
    );
    rove(tabs, VIEW_NAMES.indexOf(this.view));
    return h('div', { role: 'tablist', 'aria-label': 'Views' }, tabs);
  }

  private content(): Child {
    const { subject, view, workspace } = this;
    if (!subject) return workspace && workspace.progress === undefined && this.welcome();
    const scene = this.sceneOf(subject);
    const heading = h('h2', { class: 'unseen' }, subject.name);
    if (!subject.model) return [heading, withoutModel(scene)];
    const body =
      subject.model.unchecked && view !== 'Overview'
        ? section(
            'Not checked yet',
            paragraph('This view follows once the analysis is done. The Overview has the model’s own figures.'),
          )
        : VIEWS[view]({ ...scene, model: subject.model });
    return h('div', { role: 'tabpanel', 'aria-label': view }, heading, body);
  }

  private otherModels(): Child {
    const { subject, workspace, view } = this;
    if (!subject || !workspace || workspace.listings.length < 2 || (subject.model && view !== 'Overview'))
      return undefined;
    const select = (id: string) => this.editor.send({ kind: 'select', id });
    return section(
      'All models, worst first',
      shortened(this.sceneOf(subject), 'models', workspace.listings, 5, (shown) =>
        modelList(shown, ({ id, name }) => (id === subject.id ? h('strong', {}, name) : link(name, () => select(id)))),
      ),
    );
  }

  private activity(): Child {
    const { subject, workspace, editor } = this;
    if (workspace?.progress !== undefined)
      return working(workspace.progress, () => editor.send({ kind: 'cancel', what: 'analyses' }));
    if (!subject || !workspace?.outdated) return undefined;
    const analyse = () => editor.send({ kind: 'run-on-file', action: 'analyse', uri: subject.uri });
    return h('div', { class: 'working' }, h('span', {}, 'Changed since it was analysed.'), link('Analyse', analyse));
  }

  private welcome(): HTMLElement {
    const run = (action: Extract<FromDashboard, { kind: 'run' }>['action']) => () =>
      this.editor.send({ kind: 'run', action });
    return h(
      'div',
      { class: 'welcome' },
      h('h2', {}, 'No models yet'),
      paragraph(
        'robustlint finds the features that make a regression fragile when its inputs are nudged. Start from a table, or open a Python script that fits a model.',
      ),
      button('Create a model from a table', run('create-model'), { primary: true }),
      button('Open an example', run('open-example')),
      button('Look for models in the workspace', run('analyse-workspace')),
    );
  }
}

export function dashboard(): HTMLElement {
  return new Dashboard().start();
}
