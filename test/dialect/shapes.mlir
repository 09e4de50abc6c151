// RUN: redist-opt --redist-verify --verify-diagnostics %s

!matrix = tensor<4x6xf32>
!keys = tensor<4x6xi32>

func.func private @add(%a: f32, %b: f32) -> f32 {
  %0 = arith.addf %a, %b : f32
  return %0 : f32
}
func.func private @less(%a: i32, %b: i32, %c: f32, %d: f32) -> i1 {
  %0 = arith.cmpi slt, %a, %b : i32
  return %0 : i1
}

func.func @reshape_and_extend(%x: !matrix) {
  %flat = "redist.reshape"(%x) : (!matrix) -> tensor<24xf32>
  // expected-error @+1 {{24 elements cannot become 25}}
  %0 = "redist.reshape"(%x) : (!matrix) -> tensor<25xf32>
  // expected-error @+1 {{the element types f32 and i32 differ}}
  %1 = "redist.reshape"(%x) : (!matrix) -> tensor<24xi32>
  %wide = "redist.extend"(%x) {low = array<i64: 1, 0>, high = array<i64: 2, 0>} : (!matrix) -> tensor<7x6xf32>
  // expected-error @+1 {{each extent of the result must be the operand's plus 'low' and 'high'}}
  %2 = "redist.extend"(%x) {low = array<i64: 1, 0>, high = array<i64: 2, 0>} : (!matrix) -> !matrix
  // expected-error @+1 {{need one integer for each dimension}}
  %3 = "redist.extend"(%x) {low = array<i64: 0>, high = array<i64: 0>} : (!matrix) -> !matrix
  // expected-error @+1 {{must not be negative}}
  %4 = "redist.extend"(%x) {low = array<i64: -1, 0>, high = array<i64: 1, 0>} : (!matrix) -> !matrix
  %most = "redist.extend"(%x) {low = array<i64: 0, 0>, high = array<i64: 64, 0>, periodic = array<i64: 0>} : (!matrix) -> tensor<68x6xf32>
  // expected-error @+1 {{may gain at most 16 times its extent}}
  %5 = "redist.extend"(%x) {low = array<i64: 1, 0>, high = array<i64: 64, 0>, periodic = array<i64: 0>} : (!matrix) -> tensor<69x6xf32>
  return
}

func.func @updates(%x: !matrix, %part: tensor<2x6xf32>, %rows: tensor<2xi32>, %i: index) {
  %three = arith.constant 3 : index
  %inserted = "redist.insert"(%x, %part, %i, %i) : (!matrix, tensor<2x6xf32>, index, index) -> !matrix
  // expected-error @+1 {{dimension 0 is written out of bounds}}
  %0 = "redist.insert"(%x, %part, %three, %i) : (!matrix, tensor<2x6xf32>, index, index) -> !matrix
  // expected-error @+1 {{an offset for each dimension}}
  %1 = "redist.insert"(%x, %part, %i) : (!matrix, tensor<2x6xf32>, index) -> !matrix
  %updated = "redist.index_update"(%x, %part, %rows) {dimensions = array<i64: -1, 1>, index_dimensions = array<i64: 0>, combiner = @add} : (!matrix, tensor<2x6xf32>, tensor<2xi32>) -> !matrix
  // expected-error @+1 {{pairs two dimensions of different extents}}
  %2 = "redist.index_update"(%x, %part, %rows) {dimensions = array<i64: -1, 0>, index_dimensions = array<i64: 0>} : (!matrix, tensor<2x6xf32>, tensor<2xi32>) -> !matrix
  // expected-error @+1 {{indices must be integers that span}}
  %3 = "redist.index_update"(%x, %part, %rows) {dimensions = array<i64: -1, 1>, index_dimensions = array<i64: 1>} : (!matrix, tensor<2x6xf32>, tensor<2xi32>) -> !matrix
  // expected-error @+1 {{'combiner' must name a function of type (f32, f32) -> f32}}
  %4 = "redist.index_update"(%x, %part, %rows) {dimensions = array<i64: -1, 1>, index_dimensions = array<i64: 0>, combiner = @less} : (!matrix, tensor<2x6xf32>, tensor<2xi32>) -> !matrix
  return
}

func.func @sort_and_fft(%keys: !keys, %x: !matrix) {
  %sorted:2 = "redist.sort"(%keys, %x) {dimension = 1, comparator = @less} : (!keys, !matrix) -> (!keys, !matrix)
  // expected-error @+1 {{'comparator' must name a function of type (i32, i32) -> i1}}
  %0 = "redist.sort"(%keys) {dimension = 1, comparator = @less} : (!keys) -> !keys
  %half = "redist.fft"(%x) {kind = "real", dimension = 1} : (!matrix) -> tensor<4x4xcomplex<f32>>
  %back = "redist.fft"(%half) {kind = "inverse_real", dimension = 1} : (tensor<4x4xcomplex<f32>>) -> !matrix
  // expected-error @+1 {{n reals have n/2+1 coefficients}}
  %1 = "redist.fft"(%x) {kind = "real", dimension = 1} : (!matrix) -> tensor<4x6xcomplex<f32>>
  // expected-error @+1 {{the element types do not suit its 'kind'}}
  %2 = "redist.fft"(%x) {kind = "forward", dimension = 1} : (!matrix) -> tensor<4x6xcomplex<f32>>
  // expected-error @+1 {{'dimension' names dimension 2 of a tensor with 2}}
  %3 = "redist.fft"(%x) {kind = "real", dimension = 2} : (!matrix) -> tensor<4x4xcomplex<f32>>
  // expected-error @+1 {{'kind' must be}}
  %4 = "redist.fft"(%x) {kind = "fast", dimension = 1} : (!matrix) -> !matrix
  return
}
