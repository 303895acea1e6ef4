// The switches of one configuration, and the command line that they amount to.

import { badge, element, select } from "../dom";
import { compileCommand, withTarget } from "../flags";
import {
  type Configuration,
  type ConfigurationName,
  MAJORNESSES,
  PACKINGS,
  TARGETS,
  VERSIONS,
} from "../state";

const CAPTIONS: Record<keyof Configuration, string> = {
  target: "Target",
  packing: "Packing",
  majorness: "Matrices",
  profile: "Profile",
  version: "HLSL",
  flags: "More flags",
};

export class ConfigurationForm {
  private readonly controls: Record<keyof Configuration, HTMLSelectElement | HTMLInputElement>;
  private readonly profile: HTMLSelectElement;
  private readonly command = element("code", { class: "command" });
  private profiles: string[] = [];
  readonly root: HTMLElement;

  constructor(
    name: ConfigurationName,
    private shown: Configuration,
    onChange: (configuration: Configuration) => void,
  ) {
    const change = (part: Partial<Configuration>) => onChange({ ...this.shown, ...part });

    const flags = element("input", {
      type: "text",
      placeholder: "such as -Od",
      spellcheck: "false",
      autocapitalize: "off",
    });
    flags.addEventListener("input", () => change({ flags: flags.value }));
    this.profile = select<string>({}, (profile) => change({ profile }));
    this.controls = {
      target: select(TARGETS, (target) => onChange(withTarget(this.shown, target))),
      // Only SPIR-V has a choice of rules.
      packing: select(PACKINGS, (packing) =>
        change({ packing, target: packing === "dx" ? this.shown.target : "spirv" }),
      ),
      majorness: select(MAJORNESSES, (majorness) => change({ majorness })),
      profile: this.profile,
      version: select(VERSIONS, (version) => change({ version })),
      flags,
    };

    const fields = element("div", { class: "fields" });
    for (const [setting, control] of this.settings()) {
      control.id = `${name}-${setting}`;
      const caption = element("label", { for: control.id }, CAPTIONS[setting]);
      fields.append(element("div", {}, caption, control));
    }
    this.root = element(
      "div",
      { class: "configuration", role: "group", "aria-label": `Configuration ${name}` },
      fields,
      element("p", {}, badge(name), this.command),
    );
    this.show(shown);
  }

  offerProfiles(profiles: string[]): void {
    this.profiles = profiles;
    this.listProfiles();
    this.show(this.shown);
  }

  show(configuration: Configuration): void {
    this.shown = configuration;
    if (![...this.profile.options].some((option) => option.value === configuration.profile)) {
      this.listProfiles();
    }
    for (const [setting, control] of this.settings()) {
      // To set the same text again would move the cursor.
      if (control.value !== configuration[setting]) {
        control.value = configuration[setting];
      }
    }
    this.command.textContent = compileCommand(configuration);
  }

  /** A link may name a profile that the compiler does not list, and the switch must still show it. */
  private listProfiles(): void {
    const names = [...new Set(["", ...this.profiles, this.shown.profile])];
    this.profile.replaceChildren(...names.map((name) => new Option(name || "Inferred", name)));
  }

  private settings(): [keyof Configuration, HTMLSelectElement | HTMLInputElement][] {
    const names = Object.keys(this.controls) as (keyof Configuration)[];
    return names.map((name) => [name, this.controls[name]]);
  }
}
