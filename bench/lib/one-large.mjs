// Compresses one file in a process of its own, and prints what that cost.
// usage: node one-large.mjs FILE
import { readFileSync } from "node:fs";
import { createWeir } from "toolweir";

const weir = await createWeir();
await weir.compress("warm up\n".repeat(100));
const before = process.memoryUsage.rss();
const text = readFileSync(process.argv[2] ?? "", "utf8");
const began = process.cpuUsage();
const { skip_reason } = await weir.compress(text);
if (skip_reason === "error") throw new Error("the core failed");
const { user, system } = process.cpuUsage(began);
console.log(JSON.stringify({ ms: (user + system) / 1000, peakBytes: process.resourceUsage().maxRSS * 1024 - before }));
