# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# What the scripts of this project share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

say() {
  printf '\n== %s\n' "$*"
}

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# missing_packages PURPOSE...
missing_packages() {
  local purpose packages package
  while read -r purpose packages; do
    [[ " $* " == *" $purpose "* ]] || continue
    for package in $packages; do
      [[ $(dpkg-query -Wf '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
        printf '%s ' "$package"
    done
  done <"$root/build-aux/packages.txt"
}

# install_packages PURPOSE...: installs what packages.txt lists for them and this system lacks.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here: install the equivalents of build-aux/packages.txt yourself."
    return
  fi
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  read -ra missing <<<"$(missing_packages "$@")"
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo. As root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  "${apt[@]}" update || echo "Some package lists are out of date; trying with those there are."
  "${apt[@]}" install --yes --no-remove --no-install-recommends "${missing[@]}" ||
    die "could not install ${missing[*]}"
}

# configure FOLDER [MESON OPTION...]: prints meson's output only if it fails.
configure() {
  local output again=()
  [[ -f $1/build.ninja ]] && again=(--reconfigure)
  output=$(meson setup "${again[@]}" "$1" "$root" "${@:2}" 2>&1) && return
  echo "$output" >&2
  return 1
}
