"""Writes a program as people save it, and programs that are past each limit."""
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
Path("clean.mlir").write_text(text)
Path("windows.mlir").write_bytes(text.replace("\n", " \t\r\n\r\n").encode("utf-8-sig"))
Path("with spaces é.mlir").write_text(text.rstrip())
Path("utf16.mlir").write_bytes(text.encode("utf-16"))

Path("brackets.mlir").write_text("#deep = " + "[" * 100000 + "]" * 100000)
Path("sum.mlir").write_text("#long = affine_map<(i) -> (" + "i mod 2 + " * 100000 + "i)>")
for name, body, count in (("aliases", "[#a{0}]", 100000), ("halves", "[#a{0}, #a{0}]", 100)):
    Path(f"{name}.mlir").write_text(
        "#a0 = []\n" + "".join(f"#a{i + 1} = {body.format(i)}\n" for i in range(count)))
Path("regions.mlir").write_text("module {" * 200 + "}" * 200)
for name, value in [("arrays", "[" * 600 + "]" * 600), ("shallow", "[" * 400 + "]" * 400),
                    ("tuples", "tuple<" * 600 + "i1" + ">" * 600),
                    ("opaque", "#other.thing<" + "[" * 600 + "]" * 600 + ">"),
                    ("names", "loc(" + '"a"(' * 600 + "unknown" + ")" * 601)]:
    Path(f"{name}.mlir").write_text(f"module attributes {{a.b = {value}}} {{}}")
Path("quoted.mlir").write_text(f'// {"(" * 999}\nmodule attributes {{a.b = "\\"{"[" * 999}"}} {{}}')
with open("huge.mlir", "wb") as huge:
    huge.truncate(129 << 20)


def calls(depth, times):
    functions = [f"func.func private @f{i}() {{ {f'call @f{i + 1}() : () -> () ' * times} return }}"
                 for i in range(depth)]
    return "\n".join(["func.func @main() { call @f0() : () -> () return }", *functions,
                      f"func.func private @f{depth}() {{ return }}"])


Path("chain.mlir").write_text(calls(1000, 1))
Path("doubling.mlir").write_text(calls(100, 2))
