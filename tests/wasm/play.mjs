// Builds the pinned games for wasm, plays them, and checks that they come to the native hashes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const flags = ["build", "--release", "--target=wasm32-unknown-unknown", "--message-format=json-render-diagnostics"];
const messages = execFileSync("cargo", [...flags, ...process.argv.slice(2)], {
  cwd: import.meta.dirname,
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
});
const files = messages.trim().split("\n").flatMap((line) => JSON.parse(line).filenames ?? []);
const module = new WebAssembly.Module(readFileSync(files.findLast((file) => file.endsWith(".wasm"))));

// Bevy links to the browser, but these games never call it.
const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  (imports[from] ??= {})[name] = () => assert.fail(`${name} was called`);
}
const { play } = new WebAssembly.Instance(module, imports).exports;
const pinned = readFileSync(new URL("../fixtures/hashes-0.19.txt", import.meta.url), "utf8").trim().split("\n");
const hashes = pinned.map((_, seed) => BigInt.asUintN(64, play(seed)).toString(16).padStart(16, "0"));
assert.deepEqual(hashes, pinned);
console.log(`${hashes.length} games have their pinned hashes`);
