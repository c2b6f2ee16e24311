# Bash completion for sampler. It reads the command's own --help, so it knows every flag.
# shellcheck shell=bash

_sampler_commands() {
  "$1" --help 2>/dev/null | sed -n 's/^  \([a-z-]*\)  .*/\1/p'
}

# Prints a line for each flag: its spellings, and the name or the choices of its value.
_sampler_flags() {
  "$1" "$2" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\) \?\([^ ]*\).*/\1 \2/p'
}

_sampler() {
  local program=$1 word=$2 previous=$3 candidates='' spellings value
  if [ "$COMP_CWORD" -eq 1 ]; then
    candidates="$(_sampler_commands "$program") --help --version"
  elif [[ " ${COMP_WORDS[*]:2:COMP_CWORD-2} " != *' -- '* ]]; then
    while read -r spellings value; do
      if [[ $word == -* ]]; then
        candidates+=" ${spellings//,/ }"
      elif [[ ,$spellings, == *,"$previous",* && $value == *'|'* ]]; then
        candidates=${value//|/ }
      fi
    done < <(_sampler_flags "$program" "${COMP_WORDS[1]}")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "$word")
}

# Where there is no candidate, such as for FILE, Bash completes file names.
complete -o default -F _sampler sampler
