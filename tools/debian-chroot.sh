# shellcheck shell=sh
# Functions for the scripts that test in another Debian release. They need root.
source_directory=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck disable=SC2034 # the scripts use it
cache_directory=${XDG_CACHE_HOME:-$HOME/.cache}/smpi-leaks

# create_chroot RELEASE DIRECTORY [PROCESSOR GCC_VERSION]: installs that Debian release in DIRECTORY, with the result of
# tools/install-toolchain as its /opt/toolchain, unless an earlier run has.
create_chroot() {
  release=$1 chroot_directory=$2
  shift 2
  if [ ! -e "$chroot_directory/.complete" ]; then
    mkdir -p "$chroot_directory"
    debootstrap --variant=minbase "$release" "$chroot_directory"
    touch "$chroot_directory/.complete"
  fi
  cp /etc/resolv.conf /etc/hosts "$chroot_directory/etc"
  mkdir -p "$chroot_directory/source"
  "$source_directory/tools/install-toolchain" "$chroot_directory/opt/toolchain" "$@"
}

# run_in_chroot DIRECTORY SETUP COMMAND [OPTION...]: runs the shell command SETUP with DIRECTORY as $1, and then the
# shell command COMMAND in the chroot. There the checkout is /source.
# The mounts exist only in a namespace that unshare creates, with the OPTIONs.
run_in_chroot() {
  chroot_directory=$1 setup_command=$2 chroot_command=$3
  shift 3
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --mount "$@" sh -euc '
    mount --rbind /proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --bind -o ro "$2" "$1/source"
    eval "$3"
    chroot "$1" env -u TMPDIR PATH=/opt/toolchain/bin:/usr/sbin:/usr/bin sh -euc "$4"
  ' sh "$chroot_directory" "$source_directory" "$setup_command" "$chroot_command"
}
