import type { Command } from '../../protocol/command.ts';
import { name } from '../../protocol/params.ts';

// Each shell only passes on the words so far and shows the answer, so a script never goes stale.

const SCRIPTS = {
  bash: `_crew() {
  local line words
  COMPREPLY=()
  # COMP_WORDS breaks at = and :, which our arguments hold.
  line=\${COMP_LINE:0:COMP_POINT}
  read -ra words <<< "$line"
  [[ $line == *' ' ]] && words+=('')
  local word=\${words[\${#words[@]}-1]}
  local kept=\${word%"\${word##*[=:]}"}
  while IFS=$'\\t' read -r line _; do
    if [[ $line == '<path>' ]]; then compopt -o default 2>/dev/null; else COMPREPLY+=("\${line#"$kept"}"); fi
  done < <(crew complete -- "\${words[@]:1}" 2>/dev/null)
}
complete -F _crew crew
`,
  zsh: `#compdef crew
_crew() {
  local -a found
  found=(\${(f)"$(crew complete -- "\${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  if [[ $found[1] == '<path>' ]]; then compset -P '--*='; _files; return; fi
  found=("\${(@)found//:/\\\\:}")
  found=("\${(@)found/$'\\t'/:}")
  _describe crew found
}
if [[ $funcstack[1] == _crew ]]; then _crew; else compdef _crew crew; fi
`,
  fish: `function __crew
  set -l word (commandline -ct)
  set -l found (crew complete -- (commandline -opc)[2..] "$word" 2>/dev/null)
  if test "$found[1]" = '<path>'
    __fish_complete_path "$word"
  else
    string join \\n -- $found
  end
end
complete -c crew -f -a '(__crew)'
`,
};

export default {
  summary: "Print a shell's script for completing commands, options, members and tasks",
  topic: 'Setup',
  params: { shell: { ...name, choices: Object.keys(SCRIPTS), help: 'The shell' } },
  examples: [
    `echo 'eval "$(crew completion bash)"' >> ~/.bashrc`,
    `echo 'eval "$(crew completion zsh)"' >> ~/.zshrc`,
    'crew completion fish > ~/.config/fish/completions/crew.fish',
  ],
  perform: async ({ shell }) => ({ out: SCRIPTS[shell as keyof typeof SCRIPTS] }),
} satisfies Command;
