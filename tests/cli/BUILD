load("//tests/support:python_test.bzl", "python_test")

_STAND_IN = ["//tests/stand_in:libmali.so"]

_FORMAT_1 = ["//tests/fixtures:format-1.json"]

# Tests without the tag "host" run the ARM binaries too, under --config=xu4 and --config=arm64.
python_test(
    name = "families_test",
    size = "enormous",
    data = _STAND_IN,
    tags = ["no_sanitizers"],
)

python_test(
    name = "run_test",
    size = "large",
    data = ["//docs"],
    tags = ["host"],
)

python_test(
    name = "odd_drivers_test",
    size = "large",
    data = _STAND_IN,
    tags = ["host"],
)

python_test(
    name = "stand_in_test",
    size = "large",
    data = _STAND_IN,
    tags = ["host"],
)

[python_test(
    name = name,
    size = "large",
    data = _STAND_IN,
    tags = [
        "host",
        # Its board runs in real time, and a sanitized host is too slow to keep it busy.
        "no_sanitizers",
    ],
) for name in [
    "moving_board_test",
    "soak_test",
]]

python_test(
    name = "manifest_test",
    size = "large",
    data = _STAND_IN + [
        "//docs",
        "//examples",
    ],
    tags = ["host"],
)

[python_test(
    name = name,
    size = "large",
    data = _STAND_IN + [
        "//docs",
        "//examples",
    ],
    tags = ["host"],
) for name in [
    "argument_kinds_test",
    "loose_match_test",
    "mali_limits_test",
    "oclgrind_test",
    "pipeline_test",
    "problems_test",
    "variants_test",
]]

python_test(
    name = "own_tuning_test",
    size = "large",
    tags = [
        "host",
        # It crashes kernels on purpose.
        "no_sanitizers",
    ],
)

[python_test(
    name = name,
    size = "large",
    data = _STAND_IN,
    tags = [
        "host",
        # They crash kernels on purpose.
        "no_sanitizers",
    ],
) for name in [
    "mutants_test",
    "own_blame_test",
    "own_check_test",
]]

python_test(
    name = "portrait_test",
    size = "large",
    data = _FORMAT_1 + ["//docs"],
    tags = ["host"],
)

python_test(
    name = "questions_test",
    size = "large",
    data = _STAND_IN,
    tags = ["host"],
)

python_test(
    name = "survival_test",
    size = "large",
    data = _STAND_IN,
    tags = ["host"],
)

python_test(
    name = "compare_test",
    data = _FORMAT_1 + [
        "//docs",
        "//tests/fixtures:h200-0.1.json",
        "@benchmark//:compare",
    ],
    tags = ["host"],
)

python_test(
    name = "device_table_test",
    data = _FORMAT_1 + [
        "//tests/fixtures:h200-0.1.json",
        "//tests/fixtures:release-0.1",
    ],
    tags = ["host"],
)

python_test(
    name = "history_test",
    data = _FORMAT_1,
    tags = ["host"],
)

python_test(
    name = "page_test",
    size = "large",
    data = [
        "//docs",
        "//tests/fixtures:h200-0.1.json",
        "//tests/fixtures:release-0.1",
        "//tests/fixtures:release-0.2",
    ],
    tags = ["host"],
)

python_test(
    name = "nightly_test",
    size = "large",
    data = _STAND_IN + ["//docs"],
    tags = [
        "host",
        "no_sanitizers",
    ],
)

python_test(
    name = "later_run_test",
    size = "large",
    data = _STAND_IN,
    tags = ["host"],
)

python_test(
    name = "mali_models_test",
    data = _STAND_IN,
    tags = [
        "host",
        "no_sanitizers",
    ],
)

python_test(
    name = "link_test",
    size = "large",
    tags = [
        "host",
        "no_sanitizers",
    ],
)

python_test(
    name = "manual_test",
    size = "large",
    data = [
        "//:README.md",
        "//docs",
        "//examples",
        "//tests/programs:opens",
    ],
    tags = [
        "host",
        "no_sanitizers",
    ],
)

python_test(
    name = "setup_test",
    data = [
        "//:bazelw",
        "//toolchains:setup",
    ],
    tags = [
        "host",
        "no_sanitizers",
    ],
)

# These need packages that most people would not want installed, so //... leaves them out.
python_test(
    name = "browser_test",
    size = "large",
    data = _FORMAT_1 + _STAND_IN + [
        "//docs",
        "//tests/fixtures:release-0.1",
        "//tests/fixtures:release-0.2",
    ],
    tags = [
        "host",
        "manual",
    ],
)

python_test(
    name = "rusticl_test",
    size = "enormous",
    tags = [
        "host",
        "manual",
    ],
)
