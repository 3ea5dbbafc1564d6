"""Debian's OpenCV, pyopencl, CLBlast and clFFT."""

import re
import shutil

from own_kernel import FEW
from product import RUNFILES
from programs import PROGRAMS, ApplicationTest

PYTHON = "/usr/bin/python3"


class Libraries(ApplicationTest):
    def test_opencv(self):
        self.env["OPENCV_OPENCL_DEVICE"] = ":CPU:"
        self.go_the_whole_way(PYTHON, PROGRAMS / "opencv_filters.py", "640", "360", "2")

    def test_the_tutorial(self):
        self.env["OPENCV_OPENCL_DEVICE"] = ":CPU:"
        shutil.copy(RUNFILES / "examples/rotate.py", self.folder)
        script = [PYTHON, "rotate.py", "160", "120", "3"]
        digest = self.plainly(*script)
        page = (RUNFILES / "docs/opencv-tutorial.md").read_text()
        commands = [
            line.split() for line in re.findall(r"^malibench ([^#\n]*)", page, re.MULTILINE)
        ]
        self.assertEqual(
            [words[0] for words in commands], ["profile", "capture", "tune", "apply", "profile"]
        )
        for words in commands:
            if words[-2:] == ["python3", "rotate.py"]:
                printed = self.malibench(*words[:-2], *script)
                self.assertIn(digest, printed)
                self.assertIn("warpAffine", printed + self.errors)
            else:
                words[words.index("--budget") + 1] = "3"
                self.assertIn("The winners", self.malibench(*words, FEW))
                self.force_a_winner()

    def test_pyopencl(self):
        self.go_the_whole_way(PYTHON, PROGRAMS / "pyopencl_arrays.py")

    def test_clblast(self):
        self.go_the_whole_way("clblast_test_xaxpy")

    def test_clfft(self):
        self.go_the_whole_way("clFFT-client", "-c")
