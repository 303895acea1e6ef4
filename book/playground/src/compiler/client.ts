// The page's side of the worker. It queues questions, and guards the page against the compiler.
//
// WebAssembly cannot be interrupted, and cannot be trusted after a trap. So a worker that runs for
// too long or crashes is terminated, and the next question starts another.

import wasmAddress from "../../wasm/hlslc_web_bg.wasm?url";
import type { Answer, Questions } from "./answers";
import type { Question, Reply } from "./worker";

/** How long the worker may take over one question. */
const TIME_LIMIT_S = 10;

/** How much longer it may take over a question whose answer is no longer wanted. */
const GRACE_MS = 1000;

interface PendingQuestion {
  question: Question;
  resolve: (answer: unknown) => void;
}

export class Compiler {
  private worker: Worker | undefined;
  private running: PendingQuestion | undefined;
  private waiting: PendingQuestion[] = [];
  private watchdog: number | undefined;

  private constructor(private readonly module: WebAssembly.Module) {}

  static async load(): Promise<Compiler> {
    // Compiling from the stream would need a server that knows the type of a `.wasm` file.
    const response = await fetch(wasmAddress);
    return new Compiler(await WebAssembly.compile(await response.arrayBuffer()));
  }

  /** Asks a question. If `signal` is aborted first, the promise is rejected with its reason. */
  ask<Name extends keyof Questions>(
    name: Name,
    parameters: Parameters<Questions[Name]>,
    signal?: AbortSignal,
  ): Promise<Answer<ReturnType<Questions[Name]>>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const pending = { question: { name, parameters }, resolve } as PendingQuestion;
      signal?.addEventListener("abort", () => {
        reject(signal.reason);
        this.withdraw(pending);
      });
      this.waiting.push(pending);
      this.sendNext();
    });
  }

  /** Drops a question. The source has changed, so whatever is running is out of date too. */
  private withdraw(pending: PendingQuestion): void {
    if (this.running !== pending && !this.waiting.includes(pending)) {
      return;
    }
    this.waiting = this.waiting.filter((other) => other !== pending);
    this.watch(GRACE_MS, () => {
      this.running?.resolve({ refusal: "The source has changed." });
      this.stopWorker();
      this.sendNext();
    });
  }

  private sendNext(): void {
    if (this.running) {
      return;
    }
    this.running = this.waiting.shift();
    if (!this.running) {
      return;
    }
    this.worker ??= this.startWorker();
    this.worker.postMessage(this.running.question);
    this.watch(TIME_LIMIT_S * 1000, () =>
      this.refuseAll(`The compiler was stopped after ${TIME_LIMIT_S} seconds.`),
    );
  }

  private startWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    worker.onerror = () => this.refuseAll("The compiler could not be started.");
    worker.postMessage(this.module);
    return worker;
  }

  private receive(reply: Reply): void {
    if ("crash" in reply) {
      this.refuseAll(`The compiler crashed: ${reply.crash}.`);
      return;
    }
    window.clearTimeout(this.watchdog);
    this.running?.resolve(reply.answer);
    this.running = undefined;
    this.sendNext();
  }

  /** Stops the worker. The waiting questions are refused too, since they would fare no better. */
  private refuseAll(reason: string): void {
    const refusal = `${reason} Your text is safe, and the next change starts it again.`;
    for (const pending of [this.running, ...this.waiting.splice(0)]) {
      pending?.resolve({ refusal });
    }
    this.stopWorker();
  }

  private stopWorker(): void {
    window.clearTimeout(this.watchdog);
    this.worker?.terminate();
    this.worker = undefined;
    this.running = undefined;
  }

  private watch(milliseconds: number, onTimeout: () => void): void {
    window.clearTimeout(this.watchdog);
    this.watchdog = window.setTimeout(onTimeout, milliseconds);
  }
}
