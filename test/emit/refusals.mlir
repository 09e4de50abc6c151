// What cannot be translated is reported in full, and no file is touched.
// RUN: rm -rf %t && split-file --leading-lines %s %t && cd %t && echo old > out.c
// RUN: not redist-translate ops.mlir -o out.c --header out.h 2>&1 | FileCheck %s --check-prefix=OPS
// RUN: not redist-translate size.mlir -o out.c 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: not redist-translate core.mlir -o out.c 2>&1 | FileCheck %s --check-prefix=CORE
// RUN: not redist-translate step.mlir -o out.c 2>&1 | FileCheck %s --check-prefix=STEP
// RUN: not redist-translate limit.mlir -o out.c 2>&1 | FileCheck %s --check-prefix=LIMIT
// RUN: not redist-translate fft.mlir -o out.c 2>&1 | FileCheck %s --check-prefix=FFT
// RUN: not redist-translate -o out.c < /dev/null 2>&1 | FileCheck %s --check-prefix=EMPTY
// RUN: sed s/1000}/111792}/ limit.mlir > enough.mlir
// RUN: not redist-translate enough.mlir -o out.c --header missing/out.h
// RUN: not redist-translate enough.mlir -o out.c --header out.c
// RUN: grep -qx old out.c && not test -e out.h
// RUN: redist-translate enough.mlir | FileCheck %s --check-prefix=ENOUGH
// EMPTY: error: the input has no public function

//--- ops.mlir
module attributes {redist.version = 1} {
  func.func @wide(%x: i128, %y: f32) -> (i128, f16) {
    // OPS: ops.mlir:[[@LINE+1]]:10: error: cannot translate 'arith.addi' on i128
    %0 = arith.addi %x, %x : i128
    // OPS: ops.mlir:[[@LINE+1]]:10: error: cannot translate this rounding mode
    %1 = arith.truncf %y upward : f32 to f16
    return %0, %1 : i128, f16
  }
  func.func @small(%x: f8E5M2) -> f8E5M2 {
    // OPS: ops.mlir:[[@LINE+1]]:10: error: cannot translate 'math.exp' on f8E5M2
    %0 = math.exp %x : f8E5M2
    return %0 : f8E5M2
  }
  func.func @sizes() -> index {
    // OPS: ops.mlir:[[@LINE+1]]:10: error: a function has at most 65536 size parameters
    %0 = "redist.size"() {index = 2000000000} : () -> index
    return %0 : index
  }
}

//--- size.mlir
module attributes {redist.version = 1} {
  // SIZE: size.mlir:[[@LINE+1]]:3: error: each unknown extent needs the number of its size
  func.func @unnumbered(%x: tensor<?xf32, "[?] mesh(x=2)">) {
    return
  }
}

//--- core.mlir
// CORE: core.mlir:[[@LINE+1]]:1: error: {{.*}} run redist-opt --redist-pipeline
func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}

//--- step.mlir
!rows = tensor<2xf32, "[4{x}] mesh(x=2)">
!all = tensor<4xf32, "[4] mesh(x=2)">
module attributes {redist.version = 1} {
  func.func @f(%x: !rows) -> !all {
    // STEP: step.mlir:[[@LINE+1]]:10: error: {{.*}}slice
    %0 = "redist.slice"(%x) : (!rows) -> !all
    return %0 : !all
  }
}

//--- limit.mlir
!rows = tensor<150xf32, "[300{x}] mesh(x=2)">
!all = tensor<300xf32, "[300] mesh(x=2)">
module attributes {redist.version = 1} {
  // LIMIT: limit.mlir:[[@LINE+2]]:3: error: {{.*}} the least limit that works is 111792 (1200 for tiles
  // ENOUGH: .memory_limit = 111792, .scratch_bytes = 0,
  func.func @f(%x: !rows) -> !rows attributes {redist.memory_limit = 1000} {
    %0 = "redist.all_gather"(%x) : (!rows) -> !all
    %1 = "redist.slice"(%0) : (!all) -> !rows
    return %1 : !rows
  }
}

//--- fft.mlir
!line = tensor<100xcomplex<f32>, "[100] mesh(x=2)">
module attributes {redist.version = 1} {
  // FFT: fft.mlir:[[@LINE+1]]:3: error: {{.*}} (1600 for tiles and scratch
  func.func @f(%x: !line) -> !line attributes {redist.memory_limit = 1000} {
    %0 = "redist.fft"(%x) {kind = "forward", dimension = 0} : (!line) -> !line
    return %0 : !line
  }
}
