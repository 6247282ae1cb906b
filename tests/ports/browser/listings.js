// What the listings of take-home.md have to show: a torus knot's normals, or its outlines.

/** @type {(name: string, base64: string) => Promise<void>} The second is a screenshot. */
export async function check(name, base64) {
  const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(image.width, image.height).getContext('2d'));
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, image.width, image.height);
  const colors = Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]);
  /** @param {(color: number[]) => boolean} test */
  const share = (test) => colors.filter(test).length / colors.length;
  /** @param {number[]} color */
  const length = (color) => Math.hypot(...color.map((it) => it / 127.5 - 1));

  if (name === 'composer') {
    const navy = share((it) => String(it) === '0,0,128');
    if (navy < 0.03 || navy > 0.05) throw new Error(`composer.html has lines on ${navy} of its pixels`);
    return;
  }
  const [normals, sky] = [1, 0].map((wanted) => share((it) => Math.abs(length(it) - wanted) < 0.02));
  if (normals < 0.1 || normals + sky < 0.999) throw new Error(`${name}.html has ${normals} normals and ${sky} sky`);
}
