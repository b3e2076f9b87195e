import { png } from '../../core/media/samples';
import { untouched, type Task } from '../task';

const BODY = 'body {\n  background: #ffffff;\n}\n';

/** A green pill on white. Only the picture says so. */
const mockUp = png(400, 160, (x, y) => {
  const fromSpine = Math.hypot(Math.max(0, Math.abs(x - 200) - 90), y - 80);
  return fromSpine <= 30 ? 0xff377f1a : 0xffffffff;
});

export const screenshot: Task = {
  name: 'a change from a screenshot',
  prompt:
    'Give the Buy button the colour and shape of the one in @mockup.png. Edit only its rule in style.css, ' +
    'and keep to six-digit hex colours and px.',
  files: {
    'mockup.png': mockUp,
    'index.html': '<!doctype html>\n<link rel="stylesheet" href="style.css" />\n<button class="buy">Buy</button>\n',
    'style.css': `${BODY}.buy {\n  height: 40px;\n  border: 0;\n  border-radius: 0;\n  background: #0b57d0;\n}\n`,
  },
  check(project) {
    const css = project.exists('style.css') ? project.read('style.css') : '';
    const rule = /\.buy\s*{[^}]*}/.exec(css)?.[0] ?? '';
    const pixelsOf = (property) => Number(new RegExp(`\\s${property}:\\s*([\\d.]+)px`).exec(rule)?.[1]);
    const [red, green, blue] = Buffer.from(/background(?:-color)?:\s*#(\w{6})/.exec(rule)?.[1] ?? '', 'hex');
    return {
      'the button is green': green > red + 40 && green > blue + 40,
      'its ends are round': pixelsOf('border-radius') >= pixelsOf('height') / 2,
      'the rest is as it was': css.startsWith(BODY) && untouched(project, 'index.html'),
    };
  },
};
