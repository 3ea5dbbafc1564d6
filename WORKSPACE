workspace(name = "malibench")

load("//third_party:repositories.bzl", "dependencies")

dependencies()
