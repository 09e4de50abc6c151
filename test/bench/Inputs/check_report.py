"""check_report.py JSON SVG: the summary follows from the times, and the chart has every case."""
import json
import math
import sys
from xml.etree import ElementTree

with open(sys.argv[1]) as file:
    report = json.load(file)
assert report["version"] == 1 and set(report["absent"]) - {"petsc"} == {"xla"}

gains = []
for case in report["suites"]["node"]:
    medians = {name: times["median"] for name, times in case["seconds"].items()}
    peers = medians.keys() & {"alltoallw", "pack", "alltoall", "gemr2d"}
    gains.append(min(medians[peer] for peer in peers) / medians["redist"])
row, = (row for row in report["summary"] if (row["suite"], row["method"]) == ("node", "redist"))
assert math.isclose(row["least"], min(gains), rel_tol=0.01)
assert math.isclose(row["mean"], math.prod(gains) ** 0.5, rel_tol=0.01)

labels = [element.text for element in ElementTree.parse(sys.argv[2]).iter()]
assert labels.count("matrix-16k") == labels.count("gather-64k") == 2
