# Runs its arguments in a sandbox. `script.ts` puts the variables of one sandbox before this text.
#
# This script is outside the sandbox, in a folder that commands can write. So it never looks a program up on their
# PATH, and whatever writes in the sandbox's folders is run inside.
shopt -s nullglob globstar

inside() { "${sandbox[@]}" -i PATH=/usr/bin:/bin "$BASH" -c "$1" - "${@:2}"; }
refuse() { echo "crew: $1" >&2; status=1; }
real_git() { PATH=/usr/bin:/bin GIT_DIR=$common GIT_COMMON_DIR=$common "$git" -c core.hooksPath=/dev/null "$@"; }
read_value() { value=; [[ -f $1 ]] && read -r -n 80 value <"$1"; }
read_branch() { read_value "$common/$ref"; real=${value:-$(real_git rev-parse --verify --quiet "$ref")}; }

# Lists the loose refs in a folder, except for the sandbox's own branch.
read_others() {
  others=
  for path in "$1"/**; do
    [[ $path != *.lock && $path != "$1/${ref##*/}" ]] && read_value "$path" && others+="${path#"$1/"} $value"$'\n'
  done
}

# git replaces this file whenever it changes, so a hard link tells whether the copy is still good.
take_packed_refs() {
  [[ -e $common/packed-refs && ! $common/packed-refs -ef $box/packed-refs ]] || return
  PATH=/usr/bin:/bin ln -f "$common/packed-refs" "$box/packed-refs"
  inside 'cat >"$1.crew" && mv "$1.crew" "$1"' "$common/packed-refs" <"$common/packed-refs"
}

# Objects cross as a pack, so that git checks each one and no path of the sandbox's is opened outside.
give_objects() {
  local loose=("$stand_in"/objects/??/[0-9a-f]*) packs=("$stand_in"/objects/pack/pack-*.pack) pack
  set -o pipefail
  if ((${#loose[@]})); then
    loose=("${loose[@]#"$stand_in/objects/"}")
    printf '%s\n' "${loose[@]//\//}" |
      inside '"$1" --git-dir="$2" pack-objects -q --stdout --window=0' "$git" "$common" |
      real_git unpack-objects -q || return
    printf '%s\n' "${loose[@]}" | inside 'cd "$1" && xargs rm -f' "$common/objects"
  fi
  for pack in "${packs[@]#"$stand_in"}"; do
    inside 'cat "$1"' "$common$pack" | real_git unpack-objects -q || return
    inside 'rm -f "${1%.pack}".*' "$common$pack"
  done
}

# git needs to write the folder of the branch. The other branches in that folder are copies, which are put right here.
take_other_branches() {
  local folder=$common/${ref%/*} copied= inner
  read_others "$box/own-ref"; inner=$others
  [[ -f $box/copied ]] && IFS= read -r -d '' copied <"$box/copied"
  read_others "$folder"
  [[ $inner == "$others" && $copied == "$others" ]] && return
  [[ ! $status || $inner == "$copied" || $inner == "$others" ]] ||
    refuse "Only the branch ${ref#refs/heads/} is yours to change, so the sandbox has undone that."
  printf %s "$others" >"$box/copied"
  printf %s "$others" | inside 'cd "$1" && find . -type f ! -path "./${3##*/}" ! -name "*.lock" -delete
    while read -r name value; do [[ $name != */* ]] || mkdir -p "${name%/*}"; echo "$value" >"$name"; done
    read -r _ head <"$2/HEAD"; [[ ! $head || $head == "$3" ]] || echo "ref: $3" >"$2/HEAD"' "$folder" "$git_dir" "$ref"
}

# Gives the repository the sandbox's commits, and the sandbox the repository's refs. `seen` is where both last agreed.
sync() {
  local mine seen real saved
  [[ $stand_in ]] || return
  "$flock" 7
  read_value "$box/own-ref/${ref##*/}"; mine=$value
  read_value "$box/seen"; seen=$value
  # If a command has packed the refs, this unpacks the branch again.
  [[ $seen && ! $mine ]] &&
    mine=$(inside 'tip=$("$1" --git-dir="$2" rev-parse --verify --quiet "$3") && tee "$2/$3" <<<"$tip"' "$git" "$common" "$ref")
  take_packed_refs
  if [[ $is_throwaway ]]; then
    [[ $seen ]] && return
  else
    give_objects || return
    # git outside would write wherever such a link leads.
    for path in "$git_dir"/*; do [[ -L $path ]] && inside 'rm "$1"' "$path"; done
  fi
  [[ $ref ]] || return
  take_other_branches
  read_branch
  if [[ $seen && $mine =~ ^[0-9a-f]+$ && $mine != "$real" && $mine != "$seen" ]]; then
    if [[ $seen == "$real" ]] && real_git update-ref -m 'crew: from the sandbox' "$ref" "$mine" "$real"; then
      real=$mine
    else
      printf -v saved 'refs/crew/saved/sandbox-%(%s)T000' -1
      real_git update-ref "$saved" "$mine" &&
        refuse "Someone else has moved ${ref#refs/heads/} meanwhile. The commits made here are not on it, but at $mine."
    fi
  fi
  if [[ ! $seen || ! $mine =~ ^[0-9a-f]+$ ]]; then
    inside 'echo "$1" >"$2"' "$real" "$common/$ref"
  elif [[ $mine != "$real" ]]; then
    # This fails if a command that still runs has committed again, which the next call then finds.
    inside '"$1" --git-dir="$2" -c core.hooksPath=/dev/null update-ref "${@:3}"' "$git" "$common" "$ref" "$real" "$mine" || return
  fi
  [[ $seen == "$real" ]] || echo "$real" >"$box/seen"
} 7>"$box/lock"

# bash compiles a pattern at each use, so the long one is tried only on the few names that could match it.
printf -v names '${!%s@} ' {A..Z}
eval "names=($names)"
for name in "${names[@]}"; do
  case $name in *TOKEN* | *SECRET* | *KEY* | *PASS* | *_PAT | *CRED* | *HEADERS* | *AGENT* | *_AUTH_* | *_BUS_* | *_CONTENT | *_PLUGIN)
    [[ $name =~ $logins && $allowed != *" $name "* ]] && unset+=(-u "$name") ;;
  esac
done

# Node's own requests heed the proxy only with this, and some versions then print a warning.
[[ -s $box/hosts ]] && set+=(NODE_USE_ENV_PROXY=1)

status=
sync
absent=()
for path in "${settings[@]}"; do [[ -e $path || -L $path ]] || absent+=("$path"); done
trap : HUP INT TERM
# A command has a session of its own, so that a server which it leaves outlives it in every client. A watcher ends that
# session unless the command ends by itself, which it learns from a pipe that closes if this script is killed.
watch='(trap "" TERM; read -r _ || { kill -TERM 0; /bin/sleep 1; kill -KILL 0; }) <&8 >/dev/null 2>&1 & exec "$@" 8<&-'
exec 9<> <(:) 8</dev/fd/9
"${sandbox[@]}" "${unset[@]}" -C "$PWD" -- "${set[@]}" "$setsid" /bin/sh -c "$watch" - "$@" 9>&-
status=$?
((status > 128)) || echo >&9
exec 8<&- 9>&-
for path in "${absent[@]}"; do
  [[ -e $path || -L $path ]] || continue
  # The person's own version may have come with a merge of the base, or as crew's copy.
  [[ $checkout != "$main_checkout" && ! -L $path ]] &&
    inside 'diff -r "$1" "$2" >/dev/null 2>&1' "$path" "$main_checkout${path#"$checkout"}" && continue
  inside 'mv -- "$1" "$(mktemp -d)"' "$path"
  refuse "Only the person may make $path, so the sandbox has taken it away."
done
sync
exit $status
