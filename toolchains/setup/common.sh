# shellcheck shell=bash
# Shared by the set-up scripts: where things go, and how they are fetched.

export MALIBENCH_CACHE=${MALIBENCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/malibench}
# shellcheck disable=SC2034 # The other set-up scripts use it.
GITHUB=${MALIBENCH_GITHUB:-https://github.com}

say() { printf '%s: %s\n' "${SETUP_NAME:-bazelw}" "$*" >&2; }

die() {
  say "$@"
  exit 2
}

has() { command -v "$1" >/dev/null; }

is_ready() { [[ -e $1.ready && -e $1 ]]; }

# Usage: once FOLDER COMMAND...
# Runs COMMAND to fill FOLDER, unless that has succeeded before. An interrupted attempt is redone.
once() {
  local folder=$1
  is_ready "$folder" && return
  mkdir -p "$(dirname "$folder")"
  (
    flock 9
    is_ready "$folder" && exit
    rm -rf "$folder" "$folder.ready"
    "${@:2}"
    touch "$folder.ready"
  ) 9>"$folder.lock"
}

# Usage: fetch URL FILE
fetch() {
  mkdir -p "$(dirname "$2")"
  curl --fail --silent --show-error --location --connect-timeout 15 -o "$2" "$1"
}

# Usage: verify DESCRIPTION SHA256 FILE
verify() {
  [[ $(sha256sum <"$3") == "$2 "* ]] && return
  rm -f "$3"
  die "$1 does not have the checksum $2. It was discarded; check your proxy or mirror."
}

# Usage: download URL SHA256 FILE
# Fails if URL is out of reach, and stops everything if it holds something else.
download() {
  fetch "$1" "$3.part" || return 1
  verify "$1" "$2" "$3.part"
  mv "$3.part" "$3"
}

# Prints the Debian mirror that this machine uses, if it uses one. The addresses of other archives,
# such as Docker's and Yarn's, end in /debian/ too.
# shellcheck disable=SC2016 # These are apt's placeholders.
debian_mirror() {
  if [[ -n ${MALIBENCH_DEBIAN_MIRROR:-} ]]; then
    echo "$MALIBENCH_DEBIAN_MIRROR"
  elif has apt-get; then
    {
      apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian'
      # Before apt has fetched its lists no origin is known, but only Debian has a suite of updates.
      apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' 'Component: main' |
        sed -n 's/^[a-z]*-updates //p'
    } | grep -E '^https?:.*/debian/$' | sed -n 1p || true
  fi
}
