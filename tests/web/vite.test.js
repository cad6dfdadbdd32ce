// The package in a project of its own, installed as the manual says.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build, createServer, preview } from "vite";
import { until, visit } from "./stage.js";

const PACKAGE = fileURLToPath(new URL("../../target/web/clawfin", import.meta.url));
const GAME = `import init, { Ocean } from "clawfin";
init().then(() => { document.title = new Ocean({ count: 77 }).length + " fish"; });`;

for (const [how, flags] of Object.entries({ linked: [], copied: ["--install-links"] })) {
  test(`it runs under Vite when it is ${how}`, async (test) => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "clawfin-")));
    test.after(() => rmSync(root, { recursive: true }));
    writeFileSync(join(root, "package.json"), "{}");
    writeFileSync(join(root, "game.js"), GAME);
    writeFileSync(
      join(root, "index.html"),
      '<link rel="icon" href="data:,"><script type="module" src="game.js"></script>',
    );
    execFileSync("npm", ["install", "--offline", "--no-audit", ...flags, PACKAGE], { cwd: root });

    const local = { host: "127.0.0.1", port: 0 };
    const config = { root, logLevel: "warn", server: local, preview: local };
    async function play(server) {
      try {
        const { page, errors } = await visit(test, server.resolvedUrls.local[0]);
        await until("it has run or failed", async () => errors.length > 0 || (await page.title()) === "77 fish");
        assert.deepEqual(errors, []);
      } finally {
        await server.close();
      }
    }
    // Vite goes by this, and sets it only once.
    process.env.NODE_ENV = "development";
    await play(await (await createServer(config)).listen());
    process.env.NODE_ENV = "production";
    await build(config);
    await play(await preview(config));
  });
}
