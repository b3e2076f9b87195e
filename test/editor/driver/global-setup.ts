import { prepareEditor } from '../../../scripts/lib/editor.js';

export default async function setUp(project) {
  const { tools, remove } = await prepareEditor();
  project.provide('editorTools', tools);
  return remove;
}
