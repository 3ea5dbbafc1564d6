"""What a report holds, read without a browser. report/html/page/types.js describes it."""

import json
import re


def page_data(file):
    data = re.search(r'<script id="data"[^>]*>(.*?)</script>', file.read_text(), re.DOTALL)
    return json.loads(data[1])


def sentences(device):
    """Every finding and open question, as dictionaries of `text` and `run`."""
    findings = [line for section in device["findings"] for line in section["lines"]]
    return findings + device["open"] + device["portrait"]["answers"]
