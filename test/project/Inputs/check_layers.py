"""Checks that each directory of lib/ includes only from those that it may depend on."""
import pathlib
import re
import sys

MAY_USE = {
    "support": "",
    "layout": "support",
    "plan": "support layout",
    "runtime": "",
    "kernels": "runtime",
    "runner": "runtime",
    "move": "support layout plan runtime runner",
    "lowered": "support layout runtime kernels runner",
    "shim": "",
    "ir": "support layout shim",
    "dialect": "support layout plan shim ir",
    "import": "support layout plan shim ir dialect",
    "transforms": "support layout plan ir dialect",
    "schedule": "support layout plan ir dialect",
    "emit": "support layout plan ir dialect schedule",
    "lower": "support layout ir dialect schedule emit",
    "passes": "support layout plan shim ir dialect import transforms schedule lower",
}
# Generated programs carry these with them.
EMBEDDED = {"support/checked.h", "support/access.h", "support/tables.h", "layout/digits.h",
            "layout/runs.h", "layout/shift_group.h",
            "redist/export.h", "redist/layout.h", "redist/element.h",
            "redist/step.h", "runtime/base/api.h", "runtime/steps/calls.h",
            "kernels/product/product.h", "runtime/routed/room.h"}
PASTED = {"runtime", "kernels", "runner"}
WITHOUT_MLIR = {"support", "layout", "plan", "move", "lowered"} | PASTED


def allowed(directory, header):
    owner = header.split("/")[0]
    if owner in ("mlir", "mlir-c", "llvm"):
        return directory not in WITHOUT_MLIR and (owner == "mlir-c" or directory == "shim")
    if header == "mpi.h":
        return directory in PASTED | {"move"}
    if owner == directory or header in EMBEDDED:
        return True
    if owner == "redist":
        return directory not in PASTED
    return owner not in MAY_USE or owner in MAY_USE[directory].split()


def main(lib):
    files = [path for path in sorted(lib.rglob("*")) if path.suffix in (".c", ".h", ".cpp")]
    faults = [f"{path.relative_to(lib)} includes {header}" for path in files
              for header in re.findall(r'^#include [<"](.*)[>"]', path.read_text(), re.M)
              if not allowed(path.relative_to(lib).parts[0], header)]
    print("\n".join(faults))
    return 1 if faults or not files else 0


if __name__ == "__main__":
    sys.exit(main(pathlib.Path(sys.argv[1])))
