"""Common OpenCV operations on one image: opencv_filters.py WIDTH HEIGHT FRAMES"""

import hashlib
import sys
import time

import cv2
import numpy as np

width, height, frames = map(int, sys.argv[1:])
noise = np.random.default_rng(1).integers(0, 256, (height // 8, width // 8, 3), np.uint8)
colour = cv2.UMat(cv2.resize(noise, (width, height)))
turn = cv2.getRotationMatrix2D((width / 2, height / 2), 60, 1)


def frame():
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    smooth = cv2.GaussianBlur(grey, (5, 5), 0)
    return [
        cv2.resize(smooth, (width // 3, height // 3)),
        cv2.Canny(smooth, 50, 150),
        cv2.warpAffine(colour, turn, (width, height)),
        cv2.Sobel(grey, cv2.CV_32F, 1, 0),
        cv2.medianBlur(grey, 3),
        cv2.dilate(grey, np.ones((3, 3), np.uint8)),
        cv2.threshold(grey, 128, 255, cv2.THRESH_BINARY)[1],
        cv2.absdiff(grey, smooth),
        cv2.equalizeHist(grey),
        cv2.pyrDown(grey),
        cv2.flip(colour, 1),
        cv2.transpose(grey),
    ]


images = frame()  # The first builds the kernels.
cv2.ocl.finish()
start = time.perf_counter()
for _ in range(frames - 1):
    images = frame()
cv2.ocl.finish()
print(f"later frames: {time.perf_counter() - start:.4f} s", file=sys.stderr)
print(hashlib.sha256(b"".join(image.get().tobytes() for image in images)).hexdigest())
