#!/usr/bin/env node
// Starts the bundled CLI from the bytecode that the build left beside it, which spares each hook a fifth of its time.
// V8 ignores bytecode of another version, and compiles the source as usual.
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

/** The bundle's name, which holds a hash of its content: V8 only compares the length. */
declare const BUNDLE: string;

const filename = `${__dirname}/${BUNDLE}.js`;
const cachedData = readFileSync(`${__dirname}/${BUNDLE}.bin`);
new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require, __filename);
