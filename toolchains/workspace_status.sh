#!/usr/bin/env bash
# Tells Bazel which commit is being built, for --version and the results file.
echo "STABLE_COMMIT $(git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null || echo unknown)"
