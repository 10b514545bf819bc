# Fetches Debian's source packages into the current folder. Set `work` to a temporary folder first.
# shellcheck shell=bash
: "${work:?}"

# apt with source lists of its own, for the mirrors that this machine uses. It needs no root.
source_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}

download() {
  if [[ ! -d $work/lists ]]; then
    mkdir -p "$work/lists/partial"
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' 'Component: main' |
      sort -u >"$work/sources.list"
    [[ -s $work/sources.list ]] || { echo "apt knows no Debian mirror: run apt-get update, on Debian" && false; }
    source_apt update
  fi
  source_apt source --only-source --download-only "$1"
}
