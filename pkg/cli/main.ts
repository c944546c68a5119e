import { codeOf } from "../errors.js";
import { warn } from "./io.js";
import { startShortLived } from "./short-lived.js";

async function main(words: string[]): Promise<void> {
  // An agent waits for this command on every call, so it skips loading the argument parser.
  if (words.length === 1 && words[0] === "hook") {
    startShortLived();
    return (await import("./commands/hook.js")).hook();
  }
  // Likewise. Only the shell prefix runs this one.
  if (words[0] === "shell") return (await import("./commands/shell.js")).shell(words.slice(1));

  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") warn(error);
    process.exit(codeOf(error) === "EPIPE" ? undefined : 1);
  });
  await (await import("./program.js")).program().parseAsync(words, { from: "user" });
}

main(process.argv.slice(2)).catch((error: unknown) => {
  warn(error);
  process.exitCode = 1;
});
