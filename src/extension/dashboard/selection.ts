import * as vscode from 'vscode';
import type { Subject } from '../../protocol/dashboard';
import type { Place } from '../../protocol/report';
import type { Services } from '../services';

/** Which model the dashboard shows: the one last picked, or last made active in the editor. */
export class Selection implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable[];
  private id: string | undefined;
  private followed: string | undefined;
  private revealing = false;

  constructor(private readonly services: Services) {
    this.listeners = [services.onDidChangeActiveModel(() => this.follow()), services.onDidChange(() => this.follow())];
  }

  select(id: string): void {
    this.id = id;
    this.changed.fire();
  }

  /** Stays with a file while edits break its model and mend it again. */
  among(subjects: readonly Subject[]): Subject | undefined {
    const file = this.id?.replace(/#\d+$/, '');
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
    }
  }

  private active(): string | undefined {
    return this.services.activeModel() ?? this.services.activeFile();
  }

  private follow(): void {
    const active = this.active();
    if (this.revealing || active === this.followed) return;
    this.followed = active;
    if (active !== undefined) this.select(active);
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.listeners).dispose();
  }
}
