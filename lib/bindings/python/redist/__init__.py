"""Distributed arrays: moves between layouts, and (in redist.jax) compiled JAX programs."""
