import os
import shutil
import subprocess

import lit.formats

config = globals()["config"]
config.name = "redist"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs", "support", "unit"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

config.environment.update(
    PATH=os.pathsep.join([os.path.join(config.build_root, "bin"),
                          os.path.join(config.test_exec_root, "bin"),
                          config.llvm_tools, os.environ["PATH"]]),
    PYTHONPATH=os.path.join(config.test_source_root, "support"),
    PYTHONDONTWRITEBYTECODE="1",
    OPENBLAS_NUM_THREADS="1",
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_hwloc_base_binding_policy="none",
    OMPI_MCA_mpi_yield_when_idle="1",
    # Naming the layer saves each start the search for network hardware.
    OMPI_MCA_pml="ob1",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_btl_tcp_if_include="lo",
    OMPI_MCA_oob_tcp_if_include="lo")
for name in ("HOME", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "REDIST_TEST_BACKEND"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

if config.sanitize:
    config.available_features.add("sanitize")
    # This build's libraries need the sanitizers' own, so its tests cover the one-file form.
    config.environment["REDIST_TEST_EMBEDS"] = "1"
if config.has_mpich:
    config.available_features.add("mpich")
# `tools/quickstart.sh test` installs these; without one, its tests are reported as unsupported.
config.available_features.update(filter(shutil.which, ["clang-22", "smpirun", "git", "file"]))
# Long or large tests run only when asked for, as in `lit -D huge`.
config.available_features.update({"huge", "thorough"} & set(globals()["lit_config"].params))

# The tests of redist.jax run with this Python, if it has JAX.
jax_python = os.environ.get("REDIST_JAX_PYTHON", config.python)
for feature, modules in [("jax", ["jax"]), ("jax-mpi4py", ["jax", "mpi4py"])]:
    probe = f"import importlib.util as u; exit(not all(map(u.find_spec, {modules})))"
    if subprocess.run([jax_python, "-c", probe]).returncode == 0:
        config.available_features.add(feature)

config.substitutions += [
    ("%{jax-python}", jax_python),
    ("%jax", f"env PYTHONPATH={config.build_root}/lib/python:{config.test_source_root}/support "
             f"JAX_PLATFORMS=cpu {jax_python}"),
    ("%python", config.python),
    ("%build", config.build_root),
    ("%root", config.source_root),
    ("%mpicc", "mpicc -std=c11 -Wall -Wextra -Werror"),
]
