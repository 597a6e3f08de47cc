import { symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSite, useBrowser } from "../support/browser.ts";
import { adding, writeFiles } from "../support/game-files.ts";
import { testServer } from "../support/server.ts";
import { ROOT } from "./manual.ts";

const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);

/** A model with one material, whose texture lies within the file. */
function model() {
  const chunk = (type: string, bytes: Buffer, fill: number) => {
    const whole = Buffer.alloc(8 + 4 * Math.ceil(bytes.length / 4), fill);
    whole.writeUInt32LE(whole.length - 8);
    whole.write(type, 4);
    bytes.copy(whole, 8);
    return whole;
  };
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{}],
    buffers: [{ byteLength: PIXEL.length }],
    bufferViews: [{ buffer: 0, byteLength: PIXEL.length }],
    images: [{ bufferView: 0, mimeType: "image/png" }],
    textures: [{ source: 0 }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
  });
  const head = Buffer.from("glTF\x02\0\0\0\0\0\0\0");
  const file = Buffer.concat([
    head,
    chunk("JSON", Buffer.from(json), 32),
    chunk("BIN\0", PIXEL, 0),
  ]);
  file.writeUInt32LE(file.length, 8);
  return file;
}

const VIEW = `
  import { Assets } from "pixi.js";
  import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
  import pixel from "./pixel.png";
  import model from "./model.glb?url";
  async function load() {
    const wasm = await WebAssembly.compile(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
    const texture = await Assets.load(pixel);
    const material = await (await new GLTFLoader().loadAsync(model)).parser.getDependency("material", 0);
    return [wasm instanceof WebAssembly.Module, texture.width, material.map.image.width];
  }
  export default { mount(element) {
    load().then(String, String).then((text) => element.append("Loaded: " + text));
    return { destroy() {} };
  } };`;

describe("a view", function () {
  this.timeout(300_000);
  const browser = useBrowser();

  it("may use wasm, Pixi's loader, and a model with its textures", async () => {
    const game = 'view: () => import("./view.ts")';
    const file = writeFiles({ "game.ts": adding(1, { game }), "view.ts": VIEW });
    const beside = (name: string) => join(dirname(file), name);
    symlinkSync(join(ROOT, "node_modules"), beside("node_modules"));
    writeFileSync(beside("pixel.png"), PIXEL);
    writeFileSync(beside("model.glb"), model());
    const server = await testServer({ games: [file], site: await buildSite() });
    try {
      const page = await browser.newPage();
      await page.goto(`${server.url}/play/adding`);
      await page.getByText("Loaded: true,1,1").waitFor();
    } finally {
      await server.stop();
    }
  });
});
