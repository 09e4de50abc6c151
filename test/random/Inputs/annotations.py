"""Random layouts, in the shard dialect and in redist's own notation."""
import math

from program import Unknown

GRIDS = {"line2": (2,), "line4": (4,), "line5": (5,), "square": (2, 2), "wide": (2, 3),
         "tall": (3, 2), "thin": (1, 3), "box": (2, 1, 2)}
DECLARATIONS = "".join(f"shard.grid @{name}(shape = {'x'.join(map(str, shape))})\n"
                       for name, shape in GRIDS.items())
RANKS = 6


class Mesh:
    def __init__(self, random):
        self.grid = random.choice(list(GRIDS))
        self.sizes = GRIDS[self.grid]
        self.devices = None
        kind = random.random()
        if kind < 0.15:
            self.devices = random.sample(range(RANKS), math.prod(self.sizes))
        elif kind < 0.25:
            self.sizes = self.sizes[:-1] + (Unknown(RANKS // math.prod(self.sizes[:-1])),)
        self.is_grid = kind >= 0.25

    def __str__(self):
        text = "mesh(" + ", ".join(f"a{axis}={size}" for axis, size in enumerate(self.sizes)) + ")"
        return text + (f" devices({listed(self.devices)})" if self.devices else "")


def listed(numbers):
    return ", ".join(map(str, numbers))


def choose_axes(random, mesh, dim_count):
    split = [[] for _ in range(dim_count)]
    for axis in random.sample(range(len(mesh.sizes)), len(mesh.sizes)):
        if dim_count and random.random() < 0.8:
            random.choice(split).append(axis)
    return split


def dimension(random, extent, axes, mesh):
    if not axes:
        return str(extent)
    rules = ["", "", "", "leading", "trailing", "nested_ceil", f"cyclic({random.randint(1, 3)})",
             f"halo({random.randint(0, 2)}, 1) {random.choice(['', '', 'periodic', 'clip'])}"]
    sizes = [mesh.sizes[axis] for axis in axes]
    if not any(isinstance(number, Unknown) for number in [extent, *sizes]):
        owners = [random.randrange(math.prod(sizes)) for _ in range(extent)]
        blocks = [[i for i in range(extent) if owners[i] == b] for b in range(math.prod(sizes))]
        rules += [f"sizes({listed(map(len, blocks))})",
                  "indices(" + listed(f"({listed(block)})" for block in blocks) + ")"]
    return f"{extent}{{{listed(f'a{axis}' for axis in axes)}}} {random.choice(rules)}".strip()


def layout(random, mesh, shape, split=None):
    split = choose_axes(random, mesh, len(shape)) if split is None else split
    return f"[{listed(dimension(random, *pair, mesh) for pair in zip(shape, split))}] {mesh}"


def annotate_argument(program, value):
    random = program.random
    mesh = random.choice(program.meshes)
    split = choose_axes(random, mesh, len(value.shape))
    text = layout(random, mesh, value.shape, split)
    used = sum(split, [])
    spare = [axis for axis, size in enumerate(mesh.sizes) if size > 1 and axis not in used]
    if spare and "halo" not in text and random.random() < 0.3:
        text += f" partial(a{spare[0]}: sum)"
        terms = program.data((mesh.sizes[spare[0]], *value.shape), value.element)
        terms[0] += program.inputs[value] - terms.sum(0)
        program.terms[value] = terms
    program.attributes[value] = f' {{redist.layout = "{text}"}}'


def annotate(block, value, is_new=False):
    """Only a value that `is_new` may be told in which layout it is made."""
    random = block.random
    mesh = random.choice(block.program.meshes)
    producer = is_new and random.random() < 0.5
    plain = f"tensor.cast {value.typed} to $T"
    if not mesh.is_grid or not value.shape or random.random() < 0.5:
        attributes = f'layout = "{layout(random, mesh, value.shape)}"' + ", producer" * producer
        return block.like(value, f'"redist.annotate"({value}) {{{attributes}}} : ($T) -> $T', plain)
    sharding = block.program.fresh()
    axes = choose_axes(random, mesh, len(value.shape))
    text = f"{sharding} = shard.sharding @{mesh.grid} split_axes = {axes} : !shard.sharding"
    block.add(text, plain=" ")
    users = "" if producer else " annotate_for_users"
    return block.like(value, f"shard.shard {value} to {sharding}{users} : $T", plain)
