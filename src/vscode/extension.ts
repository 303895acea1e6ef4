/** Starts `hlslc lsp` for the window, and starts it again when its settings change. */

import * as vscode from "vscode";
import { LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";

const clientOptions: LanguageClientOptions = {
  documentSelector: [
    { language: "hlsl", scheme: "file" },
    { language: "hlsl", scheme: "untitled" },
    // The server checks its settings files as they are typed.
    { pattern: "**/shadertoolsconfig.json", scheme: "file" },
  ],
};

let client: LanguageClient | undefined;

/** The end of the latest restart. Each waits for the one before, so only one server ever runs. */
let restarted: Promise<void> = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const outputChannel = vscode.window.createOutputChannel("hlslc", { log: true });
  const restart = (): Promise<void> => {
    restarted = restarted.then(stop).then(() => start(outputChannel));
    return restarted;
  };
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("hlslc.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("hlslc")) {
        await restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return restarted.then(stop);
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("hlslc");
  const command = settings.get<string>("path") || "hlslc";
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];

  const starting = new LanguageClient(
    "hlslc",
    { command, args },
    { ...clientOptions, outputChannel },
  );
  try {
    await starting.start();
    client = starting;
  } catch {
    void offerSettings(command);
  }
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  // This fails for a server that has crashed or hangs, and the client then ends its process.
  await stopping?.dispose().catch(() => undefined);
}

async function offerSettings(command: string): Promise<void> {
  const message = `Cannot start "${command} lsp". Put hlslc on PATH, or set hlslc.path.`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "hlslc");
  }
}
