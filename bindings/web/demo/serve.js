// A plain file server for the demo, the tests and the benchmark. It sends no special header.

import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const FOLDERS = ["bindings", "patches", "bench"].map((folder) => join(ROOT, folder) + sep);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

async function read(path, made) {
  if (path === "/patches/index.json") {
    const files = (await readdir(join(ROOT, "patches"), { recursive: true })).filter((file) =>
      file.endsWith(".ron"),
    );
    return JSON.stringify(files.map((file) => file.slice(0, -4).replaceAll(sep, "/")).sort());
  }
  const isMade = made && path.startsWith("/made/");
  const file = isMade
    ? join(made, decodeURIComponent(path.slice("/made/".length)))
    : join(ROOT, decodeURIComponent(path));
  if (!(isMade ? [made + sep] : FOLDERS).some((folder) => file.startsWith(folder)))
    throw new Error("it is not served");
  return readFile(file);
}

/** Gives the server and its address. Port 0 is any free one. The folder `made` is served as `/made`. */
export async function serve(port, made) {
  const server = createServer(async (request, response) => {
    try {
      const { pathname } = new URL(request.url, "http://localhost");
      const body = await read(pathname, made);
      response.setHeader("content-type", TYPES[extname(pathname)] ?? "application/octet-stream").end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
  return { server, address: `http://127.0.0.1:${server.address().port}/bindings/web` };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(`${(await serve(Number(process.env.PORT ?? 8080))).address}/demo/index.html`);
}
