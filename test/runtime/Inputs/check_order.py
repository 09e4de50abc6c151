"""check_order.py ROOT FOLDER...: no file includes from a later folder, or in a circle."""
import graphlib
import pathlib
import re
import sys

root, order = pathlib.Path(sys.argv[1]), sys.argv[2:]
includes = {}
for path in root.rglob("*.[ch]"):
    name = path.relative_to(root)
    includes[name] = [pathlib.Path(header) for header in
                      re.findall(r'^#include "runtime/(.*)"', path.read_text(), re.M)]
    for header in includes[name]:
        assert order.index(str(header.parent)) <= order.index(str(name.parent)), (name, header)
assert includes
graphlib.TopologicalSorter(includes).prepare()
