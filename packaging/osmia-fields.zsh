#compdef osmia-fields
# Completes the commands and options that --help lists, and anything else as a file name.
if [[ $PREFIX == -* ]]; then
  compadd -- $($words[1] --help | grep -oE -- '--[a-z]+')
elif ((CURRENT == 2)); then
  compadd -- $($words[1] --help | sed -nE 's/^  ([a-z]+) .*/\1/p')
else
  _files
fi
