import { PDFDocument } from '@cantoo/pdf-lib';
import { PhotonImage } from '@cf-wasm/photon/node';
import { describe, expect, test } from 'vitest';
import { admitImage } from '../../../src/tools/media/image';
import { startProject } from '../../support/agent';
import { runCommand } from '../../support/command';
import { move, read, startTools } from '../../support/tools';
import { pdf, picture, png } from './samples';

const bytesOf = (block) => Buffer.from(block.source.data, 'base64');
function decoded(block) {
  const image = PhotonImage.new_from_byteslice(bytesOf(block));
  const [width, height, pixels] = [image.get_width(), image.get_height(), image.get_raw_pixels()];
  return { width, height, red: (x, y) => pixels[(y * width + x) * 4] };
}
async function blocksOf(redline, step) {
  await redline.run(step);
  return redline.fake.resultOf(step).content;
}

describe('the image gate', () => {
  test('passes a small image unchanged, and scales a wide one', async () => {
    const small = png(30, 20);
    expect((await admitImage(small, 'a')).map(bytesOf)).toEqual([small]);
    const [image, note] = await admitImage(png(2400, 300), 'wide.png');
    expect(decoded(image)).toMatchObject({ width: 2000, height: 250 });
    expect(note.text).toBe('[wide.png is scaled from 2400×300 to 2000×250.]');
  });

  test('makes a heavy image light, with white for what was clear', async () => {
    let seed = 1;
    const noise = (x) => (x < 40 ? 0 : (seed = (seed * 48271) % 0x7fffffff) | 0xff000000);
    const heavy = png(900, 900, noise);
    expect(heavy.length).toBeGreaterThan(1_500_000);
    const [image] = await admitImage(heavy, 'a');
    expect(image.source.media_type).toBe('image/jpeg');
    expect(bytesOf(image).length).toBeLessThanOrEqual(1_500_000);
    expect(decoded(image).red(5, 5)).toBeGreaterThan(245);
  });

  test('turns a photo upright', async () => {
    const jpeg = picture(64, 32, (x, y) => (x < 32 && y < 16 ? 0xffffffff : 0xff000000)).get_bytes_jpeg(90);
    const turnRight = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');
    const image = decoded((await admitImage(Buffer.concat([jpeg.slice(0, 2), turnRight, jpeg.slice(2)]), 'a'))[0]);
    expect(image).toMatchObject({ width: 32, height: 64 });
    expect([image.red(28, 4) > 200, image.red(4, 4) > 200]).toEqual([true, false]);
  });

  test('names the source of what it cannot send', async () => {
    const vast = png(1, 1);
    for (const at of [16, 20]) vast.writeUInt32BE(60_000, at);
    const blocks = await Promise.all(
      [png(300, 300).subarray(0, 80), vast, Buffer.from('<html>'), Buffer.alloc(0)].map((bytes) =>
        admitImage(bytes, 'shot.png'),
      ),
    );
    expect(blocks.flat().map(({ text }) => text.replace('[The image shot.png is left out: ', ''))).toEqual([
      'it could not be decoded, so it may be damaged.]',
      'at 60000×60000 it has more than 50 megapixels.]',
      'it is not a PNG, JPEG, GIF or WebP image.]',
      'it is not a PNG, JPEG, GIF or WebP image.]',
    ]);
  });
});

describe('Read', () => {
  test('goes by the bytes of an image, follows a staged move, and shows it in the transcript', async () => {
    const bytes = png(8, 8);
    const redline = await startTools({ 'a.jpg': bytes, 'pointer.png': 'oid sha256:1\n', 'b.png': '\0\0' });
    await redline.run(move('a.jpg', 'moved.dat'));
    const [image] = await blocksOf(redline, read('moved.dat'));
    expect(image.source).toEqual({ type: 'base64', media_type: 'image/png', data: bytes.toString('base64') });
    const reopened = await redline.open(redline.conversation.id);
    expect(reopened.items('tool').at(-1).images).toEqual([`data:image/png;base64,${image.source.data}`]);
    expect(await redline.run(read('pointer.png'), read('b.png'))).toEqual([
      '1\toid sha256:1',
      expect.stringContaining('The image b.png is left out'),
    ]);
  });

  test('works in the built command, whose worker and libraries are bundled', async () => {
    const steps = [read('wide.png'), read('a.pdf', { pages: '2' })];
    const project = await startProject({
      files: { 'wide.png': png(2400, 30), 'a.pdf': await pdf(2) },
      script: [steps, 'Done.'],
    });
    expect(await runCommand(project, ['-p', 'Look.'])).toMatchObject({ code: 0 });
    const types = steps.map((step) => project.fake.resultOf(step).content.map(({ type }) => type));
    expect(types).toEqual([
      ['image', 'text'],
      ['text', 'document'],
    ]);
  });

  test('sends a short PDF whole, and the chosen pages of a long one', async () => {
    const short = await pdf(2);
    const redline = await startTools({ 'short.pdf': short, 'long.pdf': await pdf(30) });
    expect(bytesOf((await blocksOf(redline, read('short.pdf')))[1])).toEqual(short);
    const [caption, part] = await blocksOf(redline, read('long.pdf', { pages: '3-4,29-' }));
    expect(caption.text).toBe('long.pdf, pages 3-4,29- of 30');
    expect((await PDFDocument.load(bytesOf(part))).getPages().map((page) => page.getWidth() - 100)).toEqual([
      3, 4, 29, 30,
    ]);
  });

  test('says why it refuses a PDF', async () => {
    const files = { 'long.pdf': await pdf(30), 'locked.pdf': await pdf(1, 'open'), 'torn.pdf': '%PDF-1.7\n1 0 obj' };
    const { run } = await startTools({ ...files, 'huge.pdf': Buffer.alloc(21 * 2 ** 20, '%PDF-') });
    const calls = [undefined, '1-21', '31', 'two'].map((pages) => read('long.pdf', { pages }));
    expect(await run(...calls, read('locked.pdf'), read('torn.pdf'), read('huge.pdf'))).toEqual(
      [/has 30 pages/, /at most 20/, /between 1 and 30/, /must be like/, /is encrypted/, /damaged/, /than 20 MB/].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    );
  });
});

test.each([
  ['a.png', { status: 400, message: 'Could not process image', details: { error_code: 'media_processing_failed' } }],
  ['a.pdf', { status: 400, message: 'messages.2.content.0.pdf.source.base64.data: The PDF specified was not valid.' }],
  ['a.png', { status: 413 }],
  ['a.pdf', { status: 413 }],
])('%s gives way to a note, for good, after %o', async (name, refusal) => {
  const { fake, turn, notices, open, conversation } = await startTools({ 'a.png': png(8, 8), 'a.pdf': await pdf(1) });
  const step = read(name);
  const hasMedia = () => fake.requests.map(({ body }) => JSON.stringify(body.messages).includes('"base64"'));
  await turn(step, refusal);
  expect(fake.resultOf(step).text).toContain('The service did not accept it.');
  expect(notices()).toEqual([expect.stringContaining('left out from here on')]);
  await conversation.close();
  await (await open(conversation.id)).turn();
  expect(hasMedia()).toEqual([false, true, false, false]);
});
