load("//tests/support:python_test.bzl", "python_test")

[python_test(
    name = name,
    size = "large",
    data = [
        "//tests/fixtures:format-1.json",
        "//tests/fixtures:release-0.1",
        "//tests/fixtures:release-0.2",
    ],
    tags = ["host"],
) for name in [
    "files_test",
    "interface_test",
]]
