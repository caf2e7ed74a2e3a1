// Gives each of vitest's runs a server.
//
// This is a reporter because only reporters hear of every run's start and end. A global setup runs once for a whole
// watch session, whose reruns would then inherit old faults and never see an edited replies file.

import type { Reporter, TestModule, TestProject, TestSpecification, Vitest } from "vitest/node";

import { type Outcome, type Server, openServer } from "../server.js";
import "./provided.js";

export class ServerForRuns implements Reporter {
  readonly projects: TestProject[] = [];
  private server?: Server;

  constructor(
    private readonly vitest: Vitest,
    private readonly args: readonly string[],
    private readonly cwd: string,
    readonly key: string,
  ) {}

  async onTestRunStart(files: readonly TestSpecification[]): Promise<void> {
    // vitest can announce a run while the one before it is ending. Version 3 can't be waited for.
    await this.vitest.waitForTestRunEnd?.();
    const needed = !this.vitest.config.mergeReports && files.some((file) => this.projects.includes(file.project));
    if (!needed) return;
    try {
      this.server = await openServer(this.args, this.cwd);
    } catch (error) {
      if (!this.vitest.config.watch) throw error;
      // The files fail with it instead, and watching goes on until the mistake is mended.
      for (const project of this.projects) project.provide("wireproof", { error: (error as Error).message });
      return;
    }
    const { info } = this.server;
    for (const project of this.projects) {
      project.provide("wireproof", { server: info });
      // A Node that obeys proxy variables reads them as it starts, which is before the setup file runs.
      project.config.env = { ...project.config.env, ...info.guard };
    }
  }

  async onTestRunEnd(modules: readonly TestModule[], errors: readonly unknown[], reason: string): Promise<void> {
    const { server } = this;
    if (!server) return;
    this.server = undefined;

    let outcome: Outcome = "failed";
    if (reason === "passed" && errors.length === 0)
      outcome = (await this.ranEverything(modules)) ? "passed" : "partial";
    if (outcome === "partial" && this.args.some((arg) => arg === "--prune" || arg === "--fail-unused")) {
      this.vitest.logger.warn(
        "wireproof: unused recordings were left alone, since this wasn't a single run of every test",
      );
    }
    await server.finish(outcome).catch((error: Error) => {
      this.vitest.logger.error(`\n${error.message}\n`);
      process.exitCode = 1;
    });
  }

  /** In doubt the answer is no, since a wrong yes lets --prune remove recordings that are needed. */
  private async ranEverything(modules: readonly TestModule[]): Promise<boolean> {
    const { config } = this.vitest;
    // These change which files vitest knows of, so the count below can't show them.
    const narrowed = config.project.length > 0 || process.argv.some((arg) => /^--(dir|exclude)(=|$)/.test(arg));
    if (narrowed || config.watch || config.mode === "benchmark") return false;

    const allFiles = await this.vitest.globTestSpecifications();
    const skipped = modules.flatMap((module) => [...module.children.allTests("skipped")]);
    return modules.length >= allFiles.length && skipped.every((test) => test.options.mode === "todo");
  }
}
