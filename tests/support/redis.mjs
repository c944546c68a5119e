// Runs the real redis-server, from the PATH.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { outputMatching, scratch } from "./index.mjs";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a server on a free loopback port. After `stop`, `start` brings it back there with its data. */
export async function startRedis() {
  const [port, folder] = [await freePort(), scratch()];
  const flags = ["--port", port, "--bind", "127.0.0.1", "--dir", folder, "--save", "", "--appendonly", "yes"];
  let child;
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    async start() {
      child = spawn("redis-server", flags, { stdio: ["ignore", "pipe", "inherit"] });
      await outputMatching(child, child.stdout, /Ready to accept connections/);
    },
    async stop() {
      child.ref();
      if (child.kill("SIGKILL")) await once(child, "exit");
    },
    signal: (name) => child.kill(name),
  };
  await redis.start();
  return redis;
}
