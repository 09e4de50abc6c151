"""Prints seeded random trials for runtime-trials: random_trials.py SEED COUNT RANKS."""
import math
import random
import sys

MOVED = ["i8", "bf16", "f32", "f64", "complex<f64>", "i24", "{a: i8[3]}",
         "{position: f64[3], id: i32}", "{a: i16, b: {c: f32, d: i8}[2]}"]
ORDERED = ["sum", "prod", "min", "max"]
INTEGER = ORDERED + ["and", "or", "xor", "umin", "umax"]
REDUCED = {"i8": INTEGER, "i16": INTEGER, "i32": INTEGER, "ui32": INTEGER, "i64": INTEGER,
           "ui64": INTEGER, "i1": ["and", "or", "xor"], "bf16": ORDERED, "complex<f64>": ["sum"],
           "f32": ["sum", "sum", "max", "minnum"], "f64": ORDERED + ["maxnum"]}
MOVING_KINDS = ["slice", "all_gather", "all_to_all", "permute", "broadcast", "scatter", "gather"]


def listed(values):
    return ",".join(map(str, values))


class Mesh:
    """Hands out its axes, some of them in two parts, as (name, size)."""

    def __init__(self, rng, ranks, sizes=None):
        self.rng = rng
        self.sizes = sizes or []
        while not sizes and len(self.sizes) < 3 and rng.random() < 0.9:
            room = ranks // math.prod(self.sizes)
            self.sizes.append(rng.choice([2, 3, 4, room, rng.randint(1, room)]))
            self.sizes[-1] = min(self.sizes[-1], room)
        self.text = "mesh(" + listed(f"{a}={n}" for a, n in zip("xyz", self.sizes)) + ")"
        if rng.random() < 0.4:
            self.text += f" devices({listed(rng.sample(range(ranks), math.prod(self.sizes)))})"

    def parts(self):
        parts = []
        for name, size in zip("xyz", self.sizes):
            if size % 2 == 0 and size > 2 and self.rng.random() < 0.4:
                parts += [(f"{name}:(1)2", 2), (f"{name}:(2){size // 2}", size // 2)]
            else:
                parts.append((name, size))
        self.rng.shuffle(parts)
        return parts


def split(rng, extent, blocks, contiguous):
    kind = rng.randrange(4 if contiguous else 7)
    if kind < 3:
        return ["ceil", rng.choice(["leading", "trailing"]), "nested_ceil"][kind]
    if kind == 3:
        cuts = [0, *sorted(rng.randint(0, extent) for _ in range(blocks - 1)), extent]
        return f"sizes({listed(b - a for a, b in zip(cuts, cuts[1:]))})"
    if kind == 4 and extent < 300:
        owners = [rng.randrange(blocks) for _ in range(extent)]
        lists = (listed(i for i in range(extent) if owners[i] == b) for b in range(blocks))
        return "indices(" + listed(f"({indices})" for indices in lists) + ")"
    return f"cyclic({rng.choice([1, 1, 2, 3, 5, 8, 50])}, first={rng.randrange(blocks)})"


def dimension(rng, extent, parts, halos, windows):
    has_window = windows and extent > 0 and rng.random() < 0.1
    has_halo = extent > 0 and rng.random() < halos
    consumers = rng.randint(0, extent) if has_window else extent
    text = str(extent)
    if parts:
        blocks = math.prod(size for _, size in parts)
        text += "{" + listed(name for name, _ in parts) + "} "
        text += split(rng, consumers, blocks, has_window or has_halo)
    if has_window:
        text += (f" window({consumers}, stride={rng.choice([1, 2, -1])}, "
                 f"offset={rng.randint(-2, extent)})")
    if has_halo:
        text += f" halo({rng.randint(0, 3)},{rng.randint(1, 4)})"
    if has_window or has_halo:
        text += rng.choice(["", " periodic", " clip"])
    return text


def dimensions(rng, shape, parts, halos=0.15, windows=False):
    places = [rng.randrange(-1, len(shape)) for _ in parts]
    return [dimension(rng, extent, [p for p, at in zip(parts, places) if at == d], halos, windows)
            for d, extent in enumerate(shape)]


def layout(dims, mesh, partials=(), operator="sum"):
    pending = listed(f"{name}: {operator}" for name, _ in partials)
    return f"[{', '.join(dims)}] {mesh.text}" + (f" partial({pending})" if partials else "")


def random_shape(rng):
    count = rng.choice([0, 1, 1, 2, 2, 2, 3, 4])
    most = round(rng.choice([30, 300, 300, 3000, 40000]) ** (1 / max(1, count)))
    return [rng.randint(0 if rng.random() < 0.1 else most // 2, most) for _ in range(count)]


def move(rng, ranks, shape):
    """Any kind of step must run as a plain exchange when its layouts are not of that kind."""
    mesh = Mesh(rng, ranks)
    parts = mesh.parts()
    kind = rng.choice(MOVING_KINDS + ["exchange"] * 4)
    kept = parts[:1] if kind != "slice" and rng.random() < 0.2 else []
    other = Mesh(rng, ranks, mesh.sizes if kept else None) if rng.random() < 0.5 else mesh
    other_parts = parts[len(kept):] if kept else other.parts()
    fields = [kind, rng.choice(MOVED),
              layout(dimensions(rng, shape, parts[len(kept):]), mesh, kept),
              layout(dimensions(rng, shape, other_parts, windows=True), other, kept)]
    if len(shape) > 1 and rng.random() < 0.25:
        fields.append("order=" + listed(rng.sample(range(len(shape)), len(shape))))
    return fields


def update_halo(rng, ranks, shape):
    mesh = Mesh(rng, ranks)
    both = layout(dimensions(rng, shape, mesh.parts(), halos=0.8), mesh)
    return ["update_halo", rng.choice(MOVED), both, both]


def broadcast(rng, ranks, shape):
    mesh = Mesh(rng, ranks)
    roots = Mesh(rng, ranks, mesh.sizes[:1]) if mesh.sizes and rng.random() < 0.5 else None
    dims = dimensions(rng, shape, [("x", mesh.sizes[0])] if roots else [], halos=0)
    return ["broadcast", rng.choice(MOVED), layout(dims, roots or Mesh(rng, ranks, [1])),
            layout(dims, mesh)]


def reduction(rng, ranks, shape):
    mesh = Mesh(rng, ranks)
    parts = mesh.parts()
    if not parts:
        return reduction(rng, ranks, shape)
    pending = rng.randint(1, len(parts))
    resolved = rng.randint(1, pending)
    kept, free = parts[resolved:pending], parts[pending:]
    kind = rng.choice(["reduce", "all_reduce", "all_reduce", "reduce_scatter"])
    element = rng.choice(list(REDUCED))
    operator = rng.choice(REDUCED[element])
    dims = dimensions(rng, shape, free, halos=0.05)
    source = layout(dims, mesh, parts[:pending], operator)
    if kind == "reduce" and not kept:
        mesh = Mesh(rng, ranks)
        dims = dimensions(rng, shape, mesh.parts())
    elif kind != "all_reduce":
        dims = dimensions(rng, shape, free + parts[:resolved], halos=0.05)
    return [kind, element, source, layout(dims, mesh, kept, operator)]


def main():
    seed, count, ranks = map(int, sys.argv[1:])
    rng = random.Random(seed)
    for _ in range(count):
        make = rng.choices([move, update_halo, reduction, broadcast], [6, 1, 3, 0.5])[0]
        fields = make(rng, ranks, random_shape(rng))
        print(" | ".join(fields + ["staging=65536"] * (rng.random() < 0.5)))


if __name__ == "__main__":
    main()
