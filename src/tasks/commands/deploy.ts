import { EXIT } from '../../protocol/errors.ts';
import { deploy } from '../merge/deploy.ts';
import { listTasks } from '../task.ts';
import { taskCommand } from './shared/context.ts';
import { reportAll, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Run the deploy command for merged tasks that are queued for it',
  topic: 'Checks',
  params: {},
  personOnly: true,
  doing: 'Deploying',

  async run(_, context) {
    const queued = listTasks(context).tasks.filter(({ record }) => record.merged && record.deploy?.state === 'queued');
    queued.sort((a, b) => a.record.at.localeCompare(b.record.at));
    const tasks = await deploy(queued, context.caller.name, context.progress);
    const reports = tasks.map((task) => ({
      ...reportStatus(task),
      exitCode: task.record.deploy?.state === 'queued' ? EXIT.failed : 0,
    }));
    return reportAll(reports, 'Nothing is queued.');
  },
});
