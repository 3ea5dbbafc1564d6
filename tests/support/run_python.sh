#!/usr/bin/env bash
# Debian's SciPy and jsonschema belong to this Python, whatever else is on the PATH.
PYTHONPATH=$PWD/tests/support exec /usr/bin/python3 -B tests/support/junit_main.py "$@"
