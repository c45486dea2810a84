# shellcheck shell=bash
# What the scripts share: installing packages and building. All of it talks on standard error.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

say() {
    printf '%s\n' "$@" >&2
}

# list_packages GROUP...: prints "package description" for each.
list_packages() {
    local group rest
    while read -r group rest; do
        if [[ -n $group && " $* " == *" $group "* ]]; then
            printf '%s\n' "$rest"
        fi
    done <"$root/scripts/packages.txt"
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# Fails if the user declines, or if sudo would need a password that nobody can type.
can_use_sudo() {
    local answer
    if ! command -v sudo >/dev/null; then
        return 1
    elif [[ -t 0 ]]; then
        read -r -p "Install them with sudo apt-get? [Y/n] " answer && [[ ${answer:-y} == [Yy]* ]]
    else
        sudo -n true 2>/dev/null
    fi
}

# install_packages GROUP...: installs those that are missing. Without apt, `configure` names them if it fails.
install_packages() {
    groups=("$@")
    has_apt || return 0
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
    while read -r package _; do
        if [[ $(dpkg-query -W -f '<${db:Status-Status}>' "$package" 2>/dev/null) != *"<installed>"* ]]; then
            missing+=("$package")
        fi
    done < <(list_packages "$@")
    ((${#missing[@]} > 0)) || return 0

    say "Sinew needs these packages: ${missing[*]}"
    if ((EUID != 0)); then
        if ! can_use_sudo; then
            say "Install them as root, then try again:" "    apt-get install ${missing[*]}"
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    # One unreachable source fails the update, yet the others may have all that is needed.
    "${apt[@]}" update >&2 </dev/null || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1 </dev/null); then
        say "$output"
        return 1
    fi
}

# configure PRESET [OPTION...]
configure() {
    if ! quietly cmake -S "$root" --preset "$@"; then
        if ! has_apt; then
            say "" "Install your system's equivalents of these Debian packages, with their headers:"
            list_packages "${groups[@]}" | while read -r line; do say "    $line"; done
        fi
        return 1
    fi
}

# build FOLDER [TARGET]: on a terminal it shows one line of progress, and nothing if there is no work.
build() {
    local command=(cmake --build "$root/$1" --target "${2:-all}")
    if [[ -t 2 && $("${command[@]}" -- -n 2>&1) != *"no work to do"* ]]; then
        "${command[@]}" >&2 </dev/null
    else
        quietly "${command[@]}"
    fi
}

# Tells the tests where the reference answers are, as a path that holds in any folder.
export_reference_folder() {
    SINEW_REFERENCE_DIR=$(realpath -m "${SINEW_REFERENCE_DIR:-$root/../shared}")
    export SINEW_REFERENCE_DIR
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
    ctest --test-dir "$root/$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}
