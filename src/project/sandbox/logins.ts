// Where people keep their logins. No command in a sandbox gets these files or variables.
import { dirname, isAbsolute, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/files.ts';
import { configHome, stateHome } from '../../base/paths.ts';
import type { Environment } from '../../protocol/wire.ts';

const IN_HOME = [
  '.ssh .gnupg .netrc .git-credentials .pgpass .pypirc .aws .azure .kube .docker .oci .terraform.d .pulumi .fly',
  '.claude .claude.json .codex .gemini .pi .copilot .qwen .grok .local/share/opencode .local/share/keyrings',
  '.cargo/credentials .cargo/credentials.toml .gem/credentials .local/share/gem/credentials .local/share/uv/credentials',
].flatMap((line) => line.split(' '));
const IN_CONFIG = ['gh', 'glab-cli', 'hub', 'gcloud', 'doctl', 'opencode', 'git/credentials'];
const NAMES_FILE =
  /^(CLAUDE_CONFIG_DIR|CODEX_HOME|PI_CODING_AGENT_DIR|OPENCODE_CONFIG(_DIR)?|GH_CONFIG_DIR|GNUPGHOME|KUBECONFIG|DOCKER_CONFIG|CLOUDSDK_CONFIG|AZURE_CONFIG_DIR|AWS_(SHARED_CREDENTIALS|CONFIG|WEB_IDENTITY_TOKEN)_FILE|GOOGLE_APPLICATION_CREDENTIALS|SSH_AUTH_SOCK|NETRC)$/;

const VENDORS = [
  'AWS AZURE ARM GOOGLE GCP GCLOUD CLOUDSDK CLOUDFLARE CF DIGITALOCEAN DO HCLOUD LINODE SCW HEROKU VERCEL NETLIFY FLY',
  'RAILWAY TF PULUMI VAULT OP DOPPLER DOCKER GH GITHUB GITLAB GLAB GL CI_JOB BITBUCKET GITEA FORGEJO SRC TAIGA NATS',
  'ANTHROPIC CLAUDE OPENAI CODEX GEMINI OPENCODE PI COPILOT CURSOR DASHSCOPE QWEN XAI GROK GROQ MISTRAL DEEPSEEK',
  'OPENROUTER TOGETHER FIREWORKS CEREBRAS MOONSHOT KIMI MINIMAX ZAI HF AI_GATEWAY',
  'NPM NODE_AUTH YARN_NPM TWINE UV_PUBLISH POETRY_PYPI CARGO_REGISTRY GEM_HOST',
].flatMap((line) => line.split(' '));

/** An extended regular expression, for bash. A client may add variables of its own to those that crew knows of. */
export const LOGIN_VARIABLES = `^((.*_)?(${VENDORS.join('|')})_(.*_)?(TOKEN|SECRET|KEY|APIKEY|PASSWORD|PAT|CREDENTIALS?|HEADERS)(_.*)?|SSH_AUTH_SOCK|SSH_AGENT_PID|(GIT|SSH)_ASKPASS|GPG_AGENT_INFO|DBUS_SESSION_BUS_ADDRESS|OPENCODE_CONFIG_CONTENT|CREW_PLUGIN)$`;

/** How Codex, opencode and pi name the variable that holds a provider's key. */
const KEY_VARIABLE = /(?:env_key\s*=\s*["']|\{env:|"apiKey"\s*:\s*"\$?\{?)([A-Za-z_]\w*)["'}]/g;

export function loginPlaces(env: Environment, home: string): string[] {
  const config = dirname(configHome(env));
  return [
    ...IN_HOME.map((name) => join(home, name)),
    ...IN_CONFIG.map((name) => join(config, name)),
    ...(env.XDG_DATA_HOME ? [join(env.XDG_DATA_HOME, 'opencode')] : []),
    ...Object.entries(env).flatMap(([name, value = '']) => (NAMES_FILE.test(name) ? value.split(':') : [])),
    configHome(env),
    stateHome(env),
  ].filter(isAbsolute);
}

/** The variables of this environment that hold a login: by their name, by a client's settings, or as a copy of one. */
export function loginVariables(env: Environment, home: string): string[] {
  const settings = [
    join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    join(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), 'models.json'),
    ...['json', 'jsonc'].map((ending) => join(dirname(configHome(env)), 'opencode', `opencode.${ending}`)),
  ].map((path) => attempt(() => readText(path)));
  const named = [...[...settings, env.OPENCODE_CONFIG_CONTENT].join('\n').matchAll(KEY_VARIABLE)].map(
    ([, name]) => name,
  );
  const pattern = new RegExp(LOGIN_VARIABLES);
  const logins = Object.keys(env).filter((name) => pattern.test(name) || named.includes(name));
  const values = logins.map((name) => env[name] ?? '').filter(({ length }) => length >= 16);
  return Object.keys(env).filter((name) => logins.includes(name) || values.some((value) => env[name]?.includes(value)));
}
