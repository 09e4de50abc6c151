"""Builds one program with redist-run, then uses its executable as a cluster's user would."""
import pathlib
import subprocess
import unittest

import numpy as np

GRID = "mesh(x=2, y=2)"
# Each is read into and written from, with the array whole on one rank at the other end.
LAYOUTS = [f"[7{{x}}, 5{{y}} trailing] {GRID}",
           f"[7, 5{{y, x}}] {GRID}",
           f"[7{{x}} cyclic(2), 5{{y}} cyclic(1, first=1)] {GRID}",
           "[7{x} indices((0, 5, 6), (), (1, 2, 3, 4)), 5] mesh(x=3) devices(3, 0, 2)",
           "[7{x} sizes(0, 7, 0, 0), 5] mesh(x=4)",
           f"[7{{x}} halo(1, 2), 5{{y}} halo(3, 1) periodic] {GRID}",
           "[7, 5{x} halo(3, 1)] mesh(x=2) devices(3, 0)",
           f"[7{{y}}, 5] {GRID}"]
PARTICLE = [("at", "<f8", (3,)), ("id", "<i2")]
ELEMENTS = {"i1": bool, "i8": "i1", "ui16": "<u2", "index": "<i8", "f16": "<f2", "bf16": "<u2",
            "complex<f32>": "<c8", "complex<f64>": "<c16",
            '!redist.record<"particle{at: f64[3], id: i16}">': np.dtype(PARTICLE, align=True)}
NAMED = r'!redist.record<"r{\"größe\": f32, n: i32}">'
MATRIX = np.arange(35, dtype="<i4").reshape(7, 5)


def change(name, kind, source, target):
    return (f'func.func @{name}(%x: {kind} {{redist.layout = "{source}"}})\n'
            f'    -> ({kind} {{redist.layout = "{target}"}}) {{\n  return %x : {kind}\n}}\n')


def module():
    matrix, root = "tensor<7x5xi32>", "[7, 5] mesh(r=1) devices(1)"
    text = ""
    for n, layout in enumerate(LAYOUTS):
        text += change(f"read{n}", matrix, layout, root) + change(f"write{n}", matrix, root, layout)
    for n, element in enumerate(ELEMENTS):
        text += change(f"element{n}", f"tensor<7x5x{element}>", LAYOUTS[0], LAYOUTS[1])
    return (text + change("terms", matrix, f"[7{{x}}, 5] {GRID} partial(y: sum)", root)
            + change("any", "tensor<?x?xi32>", "[?{x}, ?] mesh(x=?)",
                     "[?, ?{x} cyclic(1)] mesh(x=?)")
            + "".join(change(name, f"tensor<7x5x{element}>", LAYOUTS[0], LAYOUTS[1])
                      for name, element in [("nibble", "i4"), ("e5m2", "f8E5M2"),
                                            ("named", NAMED)])
            + change("scalar", "tensor<f64>", "[] mesh(x=2)", "[] mesh(x=4)"))


def save(name, array, version=None):
    with open(name, "wb") as file:
        np.lib.format.write_array(file, array, version)
    return name


def execute(*words, ranks=4):
    return subprocess.run(["mpirun", "--timeout", "200", "-n", str(ranks), "kept/program",
                           *words], capture_output=True, text=True)


def redist_run(*words):
    return subprocess.run(["redist-run", *words], capture_output=True, text=True)


def setUpModule():
    pathlib.Path("my program.mlir").write_text(module())
    subprocess.run(["redist-run", "my program.mlir", "-O0", "--keep", "kept", "--entry", "read0",
                    save("a $(matrix).npy", MATRIX), "-o", "first; results"], check=True)


class Results(unittest.TestCase):
    def check(self, *cases):
        """Each case is a function, its input file and the array that it must give."""
        words = ["--check"]
        for n, (entry, path, _) in enumerate(cases):
            words += ["--entry", entry, path, "-o", f"{self.id()}/{n}"]
        done = execute(*words)
        self.assertEqual(done.returncode, 0, done.stderr)
        for n, (entry, _, expected) in enumerate(cases):
            found = np.load(f"{self.id()}/{n}/out0.npy")
            self.assertEqual((found.dtype, found.shape), (expected.dtype, expected.shape), entry)
            np.testing.assert_array_equal(found, expected, entry)

    def test_names_stay_text(self):
        np.testing.assert_array_equal(np.load("first; results/out0.npy"), MATRIX)

    def test_layouts(self):
        files = [save("c.npy", MATRIX), save("fortran.npy", np.asfortranarray(MATRIX), (2, 0))]
        self.check(*[(f"read{n}", path, MATRIX) for n in range(len(LAYOUTS)) for path in files],
                   *[(f"write{n}", files[0], MATRIX) for n in range(len(LAYOUTS))],
                   ("terms", save("terms.npy", np.stack([MATRIX, 2 * MATRIX])), 3 * MATRIX))

    def test_elements(self):
        arrays = [MATRIX.astype(kind) for kind in ELEMENTS.values()]
        arrays[-1]["at"] *= [1, 2, 3]
        packed = save("packed.npy", arrays[-1].astype(PARTICLE), (3, 0))
        self.check(*[(f"element{n}", save(f"e{n}.npy", array), array)
                     for n, array in enumerate(arrays)],
                   (f"element{len(arrays) - 1}", packed, arrays[-1]),
                   ("scalar", save("scalar.npy", np.array(2.5)), np.array(2.5)))

    def test_the_other_byte_order(self):
        arrays = [(MATRIX * 3).astype(kind) for kind in ELEMENTS.values()]
        mixed = arrays[-1].astype([("at", "<f8", (3,)), ("id", ">i2")])
        self.check(*[(f"element{n}", save(f"b{n}.npy", array.astype(array.dtype.newbyteorder())),
                      array) for n, array in enumerate(arrays)],
                   (f"element{len(arrays) - 1}", save("mixed.npy", mixed), arrays[-1]))

    def test_as_numpy_and_ml_dtypes_save(self):
        def retyped(name, array, kind):
            path = pathlib.Path(save(name, array.astype("u1")))
            path.write_bytes(path.read_bytes().replace(b"|u1", kind))
            return name

        nibbles = (MATRIX % 16 - 8).astype("i1")
        named = MATRIX.astype([("größe", "<f4"), ("n", "<i4")])
        self.check(("nibble", retyped("int4.npy", nibbles & 15, b"<V1"), nibbles),
                   ("e5m2", retyped("e5m2.npy", MATRIX, b"<f1"), MATRIX.astype("u1")),
                   ("named", save("latin1.npy", named, (1, 0)), named))

    def test_a_replaced_result_keeps_its_mode(self):
        result = pathlib.Path(f"{self.id()}/0/out0.npy")
        result.parent.mkdir(parents=True)
        result.touch(0o600)
        self.check(("read0", save("private.npy", MATRIX), MATRIX))
        self.assertEqual(result.stat().st_mode & 0o777, 0o600)

    def test_sizes_from_files(self):
        """The largest takes several rounds of MPI-IO, and more on some ranks than on others."""
        arrays = [np.arange(rows * columns, dtype="<i4").reshape(rows, columns)
                  for rows, columns in [(0, 3), (1, 1), (3, 9), (70001, 5)]]
        long_name = "long/" * 60 + "a:b.npy"
        pathlib.Path(long_name).parent.mkdir(parents=True)
        self.check(*[("any", save(f"s{n}.npy", array), array) for n, array in enumerate(arrays)],
                   ("any", save(long_name, np.asfortranarray(arrays[-1])), arrays[-1]))


class Refusals(unittest.TestCase):
    def refused(self, done, message):
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(done.stderr.count(message), 1, done.stderr)

    def test_bad_files(self):
        whole = pathlib.Path(save("whole.npy", MATRIX)).read_bytes()
        for name, data in [("cut", whole[:-5]), ("stub", whole[:40]), ("text", b"1,2,3\r\n4,5,6"),
                           ("key", whole.replace(b"shape", b"shapf"))]:
            pathlib.Path(name).write_bytes(data)
        earlier = pathlib.Path("earlier/out0.npy")
        earlier.parent.mkdir()
        earlier.write_text("kept")
        for path, message in [
                (save("shape", MATRIX[0]), "shape: expected shape (?,?), found (5,)"),
                (save("type", MATRIX * 1.0), "type: expected type '<i4' (i32), found '<f8'"),
                ("cut", "cut: truncated: expected 140 bytes of data, found 135"),
                ("stub", "stub: truncated: expected a header of 128 bytes, found 40"),
                ("text", "text: expected a .npy file"),
                ("key", "key: malformed header: expected each of the keys"),
                ("absent", "absent: cannot read: No such file")]:
            self.refused(execute("--entry", "any", path, "-o", "earlier", ranks=2), message)
        self.assertEqual([path.read_text() for path in earlier.parent.iterdir()], ["kept"])

    def test_ranks_that_see_different_files(self):
        pathlib.Path("elsewhere").mkdir()
        program = str(pathlib.Path("kept/program").resolve())
        save("elsewhere/other.npy", MATRIX[:2])
        for path, message in [
                (save("here.npy", MATRIX), "here.npy: cannot open on rank 1: No such file"),
                (save("other.npy", MATRIX), "other.npy: rank 1 sees another file"),
                (str(pathlib.Path("here.npy").resolve()), ".part: cannot open on rank 1")]:
            words = [program, "--entry", "any", path, "-o", "unshared"]
            self.refused(subprocess.run(["mpirun", "--timeout", "200", "-n", "1", *words, ":", "-n",
                                         "1", "--wdir", "elsewhere", *words],
                                        capture_output=True, text=True), message)

    def test_bad_calls(self):
        path = save("good.npy", MATRIX)
        self.refused(execute("--entry", "read0", path, "-o", "out", ranks=3),
                     "expected at least 4 ranks, found 3")
        self.refused(execute("--entry", "any", path, "-o", f"{path}/out", ranks=1),
                     "good.npy: cannot make the directory")
        for words, message in [([path, "-o", "out"], "choose a function with --entry: read0, "),
                               (["--entry", "reed"], "there is no function 'reed'"),
                               (["--entry", "any", "-o", "out"], "expected 1 input file for any"),
                               (["--entry", "any", path], "expected -o and a directory"),
                               (["--time", "x"], "expected a whole number after --time")]:
            self.refused(subprocess.run(["kept/program", "--ranks", *words], capture_output=True,
                                        text=True), message)

    def test_bad_commands(self):
        pathlib.Path("bad.mlir").write_text("func.func @f(")
        self.refused(redist_run("bad.mlir", "-o", "never"), "bad.mlir:1:")
        self.refused(redist_run("bad.mlir", "-n", "0"), "expected a number from 1")
        self.refused(redist_run("bad.mlir", "--fast"), "unknown option --fast")
        self.refused(redist_run(), "expected a program")
        self.assertFalse(pathlib.Path("never").exists())


if __name__ == "__main__":
    unittest.main()
