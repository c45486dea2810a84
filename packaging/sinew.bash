# shellcheck shell=bash
# Bash completion for sinew. Commands, options and choices all come from the program's own help.

_sinew() {
    local program=$1 current=$2 previous=$3 help word commands words=""
    local path=()
    help=$("$program" --help 2>/dev/null) || return
    # Follows the words that name a command, or a part of one such as "bench pose".
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ""; do
        commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' <<<"$help")
        if [[ -n $word ]] && grep -qxF -e "$word" <<<"$commands"; then
            path+=("$word")
            help=$("$program" "${path[@]}" --help 2>/dev/null)
        fi
    done

    if [[ $current == = ]]; then
        current=""
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ $current == -* ]]; then
        words=$(grep -oP '^ +(-\w, )?\K--[\w-]+' <<<"$help")
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        words=$(grep -oP "^ +(-\w, )?$previous \K\S*\|\S*" <<<"$help" | tr '|' '\n' | grep -xE '[a-z0-9_-]+')
    else
        words=$commands
    fi
    # With no match, Bash goes on to file names.
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _sinew sinew
