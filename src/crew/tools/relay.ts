// The shell script that a member's client starts as crew's MCP server. It only passes files to and from `session.ts`.
import { join } from 'node:path';
import { join as joinWords, quote } from 'shlex';
import { shortHash } from '../../base/paths.ts';
import type { Project } from '../../project/project.ts';

// Relays outlive the server that wrote them, so a later version has to understand these names.

/** A file beside the sessions' folders. A relay writes to it whenever the server should look. */
export const WAKE = 'wake';
/** A named pipe in a session's folder. The server writes to it when there is a reply. */
export const BELL = 'bell';

/** Not in the temporary folder, where an agent's sandbox would let it write another member's requests. */
export const sessionsDir = ({ stateDir }: Project): string => join(stateDir, 'tools');

/** What the names of a member's sessions have before the dot. They show in `ps`, so it is not the token itself. */
export const sessionPrefix = (token: string): string => shortHash(token);

/**
 * A subshell stores each request as ROUND.NUMBER.request. The script prints each reply file whole, so a server that
 * dies leaves no half line. Only the subshell keeps the bell open for writing, which is how the script sees it end.
 * A subshell that was killed is started again, as the next round. A reply whose `cat` was killed is printed again.
 * Where there are no named pipes, or once the disk is full, `crew mcp` takes over.
 */
export function relayScript(project: Project, token: string, crew: string[]): string {
  return `own_dir=$PWD own_path=$PATH PATH=/usr/bin:/bin:$PATH
run_node() { cd "$own_dir"; PATH=$own_path; export CREW_TOKEN=${quote(token)}; exec ${joinWords(crew)} mcp; }
dir=$(mktemp -d ${quote(join(sessionsDir(project), sessionPrefix(token)))}.XXXXXXXXXX) && mkfifo "$dir/pipe" || {
  rm -rf "$dir"
  run_node
}
cd "$dir" || exit
trap 'kill $! 2>/dev/null; cd ..; rm -rf "$dir"; echo 1<>${WAKE}' EXIT
trap exit HUP INT PIPE TERM
exec 3<>pipe 4<pipe 5<&0
mv pipe ${BELL}
round=0 unstored=
while :; do
  round=$((round + 1))
  {
    LC_ALL=C number=0
    while IFS= read -r line; do
      number=$((number + 1))
      printf '%s\\n' "$line" >$round.$number.request || { printf '%s\\n' "$line" >&3; break; }
      echo 1<>../${WAKE}
    done
    exit 0
  } <&5 4<&- >/dev/null &
  exec 3>&-
  while IFS= read -r line <&4; do
    unstored=$unstored$line
    for reply in *.reply; do
      [ -f "$reply" ] || continue
      until cat "$reply"; do [ $? -gt 128 ] && echo || exit; done
      rm -f "$reply"
    done
  done
  [ "$unstored" ] && { { printf '%s\\n' "$unstored"; exec cat; } | run_node; exit; }
  wait $! && exit
  exec 3>${BELL}
done
`;
}
