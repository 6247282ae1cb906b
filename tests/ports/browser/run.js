// node run.js BROWSER FOLDER PROJECT: has the browser leave captures and pictures in FOLDER, and checks
// the passes and the pages of PROJECT, which are the listings of take-home.md.

import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join, normalize } from 'node:path';
import { chromium } from 'playwright-core';

const [executablePath, folder, project] = process.argv.slice(2);
const root = join(import.meta.dirname, '../../..');

// The package that is served as `three`.
let three = 'three';

/** @param {string} path */
function fileFor(path) {
  if (path === '/triangles') return join(folder, path);
  if (path.startsWith('/project/')) return join(project, path.replace('/project', ''));
  const library = path.match(/node_modules\/three(.*)/);
  return library ? join(import.meta.dirname, 'node_modules', three, library[1]) : join(root, path);
}

// What is PUT goes into FOLDER.
const server = createServer(async (request, response) => {
  const path = normalize(decodeURIComponent(request.url ?? '/'));
  response.setHeader('content-type', path.endsWith('.js') ? 'text/javascript' : 'text/html');
  if (request.method === 'PUT') await writeFile(join(folder, path), request);
  response.end(request.method === 'PUT' || path === '/favicon.ico' ? '' : await readFile(fileFor(path)));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;

// SwiftShader gives the same pixels on any machine.
const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
args.push('--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--enable-features=Vulkan', '--use-vulkan=swiftshader');
const browser = await chromium.launch({ executablePath, args });
const page = await browser.newPage({ viewport: { width: 640, height: 360 } });
page.setDefaultTimeout(180_000);

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exitCode = 1;
}
page.on('pageerror', (error) => fail(String(error.stack)));
page.on('console', (message) => {
  if (['error', 'warning'].includes(message.type()) && !message.text().includes('GPU stall')) fail(message.text());
});

/** @param {string} module */
async function run(module) {
  await page.goto(`${origin}/tests/ports/browser/index.html`);
  await page.evaluate(`import('${module}').then(() => {})`);
}

for (three of ['three-160', 'three-180', 'three']) await run('./composer.js');
for (const module of ['./webgl.js', './nodes.js', './webgpu.js']) await run(module);

for (const name of ['index', 'composer', 'webgpu']) {
  await page.goto(`${origin}/project/${name}.html`);
  await page.waitForSelector('canvas');
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  const picture = await page.screenshot({ path: join(folder, `threejs-${name}.png`) });
  await page.goto(`${origin}/tests/ports/browser/index.html`);
  await page.evaluate(`import('./listings.js').then((it) => it.check('${name}', '${picture.toString('base64')}'))`);
}

await page.goto(`${origin}/ports/threejs/ambient-occlusion.html`);
await page.waitForSelector('canvas');
for (const view of ['normals', 'occlusion', 'lit']) {
  await page.selectOption('[name=view]', view);
  await page.screenshot({ path: join(folder, `threejs-${view}.png`) });
}
await browser.close();
server.close();
