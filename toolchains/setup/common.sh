# shellcheck shell=bash
# Shared by the set-up scripts: where things go, and how they are fetched.

export MALIBENCH_CACHE=${MALIBENCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/malibench}

say() { printf 'bazelw: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 2
}

has() { command -v "$1" >/dev/null; }

# Usage: once FOLDER COMMAND...
# Runs COMMAND to fill FOLDER, unless that has succeeded before. An interrupted attempt is redone.
once() {
  local folder=$1
  [[ -e $folder.ready && -e $folder ]] && return
  mkdir -p "$(dirname "$folder")"
  (
    flock 9
    [[ -e $folder.ready && -e $folder ]] && exit
    rm -rf "$folder" "$folder.ready"
    "${@:2}"
    touch "$folder.ready"
  ) 9>"$folder.lock"
}

# Usage: download URL SHA256 FILE
# Fails if URL is out of reach, and stops everything if it holds something else.
download() {
  local url=$1 sha256=$2 file=$3
  mkdir -p "$(dirname "$file")"
  curl --fail --silent --show-error --location --connect-timeout 15 -o "$file.part" "$url" || return 1
  if [[ $(sha256sum <"$file.part") != "$sha256 "* ]]; then
    rm -f "$file.part"
    die "$url does not have the checksum $sha256. It was discarded; check your proxy or mirror."
  fi
  mv "$file.part" "$file"
}

# Prints the Debian mirror that this machine uses, if it uses one.
debian_mirror() {
  if [[ -n ${MALIBENCH_DEBIAN_MIRROR:-} ]]; then
    echo "$MALIBENCH_DEBIAN_MIRROR"
  elif has apt-get; then
    # shellcheck disable=SC2016 # These are apt's placeholders.
    apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -E '^https?:.*/debian/$' | sed -n 1p || true
  fi
}
