// The site's Python has no Pillow, so the browser decodes a picture for it: see datasets/browser.py.
const PIXELS = 200_000;

export async function decoded(file: File) {
  const options = { colorSpaceConversion: "none", premultiplyAlpha: "none" } as const;
  const picture = await createImageBitmap(file, options).catch(() => null);
  if (!picture) return file;
  const shrink = Math.min(Math.sqrt(PIXELS / (picture.width * picture.height)), 1);
  const [width, height] = [picture.width, picture.height].map((size) => Math.max(Math.floor(size * shrink), 1));
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  const head = `randomswap pixels ${width} ${height} ${Number(shrink < 1)}\n`;
  return new File([head, context.getImageData(0, 0, width, height).data], file.name);
}
