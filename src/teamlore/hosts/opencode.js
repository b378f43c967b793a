// Connects OpenCode to teamlore. Written by `teamlore init`; where teamlore is not installed it does nothing.
import { execFile } from "node:child_process";

export const Teamlore = async ({ directory, client }) => {
  const contexts = new Map();
  const children = new Set();
  const compacted = new Set();

  const ask = (event, payload) =>
    new Promise((resolve) => {
      const child = execFile("teamlore-hook", ["opencode", event], { timeout: 10000 }, (error, stdout) => {
        try {
          resolve(JSON.parse(stdout));
        } catch {
          resolve({});
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ cwd: directory, ...payload }));
    });

  const keep = (texts, { context, message }) => {
    if (context) texts.push(context);
    if (message) client?.tui?.showToast({ body: { message, variant: "info" } })?.catch(() => {});
    return texts;
  };

  // The system prompt is built afresh for each request, so what was delivered is kept and added every time.
  const context = (sessionID) => {
    if (!contexts.has(sessionID)) {
      // A new process has lost what an earlier one delivered, so each start is a fresh one.
      const source = compacted.delete(sessionID) ? "compact" : "clear";
      contexts.set(sessionID, ask("start", { input: { sessionID }, source }).then((answer) => keep([], answer)));
    }
    return contexts.get(sessionID);
  };

  return {
    event: async ({ event }) => {
      if (event.type === "session.created" && event.properties.info.parentID) children.add(event.properties.info.id);
      // OpenCode has no end of a conversation, so the episode is brought up to date after each turn.
      if (event.type === "session.idle" && !children.has(event.properties.sessionID)) await ask("end", { input: event.properties });
      if (event.type === "session.compacted") {
        contexts.delete(event.properties.sessionID);
        compacted.add(event.properties.sessionID);
      }
    },
    "experimental.chat.system.transform": async (input, output) => {
      if (input.sessionID) output.system.push(...(await context(input.sessionID)));
    },
    "chat.message": async (input, output) => {
      const texts = await context(input.sessionID);
      keep(texts, await ask("prompt", { input, output, child: children.has(input.sessionID) }));
    },
    "tool.execute.before": async (input, output) => {
      const { refusal } = await ask("before-tool", { input, output });
      if (refusal) throw new Error(refusal);
    },
    "tool.execute.after": async (input, output) => {
      const answer = await ask("after-tool", { input, output });
      if (answer.context && typeof output.output === "string") output.output += `\n\n${answer.context}`;
      else keep(await context(input.sessionID), answer);
    },
  };
};
