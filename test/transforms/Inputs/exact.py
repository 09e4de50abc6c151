"""Each function would communicate less if it computed something slightly different."""
import numpy as np

from kernels import empty, fill, generic, tensor
from tiles import Case, Layout, Program, same_bits

MESH = {"x": 4}
ELEMENTS = {"float16": "f16", "float32": "f32", "int32": "i32", "complex64": "complex<f32>"}
texts, cases = [], []


class Halo(Layout):
    """One periodic cell at each end of a vector's blocks."""

    def text(self, shape):
        return f"[{shape[0]}{{x}} halo(1) periodic] mesh(x=4)"

    def indices(self, shape, rank):
        own, = super().indices(shape, rank)
        return [np.array([own[0] - 1, *own, (own[-1] + 1) % shape[0]])]


class StaleHalo(Halo):
    def tile(self, array, rank):
        tile = super().tile(array, rank)
        tile[[0, -1]] = -1
        return tile


def rows(array):
    return Layout(MESH, ("x",) + ("",) * (array.ndim - 1)), array


def everywhere(array):
    return Layout(MESH, ("",) * array.ndim), array


def add(name, arguments, result, body, agree=same_bits):
    def port(layout, array):
        return (f"{tensor(array.shape, ELEMENTS[array.dtype.name])} "
                f'{{redist.layout = "{layout.text(array.shape)}"}}')

    ports = ", ".join(f"%a{k}: {port(*argument)}" for k, argument in enumerate(arguments))
    texts.append(f"func.func @{name}({ports}) -> ({port(*result)}) {{\n{body}"
                 f"return %r : {port(*result).split()[0]}\n}}\n")
    cases.append(Case(name, arguments, [result], agree=agree))


def lookup(name, indices, element):
    return empty(f"{name}_empty", [4, 8], element) + generic(
        name, "ij", [(indices, "i", [4], "i32")], [(f"{name}_empty", "i, j", [4, 8], element)],
        f"""%row = arith.index_cast %v0 : i32 to index
            %column = linalg.index 1 : index
            %cell = tensor.extract %a0[%row, %column] : {tensor([512, 8], element)}
            linalg.yield %cell : {element}""")


def column_sums(name, source, start):
    return (f"{name} = linalg.reduce {{arith.addf}} ins({source} : tensor<4x64xf32>) "
            f"outs({start} : tensor<64xf32>) dimensions = [0]\n")


first, second = np.array([0, 1, 2, 3], "i4"), np.array([200, 300, 400, 500], "i4")
table = np.full((512, 8), 100, "f2")
table[first] = 100.5
for name, flags in ("difference", ""), ("fast_difference", "fastmath<fast>"):
    add(name, [rows(table), everywhere(first), everywhere(second)],
        everywhere(np.full((4, 8), 500, "f2")),
        lookup("%p", "%a1", "f16") + lookup("%q", "%a2", "f16") + fill("%k", 1000.0, [4, 8], "f16")
        + f"%d = arith.subf %p, %q {flags} : tensor<4x8xf16>\n"
        + f"%r = arith.mulf %d, %k {flags} : tensor<4x8xf16>\n")

special = np.array([0, 1 << 31, 1, 0x7FC12345, 0xFFC00001, 0x7F800000, 0xFF800000, 7], "u4")
table = np.tile(special, (512, 1)).view("f4")
add("every_bit", [rows(table), everywhere(second)], everywhere(table[second]),
    lookup("%r", "%a1", "f32"))
pairs = np.tile(special, (512, 2)).view("c8")
add("complex_bits", [rows(pairs), everywhere(second)], rows(pairs[second]),
    lookup("%r", "%a1", "complex<f32>"))
zeros = np.zeros((512, 8), "f4")
add("negated_zero", [rows(zeros), everywhere(first), everywhere(second)], everywhere(-zeros[:4]),
    lookup("%p", "%a1", "f32") + lookup("%q", "%a2", "f32")
    + "%n = arith.negf %p : tensor<4x8xf32>\n%r = arith.subf %n, %q : tensor<4x8xf32>\n")

huge = np.outer([1, -1, 0, 0], np.full(64, 3e38)).astype("f4")
ones, four = np.ones((4, 64), "f4"), np.full(64, 4, "f4")
sums = fill("%z", 0.0, [64], "f32") + column_sums("%p", "%a0", "%z")
add("added_sums", [rows(huge), rows(huge)], everywhere(0 * four),
    sums + column_sums("%q", "%a1", "%z") + "%r = arith.addf %p, %q : tensor<64xf32>\n")
add("scaled_sum", [rows(huge), rows(ones)], everywhere(four),
    sums + column_sums("%q", "%a1", "%z") + fill("%k", 10.0, [64], "f32")
    + "%s = arith.mulf %p, %k : tensor<64xf32>\n%r = arith.addf %s, %q : tensor<64xf32>\n")
add("continued_sum", [rows(huge), rows(ones)], everywhere(four),
    sums + column_sums("%r", "%a1", "%p"))

line = np.arange(12, dtype="i4")
stale, filled = StaleHalo(MESH, ("x",)), Halo(MESH, ("x",))
for name, op in ("passed_on", "annotate"), ("refreshed", "update_halo"):
    add(name, [(stale, line)], (filled, line),
        f'%r = "redist.{op}"(%a0) {{layout = "{filled.text([12])}"}} '
        ": (tensor<12xi32>) -> tensor<12xi32>\n")
add("returned", [(stale, line)], (filled, line),
    "%r = tensor.cast %a0 : tensor<12xi32> to tensor<12xi32>\n")

for length in 64, 45:
    wave = np.random.default_rng(length).normal(size=length).astype("f4")
    spectrum = np.fft.rfft(wave).astype("c8")
    spectrum.imag[0] = np.nan
    if length % 2 == 0:
        spectrum.imag[-1] = np.inf
    add(f"inverse_{length}", [rows(spectrum)], rows(wave),
        '%r = "redist.fft"(%a0) {kind = "inverse_real", dimension = 0} : '
        f"({tensor(spectrum.shape, 'complex<f32>')}) -> {tensor([length], 'f32')}\n",
        agree=lambda got, want: np.allclose(got, want, atol=1e-5))

program = Program("".join(texts), cases)
for transport in "auto", "mpi":
    program.check(4, REDIST_TRANSPORT=transport)
