"""Runs generated code on a cluster simulated by SimGrid, and compares auto with both strategies.

Each host runs one rank and has one full-duplex link to a switch. Only the network takes time, so
the figures are the same on every machine. Needs redist's tools on PATH.
"""
import argparse
import json
import math
import pathlib
import random
import subprocess
import sys
import tempfile

STRATEGIES = ("auto", "collectives", "direct")
TILE_BYTES = (256, 256 << 10, 4 << 10, 1 << 20, 32 << 10)
DRIVER = pathlib.Path(__file__).resolve().with_name("driver.c")


def random_mesh(rng, ranks):
    """Two or three axes, of powers of two."""
    bits = ranks.bit_length() - 1
    cuts = [0, *sorted(rng.sample(range(1, bits), rng.choice([1, 2]))), bits]
    return {name: 1 << high - low for name, low, high in zip("xyz", cuts, cuts[1:])}


def random_split(rng, mesh, dims):
    """The axes of each dimension. Now and then one is left out, so the array is replicated."""
    split = [[] for _ in range(dims)]
    for axis in rng.sample(list(mesh), len(mesh) - (rng.random() < 0.25)):
        rng.choice(split).append(axis)
    return split


def random_problem(rng, ranks, tile_bytes, most_senders):
    while True:
        mesh, dims = random_mesh(rng, ranks), rng.choice([2, 3, 4])
        splits = [random_split(rng, mesh, dims) for _ in range(2)]
        blocks = [[math.prod(mesh[axis] for axis in axes) for axes in split] for split in splits]
        shape = [max(pair) for pair in zip(*blocks)]
        room = tile_bytes // 4 * min(map(math.prod, blocks))
        while math.prod(shape) < room:
            shape[rng.randrange(dims)] *= 2
        senders = math.prod(max(1, before // after) for before, after in zip(*blocks))
        if splits[0] != splits[1] and math.prod(shape) == room and senders <= most_senders:
            return {"ranks": ranks, "tile_bytes": tile_bytes, "mesh": mesh, "shape": shape,
                    "splits": splits}


def layout(problem, side):
    dims = [f"{extent}{{{','.join(axes)}}}" if axes else str(extent)
            for extent, axes in zip(problem["shape"], problem["splits"][side])]
    mesh = ", ".join(f"{axis}={size}" for axis, size in problem["mesh"].items())
    return f"[{', '.join(dims)}] mesh({mesh})"


def function(name, problem):
    tensor = f"tensor<{'x'.join(map(str, problem['shape']))}xi32>"
    return f"""
func.func @{name}(%a: {tensor} {{redist.layout = "{layout(problem, 0)}"}}) -> {tensor} {{
  %b = "redist.annotate"(%a) {{layout = "{layout(problem, 1)}"}} : ({tensor}) -> {tensor}
  return %b : {tensor}
}}"""


def driver_arguments(problem):
    """For each dimension: its extent, then for each side its axes as stride x size, or 1x1."""
    sizes = list(problem["mesh"].values())
    axes = {a: f"{math.prod(sizes[i + 1:])}x{sizes[i]}" for i, a in enumerate(problem["mesh"])}
    return [word for d, extent in enumerate(problem["shape"]) for word in
            (str(extent), *(",".join(axes[a] for a in s[d]) or "1x1" for s in problem["splits"]))]


def describe_cluster(directory, options):
    ranks = max(options.ranks)
    (directory / "cluster.xml").write_text(f"""<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="host" suffix="" radical="0-{ranks - 1}" speed="1Gf"
           bw="{options.bandwidth}Bps" lat="{options.latency / 2}s" sharing_policy="SPLITDUPLEX"/>
</platform>
""")
    (directory / "hosts").write_text("".join(f"host{rank}\n" for rank in range(ranks)))
    (directory / "profile.json").write_text(json.dumps({
        "version": 1, "ranks_per_node": 1, "copy_bytes_per_second": 1e15,
        "between_nodes": {"latency_seconds": options.latency, "message_seconds": options.overhead,
                          "bytes_per_second": options.bandwidth}}))


def build(directory, problems, level):
    """Gives the steps of each function."""
    steps = {}
    for strategy in STRATEGIES:
        text = "".join(function(f"{strategy}{i}", problem) for i, problem in enumerate(problems))
        partitioned = subprocess.check_output(
            ["redist-opt", f"--redist-pipeline=strategy={strategy} profile=profile.json"],
            input=text.encode(), cwd=directory)
        subprocess.run(["redist-translate", "-o", f"{strategy}.c", "--header", f"{strategy}.h",
                        "--report", "report.json"], input=partitioned, cwd=directory, check=True)
        for name, report in json.loads((directory / "report.json").read_text()).items():
            steps[name] = "+".join(step["op"] for step in report["steps"])
    calls = "".join(f"PROBLEM({i})\n" for i in range(len(problems)))
    (directory / "problems.inc").write_text(calls)
    subprocess.run(["smpicc", f"-O{level}", "-I.", DRIVER, *(f"{s}.c" for s in STRATEGIES), "-o",
                    "driver", "-lm"], cwd=directory, check=True)
    return steps


def simulate(directory, number, problem, options):
    """Gives the seconds that each strategy takes."""
    half = f"0:{options.overhead / 2}:0"
    settings = {"simulate-computation": "no", "wtime": 0, "test": 0, "privatization": "no",
                "bw-factor": "0:1", "lat-factor": "0:1", "os": half, "ois": half, "or": half,
                "coll-selector": options.collectives}
    # Set-up uses these two. MPICH's models first send ranks^2 messages on each communicator.
    settings.update(allreduce="rdb", bcast="binomial_tree")
    # Every distinct moment at which a message ends costs the simulator a pass over all the others.
    precision = min(options.overhead / 2, problem["tile_bytes"] / options.bandwidth / 100)
    command = ["smpirun", "-np", str(problem["ranks"]), "-platform", "cluster.xml", "-hostfile",
               "hosts", "--log=root.threshold:warning", "--cfg=network/crosstraffic:no",
               f"--cfg=surf/precision:{precision}",
               *(f"--cfg=smpi/{name}:{value}" for name, value in settings.items()),
               "./driver", str(number), *driver_arguments(problem)]
    return list(map(float, subprocess.check_output(command, cwd=directory, timeout=1800).split()))


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--problems", type=int, default=30, help="how many")
    parser.add_argument("--seed", type=int, default=1, help="of the problems")
    parser.add_argument("--ranks", type=int, nargs="+", default=[64, 128, 256],
                        choices=[1 << bits for bits in range(4, 11)], help="taken in turn")
    parser.add_argument("--senders", type=int, default=1024,
                        help="the most for one tile; 60,000 messages take ten minutes to simulate")
    parser.add_argument("--latency", type=float, default=2e-6, help="seconds from host to host")
    parser.add_argument("--overhead", type=float, default=1e-6, help="seconds for each message")
    parser.add_argument("--bandwidth", type=float, default=1.5e9, help="bytes a second on a link")
    parser.add_argument("--collectives", default="mpich", help="whose algorithms SimGrid uses")
    parser.add_argument("--level", type=int, default=1, help="of the C compiler's optimisation")
    return parser.parse_args()


def main():
    options = parse_options()
    rng = random.Random(options.seed)
    problems = [random_problem(rng, options.ranks[i % len(options.ranks)],
                               TILE_BYTES[i % len(TILE_BYTES)], options.senders)
                for i in range(options.problems)]
    close = 0
    with tempfile.TemporaryDirectory() as name:
        directory = pathlib.Path(name)
        describe_cluster(directory, options)
        steps = build(directory, problems, options.level)
        for number, problem in enumerate(problems):
            seconds = simulate(directory, number, problem, options)
            ratio = seconds[0] / min(seconds[1:]) if min(seconds[1:]) else 1 + seconds[0] * 1e9
            close += ratio <= 1.1
            print(f"{ratio:.2f}  {layout(problem, 0)} -> {layout(problem, 1)}, "
                  f"{problem['tile_bytes']} bytes a rank")
            for strategy, taken in zip(STRATEGIES, seconds):
                print(f"      {strategy:11} {taken * 1e6:8.1f} us  {steps[f'{strategy}{number}']}")
            sys.stdout.flush()
    print(f"auto is within 10% of the better strategy on {close} of {len(problems)} problems; "
          "all values are right")


main()
