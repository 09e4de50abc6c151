#!/usr/bin/env bash
# Sets redist up on Debian 12: installs what is missing and builds into build/.
#   tools/quickstart.sh         then plans, compiles, runs and verifies an example
#   tools/quickstart.sh test    then runs the linters and all tests, also under sanitizers
set -euo pipefail
cd "$(dirname "$0")/.."

to_build=(build-essential gfortran cmake ninja-build pkg-config libjansson-dev libzip-dev libcmocka-dev
  libmlir-22-dev mlir-22-tools llvm-22-dev llvm-22-tools libopenmpi-dev openmpi-bin
  libopenblas-dev libfftw3-dev libfftw3-mpi-dev libscalapack-openmpi-dev python3 python3-numpy
  python3-mpi4py)
to_test=(clang-22 libclang-rt-22-dev clang-format-22 clang-tidy-22 shellcheck flake8 mypy
  libmpich-dev mpich libsimgrid-dev dpkg-dev file git python3-pip python3-setuptools python3-wheel)

install_missing() {
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure DIRECTORY [OPTION...] keeps the generator of a directory that is configured already.
configure() {
  CMAKE_GENERATOR=Ninja cmake -B "$@" --log-level=WARNING
}

run_example() {
  local examples=$PWD/docs/examples
  PATH=$PWD/build/bin:$PATH
  mkdir -p build/example
  cd build/example
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
  set -x
  redist-opt --redist-pipeline=remarks=true "$examples/reshard.mlir" |
    redist-translate -o reshard.c --header reshard.h
  mpicc -O3 -I. reshard.c "$examples/app.c" -o app
  mpirun --oversubscribe -n 6 ./app
}

run_tests() {
  cmake --build build --target check-redist
  tools/lint.sh
  configure build-sanitize -DREDIST_SANITIZE=ON -DCMAKE_C_FLAGS_RELEASE=-O0
  cmake --build build-sanitize --target check-redist
}

case ${1:-example} in
example)
  install_missing "${to_build[@]}"
  configure build
  cmake --build build --parallel
  run_example
  ;;
test)
  install_missing "${to_build[@]}" "${to_test[@]}"
  configure build -DREDIST_WERROR=ON
  cmake --build build --parallel
  run_tests
  ;;
*)
  echo "usage: tools/quickstart.sh [test]" >&2
  exit 2
  ;;
esac
