// RUN: redist-opt --redist-factor-ffts %s | FileCheck %s --implicit-check-not='"redist.fft"'

!line = tensor<4096xcomplex<f32>>
// CHECK-LABEL: @line
// CHECK-COUNT-2: "redist.fft"{{.*}} -> tensor<64x64xcomplex<f32>>
func.func @line(%x: !line {redist.layout = "[4096{x}] mesh(x=4)"}) -> !line {
  %0 = "redist.fft"(%x) {kind = "forward", dimension = 0} : (!line) -> !line
  return %0 : !line
}

!lines = tensor<4096x8xcomplex<f32>>
// The other dimension can take over the split.
// CHECK-LABEL: @lines
// CHECK-NEXT: "redist.fft"(%arg0)
func.func @lines(%x: !lines {redist.layout = "[4096{x}, 8] mesh(x=4)"}) -> !lines {
  %0 = "redist.fft"(%x) {kind = "forward", dimension = 0} : (!lines) -> !lines
  return %0 : !lines
}

!prime = tensor<262147xcomplex<f32>>
// Two transforms and an inverse, each in two stages, make the convolution.
// CHECK-LABEL: @prime
// CHECK-COUNT-6: "redist.fft"{{.*}} -> tensor<768x768xcomplex<f32>>
func.func @prime(%x: !prime {redist.layout = "[262147{x}] mesh(x=4)"}) -> !prime {
  %0 = "redist.fft"(%x) {kind = "forward", dimension = 0} : (!prime) -> !prime
  return %0 : !prime
}
