"""Turns a frame by 60 degrees and blurs it, 500 times: rotate.py [WIDTH HEIGHT FRAMES]"""

import hashlib
import sys

import cv2
import numpy as np

width, height, frames = map(int, sys.argv[1:] or [3840, 2160, 500])
frame = cv2.UMat(np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8))
turn = cv2.getRotationMatrix2D((width / 2, height / 2), 60, 1)

for _ in range(frames):
    turned = cv2.warpAffine(frame, turn, (width, height))
    grey = cv2.cvtColor(turned, cv2.COLOR_BGR2GRAY)
    blurred = cv2.GaussianBlur(grey, (5, 5), 0)
    cv2.ocl.finish()

print(hashlib.sha256(blurred.get().tobytes()).hexdigest())
