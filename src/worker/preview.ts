import type { Preview } from '../engine/preview';
import type { FileReport } from '../protocol/report';
import type { Scheduler, Task } from './scheduler';
import type { Workspace } from './workspace';

/** An analysis that is quicker than this is not held up for a preview. */
export const PREVIEW_DELAY_MS = 1000;

/** After a while, pauses the analysis to show its models' own figures. The function that it returns calls that off. */
export function schedulePreview(
  preview: Preview,
  analysis: Task,
  { scheduler, workspace }: { scheduler: Scheduler; workspace: Workspace },
  show: (report: FileReport) => void,
): () => void {
  let task: Task | undefined;
  const timer = setTimeout(() => {
    task = scheduler.add({
      subject: analysis.job.subject,
      priority: () => analysis.job.priority() - 0.5,
      async run(pace) {
        const report = await preview(workspace.work(pace).compute);
        if (!analysis.cancelled && !task?.cancelled && report.models.length > 0) show(report);
      },
      fail: (error) => analysis.job.fail(error),
    });
  }, PREVIEW_DELAY_MS);
  return () => {
    clearTimeout(timer);
    scheduler.cancel(task);
  };
}
