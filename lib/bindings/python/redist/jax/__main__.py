"""Prints a StableHLO program in MLIR's generic form, which redist-opt reads."""
import argparse
import codecs
import pathlib
import sys

import jax
from jax.extend.mlir import deserialize_portable_artifact
from jax.interpreters import mlir

from redist.jax.trace import generic_form

BYTECODE = b"ML\xefR"


def convert(data: bytes, name: str) -> str:
    # Of the four kinds of file, only a serialized `Exported` holds bytecode after something else.
    if data.find(BYTECODE) > 0:
        data = jax.export.deserialize(bytearray(data)).mlir_module_serialized
    with mlir.make_ir_context() as context:
        context.allow_unregistered_dialects = True
        if b"StableHLO_v" in data[:32]:
            return generic_form(deserialize_portable_artifact(data))
        # By name, text gets positions in its own file. A pipe cannot be read again.
        if pathlib.Path(name).is_file() and not data.startswith(codecs.BOM_UTF8):
            return generic_form(mlir.ir.Module.parseFile(name))
        return generic_form(mlir.ir.Module.parse(data.removeprefix(codecs.BOM_UTF8)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m redist.jax", description=__doc__)
    parser.add_argument("file", type=argparse.FileType("rb"), metavar="FILE",
                        help="as_text() output, bytecode or a jax.export artefact; - for stdin")
    file = parser.parse_args().file
    try:
        print(convert(file.read(), file.name))
    except Exception as error:  # jaxlib's readers share no type of exception.
        print(f"{file.name}: error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
