// Holds the state, and keeps the editor, the switches and the open view in step with it.
//
// Each change is saved at once. After a short pause the compiler is asked about it, and whatever it
// was still being asked about an earlier state is abandoned.

import { isRefusal } from "./compiler/answers";
import type { Compiler } from "./compiler/client";
import { byId } from "./dom";
import { assistance } from "./editor/assistance";
import { Editor } from "./editor/editor";
import { flagsOf } from "./flags";
import { saveState } from "./links";
import { type ConfigurationName, NAMES, type State, type Tab } from "./state";
import { CastView } from "./views/casts";
import { ConfigurationForm } from "./views/configuration";
import { LayoutView } from "./views/layout";
import { showProblems } from "./views/problems";
import { Spotlight } from "./views/spotlight";
import { TabList } from "./views/tabs";
import { TextView } from "./views/text";
import type { View } from "./views/view";

/** The pause after a keystroke before the compiler is asked. */
const TYPING_DELAY_MS = 150;

export class Playground {
  private readonly editor: Editor;
  private readonly spotlight = new Spotlight((ranges) => this.editor.light(ranges));
  private readonly tabs = new TabList((tab) => this.change({ tab }));
  private readonly forms: Record<ConfigurationName, ConfigurationForm>;
  /** The views that have been opened since the last example or link. */
  private readonly views = new Map<Tab, View>();
  private compiler: Compiler | undefined;
  private refreshing = new AbortController();
  private refreshTimer: number | undefined;

  constructor(public state: State) {
    this.editor = new Editor(byId("editor"), state.source, {
      onEdit: (source) => {
        this.spotlight.forgetRanges();
        this.change({ source }, TYPING_DELAY_MS);
      },
      onPoint: (position, line) => this.spotlight.pointInSource(position, line),
    });
    this.state = { ...state, source: this.editor.source };

    const form = (name: ConfigurationName) =>
      new ConfigurationForm(name, state[name], (configuration) =>
        this.change({ [name]: configuration }, TYPING_DELAY_MS),
      );
    this.forms = { A: form("A"), B: form("B") };
    byId("configurations").append(this.forms.A.root, this.forms.B.root);
    this.showState(0);
  }

  /** Starts to compile. The page can be edited before that, while the compiler is downloaded. */
  async connect(compiler: Compiler): Promise<void> {
    this.compiler = compiler;
    this.editor.extend(assistance(compiler, () => flagsOf(this.state.A)));
    const profiles = await compiler.ask("profiles", []);
    for (const name of NAMES) {
      this.forms[name].offerProfiles(isRefusal(profiles) ? [] : profiles);
    }
    this.showState(0);
  }

  /** Replaces the source and all the settings, as an example or a link does. */
  open(state: State): void {
    this.views.clear();
    this.spotlight.setSubjects([]);
    this.editor.replaceSource(state.source);
    this.change({ ...state, source: this.editor.source });
  }

  private change(part: Partial<State>, delay = 0): void {
    this.state = { ...this.state, ...part };
    saveState(this.state);
    this.showState(delay);
  }

  private showState(delay: number): void {
    this.tabs.show(this.state.tab);
    for (const name of NAMES) {
      this.forms[name].show(this.state[name]);
    }
    byId("results").ariaBusy = "true";
    this.refreshing.abort();
    window.clearTimeout(this.refreshTimer);
    this.refreshTimer = window.setTimeout(() => this.refresh(), delay);
  }

  private async refresh(): Promise<void> {
    const { compiler, state } = this;
    if (!compiler) {
      return;
    }
    this.refreshing = new AbortController();
    const { signal } = this.refreshing;

    const view = this.views.get(state.tab) ?? this.makeView(compiler, state.tab);
    this.views.set(state.tab, view);
    if (!view.root.isConnected) {
      this.spotlight.setSubjects([]);
      byId("view").replaceChildren(view.root);
    }

    try {
      const problems = showProblems(compiler, this.editor, state, signal);
      await Promise.all([problems, view.update(state, signal)]);
      byId("results").ariaBusy = "false";
    } catch (error) {
      if (!signal.aborted) {
        throw error;
      }
    }
  }

  private makeView(compiler: Compiler, tab: Tab): View {
    switch (tab) {
      case "layout":
        return new LayoutView(compiler, this.spotlight);
      case "casts":
        return new CastView(compiler, this.spotlight);
      default:
        return new TextView(compiler, tab, (part) => this.change(part));
    }
  }
}
