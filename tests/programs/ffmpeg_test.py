"""Debian's ffmpeg, which links the loader and works on images."""

from programs import ApplicationTest

FILTERS = "format=yuv420p,hwupload,unsharp_opencl,avgblur_opencl,hwdownload,format=yuv420p"


class Ffmpeg(ApplicationTest):
    def test_its_filters(self):
        self.go_the_whole_way(
            *["ffmpeg", "-v", "error", "-init_hw_device", "opencl=gpu", "-filter_hw_device", "gpu"],
            *["-f", "lavfi", "-i", "testsrc=size=160x120:duration=0.12"],
            *["-vf", FILTERS, "-f", "framemd5", "-"],
        )
