// Each function calls one of kernels.c. Blocks are uneven, and some are empty.
func.func private @product(tensor<10x7xf32>, tensor<7x5xf32>) -> tensor<10x5xf32>
    attributes {redist.rule = "ik, kj -> ij"}
func.func @summed(%a: tensor<10x7xf32> {redist.layout = "[10{x}, 7{y}] mesh(x=2, y=2)"},
                  %b: tensor<7x5xf32> {redist.layout = "[7{y}, 5] mesh(x=2, y=2)"})
    -> (tensor<10x5xf32> {redist.layout = "[10{x}, 5{y}] mesh(x=2, y=2)"}) {
  %c = call @product(%a, %b) : (tensor<10x7xf32>, tensor<7x5xf32>) -> tensor<10x5xf32>
  return %c : tensor<10x5xf32>
}

func.func @halos(%u: tensor<9x6xf32> {redist.layout = "[9{x}, 6{y}] mesh(x=2, y=2)"}, %weight: f32)
    -> tensor<9x6xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %last = scf.for %i = %zero to %three step %one iter_args(%v = %u) -> tensor<9x6xf32> {
    %next = "my.smooth"(%v, %weight) {redist.rule = "i{1}j{0,2} -> ij; periodic(j)", bias = 0.5 : f32}
        : (tensor<9x6xf32>, f32) -> tensor<9x6xf32>
    scf.yield %next : tensor<9x6xf32>
  }
  return %last : tensor<9x6xf32>
}

func.func private @greatest(tensor<?xi32>) -> i32
func.func @scalar_result(%a: tensor<?xi32> {redist.layout = "[?{x}] mesh(x=4)"}) -> i32 {
  %most = call @greatest(%a) {redist.rule = "i -> ; max(i)"} : (tensor<?xi32>) -> i32
  return %most : i32
}

func.func @offsets(%a: tensor<?x3xi32> {redist.layout = "[?{x} cyclic(2), 3] mesh(x=4)"})
    -> (tensor<?x3xi32>, tensor<?xi32>) {
  %b:2 = "my.number"(%a) {redist.rule = "..._ -> ..._, ..."}
      : (tensor<?x3xi32>) -> (tensor<?x3xi32>, tensor<?xi32>)
  return %b#0, %b#1 : tensor<?x3xi32>, tensor<?xi32>
}

// The rule is Shardy's. No pair of cells may be parted.
func.func @pairs(%a: tensor<10xui8> {redist.layout = "[10{x}] mesh(x=4)"}) -> tensor<5xui8> {
  %b = "stablehlo.custom_call"(%a) <{call_target_name = "pair_max", backend_config = {floor = 9 : ui8}}>
      {sdy.sharding_rule = #sdy.op_sharding_rule<([ij])->([i]) {i=5, j=2}, custom>}
      : (tensor<10xui8>) -> tensor<5xui8>
  return %b : tensor<5xui8>
}

func.func private @reverse(tensor<6xi32>) -> tensor<6xi32>
func.func @unruled(%a: tensor<6xi32> {redist.layout = "[6{x}] mesh(x=4)"})
    -> (tensor<6xi32> {redist.layout = "[6{x}] mesh(x=4)"}) {
  %b = call @reverse(%a) : (tensor<6xi32>) -> tensor<6xi32>
  return %b : tensor<6xi32>
}

// Equal calls are not merged, unused ones stay, and none leaves its loop or passes another.
func.func private @note(tensor<4xi32>) -> tensor<4xi32>
    attributes {redist.rule = "i -> i", redist.effects}
func.func private @note_number(i32)
func.func private @notes() -> i64
func.func @effects(%a: tensor<4xi32> {redist.layout = "[4] mesh(x=4)"}) -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %0 = call @note(%a) : (tensor<4xi32>) -> tensor<4xi32>
  %1 = call @note(%a) : (tensor<4xi32>) -> tensor<4xi32>
  scf.for %i = %zero to %two step %one {
    func.call @note_number(%seven) : (i32) -> ()
    %2 = func.call @note(%a) : (tensor<4xi32>) -> tensor<4xi32>
  }
  %digits = call @notes() : () -> i64
  return %digits : i64
}

// The function's name is also one that generated code gives a variable.
func.func private @tiles(f64, i1) -> f64
func.func @in_body(%a: tensor<7xf64> {redist.layout = "[7{x}] mesh(x=4)"}) -> tensor<7xf64> {
  %true = arith.constant true
  %b = linalg.map ins(%a : tensor<7xf64>) outs(%a : tensor<7xf64>) (%cell: f64, %old: f64) {
    %r = func.call @tiles(%cell, %true) : (f64, i1) -> f64
    linalg.yield %r : f64
  }
  return %b : tensor<7xf64>
}
