#!/bin/sh
# Lints and type-checks the scripts beside it, with tools installed outside the tree.
set -eu
cd "$(dirname "$0")"
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
npm install --silent --prefix "$tools" typescript@5.9 @types/node@20 oxlint@1.14
"$tools/node_modules/.bin/oxlint" --deny-warnings .
"$tools/node_modules/.bin/tsc" --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2023 \
    --module nodenext --typeRoots "$tools/node_modules/@types" --types node ./*.mjs
