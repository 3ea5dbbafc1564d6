load("//toolchains:rules.bzl", "library")

# Workers, the agent, ssh, and the files that go to a board.
library(
    name = "transport",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//bench/check:__pkg__",
        "//bench/program:__pkg__",
        "//bench/session:__pkg__",
        "//cli:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//base",
        "//bench/protocol",
        "//bench/worker",
        "//intercept:library_file",
        "//model",
        "//platform/opencl",
        "//platform/vendors",
    ],
)
