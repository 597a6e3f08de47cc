import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { program } from "../../loadtest/faults/programs.ts";
import { ask, folderFor, freePort, launch, startPostgres } from "../../loadtest/faults/services.ts";
import type { Child, PostgresService } from "../../loadtest/faults/services.ts";
import { openStore } from "../../store/open.ts";
import { needs } from "../support/programs.ts";
import { testServer } from "../support/server.ts";
import { duels } from "../server/cluster/duels.ts";

describe("a hosted PostgreSQL", () => {
  needs("postgres", "initdb", "pgbouncer", "openssl");
  let postgres: PostgresService;
  let pooler: Child;
  let pooled: string;
  let certificate: string;

  before(async () => {
    postgres = await startPostgres();
    const folder = folderFor("pgbouncer");
    const [key, users, settings] = ["key.pem", "users", "pgbouncer.ini"].map((name) =>
      join(folder, name),
    );
    certificate = join(folder, "certificate.pem");
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
    const files = ["-keyout", key, "-out", certificate];
    execFileSync(program("openssl"), [...request.split(" "), ...files], { stdio: "pipe" });
    const port = await freePort();
    writeFileSync(users, `"roomwright" ""\n`);
    // Two connections for all, each handed on after every transaction and wiped.
    writeFileSync(
      settings,
      `[databases]
* = host=127.0.0.1 port=${postgres.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = trust
auth_file = ${users}
pool_mode = transaction
default_pool_size = 2
server_reset_query_always = 1
client_tls_sslmode = allow
client_tls_key_file = ${key}
client_tls_cert_file = ${certificate}
`,
    );
    for (const path of [folder, key]) chmodSync(path, 0o755);
    pooled = `postgres://roomwright@127.0.0.1:${port}/postgres`;
    const user = process.getuid?.() === 0 ? ["-u", "postgres"] : [];
    pooler = await launch([program("pgbouncer"), ...user, settings], () => ask(pooled, "SELECT 1"));
  });
  after(() => Promise.all([pooler?.end(), postgres?.remove()]));

  const opens = async (database: string) => (await openStore({ database })).shutdown();

  it("works behind PgBouncer in transaction mode, through a restart", async () => {
    let server = await testServer({ database: pooled });
    try {
      const matches = await duels(server.url, 3);
      await Promise.all(matches.map((match) => match.move()));
      await server.stop();
      server = await testServer({ database: pooled, port: server.port });
      await Promise.all(matches.map((match) => match.finish()));
    } finally {
      await server.stop();
    }
  });

  it("takes its host from the URL's query", async () => {
    await opens(`postgres://roomwright@/postgres?host=127.0.0.1&port=${postgres.port}`);
  });

  it("is refused, and left empty, if it cannot hold Unicode", async () => {
    await ask(postgres.url, `CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0`);
    const url = postgres.url.replace(/postgres$/, "latin");
    await assert.rejects(opens(url), /^Refusal: .*latin has the encoding LATIN1.*UTF8/);
    assert.deepEqual(await ask(url, `SELECT 1 FROM pg_tables WHERE schemaname = 'public'`), []);
  });

  it("with a self-signed certificate is refused with advice that works", async () => {
    await assert.rejects(
      opens(`${pooled}?sslmode=verify-full`),
      /self.signed.*sslmode=verify-full&sslrootcert=FILE.*sslmode=no-verify/,
    );
    await opens(`${pooled}?sslmode=no-verify`);
    const named = pooled.replace("127.0.0.1", "localhost");
    await opens(`${named}?sslmode=verify-full&sslrootcert=${certificate}`);
  });
});
