// Where a rank holds all of a large tensor that the user split, one warning says so.
// RUN: redist-opt --redist-import --redist-propagate --split-input-file --verify-diagnostics %s \
// RUN:   -o /dev/null

!x = tensor<1024x512xf32>
!w = tensor<512x1024xf32>
!y = tensor<8192x1024xf32>
func.func @weights(%x: tensor<8192x512xf32> {redist.layout = "[8192{d}, 512] mesh(d=4)"},
                   %w: !w {redist.layout = "[512{d}, 1024] mesh(d=4)"})
    -> (!y {redist.layout = "[8192{d}, 1024] mesh(d=4)"}) {
  %zero = arith.constant dense<0.0> : !y
  // expected-warning @below {{a rank holds the whole of a split tensor<512x1024xf32>, 2097152 bytes: each rank's part of this op reads all of it}}
  %0 = linalg.matmul ins(%x, %w : tensor<8192x512xf32>, !w) outs(%zero : !y) -> !y
  return %0 : !y
}

// -----

!x = tensor<1024x65536xf32>
!w = tensor<65536x512xf32>
!y = tensor<1024x512xf32>
func.func @shares(%x: !x {redist.layout = "[1024, 65536{m}] mesh(m=4)"},
                  %w: !w {redist.layout = "[65536{m}, 512] mesh(m=4)"})
    -> (!y {redist.layout = "[1024{m}, 512] mesh(m=4)"}) {
  %zero = arith.constant dense<0.0> : !y
  // expected-warning @below {{2097152 bytes: each rank computes a share of every cell}}
  %0 = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !y) -> !y
  return %0 : !y
}

// -----

// What follows from the first gather is not reported again.
!v = tensor<?xcomplex<f32>>
func.func @unknown_length(%x: !v {redist.layout = "[?{x}] mesh(x=4)"})
    -> (!v {redist.layout = "[?{x}] mesh(x=4)"}) {
  // expected-warning @below {{8 * ?0 bytes: this op needs each line on one rank}}
  %0 = "redist.fft"(%x) {kind = "forward", dimension = 0} : (!v) -> !v
  %1 = "redist.fft"(%0) {kind = "inverse", dimension = 0} : (!v) -> !v
  return %1 : !v
}

// -----

!t = tensor<524288xf32>
!r = tensor<4194304xf32>
func.func @table(%t: !t {redist.layout = "[524288{x}] mesh(x=4)"},
                 %i: tensor<4194304xindex> {redist.layout = "[4194304{x}] mesh(x=4)"}) -> !r {
  %empty = tensor.empty() : !r
  // expected-warning @below {{2097152 bytes: it is read at indices that are known only at run time}}
  %0 = linalg.map ins(%i : tensor<4194304xindex>) outs(%empty : !r) (%at: index, %out: f32) {
    %cell = tensor.extract %t[%at] : !t
    linalg.yield %cell : f32
  }
  return %0 : !r
}

// -----

// No warning: the user asks for the gather, the tensor has just 1 MiB, or nobody split it.
!m = tensor<1024x1024xf32>
func.func @asked_for(%x: !m {redist.layout = "[1024{x}, 1024] mesh(x=4)"})
    -> (!m {redist.layout = "[1024, 1024] mesh(x=4)"}) {
  %0 = math.exp %x : !m
  return %0 : !m
}

!w = tensor<512x512xf32>
!y = tensor<8192x512xf32>
func.func @small(%x: !y {redist.layout = "[8192{d}, 512] mesh(d=4)"},
                 %w: !w {redist.layout = "[512{d}, 512] mesh(d=4)"}) -> !y {
  %0 = linalg.matmul ins(%x, %w : !y, !w) outs(%x : !y) -> !y
  return %0 : !y
}

func.func @never_split(%a: !m {redist.layout = "[1024, 1024] mesh(x=4)"}) -> !m {
  %0 = linalg.matmul ins(%a, %a : !m, !m) outs(%a : !m) -> !m
  %1 = linalg.matmul ins(%0, %0 : !m, !m) outs(%a : !m) -> !m
  return %1 : !m
}
