exports_files([
    "CHANGELOG.md",
    "LICENSE",
    "README.md",
    "bazelw",
])

alias(
    name = "malibench",
    actual = "//cli:malibench",
)

# These lead to cross-compiling, so //... leaves them out.
[alias(
    name = name,
    actual = "//release:" + name,
    tags = ["manual"],
) for name in [
    "board",
    "dist",
    "install",
]]
