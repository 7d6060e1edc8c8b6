#compdef osmia
# Completes options from what --help lists, and anything else as a file name.
if compset -P '-mcpu='; then
  compadd v1 v2 v3 v4
elif [[ $PREFIX == -* ]]; then
  local -a names=($($words[1] --help | sed -nE '/^  -/ {
    s/^  ([^ =]+=?).*/\1/; s/\[=$//; s/^(-[OW])[A-Z]+$/\1/; s/^(..)\[no-\](.*)/\1\2 \1no-\2/; p }'))
  compadd -S '' -- ${(M)names:#*=}
  compadd -- ${names:#*=}
else
  _files
fi
