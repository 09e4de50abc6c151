"""By default, large tables stay split, and the workspace does not grow with the ranks."""
import jax
import jax.numpy as jnp

from jax_cases import Case, program_text, report

TILE = 1 << 20
FUNCTIONS = {"sort": lambda t, i: jnp.sort(t), "lookup": lambda t, i: t[i],
             "update": lambda t, i: t.at[i].add(2 * t), "search": jnp.searchsorted}

for kind, function in FUNCTIONS.items():
    workspaces = []
    for ranks in (8, 80):
        arrays = [jax.ShapeDtypeStruct([ranks * TILE], "i4")] * 2
        figures = report(program_text([Case(kind, function, arrays, ["{x}"] * 2, ["{x}"])],
                                      f"x={ranks}"))
        assert [step["op"] for step in figures["steps"]] == [f"routed_{kind}"], figures
        assert figures["cost"] <= 2 * TILE, figures
        workspaces.append(figures["slot_bytes"])
    assert workspaces[1] <= 1.3 * workspaces[0] + (1 << 20) and workspaces[0] <= 4 * 4 * TILE

small = [jax.ShapeDtypeStruct([1024], "i4"), jax.ShapeDtypeStruct([8 * TILE], "i4")]
steps = report(program_text([Case("", FUNCTIONS["lookup"], small, ["{x}"] * 2, ["{x}"])], "x=8"))
assert [step["op"] for step in steps["steps"]] == ["all_gather"]
