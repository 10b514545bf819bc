# Shared by the tests that need a Debian machine with nothing on it. Source it from the checkout's root.
# shellcheck shell=bash

skip() {
  echo "skipped: $1"
  exit 77
}

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# Bootstraps $root from the mirror that this machine's apt uses, with the same settings: make_bare_root CODENAME
make_bare_root() {
  ((EUID == 0)) || skip "a bare root needs root's rights"
  command -v debootstrap >/dev/null || skip "debootstrap is not installed"
  unshare --mount --pid --fork --mount-proc true || skip "no right to make namespaces"
  local mirror proxy='' path
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  [[ -n $mirror ]] || skip "this machine's apt has no Debian mirror"
  eval "$(apt-config shell proxy Acquire::http::Proxy)"

  # Not in /tmp, which is often small and mounted nodev.
  root=$(mktemp -d /var/tmp/mersenne-scan-root.XXXXXX)
  if [[ -n ${MERSENNE_KEEP_ROOT:-} ]]; then
    echo "The root is kept in $root"
  else
    trap 'rm -rf --one-file-system "$root"' EXIT
  fi
  chmod 755 "$root"
  # In a namespace, so that no mount outlives it.
  http_proxy=${http_proxy:-$proxy} unshare --mount --pid --fork --kill-child --mount-proc \
    debootstrap --variant=minbase "$1" "$root" "$mirror" >"$root/bootstrap.log" ||
    fail "debootstrap: $(tail -n 5 "$root/bootstrap.log")"

  for path in /etc/apt/{apt.conf,apt.conf.d} /etc/{hosts,resolv.conf}; do
    [[ ! -e $path ]] || cp -RL --remove-destination --parents "$path" "$root"
  done
  echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/throwaway"
  echo 'Dpkg::Use-Pty "false";' >"$root/etc/apt/apt.conf.d/no-terminal"
}

# Runs a bash script in $root, with none of this shell's environment but its proxies.
in_root() {
  # shellcheck disable=SC2016 # the inner shell expands them
  unshare --mount --pid --fork --kill-child bash -ec '
    mount -t proc proc "$1/proc"
    mount -t sysfs -o ro sysfs "$1/sys"
    exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive \
      ${http_proxy:+"http_proxy=$http_proxy"} ${https_proxy:+"https_proxy=$https_proxy"} \
      bash -euo pipefail -c "$2"' - "$root" "$1"
}

# Scans every prime exponent up to a million with a program in $root: expect_main_job PROGRAM DEVICE
expect_main_job() {
  local digest
  digest=$(in_root "cd \$(mktemp -d) && $1 scan --range 2:1000000 --k 10000 --device $2" |
    awk -F, '$2 == "factored" { print $1 "," $3 }' | sha256sum)
  [[ $digest == 25ee12332b59f46c6f179b54d279a46d48cda9c956998a70d9f02bebd2492881* ]] ||
    fail "$1 found other factors on $2"
  echo "$1 gave the right factors on $2"
}
