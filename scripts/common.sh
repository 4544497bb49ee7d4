# What the scripts share: installing packages, and building. Messages go to standard error.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=${JOBS:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

say() { echo "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# packages GROUP...: their names in packages.txt, one a line.
packages() {
  awk -v groups=" $* " 'index(groups, " " $1 " ") { for (k = 2; k <= NF; k++) print $k }' "$root/scripts/packages.txt"
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# install_packages GROUP...: installs those that are missing. Without apt it is left to `build` to name them.
install_packages() {
  has_apt || return 0
  local installed missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
  mapfile -t missing < <(packages "$@" | grep -vxF "$installed")
  [ ${#missing[@]} -gt 0 ] || return 0
  say "Installing ${missing[*]}"
  if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || die "There is no sudo. As root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  "${apt[@]}" update >&2 || say "Some package lists could not be updated."
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

# build FOLDER [CMAKE_OPTION...]: quiet unless it is the first time, or it fails.
build() {
  local folder=$1 log=$1/build.log
  shift
  [ -x "$folder/clua" ] || say "Building in $folder"
  mkdir -p "$folder"
  { cmake -S "$root" -B "$folder" "$@" && cmake --build "$folder" --parallel "$cores"; } >"$log" 2>&1 && return
  cat "$log" >&2
  has_apt || say "Install your system's equivalents of these Debian packages: $(packages run | xargs)"
  return 1
}

# use_build FOLDER: later commands find its program and its module. Saving a binary takes PoCL as long as
# building it, and it has a cache of its own, so clua's is off.
use_build() {
  export PATH=$1:$PATH LUA_CPATH="$1/?.so;${LUA_CPATH:-;}"
  export CLUA_CACHE_DIR=${CLUA_CACHE_DIR:-off}
}

# use_sanitizers: builds build/asan with ASan, UBSan and LeakSanitizer, and sets their options.
use_sanitizers() {
  build "$root/build/asan" -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS="-O1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
  # clFFT deletes its plans as the wrong type, and LLVM replaces the signal stack that ASan would later unmap.
  export ASAN_OPTIONS=new_delete_type_mismatch=0:use_sigaltstack=0:allocator_may_return_null=1
  # LeakSanitizer can misjudge where a driver's thread-local data lies, and crash reading it.
  ASAN_OPTIONS+=:intercept_tls_get_addr=0
  export LSAN_OPTIONS="suppressions='$root/spec/known_leaks.txt':print_suppressions=0"
  export UBSAN_OPTIONS=print_stacktrace=1
}
