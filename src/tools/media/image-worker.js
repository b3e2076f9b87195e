// The thread of image.ts. It is JavaScript because Node itself loads it, also where the source runs unbundled.
import { parentPort, workerData } from 'node:worker_threads';
import { PhotonImage, resize, SamplingFilter } from '@cf-wasm/photon/node';

const JPEG_QUALITIES = [85, 60, 30, 10];
const { bytes, orientation, isPhoto, maxSide, maxBytes } = workerData;

parentPort.postMessage(fit(PhotonImage.new_from_byteslice(bytes)));

function fit(original) {
  const scale = Math.min(1, maxSide / Math.max(original.get_width(), original.get_height()));
  const [width, height] = [original.get_width(), original.get_height()].map((side) => Math.round(side * scale) || 1);
  if (scale === 1 && bytes.length <= maxBytes && orientation <= 1) return { width, height };
  const image = upright(scale < 1 ? resize(original, width, height, SamplingFilter.CatmullRom) : original);
  const size = { width: image.get_width(), height: image.get_height() };
  const png = isPhoto ? undefined : image.get_bytes();
  if (png && png.length <= maxBytes) return { ...size, type: 'image/png', bytes: png };
  const opaque = onWhite(image);
  for (const quality of JPEG_QUALITIES) {
    const jpeg = opaque.get_bytes_jpeg(quality);
    if (jpeg.length <= maxBytes) return { ...size, type: 'image/jpeg', bytes: jpeg };
  }
  throw new Error('The image does not compress enough.');
}

/** A camera stores the pixels as its sensor lay, with an EXIF orientation from 1 to 8 that encoding drops. */
function upright(image) {
  if (orientation <= 1) return image;
  const [width, height] = [image.get_width(), image.get_height()];
  const from = new Uint32Array(image.get_raw_pixels().buffer);
  const to = new Uint32Array(from.length);
  const transposes = orientation >= 5;
  const [mirrorsX, mirrorsY] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const pixel = from[(mirrorsY ? height - 1 - y : y) * width + (mirrorsX ? width - 1 - x : x)];
      to[transposes ? x * height + y : y * width + x] = pixel;
    }
  }
  return new PhotonImage(new Uint8Array(to.buffer), transposes ? height : width, transposes ? width : height);
}

/** JPEG has no transparency, and would show dark text on a clear ground as black on black. */
function onWhite(image) {
  const pixels = image.get_raw_pixels();
  for (let at = 0; at < pixels.length; at += 4) {
    const alpha = pixels[at + 3] / 255;
    for (let channel = at; channel < at + 3; channel++) pixels[channel] = pixels[channel] * alpha + 255 * (1 - alpha);
    pixels[at + 3] = 255;
  }
  return new PhotonImage(pixels, image.get_width(), image.get_height());
}
