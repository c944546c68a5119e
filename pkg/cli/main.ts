import { codeOf } from "../errors.js";
import { warn } from "./io.js";

async function main(words: string[]): Promise<void> {
  // Where there is no native program, an agent waits for this command on every call, so it skips the argument parser.
  if (words.length === 1 && words[0] === "hook") return (await import("./commands/hook.js")).hook("claude");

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
