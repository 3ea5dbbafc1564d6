"""Debian's OpenCV, pyopencl, CLBlast and clFFT."""

from programs import PROGRAMS, ApplicationTest

PYTHON = "/usr/bin/python3"


class Libraries(ApplicationTest):
    def test_opencv(self):
        self.env["OPENCV_OPENCL_DEVICE"] = ":CPU:"
        self.go_the_whole_way(PYTHON, PROGRAMS / "opencv_filters.py", "640", "360", "2")

    def test_pyopencl(self):
        self.go_the_whole_way(PYTHON, PROGRAMS / "pyopencl_arrays.py")

    def test_clblast(self):
        self.go_the_whole_way("clblast_test_xaxpy")

    def test_clfft(self):
        self.go_the_whole_way("clFFT-client", "-c")
