import { PDFDocument } from '@cantoo/pdf-lib';
import { PhotonImage } from '@cf-wasm/photon/node';

/** `paint` gives a pixel as 0xAABBGGRR. */
export function picture(width, height, paint: (x, y) => number = () => 0xff2060c0) {
  const pixels = Uint32Array.from({ length: width * height }, (_, at) => paint(at % width, Math.floor(at / width)));
  return new PhotonImage(new Uint8Array(pixels.buffer), width, height);
}

export const png = (width, height, paint?) => Buffer.from(picture(width, height, paint).get_bytes());

/** Page n is 100 + n points wide. */
export async function pdf(pages, password?) {
  const document = await PDFDocument.create();
  for (let page = 1; page <= pages; page++) document.addPage([100 + page, 100]);
  if (password) document.encrypt({ userPassword: password, ownerPassword: password });
  return Buffer.from(await document.save());
}
