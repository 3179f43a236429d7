# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# What the scripts of this project share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
# shellcheck disable=SC2034 # for the scripts that keep whole systems there
cache=${XDG_CACHE_HOME:-$HOME/.cache}/frostbloom

say() {
  printf '\n== %s\n' "$*"
}

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# 12 for a system whose GIMP is 2.10, like Debian 12, and 13 for one whose GIMP is 3.
debian_release() {
  case $(cat /etc/debian_version 2>/dev/null) in
  12* | bookworm*) echo 12 ;;
  *) echo 13 ;;
  esac
}

# The folder of real pictures, or nothing.
test_data() {
  local data=${FROSTBLOOM_TEST_DATA-}
  [[ -v FROSTBLOOM_TEST_DATA || ! -d $root/../shared/data ]] || data=$root/../shared/data
  [[ $data ]] || return 0
  [[ -d $data ]] || die "FROSTBLOOM_TEST_DATA is not a folder: $data"
  realpath -- "$data"
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# The Debian mirror that apt uses here. Nothing, which to debootstrap is its default, if it has none.
debian_mirror() {
  # shellcheck disable=SC2016 # apt expands these
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '!found && /^(bookworm|trixie|stable) http/ { print $2; found = 1 }'
}

# packages_for PURPOSE...: one on each line, from packages.txt or the file that $package_list names.
packages_for() {
  local purpose packages release
  release=$(debian_release)
  while read -r purpose packages; do
    [[ " $* " != *" ${purpose%":$release"} "* ]] || xargs -n 1 <<<"$packages"
  done <"${package_list-$root/build-aux/packages.txt}"
}

# missing_packages PURPOSE...
missing_packages() {
  local package
  for package in $(packages_for "$@"); do
    # libcurl's flavours conflict with each other, and any will do.
    if [[ $package == libcurl4-*-dev ]] && pkg-config --exists libcurl 2>/dev/null; then continue; fi
    [[ $(dpkg-query -Wf '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      printf '%s ' "$package"
  done
}

# install_packages PURPOSE...: installs what packages.txt lists for them and this system lacks.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here: install the equivalents of build-aux/packages.txt yourself."
    return
  fi
  local missing apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -q)
  read -ra missing <<<"$(missing_packages "$@")"
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  ((EUID == 0)) || command -v sudo >/dev/null ||
    die "there is no sudo. As root, run: apt-get install ${missing[*]}"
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

# installed_targets FOLDER: what gets installed, which spares building the tests.
installed_targets() {
  meson introspect --targets "$1" | /usr/bin/python3 -c '
import json, os, sys
for target in json.load(sys.stdin):
    if target["installed"]:
        print(os.path.relpath(target["filename"][0], os.path.realpath(sys.argv[1])))' "$1"
}
