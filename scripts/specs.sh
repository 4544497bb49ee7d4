# Running spec files, for scripts/test and scripts/sanitize. It follows common.sh.
# shellcheck shell=bash disable=SC2154

readonly seconds_allowed=900 # for one file

# Prints "passed failed skipped" for a log of busted's. A crash or a time-out is one more failure.
count() {
  awk -v status="$2" '
    /^[0-9]+ success(es)? \/ / { passed = $1; failed = $4 + $7; skipped = $10; finished = 1 }
    END { print passed + 0, failed + (!finished || (status != 0 && failed == 0)), skipped + 0 }' "$1"
}

run_spec() {
  local log=$logs/${1//\//-} start=$SECONDS status=0 passed failed skipped
  # Debian's `busted` command would start the default Lua, which may be 5.1.
  timeout --foreground "$seconds_allowed" lua5.4 - --output plainTerminal "$1" >"$log" 2>&1 \
    <<<'require "busted.runner" {standalone = false}' || status=$?
  count "$log" "$status" >"$log.count"
  read -r passed failed skipped <"$log.count"
  printf '%-4s %-36s %4d ok %4d s\n' "$([ "$failed" = 0 ] || echo FAIL)" "$1" "$passed" $((SECONDS - start))
  [ "$failed$skipped" = 00 ] || printf '\n== %s (exit status %d)\n%s\n' "$1" "$status" "$(cat "$log")" >"$log.report"
}

# choose_specs [NAME...]: sets `specs`. With no name it is every file but those of spec/long/, the slowest and then
# the largest first, so that the cores finish together.
choose_specs() {
  local name
  specs=()
  for name in "$@"; do
    name=${name#*spec/}
    name=${name%.lua}
    specs+=("spec/${name%_spec}_spec.lua")
    [ -f "$root/${specs[-1]}" ] || die "There is no ${specs[-1]}"
  done
  [ $# -gt 0 ] || mapfile -t specs < <(cd "$root" &&
    { printf '%s\n' spec/{gradient_rules,races,faults,docs,misuse}_spec.lua && ls -S spec/*_spec.lua; } |
    awk '!seen[$0]++')
}

# Runs the chosen files, a process each, after `use_build`.
run_specs() (
  cd "$root" || exit
  logs=$(mktemp -d)
  trap 'rm -rf "$logs"' EXIT
  export logs seconds_allowed
  export -f count run_spec
  # shellcheck disable=SC2016 # the inner shell expands $1
  printf '%s\0' "${specs[@]}" | xargs -0 -n 1 -P "$cores" bash -c 'run_spec "$1"' -

  find "$logs" -name '*.report' -exec cat {} +
  cat "$logs"/*.count | awk '
    { passed += $1; failed += $2; skipped += $3 }
    END {
      printf "\n%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
      exit failed > 0 || passed == 0
    }'
)
