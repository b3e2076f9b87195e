import type { ReportName, ReportRow } from '../../protocol/input';
import { doctorReport } from './doctor';
import type { ReportFacts } from './facts';
import { memoryReport } from './memory';

export const REPORT_MAKERS: Record<ReportName, (facts: ReportFacts) => Promise<ReportRow[]>> = {
  doctor: doctorReport,
  memory: memoryReport,
};
