/** Context that goes with a message. */
export type Attachment =
  | { kind: 'selection'; path: string; startLine: number; endLine: number; text: string; where?: string }
  | { kind: 'openFile'; path: string; line: number }
  | { kind: 'tabs'; paths: string[] }
  | { kind: 'text'; label: string; text: string }
  /** It has passed the image gate. `data` is base64. */
  | { kind: 'image'; label: string; mediaType: `image/${'png' | 'jpeg' | 'gif' | 'webp'}`; data: string; hash: string };

/** An attachment as the panel shows it. */
export interface Chip {
  id: string;
  kind: Attachment['kind'];
  label: string;
  detail: string;
  path?: string;
  line?: number;
}
