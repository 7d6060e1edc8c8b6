# Completes options from what --help lists, and anything else as a file name.
_osmia() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices
  if [[ $word == = ]]; then
    word= previous=$previous=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}=
  fi
  case $previous in
    -mcpu=) choices='v1 v2 v3 v4' ;;
    -target | --target=) choices='bpf bpfel bpfeb' ;;
    -std=) choices='c99 c11 c17 c23 gnu99 gnu11 gnu17 gnu23' ;;
    --emit=) choices='lowered-ir ir asm obj' ;;
    *)
      [[ $word == -* ]] || return
      choices=$("$1" --help | sed -nE '/^  -/ {
        s/^  ([^ =]+=?).*/\1/; s/\[=$//; s/^(-[OW])[A-Z]+$/\1/; s/^(..)\[no-\](.*)/\1\2 \1no-\2/; p }')
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  [[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace
}
complete -o default -F _osmia osmia
