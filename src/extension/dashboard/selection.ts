import * as vscode from 'vscode';
import type { Subject } from '../../protocol/dashboard';
import type { Place } from '../../protocol/report';
import type { Services } from '../services';

const KEY = 'dashboardSelection';

/** Which model the dashboard shows: the one last picked, or last made active in the editor. It outlasts a reload. */
export class Selection implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable[];
  private id: string | undefined;
  private followed: string | undefined;
  private revealing = false;
  /** The active editor has no model until it is analysed, which is no move of the user's. */
  private reloading: boolean;

  constructor(
    private readonly services: Services,
    private readonly state: vscode.Memento,
  ) {
    ({ id: this.id, followed: this.followed } = state.get<{ id?: string; followed?: string }>(KEY, {}));
    this.reloading = this.id !== undefined;
    this.listeners = [services.onDidChangeActiveModel(() => this.follow()), services.onDidChange(() => this.follow())];
  }

  select(id: string): void {
    this.id = id;
    this.remember();
    this.changed.fire();
  }

  /** The model may lie in a script that is not open, which nothing else would analyse after a reload. */
  restore(): void {
    const file = this.file();
    if (file !== undefined) this.services.keepAnalysed(file);
  }

  /** Stays with a file while edits break its model and mend it again. */
  among(subjects: readonly Subject[]): Subject | undefined {
    const file = this.file();
    return subjects.find(({ id }) => id === this.id) ?? subjects.find(({ uri }) => uri === file) ?? subjects.at(0);
  }

  /** Goes to a place without following, since the line may lie nearer to another model than to the one shown. */
  async reveal(place: Place): Promise<void> {
    this.revealing = true;
    try {
      await this.services.reveal(place);
    } finally {
      this.revealing = false;
      this.followed = this.active();
      this.remember();
    }
  }

  private file(): string | undefined {
    return this.id?.replace(/#\d+$/, '');
  }

  private remember(): void {
    void this.state.update(KEY, { id: this.id, followed: this.followed });
  }

  private active(): string | undefined {
    return this.services.activeModel() ?? this.services.activeFile();
  }

  private follow(): void {
    const active = this.active();
    this.reloading &&= active === undefined;
    if (this.reloading || this.revealing || active === this.followed) return;
    this.followed = active;
    if (active !== undefined) this.select(active);
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.listeners).dispose();
  }
}
