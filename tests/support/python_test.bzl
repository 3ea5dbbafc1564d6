"""Tests that use the real binary as a user would. They need only the system's Python."""

def python_test(name, data = [], **kwargs):
    native.sh_test(
        name = name,
        srcs = ["//tests/support:run_python.sh"],
        args = ["$(rootpath {}.py)".format(name)],
        data = [name + ".py", "//cli:malibench", "//tests/support:python"] + data,
        **kwargs
    )
