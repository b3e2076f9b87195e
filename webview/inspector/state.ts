import { signal } from '@preact/signals';
import type { Inspection, InspectionEvent } from '../../src/protocol/inspection';

export const inspection = signal<Inspection>();
/** The texts that have been fetched, by the id of their item. */
export const inspectedTexts = signal<Record<string, string>>({});

export function receiveInspection(event: InspectionEvent): void {
  if (event.type === 'inspection') inspection.value = event.inspection;
  else inspectedTexts.value = { ...inspectedTexts.value, [event.id]: event.text };
}
