# shellcheck shell=bash
# Completion for bash. It reads the command's own help, so it knows every command and option.
_fellmap() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help words="" files=""
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]}
    if ((COMP_CWORD == 1)); then
        words="$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p') --help --version"
    elif ! help=$("$program" help "$command" 2>/dev/null); then
        return
    elif [[ $current == -* ]]; then
        words=$(sed -n '/^Options:/,/^$/s/^  ....\(--[a-z-]*\).*/\1/p' <<<"$help")
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        words=$(sed -n "s/^  ....$previous \([^ ]*|[^ ]*\).*/\1/p" <<<"$help" | tr '|' ' ')
    elif [[ $command/$COMP_CWORD =~ ^(edit/3|land/3|terrain/2)$ ]]; then
        words=$(sed -n '/^\(Options\|Keys\):/,/^$/d; /^Examples*:/,$d; s/^  \([a-z][a-z-]*\(, [a-z-]*\)*\).*/\1/p' <<<"$help" | tr -d ,)
    elif [[ $command/$COMP_CWORD =~ ^(generate|recipes)/2$ ]]; then
        words=$("$program" recipes | cut -d ' ' -f 1)
        files=-f
        compopt -o filenames 2>/dev/null
    fi
    mapfile -t COMPREPLY < <(compgen $files -W "$words" -- "$current")
}
complete -o default -F _fellmap fellmap
