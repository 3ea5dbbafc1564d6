alias(
    name = "malibench",
    actual = "//cli:malibench",
)
