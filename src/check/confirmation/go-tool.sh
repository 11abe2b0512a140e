#!/bin/sh
# Go runs its tools through this script, which has the linker align functions to 64 bytes.
if [ "${1##*/}" != link ] || [ "$2" = -V=full ]; then
    exec "$@"
fi
linker=$1
shift
if "$linker" -help 2>&1 | grep -q -e -funcalign; then
    exec "$linker" -funcalign=64 "$@"
fi

# Before Go 1.25 the alignment is a constant, so the linker is built once more with another.
own=$0-$("$linker" -V=full | cksum | cut -d ' ' -f 1)
[ -x "$own" ] || (
    unset GOFLAGS GOOS GOARCH
    cd / && source=$(go list -f '{{.Dir}}' "cmd/link/internal/$(go env GOARCH)")/l.go &&
        sed 's/funcAlign *= .*/funcAlign = 64/' "$source" >"$own.$$.go" &&
        printf '{"Replace": {"%s": "%s"}}' "$source" "$own.$$.go" >"$own.$$.json" &&
        go build -overlay "$own.$$.json" -o "$own.$$" cmd/link && mv "$own.$$" "$own"
    rm -f "$own.$$.go" "$own.$$.json"
)
[ -x "$own" ] || own=$linker
exec "$own" "$@"
