// crew's plugin for opencode's server side: the configuration, the tool calls, the state and the transcript.

import { checkCall, isMail, report, reportCommandEnd } from '../../hooks/plugin-link.ts';
import { readPluginOptions } from '../../hooks/plugin-options.ts';
import { READ_ONLY_REFUSAL } from '../../hooks/unasked.ts';
import { saveRules } from '../reading.ts';
import { type Config, rootOf, type ServerHooks, type ServerInput } from './api.ts';
import { applyPermissions, exposeRedirections, isHarmless } from './permissions.ts';
import { StateFollower } from './state.ts';
import { Transcripts } from './transcripts.ts';
import { UnansweredMail } from './unanswered.ts';

export default { id: 'crew', server };

async function server({ client, directory: cwd }: ServerInput): Promise<ServerHooks> {
  const options = readPluginOptions();
  const state = new StateFollower(Boolean(options.isAuto));
  const transcripts = new Transcripts(options.filesDir);
  const unanswered = new UnansweredMail(client);
  const roots = new Map<string, Promise<string>>();
  const rootIdOf = (id: string) => {
    const root = roots.get(id) ?? rootOf(id, (id) => client.session.get({ path: { id } })).then((found) => found.id);
    roots.set(id, root);
    return root;
  };

  let merged: Config = {};
  const saveRulesOf = (agent = '') =>
    saveRules(options.filesDir, [merged.permission ?? {}, merged.agent?.[agent]?.permission ?? {}]);

  return {
    async config(config) {
      applyPermissions(config, options);
      merged = config;
      saveRulesOf();
      config.instructions = [...(config.instructions ?? []), options.briefingFile];
      config.mcp = { ...config.mcp, crew: { type: 'local', command: options.relay } };
      for (const added of options.servers)
        config.mcp[added.name] =
          'url' in added ? { type: 'remote', url: added.url } : { type: 'local', command: added.command };
    },

    async event({ event }) {
      const turn = unanswered.take(event);
      if (turn) void state.during(turn);
      state.take(event);
      if (event.type !== 'message.part.updated') return;
      const { part } = event.properties;
      transcripts.addReply(await rootIdOf(part.sessionID), part);
    },

    // An opencode that a command starts or summons is not this member.
    async 'shell.env'(_, { env }) {
      Object.assign(env, options.ownEnv);
    },

    async 'tool.execute.before'({ tool, sessionID }, { args }) {
      const subagent = (await rootIdOf(sessionID)) === sessionID ? undefined : sessionID;
      const { refusal, isAllowed, changes } = await checkCall({
        tool_name: tool,
        tool_input: args,
        cwd,
        agent_id: subagent,
      });
      if (options.permissions === 'read-only' && !isAllowed && !isHarmless(tool, options))
        throw new Error(refusal ?? READ_ONLY_REFUSAL);
      if (refusal) throw new Error(refusal);
      if (tool === 'bash' && !isAllowed) args.command = exposeRedirections(String(args.command), options);
      Object.assign(args, changes);
    },

    async 'tool.execute.after'({ tool }, result) {
      const remark = tool === 'bash' && options.sandbox && (await reportCommandEnd(result.output));
      if (remark) result.output += `\n\n${remark}`;
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const last = parts.at(-1);
      if (!last || (await rootIdOf(sessionID)) !== sessionID) return;
      saveRulesOf(message.agent);
      message.model.variant ??= options.effort;
      const prompt = parts.flatMap(({ text, synthetic }) => (text && !synthetic ? text : [])).join('\n');
      if (isMail(prompt)) unanswered.add(sessionID, message);
      const transcript = transcripts.addPrompt(sessionID, prompt);
      const text = await report('UserPromptSubmit', { prompt, session_id: sessionID, transcript_path: transcript });
      // Parts are in the order of their ids.
      if (text)
        parts.push({ id: `${last.id}crew`, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
      state.takePrompt();
    },
  };
}
