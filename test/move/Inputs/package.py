"""The Python package against NumPy, on four ranks: layouts, reductions, records, files, errors."""
import itertools
import os

import numpy as np
import redist
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.rank
rng = np.random.default_rng(5)  # Every rank draws the same numbers.
RECORD = np.dtype([("position", "f8", 3), ("id", "i2")], align=True)


def blocks_of(rule, n, count):
    """Each block's indices, with -1 beyond a zero edge."""
    line = np.arange(n)
    ceil = [line[-(-n // count) * b:][:-(-n // count)] for b in range(count)]
    widened = [np.arange(b[0] - 1, b[-1] + 3) if b.size else b for b in ceil]
    return {"": ceil, "leading": np.array_split(line, count),
            "trailing": [n - 1 - b[::-1] for b in np.array_split(line, count)[::-1]],
            "cyclic(2)": [line[line // 2 % count == b] for b in range(count)],
            "halo(1,2) periodic": [b % n for b in widened],
            "halo(1,2) clip": [b[(b >= 0) & (b < n)] for b in widened],
            "halo(1,2)": [np.where(b < n, b, -1) for b in widened]}[rule]


def random_layout(shape, rules):
    devices = rng.permutation(4).tolist()
    place = devices.index(rank)
    axes = {"x": (2, place // 2), "y": (2, place % 2), "x,y": (4, place)}
    splits = [("x", "y"), ("y", "x"), ("x,y", ""), ("", "x,y"), ("", "y")][rng.integers(5)]
    dims, indices = [], []
    for n, split in zip(shape, splits):
        rule = rules[rng.integers(len(rules))]
        dims.append(f"{n}{{{split}}} {rule}" if split else str(n))
        indices.append(blocks_of(rule, n, axes[split][0])[axes[split][1]] if split else range(n))
    return f"[{', '.join(dims)}] mesh(x=2, y=2) devices{tuple(devices)}", indices


def random_array(shape, dtype):
    whole = np.zeros(shape, dtype)
    for field in [whole[name] for name in whole.dtype.names or ()] or [whole]:
        field[...] = rng.integers(1, 100, field.shape)
    return whole


def tile_of(whole, indices):
    """Index -1 finds the zeros that are appended."""
    padded = np.zeros([n + 1 for n in whole.shape], whole.dtype)
    padded[:-1, :-1] = whole
    return padded[np.ix_(*(np.asarray(i, int) for i in indices))]


def strided(tile):
    view = np.zeros((tile.shape[1] + 1, 2 * tile.shape[0]), tile.dtype).T[::-2, 1:]
    view[...] = tile
    return view


def layouts_and_files():
    owning = ["", "leading", "trailing", "cyclic(2)"]
    for turn, dtype in enumerate(["f4", "i1", "c16", RECORD, "?", "u2"] * 4):
        whole = random_array(tuple(rng.integers(1, 12, 2).tolist()), dtype)
        source, held = random_layout(whole.shape, owning)
        target, wanted = random_layout(
            whole.shape, owning + ["halo(1,2) periodic", "halo(1,2) clip", "halo(1,2)"])
        assert all(map(np.array_equal, redist.indices(comm, target), wanted)), target
        a, expected = tile_of(whole, held), tile_of(whole, wanted)
        a, b = strided(a) if turn % 2 else a, strided(np.ones_like(expected))
        with redist.Move(comm, source, a, target, b) as move:
            move.run(a, b)
        assert np.array_equal(b, expected), (source, target)
        if turn < 12:
            redist.save(comm, "a.npy", redist.Part(whole.shape, held) if turn % 3 else source, a)
            assert np.array_equal(np.load("a.npy"), whole), source
            b = strided(np.zeros_like(expected))
            redist.load(comm, "a.npy", target, b)
            assert np.array_equal(b, expected), target


def files_from_numpy():
    whole = random_array((7, 5), "f8")
    rows = rng.integers(0, 7, (4, 9))[rank]
    for saved in [np.asfortranarray(whole), whole.astype(">f8")]:
        if rank == 0:
            np.save("b.npy", saved)
            os.chmod("b.npy", 0o600)
        comm.Barrier()
        assert redist.shape_of(comm, "b.npy") == (7, 5)
        tile = np.zeros((9, 3))
        redist.load(comm, "b.npy", redist.Part((7, 5), [rows, range(4, -1, -2)]), tile)
        assert np.array_equal(tile, whole[rows, ::-2])
    side = "[7, 5] mesh(x=4)"
    refused("needs index [6, 0]", redist.save, comm, "b.npy",
            redist.Part((7, 5), [range(6), range(5)]), whole[:6])
    refused("b.npy", redist.load, comm, "b.npy", side, whole.astype("f4"))
    refused("absent", redist.load, comm, "absent.npy", side, whole)
    refused("absent", redist.save, comm, "absent/b.npy", side, whole)
    refused("rank 1: the path", redist.save, comm, f"{rank}.npy", side, whole)
    refused("rank 2: ", redist.load, comm, "b.npy", None if rank == 2 else side, whole)
    assert np.array_equal(np.load("b.npy"), whole)
    comm.Barrier()
    redist.save(comm, "b.npy", side, whole)
    assert os.stat("b.npy").st_mode & 0o777 == 0o600
    assert sorted(os.listdir()) == ["a.npy", "b.npy"]


def pending_reductions():
    terms = [random_array((2, 6, 5), dtype) for dtype in ("i2", "f8")]
    targets = [("[6, 5{x,y} leading] mesh(x=2, y=2)", [range(6), blocks_of("leading", 5, 4)[rank]]),
               (None, [[5, rank, 5], range(5)])]
    for (name, reduce), (target, wanted), arrange in itertools.product(
            [("sum", np.add), ("max", np.maximum)], targets, [np.copy, strided]):
        a = [arrange(term[rank % 2, 3 * (rank // 2):][:3]) for term in terms]
        expected = [tile_of(reduce(*term), wanted) for term in terms]
        b = [arrange(np.zeros_like(tile)) for tile in expected]
        with redist.Move(comm, f"[6{{x}}, 5] mesh(x=2, y=2) partial(y: {name})", a,
                         target or redist.Part((6, 5), wanted), b) as move:
            move.start(a, b)
            while not move.test():
                pass
        assert all(map(np.array_equal, b, expected)), (name, target)


def reverses():
    ghosts = rng.integers(0, 12, (4, 20))
    with redist.Network(comm) as network:
        for name, reduce, dtype in [("min", np.minimum, "f2"), ("prod", np.multiply, "i4"),
                                    ("xor", np.bitwise_xor, "u1"), ("sum", np.add, "c8")]:
            whole, terms = random_array(12, dtype), random_array((4, 20), dtype)
            a, b = whole[3 * rank:][:3].copy(), terms[rank]
            with redist.Move(network, "[12{x}] mesh(x=?)", a,
                             redist.Part([12], [ghosts[rank]]), b) as move:
                move.reduce_back(b, a, name)
            reduce.at(whole, ghosts, terms)
            assert np.array_equal(a, whole[3 * rank:][:3]), name


def scattered_sums():
    for dtype in ("f4", "f8", "i4", "i8"):
        for repeats in (False, True):
            ghosts = np.array([rng.choice(8000, 3000, repeats) for _ in range(4)])
            whole, terms = (rng.integers(-99, 99, n).astype(dtype) for n in (8000, (4, 3000)))
            a, b = whole[2000 * rank:][:2000].copy(), terms[rank]
            with redist.Move(comm, "[8000{x}] mesh(x=4)", a,
                             redist.Part([8000], [ghosts[rank]]), b) as move:
                move.reduce_back(b, a, "sum")
            np.add.at(whole, ghosts, terms)
            assert np.array_equal(a, whole[2000 * rank:][:2000]), (dtype, repeats)


def six_dimensions():
    whole = random_array((2, 3, 2, 3, 4, 8), "i4")
    a, b = whole[..., rank::4].copy(), np.zeros((2, 3, 2, 3, 1, 8), "i4")
    with redist.Move(comm, "[2, 3, 2, 3, 4, 8{x} cyclic(1)] mesh(x=4)", a,
                     "[2, 3, 2, 3, 4{x}, 8] mesh(x=4)", b) as move:
        move.run(a, b)
    assert np.array_equal(b, whole[..., rank:rank + 1, :])


def shared_tiles_and_scalars():
    whole = random_array((64, 256), "f8")
    b = np.zeros((64, 64))
    with redist.Move(comm, "[64{x}, 256] mesh(x=4)", strided(whole[:16]),
                     "[64, 256{x}] mesh(x=4)", b) as move:
        a = move.shared_source()
        a[...] = whole[16 * rank:][:16]
        move.run(a, b)
    assert np.array_equal(b, whole[:, 64 * rank:][:, :64])
    assert np.array_equal(a, whole[16 * rank:][:16])
    a, b = np.array(f"rank {rank}"), np.array("......")
    with redist.Move(comm, redist.Part((), [] if rank == 2 else None), a, "[] mesh(x=4)", b) as m:
        m.run(a, b)
    assert b == "rank 2"


def refused(words, call, *arguments):
    try:
        call(*arguments)
        message = "no error"
    except redist.Error as error:
        message = str(error)
    assert words in message and len(set(comm.allgather(message))) == 1, message


def mistakes():
    side, a = "[8{x}] mesh(x=4)", np.zeros(2)
    for words, target, b in [("rank 3: along dimension 0 the target has 2 cells", side, np.ones(3)),
                             ("rank 3: the source holds float64", side, np.ones(2, "f4")),
                             ("rank 3: a tile must be a NumPy array", side, None),
                             ("rank 3: the indices", redist.Part([8], [[0.5, 1]]), a),
                             ("rank 3: ", redist.Part([8], [range(1 << 64, 2 + (1 << 64))]), a)]:
        refused(words, redist.Move, comm, side, a, *((target, b) if rank == 3 else (side, a)))
    with redist.Move(comm, side, a, side, a) as move:
        refused("strides that the move was made with", move.run, np.zeros(4)[::2], a)
    refused("closed", move.run, a, a)


for test in (layouts_and_files, files_from_numpy, pending_reductions, reverses,
             scattered_sums, six_dimensions,
             shared_tiles_and_scalars, mistakes):
    test()
if rank == 0:
    print("passed")
