# Completes the commands and options that --help lists, and anything else as a file name.
_osmia_fields() {
  local word=${COMP_WORDS[COMP_CWORD]} choices
  if [[ $word == -* ]]; then
    choices=$("$1" --help | grep -oE -- '--[a-z]+')
  elif ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _osmia_fields osmia-fields
