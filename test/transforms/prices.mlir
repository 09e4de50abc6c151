// What the search chooses. Every step that communicates is listed.
// RUN: redist-opt --redist-pipeline --split-input-file %s | FileCheck %s \
// RUN:   --implicit-check-not='{{"redist.(all_|exchange|permute|reduce|gather|scatter|broadcast)}}'

!x = tensor<64x32xf32>
!w = tensor<32x8xf32>
!y = tensor<64x8xf32>
// With `reassoc`, two pending sums are subtracted, and then resolved once, straight into the split that is wanted.
// CHECK-LABEL: @delayed
// CHECK: redist.reduce_scatter
// CHECK: math.tanh
func.func @delayed(%x: !x {redist.layout = "[64, 32{m}] mesh(m=4)"},
                   %y: !x {redist.layout = "[64, 32{m}] mesh(m=4)"},
                   %w: !w {redist.layout = "[32{m}, 8] mesh(m=4)"})
    -> (!y {redist.layout = "[64{m}, 8] mesh(m=4)"}) {
  %zero = arith.constant dense<0.0> : !y
  %0 = linalg.matmul ins(%x, %w : !x, !w) outs(%zero : !y) -> !y
  %1 = linalg.matmul ins(%y, %w : !x, !w) outs(%zero : !y) -> !y
  %2 = arith.subf %0, %1 fastmath<reassoc> : !y
  %3 = math.tanh %2 : !y
  return %3 : !y
}

// -----

!m = tensor<16x16xf32>
// CHECK-LABEL: @hoisted
// CHECK: redist.all_to_all
// CHECK: scf.for
func.func @hoisted(%a: !m {redist.layout = "[16{x}, 16] mesh(x=4)"},
                   %b: !m {redist.layout = "[16, 16{x}] mesh(x=4)"}, %n: index)
    -> (!m {redist.layout = "[16{x}, 16] mesh(x=4)"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> !m {
    %e = math.exp %b : !m
    %y = arith.mulf %x, %e : !m
    scf.yield %y : !m
  }
  return %0 : !m
}

// -----

!m = tensor<64x4xf32>
!v = tensor<4xf32>
// With `reassoc`, a sum stays pending from round to round.
// CHECK-LABEL: @accumulated
// CHECK: scf.yield {{.*}} partial(x: sum)
// CHECK: redist.all_reduce
func.func @accumulated(%a: !m {redist.layout = "[64{x}, 4] mesh(x=4)"}, %n: index)
    -> (!v {redist.layout = "[4] mesh(x=4)"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant dense<0.0> : !v
  %0:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %sum = %zero) -> (!m, !v) {
    %y = math.sin %x : !m
    %next = linalg.reduce { arith.addf {fastmath = #arith.fastmath<reassoc>} } ins(%y : !m) outs(%sum : !v) dimensions = [0]
    scf.yield %y, %next : !m, !v
  }
  return %0#1 : !v
}

// -----

!m = tensor<8x8xf32>
// CHECK-LABEL: @shared_constant
func.func @shared_constant(%a: !m {redist.layout = "[8{x}, 8] mesh(x=4)"},
                           %b: !m {redist.layout = "[8, 8{x}] mesh(x=4)"}) -> (!m, !m) {
  %two = arith.constant dense<2.0> : !m
  %0 = arith.mulf %a, %two : !m
  %1 = arith.mulf %b, %two : !m
  return %0, %1 : !m, !m
}

// -----

!m = tensor<16x16xf32>
!p = tensor<18x18xf32>
// CHECK-LABEL: @one_halo
// CHECK: "redist.exchange"{{.*}} -> tensor<10x10xf32, "[16{x} halo(1,1) periodic, 16{y} halo(1,1)] mesh
func.func @one_halo(%u: !m {redist.layout = "[16{x}, 16{y}] mesh(x=2, y=2)"}) -> !m {
  %p = "redist.extend"(%u) {low = array<i64: 1, 1>, high = array<i64: 1, 1>, periodic = array<i64: 0>} : (!m) -> !p
  %n = tensor.extract_slice %p[0, 1] [16, 16] [1, 1] : !p to !m
  %s = tensor.extract_slice %p[2, 1] [16, 16] [1, 1] : !p to !m
  %w = tensor.extract_slice %p[1, 0] [16, 16] [1, 1] : !p to !m
  %e = tensor.extract_slice %p[1, 2] [16, 16] [1, 1] : !p to !m
  %0 = arith.addf %n, %s : !m
  %1 = arith.addf %w, %e : !m
  %2 = arith.addf %0, %1 : !m
  return %2 : !m
}

// -----

// CHECK-LABEL: @sub_axes
// CHECK-SAME: -> tensor<1x6xf32, "[2{x:(1)2}, 12{x:(2)2}] mesh(x=4)">
func.func @sub_axes(%a: tensor<24xf32> {redist.layout = "[24{x}] mesh(x=4)"}) -> tensor<2x12xf32> {
  %0 = "redist.reshape"(%a) : (tensor<24xf32>) -> tensor<2x12xf32>
  return %0 : tensor<2x12xf32>
}

// CHECK-LABEL: @merged_minor
// CHECK: math.exp
// CHECK: -> tensor<6xf32, "[24{x} cyclic(2)] mesh(x=4)">
func.func @merged_minor(%a: tensor<3x8xf32> {redist.layout = "[3, 8{x}] mesh(x=4)"}) -> tensor<24xf32> {
  %0 = "redist.reshape"(%a) : (tensor<3x8xf32>) -> tensor<24xf32>
  %1 = math.exp %0 : tensor<24xf32>
  return %1 : tensor<24xf32>
}

// -----

// CHECK-LABEL: @one_cell
// CHECK: "redist.all_reduce"{{.*}} -> tensor<f32,
func.func @one_cell(%a: tensor<1000xf32> {redist.layout = "[1000{x}] mesh(x=4)"}, %i: index) -> f32 {
  %0 = tensor.extract %a[%i] : tensor<1000xf32>
  return %0 : f32
}

// -----

!m = tensor<8x8xcomplex<f32>>
// CHECK-LABEL: @pencils
// CHECK-COUNT-2: redist.all_to_all
func.func @pencils(%a: !m {redist.layout = "[8{x}, 8] mesh(x=2)"})
    -> (!m {redist.layout = "[8{x}, 8] mesh(x=2)"}) {
  %0 = "redist.fft"(%a) {kind = "forward", dimension = 1} : (!m) -> !m
  %1 = "redist.fft"(%0) {kind = "forward", dimension = 0} : (!m) -> !m
  return %1 : !m
}

// -----

!m = tensor<2048x2048xf32>
// Much repeated work is worth a collective.
// CHECK-LABEL: @share_the_work
// CHECK: redist.all_gather
func.func @share_the_work(%a: !m {redist.layout = "[2048, 2048] mesh(x=4)"})
    -> (!m {redist.layout = "[2048, 2048] mesh(x=4)"}) {
  %zero = arith.constant dense<0.0> : !m
  %0 = linalg.matmul ins(%a, %a : !m, !m) outs(%zero : !m) -> !m
  return %0 : !m
}

// -----

// A fold with its own combiner shares its running value, never the array.
// CHECK-LABEL: @in_turn
// CHECK: scf.for
// CHECK: "redist.all_reduce"{{.*}} -> tensor<f32,
func.func @in_turn(%a: tensor<1000xf32> {redist.layout = "[1000{x}] mesh(x=4)"}, %start: tensor<f32>)
    -> tensor<f32> {
  %0 = linalg.reduce { math.atan2 } ins(%a : tensor<1000xf32>) outs(%start : tensor<f32>) dimensions = [0]
  return %0 : tensor<f32>
}

// -----

!v = tensor<1001xf32>
// CHECK-LABEL: @uneven_reverse
// CHECK: "redist.exchange"{{.*}}"[1001{x} window(1001, stride=-1, offset=1000)]
func.func @uneven_reverse(%a: !v {redist.layout = "[1001{x}] mesh(x=4)"}) -> !v {
  %empty = tensor.empty() : !v
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (1000 - i)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]} ins(%a : !v) outs(%empty : !v) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> !v
  return %0 : !v
}

// -----

!m = tensor<64x4xf32>
!v = tensor<4xf32>
// A mean stays pending. A divisor that may be zero would turn the shares into NaN.
// CHECK-LABEL: @divided
// CHECK: arith.divf
// CHECK: redist.all_reduce
// CHECK-LABEL: @divided_by_unknown
// CHECK: redist.all_reduce
// CHECK: arith.divf
func.func @divided(%a: !m {redist.layout = "[64{x}, 4] mesh(x=4)"})
    -> (tensor<f32> {redist.layout = "[] mesh(x=4)"}) {
  %count = arith.constant dense<64.0> : !v
  %0 = call @total_of_quotients(%a, %count) : (!m, !v) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func @divided_by_unknown(%a: !m {redist.layout = "[64{x}, 4] mesh(x=4)"},
                              %counts: !v {redist.layout = "[4] mesh(x=4)"})
    -> (tensor<f32> {redist.layout = "[] mesh(x=4)"}) {
  %0 = call @total_of_quotients(%a, %counts) : (!m, !v) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @total_of_quotients(%a: !m, %divisors: !v) -> tensor<f32> {
  %zeros = arith.constant dense<0.0> : !v
  %zero = arith.constant dense<0.0> : tensor<f32>
  %sums = linalg.reduce { arith.addf } ins(%a : !m) outs(%zeros : !v) dimensions = [0]
  %means = arith.divf %sums, %divisors fastmath<reassoc> : !v
  %total = linalg.reduce { arith.addf {fastmath = #arith.fastmath<reassoc>} } ins(%means : !v) outs(%zero : tensor<f32>) dimensions = [0]
  return %total : tensor<f32>
}

// -----

!m = tensor<64x4xf32>
!v = tensor<4xf32>
// The same holds for a factor that may be infinite, unless the product is marked `ninf`.
// CHECK-LABEL: @scaled_by_unknown
// CHECK: redist.all_reduce
// CHECK: arith.mulf
// CHECK-LABEL: @scaled_by_finite
// CHECK: arith.mulf
// CHECK: redist.all_reduce
func.func @scaled_by_unknown(%a: !m {redist.layout = "[64{x}, 4] mesh(x=4)"}, %w: !v) -> f32 {
  %sums = call @column_sums(%a) : (!m) -> !v
  %0 = arith.mulf %sums, %w fastmath<reassoc> : !v
  %1 = call @total(%0) : (!v) -> f32
  return %1 : f32
}
func.func @scaled_by_finite(%a: !m {redist.layout = "[64{x}, 4] mesh(x=4)"}, %w: !v) -> f32 {
  %sums = call @column_sums(%a) : (!m) -> !v
  %0 = arith.mulf %sums, %w fastmath<reassoc,ninf> : !v
  %1 = call @total(%0) : (!v) -> f32
  return %1 : f32
}
func.func private @column_sums(%a: !m) -> !v {
  %zeros = arith.constant dense<0.0> : !v
  %0 = linalg.reduce {arith.addf} ins(%a : !m) outs(%zeros : !v) dimensions = [0]
  return %0 : !v
}
func.func private @total(%v: !v) -> f32 {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %0 = linalg.reduce {arith.addf {fastmath = #arith.fastmath<reassoc>}} ins(%v : !v) outs(%zero : tensor<f32>) dimensions = [0]
  %1 = tensor.extract %0[] : tensor<f32>
  return %1 : f32
}

// -----

!rows = tensor<64x8xf32>
!half = tensor<32x8xf32>
// Every other row is written where it lies.
// CHECK-LABEL: @strided_write
func.func @strided_write(%x: !rows {redist.layout = "[64{x}, 8] mesh(x=4)"},
                         %y: !half {redist.layout = "[32{x}, 8] mesh(x=4)"}) -> !rows {
  %0 = tensor.insert_slice %y into %x[0, 0][32, 8][2, 1] : !half into !rows
  return %0 : !rows
}

// A slice is summed by the ranks that hold it, in blocks of unequal lengths.
// CHECK-LABEL: @slice_in_place
// CHECK: redist.exchange{{.*}}[64{x} sizes(11,16,5,0) window(32, offset=5), 8]
// CHECK: redist.all_reduce
func.func @slice_in_place(%x: !rows {redist.layout = "[64{x}, 8] mesh(x=4)"}) -> tensor<8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<8xf32>
  %0 = tensor.extract_slice %x[5, 0][32, 8][1, 1] : !rows to !half
  %1 = linalg.reduce {arith.addf} ins(%0 : !half) outs(%zeros : tensor<8xf32>) dimensions = [0]
  return %1 : tensor<8xf32>
}

// Shapes with no common factor meet in one dimension, where only the ends of the blocks move.
// CHECK-LABEL: @coprime_reshape
// CHECK: redist.exchange{{.*}}[1023{x} sizes(264,264,264,231)]{{.*}}[1023{x} sizes(279,279,279,186)]
func.func @coprime_reshape(%x: tensor<31x33xf32> {redist.layout = "[31{x}, 33] mesh(x=4)"})
    -> (tensor<33x31xf32> {redist.layout = "[33{x}, 31] mesh(x=4)"}) {
  %0 = "redist.reshape"(%x) : (tensor<31x33xf32>) -> tensor<33x31xf32>
  return %0 : tensor<33x31xf32>
}
